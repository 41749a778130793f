"""Benchmarks. They time evalnb and its peers as installed, which is with cached bytecode."""

import os

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
