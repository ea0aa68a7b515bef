"""What the hook says. It states facts: an agent may take a command for an injection."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from synapse.model.knowledge import Decision
from synapse.model.notes import Rune
from synapse.notes.notebook import Page
from synapse.notes.runes import attached, described
from synapse.system.terminal import one_line, printable

_MOST_BYTES = 1900
_LONGEST_TEXT = 500  # bytes of one rune
_NOTES = "Notes (Synapse runes) that were left on this code:"
_DECISIONS = "Accepted decision records that are about this code:"


class Fact(NamedTuple):
    """One line under a `heading`. It is news for as long as its `key` has not been told."""

    heading: str
    key: tuple[object, ...]
    line: str


def notes_on(page: Page, ids: Iterable[str]) -> list[Fact]:
    """The runes on these symbols, in the order of their lines."""
    runes = sorted(described(page, attached(page, ids)), key=lambda rune: (rune.file, rune.line))
    return [Fact(_NOTES, (rune.id, rune.text), _note(rune)) for rune in runes]


def decided(decisions: Iterable[Decision]) -> list[Fact]:
    """Where the reasons are written, and not those reasons, which are long."""
    return [
        Fact(_DECISIONS, (d.id, d.title), one_line(f"{d.path}: {d.title[:200]}")) for d in decisions
    ]


def rune_line(rune: Rune, remark: str = "") -> str:
    """A rune with its place. Its text is quoted on one line, so that it cannot pass for ours."""
    text = " ".join(rune.text.split())
    if len(text.encode()) > _LONGEST_TEXT:
        text = text.encode()[:_LONGEST_TEXT].decode(errors="ignore") + "…"
    line = f" (line {rune.line})" if rune.line else ""
    return f'{rune.symbol}{line}, rune {rune.id[:8]}{remark}: "{text}"'


def message(facts: Mapping[str, Fact]) -> tuple[str, list[str]]:
    """As many of the facts as fit, and the keys of those. The rest stay news."""
    lines: list[str] = []
    said: list[str] = []
    heading = ""
    for key, fact in facts.items():
        more = [fact.heading] if fact.heading != heading else []
        more.append(printable(f"- {fact.line}"))
        if len("\n".join(lines + more).encode()) > _MOST_BYTES:
            continue
        lines, heading = lines + more, fact.heading
        said.append(key)
    if left := len(facts) - len(said):
        lines.append(f"{left} more are not shown; `synapse changes` and `synapse show` have all.")
    return "\n".join(lines), said


def _note(rune: Rune) -> str:
    return rune_line(rune, ", written for an earlier version" if rune.status == "stale" else "")
