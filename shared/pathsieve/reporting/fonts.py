"""Fonts for users' own names in a PDF, which unlike a web page must carry every letter that it shows."""

from collections.abc import Callable
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The installed families that the usual one needs beside it, and the characters that none has."""
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    lacking = {
        letter for letter in set(text) if not letter.isspace() and not usual.get_char_index(ord(letter))
    }
    families = []
    # Not matplotlib's own list of fonts, which misses those installed since it was made.
    for path in sorted(font_manager.findSystemFonts(), key=_plain_first) if lacking else ():
        with suppress(OSError, RuntimeError, NotImplementedError):  # unreadable, or made of pictures
            font = FT2Font(path)
            if found := {letter for letter in lacking if font.get_char_index(ord(letter))}:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                lacking -= found
    return families, lacking


def spelling(lacking: set[str]) -> Callable[[str], str]:
    """Writes these characters by their Unicode numbers, so that names stay apart."""
    numbers = {ord(letter): f"<{ord(letter):04X}>" for letter in lacking}
    return lambda text: text.translate(numbers)


def _plain_first(path: str) -> tuple[bool, bool, str]:
    name = path.lower()
    return "sans" not in name, "regular" not in name, name
