"""Writes docs/criteria.md from the catalog."""

from pathlib import Path

from evalnb import subjects
from evalnb.model import Blank, Criterion
from evalnb.model.criterion import SLOT

PAGE = Path(__file__).parent.parent / "docs/criteria.md"
_KINDS = {"whole": "whole number", "long_text": "text", "flag": "true or false"}
_HEAD = """\
# Criteria

`python scripts/criteria_reference.py` writes this page from the catalog. Each name is the `use` of
an entry in a [checklist file](checklists.md), and its blanks are the entry's other keys.
"""


def page() -> str:
    built_in = [criterion for criterion in subjects.catalog() if criterion.built_in]
    groups: dict[str, list[str]] = {}
    for criterion in built_in:
        if not criterion.hidden:
            groups.setdefault(criterion.group, []).append(_entry(criterion))
    sections = [f"## {group}\n\n" + "\n".join(entries) for group, entries in groups.items()]
    hidden = "".join(f"| `{c.name}` | {_sentence(c)} |\n" for c in built_in if c.hidden)
    sections.append(
        f"## Accepted in files, not offered\n\n| Name | Sentence |\n|---|---|\n{hidden}"
    )
    return "\n".join([_HEAD, *sections])


def _sentence(criterion: Criterion) -> str:
    return SLOT.sub(r"[\1]", criterion.template)


def _entry(criterion: Criterion) -> str:
    limit = {None: "", 1: " Once in a checklist."}.get(
        criterion.limit, f" At most {criterion.limit} in a checklist."
    )
    description = " ".join(criterion.description.split())
    lines = [f"### `{criterion.name}`: {_sentence(criterion)}", "", description + limit, ""]
    return "\n".join(
        lines + [_blank(blank) for blank in criterion.blanks] + [""] * bool(criterion.blanks)
    )


def _blank(blank: Blank) -> str:
    kind = " or ".join(blank.choices) or _KINDS.get(blank.kind or "", blank.kind)
    default = str(blank.default).lower() if blank.kind == "flag" else blank.default
    given = {None: "", "": ", optional"}.get(default, f", default {default}")
    return f"- `{blank.name}` ({kind}{given}){': ' if blank.help else ''}{blank.help}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
