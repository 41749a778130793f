// The ways to start a checklist, each of which asks before replacing one in progress.
import { Dialog, Labelled, open } from "../parts/dialog.js";
import { DropZone } from "../parts/drop.js";
import { useKeptText } from "../parts/field.js";
import { html, useState, useStore } from "../parts/html.js";
import { send } from "../state/files.js";

function Replace({ onYes }) {
  const store = useStore();
  const name = store.checklist.name || "your checklist";
  return html`<${Dialog} title="Replace the checklist?" verb="Replace" onSubmit=${onYes}>
    <p>
      This replaces “${name}”. It stays among your recent checklists, and its results and notes come
      ${" "}back if you return to it. The class stays as it is.
    </p>
  <//>`;
}

/** Runs a command that replaces the checklist. A failure goes back to the dialog that asked. */
export function replaceChecklist(store, command, files, given) {
  const asking = store.dialog;
  const replace = async () => {
    const done = await send(store, command, files, given);
    const focusing = command === "new_checklist" ? "name" : "";
    store.set(done ? { dialog: null, tab: "checklist", focusing } : { dialog: asking });
  };
  if (store.items.length) open(store, Replace, { onYes: replace });
  else replace();
}

export const newChecklist = (store) => replaceChecklist(store, "new_checklist");

export function ImportChecklist() {
  const store = useStore();
  const [path, setPath] = useKeptText("checklist");
  const load = (files) => replaceChecklist(store, "import_checklist", files, { path });
  return html`<${Dialog}
    title="Import checklist"
    verb="Import"
    ready=${!!path.trim()}
    onSubmit=${() => load(null)}
  >
    <${DropZone}
      folders
      title="Drop a checklist here"
      onFiles=${load}
      text="From evalnb or MakeCode (.json), a lesson (.md), your pytest file (.py), or a Code FREAK task (its folder or zip)."
    />
    <${Labelled}
      label="Or name one that lies beside this notebook"
      placeholder="dice.json"
      value=${path}
      onType=${setPath}
    />
  <//>`;
}

export function FromSolution() {
  const store = useStore();
  const [link, setLink] = useKeptText("solution");
  const [examples, setExamples] = useKeptText("examples");
  const [files, setFiles] = useState(null);
  const draft = () => {
    const apart = /\n\s*\n/.test(examples.trim()) ? /\n\s*\n/ : "\n";
    const given = { link, examples: examples.split(apart).filter((one) => one.trim()) };
    replaceChecklist(store, "draft_checklist", files, given);
  };
  const typeLink = (typed) => {
    setLink(typed);
    setFiles(null);
  };
  const title = files
    ? files
        .map(([name]) => name)
        .slice(0, 3)
        .join(", ")
    : "Drop your solution here";
  return html`<${Dialog}
    title="Checklist from a model solution"
    verb="Make a draft"
    ready=${!!(files || link.trim())}
    onSubmit=${draft}
  >
    <${DropZone}
      multiple
      folders
      title=${title}
      onFiles=${async (some) => setFiles(await some)}
      text="A MakeCode project, program, circuit, sketch or flowchart. No AI is involved."
    />
    <${Labelled} label="Or paste its link" value=${link} onType=${typeLink} />
    <${Labelled}
      as="textarea"
      rows="2"
      label="Examples to try, for a program or a sketch"
      value=${examples}
      onType=${setExamples}
      hint="One a line: an input, a call such as median([1, 2, 9]), or an action such as press pin 2 at 1 s. If an input has several lines, put an empty line between examples."
    />
  <//>`;
}
