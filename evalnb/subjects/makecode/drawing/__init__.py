"""Blocks as static HTML. style.css gives them their shapes, so they wrap to fit any width."""

from evalnb.subjects.makecode.drawing.canvas import caption, specimen, workspace

__all__ = ["caption", "specimen", "workspace"]
