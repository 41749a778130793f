"""Programs, notebooks and test suites."""
