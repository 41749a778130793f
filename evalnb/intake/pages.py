"""What a student typed into an LMS's text box, out of the HTML that it is saved as."""

import html
import re

from evalnb.intake import limits
from evalnb.intake.tree import File
from evalnb.model import text_of

_TAG = re.compile(r"<([/!]?[A-Za-z][^<>]*)>")
_BREAK = re.compile(r"(?:br|/p|/div|/li|/tr|/h\d|/pre)\b", re.IGNORECASE)
_TARGET = re.compile(r"""\b(?:href|src)\s*=\s*["']?(https?://[^\s"']+)""", re.IGNORECASE)


def markup(file: File) -> str:
    return text_of(file.read(limits.TEXT_BYTES))


def typed_in(page: str) -> str:
    """The page's text, and after it any address that hides behind a label or in a frame."""
    body = re.split(r"(?i)<body\b", page, maxsplit=1)
    page = body[1].partition(">")[2] if len(body) > 1 else page
    targets = (found[1] for tag in _TAG.findall(page) if (found := _TARGET.search(tag)))
    text = html.unescape(_TAG.sub(lambda tag: "\n" if _BREAK.match(tag[1]) else "", page))
    shown = set(text.split())
    hidden = [url for url in dict.fromkeys(map(html.unescape, targets)) if url not in shown]
    return "\n".join([text.replace("\xa0", " ").strip(), *hidden]).strip()
