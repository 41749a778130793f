"""Criteria for programs. Importing a module here adds its criteria to the catalog."""
