"""MakeCode for micro:bit: projects in blocks, JavaScript and Python, read into one model."""
