"""The launcher process: it forks each run, confines it and watches it.

It is started outside the evalnb package, so its modules import only each other and the standard
library, and little of that: every page of its memory makes each fork slower.
"""

MESSAGE = 1 << 16  # the most bytes in one message to or from it
