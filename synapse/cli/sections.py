"""The parts that longer answers are made of."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from synapse.cli.command import Argument, argument, positive
from synapse.cli.output import BOLD, CYAN, DIM, say, table
from synapse.model.agents import AgentEdit
from synapse.model.phrases import excerpt
from synapse.model.records import BlindSpot, Symbol

if TYPE_CHECKING:
    from synapse.model.knowledge import Decision, ForecastRow, OutdatedCitation
    from synapse.model.notes import Rune

Row = tuple[str, ...]

AGENT_EDITS = "Edited by agents"
BLIND_SPOTS = "Blind spots"
_BLINDNESS = {
    "unread-file": "in a file that is not read",
    "unresolved-import": "behind an import that did not resolve",
    "string": "in a string",
}


def limit(default: int, noun: str) -> Argument:
    """The option `--limit`, with what it counts."""
    text = f"most {noun} shown ({default})"
    return argument("--limit", type=positive, default=default, metavar="N", help=text)


def decision_row(decision: "Decision") -> Row:
    """Where a record is, and its title."""
    return decision.path, decision.title, ""


def citation_row(found: "OutdatedCitation") -> Row:
    """The place of a citation, its text, and what became of its symbol."""
    return f"{found.file}:{found.line}", found.text, f"is now {found.became or 'gone'}"


def forecast_row(row: "ForecastRow") -> Row:
    """A symbol with its chance and its reasons."""
    return symbol_row(row, f"{row.score:.0%}: {'; '.join(row.reasons)}")


def agent_edit_rows(edits: Iterable[AgentEdit]) -> list[Row]:
    """When, by which agent, and for what."""
    return [(f"{edit.time[:10]} {edit.agent}", edit.request, edit.run[:8]) for edit in edits]


def section(title: str, rows: Sequence[Row], most: int, total: int | None = None) -> None:
    """A titled table, unless it would be empty. `total` counts rows that were cut before."""
    if rows:
        say()
        say(f"{title} ({total or len(rows):,})", BOLD)
        table(rows[:most], (CYAN, "", DIM), indent="  ")
        say_cut(len(rows) - most, "--limit")
        say_cut((total or 0) - len(rows), "--budget")


def say_cut(number: int, flag: str, indent: str = "  ") -> None:
    """Say how many rows were left out, if any, and which flag shows them."""
    if number > 0:
        say(f"{indent}and {number:,} more; {flag} shows them", DIM)


def symbol_row(symbol: Symbol, note: str = "", line: int = 0) -> Row:
    """A symbol's place, name and a note. The place is its start, unless a `line` is given."""
    return f"{symbol.file}:{line or symbol.start_line}", symbol.qualified_name, note


def blind_spot_rows(spots: Sequence[BlindSpot]) -> list[Row]:
    """Each place, the name that is there, and why the graph cannot see it."""
    return [(f"{spot.file}:{spot.line}", spot.name, _BLINDNESS[spot.reason]) for spot in spots]


def rune_row(rune: "Rune") -> Row:
    """A rune's place, the start of its text, and its status."""
    place = f"{rune.file}:{rune.line}" if rune.line else rune.symbol
    return place, excerpt(rune.text, 200), f"{rune.status}, rune {rune.id}"
