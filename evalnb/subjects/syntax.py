"""Parsing students' code with tree-sitter, whatever it holds.

On some nonsense the parser's time and memory grow with the square of the length, in one step that
cannot be interrupted: 12 kB of `a =>` take 900 MB. So a longer file is first tried in a process
that can be lost.
"""

import subprocess
import sys
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from evalnb.model import CouldNotCheck

MAX_SECONDS = 3
MAX_MEMORY = 400 << 20
_HARMLESS = 4000  # bytes
_TRIAL = """
import contextlib, importlib, sys, tree_sitter
package, function, seconds, memory = sys.argv[1:]
grammar = tree_sitter.Language(getattr(importlib.import_module(package), function)())
with contextlib.suppress(ImportError, ValueError):  # not every system has these limits
    import resource
    for name, limit in (("CORE", 0), ("CPU", int(seconds)), ("DATA", int(memory))):
        resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))
tree_sitter.Parser(grammar).parse(sys.stdin.buffer.read())
"""


def root_of(data: bytes, language: str) -> Node:
    """`language` is as in the grammar's package name: "c", "cpp", "python", "typescript"."""
    if len(data) > _HARMLESS:
        command = [
            sys.executable,
            "-Pc",
            _TRIAL,
            *_home(language),
            str(MAX_SECONDS),
            str(MAX_MEMORY),
        ]
        try:
            subprocess.run(command, input=data, capture_output=True, check=True, timeout=30)
        except subprocess.SubprocessError:
            raise CouldNotCheck(
                "The code is too tangled to be read: look at it yourself."
            ) from None
    return Parser(grammar(language)).parse(data).root_node


@cache
def grammar(language: str) -> Language:
    package, function = _home(language)
    return Language(getattr(import_module(package), function)())


def _home(language: str) -> tuple[str, str]:
    function = "language_typescript" if language == "typescript" else "language"
    return f"tree_sitter_{language.replace('csharp', 'c_sharp')}", function
