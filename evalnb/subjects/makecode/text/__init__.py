"""JavaScript and MakeCode's Python, read into the blocks that the editor would turn them into."""

from evalnb.subjects.makecode.program import Language, Program


def read(text: str, path: str, language: Language, extended: bool) -> Program:
    """Raises NeedsWork at the line of a syntax error. Each grammar loads only when needed."""
    if language == "python":
        from evalnb.subjects.makecode.text.python import Python

        return Python(path, extended).read(text)
    from evalnb.subjects.makecode.text.javascript import JavaScript

    return JavaScript(path, extended).read(text)
