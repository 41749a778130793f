"""Deciding what is stale, and running it."""

from evalnb.engine.checking import check, prepare

__all__ = ["check", "prepare"]
