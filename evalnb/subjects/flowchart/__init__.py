"""Flowcharts, written as text or saved by the elemes editor, and compared as graphs."""
