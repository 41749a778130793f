"""A checklist as plain data, whichever file format it came from."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from evalnb.model.errors import EvalnbError
from evalnb.model.files import Files, digest_of, fingerprint, stays_inside

MAX_ITEMS = 500


@dataclass(frozen=True)
class Item:
    """One entry of a checklist: a criterion, with its blanks as the teacher typed them."""

    use: str
    blanks: Mapping[str, object] = field(default_factory=dict)
    id: str = ""  # a checklist gives one to an entry that has none
    points: float = 1.0
    title: str = ""  # read in place of the sentence

    @property
    def own_id(self) -> str:
        """An id that survives reordering, so that notes stay with their criterion."""
        return f"{self.use}-{fingerprint(json.dumps(dict(self.blanks), sort_keys=True))[:6]}"


@dataclass(frozen=True)
class Trial:
    """Work that comes with a checklist and tests it: a solution to pass, a starter to fail."""

    label: str  # "the lesson's C solution"
    files: Files
    items: tuple[str, ...]
    should_pass: bool


@dataclass(frozen=True)
class Checklist:
    name: str = ""
    items: tuple[Item, ...] = ()
    description: str = ""
    files: Files = field(default_factory=dict)  # the teacher's: tests, settings, libraries
    trials: tuple[Trial, ...] = ()
    notices: tuple[str, ...] = ()  # what the teacher should know about how it was read

    def __post_init__(self) -> None:
        if len(self.items) > MAX_ITEMS:
            raise EvalnbError(f"A checklist holds at most {MAX_ITEMS} criteria.")
        for files in (self.files, *(trial.files for trial in self.trials)):
            for path in files:
                if not stays_inside(path):
                    raise EvalnbError(f"The checklist's file {path!r} lies outside its folder.")
        taken = Counter(item.id for item in self.items if item.id)
        if repeated := [id for id, count in taken.items() if count > 1]:
            raise EvalnbError(f"Two criteria have the id {repeated[0]!r}: give each its own.")
        items = []
        for item in self.items:
            id = item.id or unused(item.own_id, taken)
            taken[id] = 1
            items.append(replace(item, id=id))
        object.__setattr__(self, "items", tuple(items))

    @cached_property
    def files_digest(self) -> str:
        return digest_of(self.files)

    def item(self, id: str) -> Item:
        for item in self.items:
            if item.id == id:
                return item
        raise EvalnbError(f"The checklist has no criterion with the id {id!r}.")

    def succeeding(self, earlier: "Checklist") -> Self:
        """This checklist, where entries with no id of their own keep the one they had before.

        So editing a blank in a hand-written file keeps that criterion's notes.
        """
        left = [old for old in earlier.items if all(old.id != new.id for new in self.items)]
        known = {old.id for old in earlier.items}
        fresh = [new for new in self.items if new.id == new.own_id and new.id not in known]
        heirs: dict[str, str] = {}
        for new in list(fresh):
            if same := [old for old in left if (old.use, old.blanks) == (new.use, new.blanks)]:
                heirs[new.id] = same[0].id
                left.remove(same[0])
                fresh.remove(new)
        if self.name == earlier.name:
            for new in fresh:
                olds = [old for old in left if old.use == new.use]
                news = [other for other in fresh if other.use == new.use]
                if len(olds) == len(news):
                    heirs[new.id] = olds[news.index(new)].id
        items = tuple(replace(item, id=heirs.get(item.id, item.id)) for item in self.items)
        trials = tuple(
            replace(trial, items=tuple(heirs.get(id, id) for id in trial.items))
            for trial in self.trials
        )
        return replace(self, items=items, trials=trials)


def unused(wanted: str, taken: Mapping[str, object] | set[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}-{number}"
    return name
