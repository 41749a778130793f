"""Criteria for programs. Importing a module here adds its criteria to the catalog."""

from evalnb.subjects.code.criteria import quality, steps, suites

__all__ = ["quality", "steps", "suites"]
