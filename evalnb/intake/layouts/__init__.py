"""How each system lays out a download."""
