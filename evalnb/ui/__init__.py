"""What a notebook shows. Thin: every action is one call on a gradebook."""
