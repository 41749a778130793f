"""Stand-alone programs that run inside the sandbox, perhaps on an image's older Python."""
