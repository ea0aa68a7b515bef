"""The one place where bytes become text: sources, ignore files, configuration and imports."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4 import UnicodeDammit


def decode(data: bytes) -> str:
    """Text with `\\n` for every line end. It never fails.

    A byte order mark decides the encoding, then valid UTF-8. For other bytes the library asks
    chardet, which honours a coding cookie and otherwise guesses.
    """
    text = _decoder()(data, user_encodings=["utf-8"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def normalise(data: bytes) -> bytes:
    """`decode`, as the UTF-8 that grammars read and that all stored offsets refer to."""
    return decode(data).encode("utf-8", "replace")


@cache
def _decoder() -> "type[UnicodeDammit]":
    """It is slow to import, and a query decodes nothing."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # or it writes to stderr
    return UnicodeDammit
