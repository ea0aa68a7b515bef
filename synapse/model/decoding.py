"""The one place where bytes become text: sources, ignore files, configuration and imports."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COOKIE = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)
_STRAY_BYTES = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


def decode(data: bytes) -> str:
    """Text with `\\n` for every line end. It never fails.

    A byte order mark decides the encoding, then a coding cookie; else the bytes are UTF-8, and
    any that are not are read as Latin-1.
    """
    text = _characters(data)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def normalise(data: bytes) -> bytes:
    """`decode`, as the UTF-8 that grammars read and that all stored offsets refer to."""
    return decode(data).encode("utf-8", "replace")


def _characters(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if data.startswith(codecs.BOM_UTF8):
        data = data[len(codecs.BOM_UTF8) :]
    elif not data.isascii() and (cookie := _COOKIE.match(data, 0, 1024)):
        try:
            text = data.decode(cookie[1].decode())
        except (LookupError, ValueError):
            pass
        else:
            if cookie[1].decode() in text:  # else the cookie names a codec it is not written in
                return text
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)
