"""Arduino projects: a sketch, run on a simulated board, and the wiring around it."""
