"""Finds a sheet's header, and what each column holds: by its values first, then by its header."""

import re
from collections import defaultdict
from collections.abc import Callable
from enum import Enum, auto

from evalnb.intake import links, names, times
from evalnb.intake.tables import Table


class Role(Enum):
    NAME = auto()
    GIVEN_NAME = auto()
    SURNAME = auto()
    EMAIL = auto()
    NUMBER = auto()  # the school's, for a student
    ID = auto()  # a student's, or a response's
    GROUP = auto()
    TIME = auto()
    LINK = auto()
    BOOKKEEPING = auto()  # a form's own scores, and other people's addresses
    ANSWER = auto()


_WHOSE = r"(?:(?:please )?(?:whats|what is|enter|type|write) )?(?:(?:your|students?|pupils?) )?"
_HEADERS = {
    Role.GIVEN_NAME: "(?:first|given|fore) ?name|first|vorname|prénom|voornaam|imię|nama depan",
    Role.SURNAME: "(?:last|family|sur) ?name|last|nachname|nom de famille|apellidos?|achternaam"
    "|cognome|sobrenome|nazwisko|nama belakang",
    Role.NAME: "(?:full ?|first (?:and )?last |display )?names?(?: first (?:and )?last(?: name)?)?"
    "|students?|pupils?|learner|roster identifier|nama(?: lengkap| siswa)?|nom(?: complet)?|élève"
    "|nombre(?: completo| y apellidos?)?|nome(?: completo)?|naam|namn|navn|schüler|alumno"
    "|vollständiger name|imię i nazwisko|имя|фио|姓名|名前|氏名|이름",
    Role.EMAIL: "(?:school )?e ?mail(?: address)?|username",
    Role.NUMBER: "(?:student|pupil|school) ?(?:id|number|no)|sid|id number|sis user id"
    "|orgdefinedid",
    Role.ID: "id|identifier",
    Role.GROUP: "class|period|class period|section|group|homeroom|kelas|klasse|classe",
    Role.TIME: "timestamp|(?:start|completion|last modified) time|submitted(?: at| on)?|date|time",
    Role.BOOKKEEPING: "(?:total )?(?:score|points)|quiz feedback|grade posted time",
}
_PATTERNS = {role: re.compile(rf"{_WHOSE}(?:{text}) ?\d?") for role, text in _HEADERS.items()}
_PER_QUESTION = re.compile(r"(?:Points|Feedback) - |.*\[(?:Score|Feedback)\]$", re.DOTALL)
_SOMEONE_ELSE = re.compile(r"parent|guardian|teacher|partner", re.IGNORECASE)
_ASKS_FOR_LINK = re.compile(r"\b(?:links?|url)\W*$|\b(?:paste|share)\b.*\blink\b", re.IGNORECASE)
_PEOPLE = (Role.NAME, Role.GIVEN_NAME, Role.SURNAME, Role.EMAIL, Role.NUMBER)
_TITLE_ROWS = 20
_SAMPLE = 200  # filled cells that decide what a column holds


def key_of(header: str) -> str:
    return " ".join(names.words(header[:100].replace(",", " ")))


def role_of(header: str) -> Role:
    key = key_of(header)
    return next(
        (role for role, pattern in _PATTERNS.items() if pattern.fullmatch(key)), Role.ANSWER
    )


def names_people(header: str) -> bool:
    return role_of(header) in _PEOPLE


class Sheet:
    def __init__(self, table: Table) -> None:
        width = max(map(len, table), default=0)
        padded = ([cell.strip() for cell in row] + [""] * (width - len(row)) for row in table)
        rows = {number: row for number, row in enumerate(padded, 1) if any(row)}
        start, has_header = _start(rows)
        self.header = rows[start] if has_header else [""] * width
        if width == 2 and role_of(self.header[0]) is Role.NAME and not self.header[1]:
            rows = {n: _rejoined(row) for n, row in rows.items()}
        self.keys = [key_of(header) for header in self.header]
        self.rows = {n: row for n, row in rows.items() if n >= start and row != self.header}
        self.columns: dict[Role, list[int]] = defaultdict(list)
        for column, header in enumerate(self.header):
            if (values := self.values(column)[:_SAMPLE]) or header:
                self.columns[_role(header, values, column)].append(column)
        # A link that every row repeats, beside one that differs, is the teacher's.
        varied = [c for c in self.columns[Role.LINK] if len(set(self.values(c))) > 1]
        self.columns[Role.LINK] = varied or self.columns[Role.LINK]

    def values(self, column: int) -> list[str]:
        return [row[column] for row in self.rows.values() if row[column]]

    def cells(self, row: list[str], role: Role) -> list[str]:
        filled = (row[column] for column in self.columns[role])
        return [cell for cell in filled if cell and cell.casefold() != "anonymous"]

    def cell(self, row: list[str], role: Role) -> str:
        return next(iter(self.cells(row, role)), "")

    def under(self, row: list[str], key: str) -> str:
        return row[self.keys.index(key)] if key in self.keys else ""


def _rejoined(row: list[str]) -> list[str]:
    """A one-column list typed by hand does not quote `Lovelace, Ada`."""
    return [", ".join(row), ""] if all(map(names.looks_like_name, row)) else row


def _start(rows: dict[int, list[str]]) -> tuple[int, bool]:
    """The number of the first row below any title, and whether that row is a header."""
    top = {}
    for number, row in list(rows.items())[:_TITLE_ROWS]:
        if any(_is_data(cell) for cell in row) and sum(map(bool, row)) > 1 and not _headings(row):
            break
        top[number] = row
    if any(_headings(row) for row in top.values()):
        return max(
            top, key=lambda number: (_headings(top[number]), sum(map(bool, top[number])))
        ), True
    if top and len(top) < min(len(rows), _TITLE_ROWS):
        widest = max(reversed(top), key=lambda number: sum(map(bool, top[number])))
        if sum(map(bool, top[widest])) > 1:
            return widest, True
    first = next(iter(rows), 0)
    is_title = len(rows) > 2 and first + 1 not in rows and sum(map(bool, rows[first])) == 1
    return (first + 1 if is_title and not any(map(_is_data, rows[first])) else first), False


def _headings(row: list[str]) -> int:
    cells = [cell for cell in row if cell]
    # "Period 3" is a title, and "Student 1" a student.
    known = sum(role_of(cell) is not Role.ANSWER and not cell[-1].isdigit() for cell in cells)
    return known if known > 1 or not any(map(_is_data, cells)) else 0


def _is_data(cell: str) -> bool:
    return bool(names.email_in(cell) or times.looks_like_time(cell) or links.as_written(cell))


def _role(header: str, values: list[str], column: int) -> Role:
    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in values) / max(len(values), 1)

    stated = role_of(header)
    if _PER_QUESTION.match(header):
        return Role.BOOKKEEPING
    to_work = share(lambda value: any(map(links.is_familiar, links.find(value))))
    asks = _ASKS_FOR_LINK.search(header[-200:])
    if to_work >= 0.25 or (asks and (share(links.as_written) or "?" not in header)):
        return Role.LINK
    if (
        stated is not Role.NAME
        and share(lambda value: len(value) < 100 and names.email_in(value)) > 0.5
    ):
        return Role.BOOKKEEPING if _SOMEONE_ELSE.search(header) else Role.EMAIL
    if column < 3 and share(times.looks_like_time) > 0.5:
        return Role.TIME
    return stated
