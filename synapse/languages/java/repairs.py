"""Java 21 to 25 that the grammar rejects, and how to make it acceptable without moving a byte.

The walker reads names from the source as it is, so it still sees `super` and `Event.Packed`.
"""

import re
from typing import Final

from synapse.languages.grammar import blank

_RECORD_PATTERN = re.compile(rb"\b(?:case|instanceof)\s+[\w.<>?, ]+\([\w\s.,<>?\[\]()]*")
_QUALIFIED = re.compile(rb"[\w.]+\.[A-Z]\w*(?=\s*(?:<[^()]*>)?\s*\()")
_FINAL = blank(rb"\b(final)\s")


def _record_patterns(source: bytes) -> bytes:
    """Makes one identifier of each qualified name in them, and drops `final`."""

    def plain(pattern: re.Match[bytes]) -> bytes:
        return _FINAL(_QUALIFIED.sub(lambda name: name[0].replace(b".", b"$"), pattern[0]))

    return _RECORD_PATTERN.sub(plain, source)


REPAIRS: Final = (
    _record_patterns,
    blank(rb"\bcase\s+(final)\s"),
    blank(rb"\bcase\s+((?:[\w.]+(?:\s+_|\([\w\s,()]*\))\s*,\s*)+)"),  # `case A _, B _`
    blank(rb"[;}](?:\s|//.*+)*+(this|super)\s*\(", filler=b"$"),  # after other statements
    blank(rb"\b(import\s+module\s+[\w.]+\s*;)"),
    blank(rb"((?:@[\w.]+\s*)+)\.\.\."),
)
