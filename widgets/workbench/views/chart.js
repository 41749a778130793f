// Which criteria the class missed. A bar lists those who missed it.
import { html, useStore } from "../parts/html.js";
import { GOOD, NEEDS_WORK } from "../state/outcomes.js";

export function Chart() {
  const store = useStore();
  const bars = store.items.map((item) => ({ item, missed: 0, judged: 0 }));
  for (const row of store.rows.values()) {
    row.cells.forEach(({ outcome }, column) => {
      bars[column].missed += outcome === NEEDS_WORK;
      bars[column].judged += outcome === NEEDS_WORK || outcome === GOOD;
    });
  }
  const shown = bars.filter((bar) => bar.missed).sort((a, b) => b.missed - a.missed);
  const none = bars.some((bar) => bar.judged)
    ? "Nobody has missed anything."
    : "Press Run to find out.";
  return html`<section class="chart" aria-label="Most missed">
    <h3>Most missed</h3>
    ${shown.map(({ item, missed, judged }) => {
      const on = store.listing.filter === item.id;
      const onClick = () => {
        store.list({ filter: on ? "All" : item.id });
        store.set({ item: item.id });
      };
      return html`<button
        type="button"
        key=${item.id}
        aria-pressed=${on}
        title=${item.sentence}
        onClick=${onClick}
      >
        <span>${item.sentence}</span><small>${missed} of ${judged}</small>
        <i style=${{ "--share": `${(100 * missed) / judged}%` }} />
      </button>`;
    })}
    ${!shown.length && html`<p class="quiet">${none}</p>`}
  </section>`;
}
