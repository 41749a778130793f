// Typed text stays here, and in the browser's storage, until the kernel says that it is saved.
//
// A `place` says how to save it: {command, given, as, seenAs?, undoAsOne?, retry?}. The text goes
// in the argument named `as`, and what it replaces in `seenAs`, so no one's note is overwritten.
import { forget, keep, keptUnder } from "./kept.js";
import { token } from "./kernel.js";

const keyOf = (place) => JSON.stringify([place.command, place.given, place.as]);

export class Drafts {
  #drafts = new Map();
  #timers = new Map();
  #spell = token();

  constructor(store) {
    this.store = store;
  }

  get failed() {
    return [...this.#drafts.values()].filter((draft) => draft.error);
  }

  text(place) {
    return this.#drafts.get(keyOf(place))?.text;
  }

  /** With no `delay` it is saved only on `finish`. */
  type(place, text, saved, delay) {
    const key = keyOf(place);
    const stored = `draft:${this.store.status.key}:${key}`;
    const draft = Object.assign(this.#drafts.get(key) ?? { place, seen: saved, stored }, { text });
    this.#drafts.set(key, draft);
    keep(draft.stored, draft);
    clearTimeout(this.#timers.get(key));
    if (delay) {
      const timer = setTimeout(() => this.#save(key), delay);
      this.#timers.set(key, timer);
    }
    this.store.set();
  }

  finish(place) {
    this.#save(keyOf(place));
    this.#spell = token();
  }

  /** Saves what an earlier page left unsaved. */
  recover() {
    for (const draft of keptUnder(`draft:${this.store.status.key}:`)) {
      this.#drafts.set(keyOf(draft.place), { ...draft, sent: undefined });
    }
    this.saveAll();
  }

  saveAll() {
    for (const key of this.#drafts.keys()) this.#save(key);
  }

  discard(draft) {
    this.#drafts.delete(keyOf(draft.place));
    forget(draft.stored);
    this.store.set();
  }

  async #save(key) {
    const draft = this.#drafts.get(key);
    clearTimeout(this.#timers.get(key));
    if (!draft || draft.sent === draft.text) return;
    const { place, text, seen } = draft;
    const given = { ...place.given, [place.as]: text };
    if (place.seenAs) given[place.seenAs] = seen;
    if (place.undoAsOne) given.typing = this.#spell + key;
    draft.sent = draft.seen = text;
    try {
      await this.store.kernel.call(place.command, given);
      draft.error = "";
      if (draft.text === text) this.discard(draft);
    } catch (error) {
      Object.assign(draft, { sent: undefined, seen, error: error.message });
      if (place.retry === false) {
        this.discard(draft);
        this.store.complain(error);
      }
      this.store.set();
    }
  }
}
