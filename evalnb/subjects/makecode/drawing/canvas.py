"""A whole workspace: its scripts and comments, flowing in reading order."""

from collections.abc import Iterable

from evalnb.model import Evidence
from evalnb.subjects.makecode.drawing.fields import text
from evalnb.subjects.makecode.drawing.painter import Painter
from evalnb.subjects.makecode.metadata import SPECS
from evalnb.subjects.makecode.program import Block, Comment, Program, Script

_WHY_DISABLED = {
    "loose": "Never runs: it is not inside an event.",
    "duplicate": "Never runs: another block handles the same event.",
}


def workspace(program: Program, evidence: Iterable[Evidence] = ()) -> str:
    """Whatever never runs comes last, so that the working program is seen first."""
    marks: dict[str, list[str]] = {}
    for place in evidence:
        if place.part:
            labels = marks.setdefault(place.part, [])
            if place.label and place.label not in labels:
                labels.append(place.label)
    painter = Painter(marks)
    pieces: list[Script | Comment] = [*program.scripts, *program.comments]
    pieces.sort(key=lambda piece: (isinstance(piece, Script) and bool(piece.disabled), piece.y))
    drawn = []
    for number, piece in enumerate(pieces):
        if painter.room <= 0:
            drawn.append(caption(f"{len(pieces) - number:,} more scripts are not shown."))
            break
        drawn.append(_piece(piece, painter))
    return (
        '<div class="evalnb-mc-canvas" role="group" aria-label="Blocks" tabindex="0">'
        f"{''.join(drawn) or caption('This project has no blocks.')}</div>"
    )


def specimen(block: Block) -> str:
    """One block by itself, with no workspace behind it."""
    event = block.type in SPECS and SPECS[block.type].shape == "event"
    drawn = Painter({}).script([block], event=event)
    return f'<div class="evalnb-mc">{drawn}</div>'


def caption(words: str) -> str:
    return f'<div class="evalnb-mc-caption">{text(words)}</div>'


def _piece(piece: Script | Comment, painter: Painter) -> str:
    if isinstance(piece, Comment):
        return f'<div class="evalnb-mc">{painter.note(piece.text, piece.part)}</div>'
    drawn = painter.script(piece.blocks, event=piece.disabled != "loose")
    if piece.disabled:
        why = caption(_WHY_DISABLED[piece.disabled])
        return f'<div class="evalnb-mc evalnb-mc-off">{why}{drawn}</div>'
    return f'<div class="evalnb-mc">{drawn}</div>'
