"""The comment that documents a definition."""

import re

_MARKS = re.compile(rb"^\s*(?:--+|#+|//+|/\*+|\*+(?!/))|\*+/\s*$")
_LONGEST = 2000


def comment_above(source: bytes, start: int, marks: tuple[bytes, ...]) -> str:
    """The lines that begin with one of `marks`, directly above the line that `start` begins."""
    *above, indent = source[max(start - _LONGEST, 0) : start].split(b"\n")
    lines: list[bytes] = []
    while above and not indent.strip() and above[-1].lstrip().startswith(marks):
        lines.insert(0, _MARKS.sub(b"", above.pop()))
    return b" ".join(lines).decode("utf-8", "replace")
