"""Deciding what is stale, and running it."""

from evalnb.engine.checking import Ready, check, prepare
from evalnb.engine.running import HEARTBEAT_SECONDS, Turn, run
from evalnb.engine.staleness import basis_of, is_stale, tools_of

__all__ = [
    "HEARTBEAT_SECONDS",
    "Ready",
    "Turn",
    "basis_of",
    "check",
    "is_stale",
    "prepare",
    "run",
    "tools_of",
]
