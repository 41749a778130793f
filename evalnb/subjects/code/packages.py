"""What right work may use and this computer may lack. Any other missing name is taken for the
student's own file, or for a slip."""

import re
import sys
from collections.abc import Iterable

from evalnb.model import CouldNotCheck

_LIBRARIES = """numpy pandas matplotlib scipy sympy sklearn seaborn statsmodels networkx plotly
    torch tensorflow keras nltk PIL cv2 pygame requests bs4 httpx django flask pydantic sqlalchemy
    yaml openpyxl dateutil pytz cs50 colorama termcolor rich tabulate prettytable pyfiglet tqdm
    easygui IPython ipywidgets google google.colab
    pytest hypothesis mock freezegun parameterized coverage xmlrunner
    pylint flake8 pycodestyle cpplint ruff black mypy bandit radon"""
LIBRARIES = frozenset(_LIBRARIES.split())
MODULES = LIBRARIES | sys.stdlib_module_names  # some of Python's own are for Windows alone
# Of C and C++: a course's headers, and what only Microsoft's or Borland's compiler has.
FOREIGN = frozenset(
    {"cs50.h", "curses.h", "ncurses.h", "conio.h", "windows.h", "dos.h", "graphics.h", "stdafx.h"}
    | {"scanf_s", "printf_s", "gets_s", "fopen_s", "strcpy_s", "strcat_s", "sprintf_s"}
)


def excuse_missing(modules: Iterable[str]) -> None:
    if known := MODULES.intersection(modules):
        raise CouldNotCheck(
            f"The Python package “{min(known)}” is not installed here. Install it and run the"
            " checklist again, or judge the work by hand."
        )


def excuse_unimported(name: str, code: str, what: str, *modules: str) -> None:
    """For a name that the teacher's own code did not find."""
    if name in MODULES.union(("np", "pd"), modules) and re.search(rf"\b{name}\.\w", code):
        raise CouldNotCheck(f"{what} uses {name} without importing it: add the import.")
