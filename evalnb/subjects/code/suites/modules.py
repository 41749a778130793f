"""Which of a student's files the tests mean when they import a name."""

import re
from pathlib import PurePosixPath

from evalnb.model import Work, text_of
from evalnb.subjects.code.packages import LIBRARIES, MODULES
from evalnb.subjects.code.programs import Source, sources_of
from evalnb.subjects.code.suites.project import Project

_DEFINED = re.compile(r"^(?:(?:async +)?def|class) +(\w+)|^(\w\w+) *=", re.MULTILINE)
_IMPORTED = re.compile(r"""(?:import|from|import_module\() *["']?(\w+)""")


def import_plan(project: Project) -> dict[str, object]:
    """For the plugin: files by the name they are imported as, and under "" a misnamed one."""
    sources = sources_of(Work(project.own), "python")
    sources.sort(key=lambda source: (len(source.place.parts), source.notebook))
    tests = {path: data for path, data in project.teacher.items() if path.endswith(".py")}
    packages = {path.partition("/")[0] for path in project.own if path.endswith("/__init__.py")}
    taken = {*MODULES, *(PurePosixPath(path).stem for path in tests)}
    named: dict[str, Source] = {}
    for source in sources:
        name = source.place.name.partition(".")[0]
        if packages.isdisjoint((name, source.place.parts[0])):
            named.setdefault(name, source)
    modules = {name: source for name, source in named.items() if name and name not in taken}
    text = text_of(b"\n".join(tests.values()))
    words, imported = set(re.findall(r"\w+", text)), set(_IMPORTED.findall(text))
    uses = {
        name: len(words.intersection(map("".join, _DEFINED.findall(source.text))))
        for name, source in named.items()
        if name not in imported
    }
    if any(uses.values()):
        modules[""] = named[max(uses, key=uses.__getitem__)]
    return {
        "modules": {name: source.path for name, source in modules.items()},
        "cells": {source.path: source.cells for source in modules.values()},
        "libraries": sorted(LIBRARIES),
    }
