// The welcome view.
import {
  FromSolution,
  ImportChecklist,
  newChecklist,
  replaceChecklist,
} from "../dialogs/checklists.js";
import { Search } from "../parts/controls.js";
import { open } from "../parts/dialog.js";
import { html, useAnswer, useState, useStore } from "../parts/html.js";
import { Icon } from "../parts/icons.js";
import { count, matcher, when } from "../parts/words.js";
import { openBook } from "../state/actions.js";

function Card({ icon, title, text, foot, look = "", onClick }) {
  return html`<button type="button" class="card ${look}" onClick=${onClick}>
    ${icon && html`<span class="badge"><${Icon} name=${icon} /></span>`}
    <span>
      <b>${title}</b>${text && html`<small>${text}</small>`}${foot && html`<i>${foot}</i>`}
    </span>
  </button>`;
}

const Shelf = ({ title, tool, cards }) =>
  (tool || cards.length > 0) &&
  html`<section aria-label=${title}>
    <div class="row">
      <h3 class="gap">${title}</h3>
      ${tool}
    </div>
    <div class="cards">${cards}</div>
  </section>`;

const criteria = (n) => count(n, "criterion", "criteria");

export function Home() {
  const store = useStore();
  const [search, setSearch] = useState("");
  const { ready = [], recent = [], books = [] } = useAnswer("welcome", {}, [store.edition]) ?? {};
  const fits = matcher(search);
  return html`<div class="home">
    <h2>Welcome to evalnb</h2>
    <p class="quiet">Choose a checklist, add your students' work, and press Run.</p>
    <div class="cards starts">
      <${Card}
        icon="add"
        title="New checklist"
        text="Compose it from the catalog of criteria."
        onClick=${() => newChecklist(store)}
      />
      <${Card}
        icon="wand"
        look="violet"
        title="From a model solution"
        text="Get a draft that your solution passes."
        onClick=${() => open(store, FromSolution)}
      />
      <${Card}
        icon="upload"
        look="teal"
        title="Import checklist"
        text="From a file, a lesson or your tests."
        onClick=${() => open(store, ImportChecklist)}
      />
    </div>
    <${Shelf}
      title="Gradebooks in this folder"
      cards=${books.map(
        (book) =>
          html`<${Card}
            icon="book"
            look="small"
            title=${book.name}
            foot=${when(book.used * 1000)}
            onClick=${() => openBook(store, null, book.path)}
          />`,
      )}
    />
    <${Shelf}
      title="Recent checklists"
      cards=${recent.map(
        (one) =>
          html`<${Card}
            icon="clock"
            look="small"
            title=${one.name || "Untitled"}
            foot="${criteria(one.criteria)} · ${when(one.used * 1000)}"
            onClick=${() => replaceChecklist(store, "use_recent", null, { id: one.id })}
          />`,
      )}
    />
    <${Shelf}
      title="Ready-made checklists"
      tool=${html`<${Search} label="Find a lesson" value=${search} onSearch=${setSearch} />`}
      cards=${ready
        .filter((one) => fits(`${one.name} ${one.description}`))
        .map(
          (one) =>
            html`<${Card}
              title=${one.name}
              text=${one.description}
              foot=${criteria(one.criteria)}
              onClick=${() => replaceChecklist(store, "use_ready_made", null, { id: one.id })}
            />`,
        )}
    />
  </div>`;
}
