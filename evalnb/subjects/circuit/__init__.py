"""CircuitJS circuits: reading them, solving them at DC and drawing them."""
