"""Choosing a back end, by trying it."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from evalnb.sandbox.box import Box
from evalnb.sandbox.terms import Limits, SandboxError


def open_box(
    files: Mapping[str, bytes],
    *,
    limits: Limits | None = None,
    image: str = "",
    shared: Mapping[str, Path] | None = None,
    stop: threading.Event | None = None,
) -> Box:
    from evalnb.sandbox.native import NativeBox

    box = NativeBox(limits or Limits(), stop or threading.Event(), shared or {})
    try:
        box.write(files)
    except BaseException:
        box.close()
        raise
    return box


def capabilities() -> list[tuple[str, bool, str]]:
    return []


def get_image(name: str = "", progress: Callable[[str], object] = print) -> None:
    raise SandboxError("Docker is not supported yet.")
