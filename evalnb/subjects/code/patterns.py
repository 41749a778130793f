"""Ant-style path patterns, as `codefreak.yml` and `.codeclimate.yml` use them."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


def matches(path: str, pattern: str) -> bool:
    """`?` and `*` stay within a name, `**` spans folders, and a folder covers all it holds."""
    names = path.split("/")
    parts = [part for part in pattern.strip().replace("\\", "/").split("/") if part.strip(".")]
    depths = {0} if parts else set()  # how many names the parts so far can account for
    for part in parts:
        if part == "**":
            depths = set(range(min(depths), len(names) + 1)) if depths else depths
        else:
            glob = part.replace("[", "[[]")
            depths = {n + 1 for n in depths if n < len(names) and fnmatchcase(names[n], glob)}
    return bool(depths)


def matches_any(path: str, patterns: Iterable[str]) -> bool:
    return any(matches(path, pattern) for pattern in patterns)
