import { chosen, dropped } from "../state/files.js";
import { Button } from "./controls.js";
import { html, useRef, useState } from "./html.js";
import { Icon } from "./icons.js";

/** Whether files are being held over an element, and the handlers to spread on it. */
export function useDrop(onFiles) {
  const [over, setOver] = useState(false);
  const claiming = (then) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    then(event);
  };
  const handlers = {
    onDragOver: claiming(() => setOver(true)),
    onDragLeave: claiming(() => setOver(false)),
    onDrop: claiming((event) => {
      setOver(false);
      onFiles(dropped(event.dataTransfer));
    }),
  };
  return [over, handlers];
}

export function Browse({ onFiles, multiple, folder, children }) {
  const input = useRef();
  const onChange = () => {
    if (input.current.files.length) onFiles(chosen(input.current));
    input.current.value = ""; // so that the same file can be chosen again
  };
  return html`
    <${Button} onClick=${() => input.current.click()}>${children}<//>
    <input
      hidden
      type="file"
      ref=${input}
      multiple=${multiple}
      webkitdirectory=${folder}
      onChange=${onChange}
    />`;
}

/** `onFiles` gets `[[name, File]]`, or a promise of it. */
export function DropZone({ title, text, onFiles, multiple, folders }) {
  const [over, handlers] = useDrop(onFiles);
  return html`<div class="drop ${over ? "over" : ""}" ...${handlers}>
    <${Icon} name="upload" /><b>${title}</b><small>${text}</small>
    <div class="row">
      <${Browse} onFiles=${onFiles} multiple=${multiple}>Browse…<//>
      ${folders && html`<${Browse} onFiles=${onFiles} folder>Choose a folder…<//>`}
    </div>
  </div>`;
}
