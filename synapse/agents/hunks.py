"""Replacements of text, and making or undoing them where it is clear which place is meant."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_HEADER = re.compile(r"@@(?: -\d+(?:,\d+)? \+(?P<line>\d+)(?:,\d+)? @@.*| ?(?P<after>.*))")
_MOST_CONTEXT = 4  # lines that a diff shows before what it changes


class Hunk(NamedTuple):
    """`old` becomes `new`. Where it occurs more than once, the other fields may tell which.

    It starts on `line`, or in the context that starts there; or it is the first `after` a text.
    """

    old: str
    new: str
    everywhere: bool = False
    line: int = 0
    after: str = ""


def hunks_of_diff(diff: str) -> tuple[Hunk, ...]:
    """Those of a unified diff, or of a patch whose headers have no numbers."""
    hunks: list[Hunk] = []
    for line in diff.removesuffix("\n").split("\n"):
        if header := _HEADER.fullmatch(line):
            hunks.append(Hunk("", "", line=int(header["line"] or 0), after=header["after"] or ""))
        elif hunks or not line.startswith(("--- ", "+++ ")):
            hunk, mark, rest = hunks.pop() if hunks else Hunk("", ""), line[:1], line[1:] + "\n"
            if mark in ("-", " ", ""):
                hunk = hunk._replace(old=hunk.old + rest)
            if mark in ("+", " ", ""):
                hunk = hunk._replace(new=hunk.new + rest)
            hunks.append(hunk)
    return tuple(hunk for hunk in hunks if hunk.old != hunk.new)


def applied(text: str, hunks: Sequence[Hunk]) -> str | None:
    """`text` after the hunks; `None` if one has no place in it, or several."""
    for hunk in hunks:
        if hunk.old.endswith("\n") and not text.endswith("\n"):
            text += "\n"
        if not hunk.old:
            text += hunk.new
        elif hunk.everywhere and hunk.old in text:
            text = text.replace(hunk.old, hunk.new)
        elif (at := _place(text, hunk)) is not None:
            text = text[:at] + hunk.new + text[at + len(hunk.old) :]
        else:
            return None
    return text


def undone(text: str, hunks: Sequence[Hunk]) -> str | None:
    """What `text` was before the hunks, if that can be told. What was cut out has left no mark."""
    if not all(hunk.new for hunk in hunks):
        return None
    backwards = [h._replace(old=h.new, new=h.old, everywhere=False) for h in reversed(hunks)]
    return applied(text, backwards)


def _place(text: str, hunk: Hunk) -> int | None:
    places = [match.start() for match in re.finditer(re.escape(hunk.old), text)]
    if len(places) > 1 and hunk.line:
        places = [at for at in places if 0 <= _line(text, at) - hunk.line <= _MOST_CONTEXT]
    elif len(places) > 1 and hunk.after and hunk.after in text:
        places = [at for at in places if at >= text.index(hunk.after)][:1]
    return places[0] if len(places) == 1 else None


def _line(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
