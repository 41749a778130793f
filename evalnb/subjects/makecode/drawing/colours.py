"""MakeCode's colours, darkened just enough for white words to be legible on them."""

from functools import cache, lru_cache

from evalnb.subjects.makecode.metadata import CATEGORIES, SPECS

DISABLED = "--c:#d5d8dc"
EXTENSION = "#4a6785"
MIN_CONTRAST = 4.5  # WCAG AA

_DARK = 12
_BORROWED = {"soundexpression": "music"}


@lru_cache(maxsize=1024)
def style(id: str) -> str:
    """The custom properties of a block. An outline is darker than its fill, unless that is dark."""
    if id not in SPECS:
        return f"--c:{EXTENSION}"
    colour = of_category("variables" if id.startswith("argument_reporter") else SPECS[id].category)
    dark = _contrast_with_white(bytes.fromhex(colour[1:])) > _DARK
    return f"--c:{colour}" + f";--edge:color-mix(in srgb,{colour} 70%,#fff)" * dark


@cache
def of_category(name: str) -> str:
    channels = bytes.fromhex(CATEGORIES[_BORROWED.get(name, name)].colour.removeprefix("#"))
    while _contrast_with_white(channels) < MIN_CONTRAST:
        channels = bytes(int(channel * 0.98) for channel in channels)
    return f"#{channels.hex()}"


def _contrast_with_white(channels: bytes) -> float:
    red, green, blue = (
        c / 3294.6 if c <= 10 else float(((c / 255 + 0.055) / 1.055) ** 2.4) for c in channels
    )
    return 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)
