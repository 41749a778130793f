"""Code Climate's checks: its settings, its ten default measures and its plugins."""
