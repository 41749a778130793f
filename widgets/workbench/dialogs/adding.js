// Adding work, and giving unmatched entries to their students.
import { Button } from "../parts/controls.js";
import { Aside, Dialog, Labelled } from "../parts/dialog.js";
import { DropZone } from "../parts/drop.js";
import { useKeptText } from "../parts/field.js";
import { html, useState, useStore } from "../parts/html.js";
import { addWork } from "../state/actions.js";
import { send } from "../state/files.js";

export function WorkForm() {
  const store = useStore();
  const [text, setText] = useKeptText("pasted");
  const [assignment, setAssignment] = useState("");
  const add = async (files) => {
    if (!(await addWork(store, files, files ? "" : text, assignment))) return;
    if (!files) setText("");
    store.set({ dialog: null });
  };
  return html`<div class="work-form">
    <${DropZone}
      multiple
      folders
      title="Drop files or a folder here"
      onFiles=${add}
      text="A download from your school's system, a form's response sheet, a zip, or the students' own files."
    />
    <div class="pasted">
      <${Labelled}
        as="textarea"
        data-first
        label="Or paste names and links"
        rows="8"
        value=${text}
        onType=${setText}
        hint="One student a line. The name of a folder beside this notebook works too."
        placeholder=${"Ada  https://makecode.com/_…\nBo  https://makecode.com/_…"}
      />
      <${Button} look="primary" disabled=${!text.trim() || !!store.busy} onClick=${() => add(null)}>
        Add
      <//>
    </div>
    <${Aside}
      label="If a Teams download holds several assignments, name the one to take"
      value=${assignment}
      onType=${setAssignment}
    />
  </div>`;
}

export const AddWork = () => html`<${Dialog} title="Add work" look="wide"><${WorkForm} /><//>`;

function Entry({ entry }) {
  const store = useStore();
  const [name, setName] = useState("");
  const row = [...store.rows.values()].find((row) => row.name === name.trim());
  const assign = (replacing) => () =>
    send(store, "assign", null, { entry: entry.id, student: row?.id ?? name, replacing });
  const hasWork = row && !row.missing;
  const verb = hasWork
    ? "Add to their work"
    : name.trim() && !row
      ? "Add as a new student"
      : "Assign";
  return html`<li>
    <b>${entry.source}</b><small>${entry.reason}</small>
    <div class="row">
      <input
        class="gap"
        list="students"
        aria-label="Student for ${entry.source}"
        placeholder="Student's name"
        value=${name}
        onInput=${(event) => setName(event.target.value)}
      />
      <${Button} look="primary" disabled=${!name.trim()} onClick=${assign(false)}>${verb}<//>
      ${hasWork && html`<${Button} onClick=${assign(true)}>Replace their work<//>`}
      <${Button} onClick=${() => store.act("dismiss", { entry: entry.id })}>Dismiss<//>
    </div>
  </li>`;
}

export function Unmatched() {
  const store = useStore();
  const { unmatched, hidden } = store.checklist;
  const missingFirst = [...store.rows.values()].sort((a, b) => b.missing - a.missing);
  return html`<${Dialog} title="Unmatched entries" look="wide">
    ${
      hidden
        ? html`<p>These hold students' names. Turn off “Hide names” to assign them.</p>`
        : html`<ul class="listed">
            ${unmatched.map((entry) => html`<${Entry} key=${entry.id} entry=${entry} />`)}
          </ul>`
    }
    ${!unmatched.length && html`<p>Every entry has been dealt with.</p>`}
    <datalist id="students">
      ${missingFirst.map((row) => html`<option value=${row.name}>${row.missing ? "nothing handed in" : ""}</option>`)}
    </datalist>
  <//>`;
}
