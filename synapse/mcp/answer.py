"""Fitting an answer into a budget of bytes, and saying what was left out."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from synapse.system.terminal import printable

DEFAULT_BYTES: Final = 3800
LEAST_BYTES: Final = 1000
_NOTE_BYTES = 24  # of "[… 1234567 more cut]"
_LEAST_PIECE = 120


class Section(NamedTuple):
    """A heading and its rows, of which there are `total` if more than are given.

    Where room is short it is shared by `weight`. Rows of `prose` may be cut in the middle, unlike
    those whose ids must stay whole.
    """

    heading: str
    rows: Sequence[str] = ()
    total: int = 0
    weight: int = 1
    prose: bool = False


def listing(
    title: str, rows: Sequence[str], total: int = 0, weight: int = 1, *, prose: bool = False
) -> Section:
    """A section that is counted in its heading, and absent if it is empty."""
    total = max(total, len(rows))
    return Section(f"{title} ({total}):" if total else "", rows, total, weight, prose)


def render(sections: Sequence[Section], budget: int, remedy: str = "raise max_bytes") -> str:
    """At most `budget` bytes. Short sections stay whole, and long ones share the rest."""
    footer = f"[cut to {budget} bytes; {remedy}]"
    safe = [
        s._replace(heading=printable(s.heading), rows=[printable(row) for row in s.rows])
        for s in sections
        if s.heading
    ]
    whole = "\n".join(line for s in safe for line in _lines(s, s.rows))
    if len(whole.encode()) <= budget:
        return whole
    safe = [s._replace(heading=_clipped(s.heading, budget // 4)) for s in safe]
    room = budget - _size([footer, *(s.heading for s in safe)])
    room -= _NOTE_BYTES * sum(bool(s.rows or s.total) for s in safe)
    weights, kept = sum(s.weight for s in safe), {}
    for place in sorted(range(len(safe)), key=lambda n: _size(safe[n].rows) / safe[n].weight):
        section = safe[place]
        kept[place] = _fitting(section, max(room, 0) * section.weight // weights)
        room, weights = room - _size(kept[place]), weights - section.weight
    text = "\n".join(line for place, s in enumerate(safe) for line in _lines(s, kept[place]))
    return f"{_clipped(text, budget - _size([footer]))}\n{footer}"


def _lines(section: Section, rows: Sequence[str]) -> list[str]:
    rest = max(section.total, len(section.rows)) - len(rows)
    if rest > 0:
        return [section.heading, *rows, f"[… {rest} more cut]"]
    return [section.heading, *rows]


def _fitting(section: Section, room: int) -> list[str]:
    kept = []
    for row in section.rows:
        if _size([row]) > room:
            if section.prose and room > _LEAST_PIECE:
                kept.append(_clipped(row, room - 1))
            break
        kept.append(row)
        room -= _size([row])
    return kept


def _clipped(text: str, room: int) -> str:
    data, mark = text.encode(), "[…]"
    if len(data) <= room:
        return text
    return data[: room - len(mark.encode())].decode(errors="ignore") + mark


def _size(lines: Sequence[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)
