"""Changing a gradebook's checklist. Results and notes of a removed criterion stay stored."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

from evalnb import model, subjects
from evalnb.formats import native
from evalnb.gradebook.checklist import Checklist, Source, name_of
from evalnb.gradebook.reading import Reading, column_of
from evalnb.model import EvalnbError, Item
from evalnb.model.files import fingerprint
from evalnb.model.packing import pack


class Composing(Reading):
    @property
    def checklist(self) -> Checklist:
        return self._stored_checklist()

    @checklist.setter
    def checklist(self, checklist: model.Checklist | Source) -> None:
        if not isinstance(checklist, model.Checklist):
            checklist = Checklist.load(checklist)
        with self._store.writing():
            self._keep(Checklist.of(checklist).succeeding(self.checklist))
        self._changed()

    def rename_checklist(self, name: str) -> None:
        with self._store.writing():
            self._keep(replace(self.checklist, name=name))
        self._changed()

    def add_criterion(self, use: str | Callable[..., object], /, **entry: object) -> str:
        """Takes the keys of an entry in a checklist file, and returns its id."""
        item = native.item_of({**entry, "use": name_of(use)})
        # A fresh id: the blanks may be empty now, and an id from them could be an old entry's.
        item = replace(item, id=item.id or f"{item.use}-{secrets.token_hex(3)}")
        self.insert_criterion(item)
        return item.id

    def insert_criterion(self, item: Item, position: int | None = None) -> None:
        """Also undoes a removal, with the criterion's results and notes."""
        criterion = subjects.find(item.use)
        with self._items() as items:
            uses = sum(other.use == item.use for other in items)
            if criterion and criterion.limit and uses >= criterion.limit:
                times = "once" if criterion.limit == 1 else f"{criterion.limit} times"
                raise EvalnbError(f"A checklist can hold “{criterion.sentence({})}” only {times}.")
            items.insert(len(items) if position is None else position, item)

    def change_criterion(self, id: str, /, **entry: object) -> None:
        """Sets some of an entry's blanks, its `points` or its `title`."""
        with self._items() as items:
            old = self.checklist.item(id)
            new = native.item_of(native.entry_of(old) | entry | {"id": id, "use": old.use})
            items[items.index(old)] = new

    def move_criterion(self, id: str, position: int) -> None:
        with self._items() as items:
            items.insert(position, items.pop(items.index(self.checklist.item(id))))

    def remove_criterion(self, id: str) -> tuple[Item, int]:
        """Returns the arguments with which `insert_criterion` puts it back."""
        with self._items() as items:
            position = items.index(self.checklist.item(id))
            return items.pop(position), position

    @contextmanager
    def _items(self) -> Iterator[list[Item]]:
        with self._store.writing():
            items = list(self.checklist.items)
            yield items
            self._keep(replace(self.checklist, items=tuple(items)))
        self._changed()

    def _keep(self, checklist: Checklist) -> None:
        checklist = checklist.within_rules()
        if checklist.files:
            attempts = chain.from_iterable(self._store.people.attempts().values())
            checklist = checklist.apart_from({attempt.submission.source for attempt in attempts})
        kept = self._store.get("sentences", dict[str, str], {})
        for item in checklist.items:
            kept[item.id] = column_of(item, checklist, kept.get(item.id, "")).sentence
        self._store.put("sentences", kept)
        self._store.put("checklist", checklist)
        self._store.put("checklist_stamp", fingerprint(pack(checklist)))
