"""How much intake takes in. docs/class-work.md lists these."""

MB = 1_000_000

ENTRIES = 100_000  # in one folder or zip
ZIP_BYTES = 4_000 * MB  # what one zip may unpack to: 2,000 universal .hex files
KEPT_BYTES = 1_000 * MB  # held in memory from one call
FOLDER_DEPTH = 40
PATH_LENGTH = 1_000
ZIP_DEPTH = 3  # within one student's work
STUDENT_FILES = 5_000
STUDENT_BYTES = 200 * MB
FILE_BYTES = 50 * MB
SHEET_BYTES = 20 * MB
SHEET_CELLS = 2_000_000
TEXT_BYTES = 2 * MB  # pasted text, and a page or note that is searched for links
LINKS = 5_000  # fetched in one call
AT_ONCE = 6  # requests
REPLY_BYTES = 20 * MB


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"
