"""Helpers for every test folder."""

import os
from pathlib import Path

import pytest

from evalnb import engine
from evalnb.model import Item, Work

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="other people's test data is not beside the checkout"
)


def unavailable(reason):
    """A heavy part is missing: a skip on a user's machine, a failure in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def as_bytes(files):
    return {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}


def check_all(items, files, teacher_files=None):
    """The results of some checklist entries on one student's files, through the real engine."""
    with Work(
        as_bytes(files), teacher_files=as_bytes(teacher_files or {}), pending=tuple(items)
    ) as work:
        return [engine.check(engine.prepare(item), work) for item in items]


def check(use, files, /, teacher_files=None, **blanks):
    return check_all([Item(use, blanks)], files, teacher_files)[0]
