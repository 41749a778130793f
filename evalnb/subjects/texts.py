"""The lines of any file that a view lists, also one that lies inside a project file."""

from evalnb.model import Files
from evalnb.subjects.arduino import sketch
from evalnb.subjects.makecode import sources
from evalnb.subjects.source import lines_of


def lines_in(files: Files, path: str) -> list[str]:
    if path in files:
        return lines_of(path, files[path])
    inner = {project.file: project.text for project in sources.find(files)} | sketch.sources(files)
    return lines_of(path, inner.get(path, "").encode("utf-8", "replace"))
