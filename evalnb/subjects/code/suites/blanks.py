"""Blanks that several criteria share."""

from typing import Annotated

from evalnb.model import Blank

GROUP = "Tests and code quality"
MAX_SECONDS = 3600

Seconds = Annotated[float, Blank(help="The time limit.", minimum=1, maximum=MAX_SECONDS)]
Hidden = Annotated[
    str, Blank("long_text", "Patterns, one a line. Students' files that match are left out.")
]
Protected = Annotated[
    str, Blank("long_text", "Like “hidden”, for your files that students are allowed to see.")
]
Folder = Annotated[str, Blank(help="The task's folder, in an assignment of several tasks.")]
ShowMessages = Annotated[
    bool, Blank(help="Show students every message in full, even one that quotes a hidden test.")
]
