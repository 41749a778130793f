"""MakeCode's criteria, under the names of its own plans, and those that it lacks."""

from evalnb.subjects.makecode.criteria import behaviour, elements, general, tutorials

__all__ = ["behaviour", "elements", "general", "tutorials"]
