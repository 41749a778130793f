"""Criteria for any kind of work."""
