"""evalnb: grade a whole class in JupyterLab."""
