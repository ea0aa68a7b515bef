"""What a diff did, for a terminal and as Markdown for a pull request."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from synapse.cli.output import BOLD, DIM, YELLOW, say
from synapse.cli.sections import (
    BLIND_SPOTS,
    Row,
    blind_spot_rows,
    citation_row,
    decision_row,
    forecast_row,
    rune_row,
    section,
    symbol_row,
)
from synapse.cli.testing import caveat
from synapse.model.changes import Changed, Changes, Renamed
from synapse.model.ids import SymbolId
from synapse.model.phrases import breakage, count, short_name
from synapse.model.records import Symbol
from synapse.wiki.markup import code

S = TypeVar("S", bound=Symbol)
_MOST_KEYS = 3  # of one file, that get a row each


def show_changes(changes: Changes, most: int) -> None:
    """Print a summary, and the first `most` rows of each list."""
    say(_summary(changes), BOLD)
    for title, rows in _sections(changes):
        section(title, rows, most)
    if text := caveat(changes):
        say(f"\n{text[0].upper()}{text[1:]}.", YELLOW)
    if changes.commands:
        say("\n`--run` runs the tests.", DIM)


def markdown(changes: Changes, most: int) -> str:
    """The same as `show_changes` prints, as a comment for a pull request."""
    lines = [f"**{_summary(changes)}**"]
    for title, rows in _sections(changes):
        if rows:
            lines += ["", f"### {title} ({len(rows):,})", ""]
            lines += ["- " + " ".join(code(cell) for cell in row if cell) for row in rows[:most]]
            if len(rows) > most:
                lines.append(f"- and {len(rows) - most:,} more")
    if caveat(changes):
        lines += ["", "The selection cannot vouch for the files that were not analysed."]
    return "\n".join([*lines, ""])


def _summary(changes: Changes) -> str:
    base = changes.commit[:10] if changes.commit else "an empty repository"
    if changes.nested_commits and not changes.commit:
        base = "each clone's commit"
    parts = {
        "changed": changes.changed,
        "renamed": changes.renamed,
        "added": changes.added,
        "removed": changes.removed,
        "broken": [row for row in changes.broken if row.certain],
        "perhaps broken": [row for row in changes.broken if not row.certain],
    }
    counts = ", ".join(f"{len(rows):,} {word}" for word, rows in parts.items() if rows)
    if not counts:
        return f"No symbol differs from {base}."
    tests = f"{len(changes.tests):,} of {changes.test_total:,} tests to run"
    return f"Against {base}: {counts}; {tests if changes.test_total else 'no tests are indexed'}."


def _sections(changes: Changes) -> Iterator[tuple[str, list[Row]]]:
    for title, certain in ("Broken", True), ("Perhaps broken", False):
        rows = (row for row in changes.broken if row.certain == certain)
        yield title, [symbol_row(row, breakage(row), row.line) for row in rows]
    yield BLIND_SPOTS, blind_spot_rows(changes.blind_spots)
    yield "Changed", _code_first(changes.changed, _former_signature)
    yield "Renamed or moved", _code_first(changes.renamed, _origin)
    yield "Added", _code_first(changes.added)
    yield "Removed", _code_first(changes.removed)
    tests = sorted(changes.tests, key=lambda test: not test.certain)
    yield "Tests to run", [symbol_row(test, "" if test.certain else "possibly") for test in tests]
    if changes.test_total:
        yield "Reached by no test", [symbol_row(symbol) for symbol in changes.untested]
    yield "Runes to re-read", [rune_row(rune) for rune in changes.runes]
    yield "Decisions to keep to", list(map(decision_row, changes.decisions))
    yield "Docs that are now out of date", list(map(citation_row, changes.outdated_docs))
    yield (
        "Usually changed too, but not touched",
        [
            symbol_row(s, f"in {s.confidence:.0%} of the commits to {short_name(s.partner_of)}")
            for s in changes.partners
        ],
    )
    yield "May have to change too", list(map(forecast_row, changes.forecast))
    yield "Not analysed, or only in part", [(d.path, "", d.message) for d in changes.diagnostics]


def _code_first(symbols: Sequence[S], note: Callable[[S], str] = lambda _: "") -> list[Row]:
    """The rows of code, then those of prose and data. A file with many keys gets one for all."""
    keys = Counter(symbol.file for symbol in symbols if symbol.kind == "key")
    crowded = {file: number for file, number in keys.items() if number > _MOST_KEYS}
    listed = (s for s in symbols if s.kind != "key" or s.file not in crowded)
    in_order = sorted(listed, key=lambda symbol: symbol.kind in ("section", "key"))
    rows = [symbol_row(symbol, note(symbol)) for symbol in in_order]
    return rows + [(file, count(number, "key"), "") for file, number in crowded.items()]


def _former_signature(symbol: Changed) -> str:
    return f"was {symbol.former_signature}" if symbol.former_signature else ""


def _origin(symbol: Renamed) -> str:
    former = SymbolId.parse(symbol.former_id)
    text = "was"
    if former.qualified_name != symbol.qualified_name:
        text += f" {former.qualified_name}"
    if former.file != symbol.file:
        text += f" in {former.file}"
    if symbol.edited:
        text += ", and edited"
    return text
