"""Criteria for programs. Importing a module here adds its criteria to the catalog."""

from evalnb.subjects.code.criteria import functions, keys, output, quality, steps, suites

__all__ = ["functions", "keys", "output", "quality", "steps", "suites"]
