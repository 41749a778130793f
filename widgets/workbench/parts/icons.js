import { html } from "./html.js";

const ring = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PATHS = {
  add: "M12 5v14M5 12h14",
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.4v.1",
  book: "M6 3h13v18H6a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2M4 19a2 2 0 0 1 2-2h13M9 8h6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: `${ring}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  dash: "M7 12h10",
  down: "m6 9 6 6 6-6",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  group:
    "M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M3 19a6 5 0 0 1 12 0M16 5a3 3 0 0 1 0 6m2 3.5a5 5 0 0 1 3 4.5",
  grow: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  keyboard: "M3 6h18v12H3zM7 10h.1M10.3 10h.1M13.6 10h.1M17 10h.1M8 14.5h8",
  left: "m15 6-6 6 6 6",
  link: "M10 14l4-4M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  list: "m3.5 7 1.5 1.5L8 5.5M3.5 16 5 17.5l3-3M12 7h8M12 16h8",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  more: "M11.5 5h1v1h-1zM11.5 11.5h1v1h-1zM11.5 18h1v1h-1z",
  note: "M4 5h16v11h-9l-4 4v-4H4z",
  pen: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19z",
  play: "M8 5.5v13l10-6.5z",
  print: "M7 8V4h10v4M7 17H4V8h16v9h-3M7 13h10v7H7z",
  redo: "m15 5 5 5-5 5m5-5H9a4.5 4.5 0 0 0 0 9h3",
  right: "m9 6 6 6-6 6",
  ring: "M12 6.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M15.5 15.5 20 20",
  shrink: "M9 4v5H4M20 9h-5V4M15 20v-5h5M4 15h5v5",
  spark: "M12 3q1 8 9 9-8 1-9 9-1-8-9-9 8-1 9-9",
  spin: "M12 5a7 7 0 1 0 7 7",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "m9 5-5 5 5 5m-5-5h11a4.5 4.5 0 0 1 0 9h-3",
  up: "m6 15 6-6 6 6",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M5 19.5h14",
  wand: "M4 20 15 9M17 3v3M21 7h-3M20.5 3.5l-2 2M12 4l1 1.5M20 12l-1.5-1",
};

export const Icon = ({ name }) =>
  html`<svg class="icon icon-${name}" viewBox="0 0 24 24" aria-hidden="true">
    <path d=${PATHS[name]} />
  </svg>`;
