"""Commands that list symbols and calls."""

from argparse import Namespace

from synapse.cli.command import JSON, REFRESH, SYMBOL, argument, command, from_here
from synapse.cli.output import BOLD, CYAN, DIM, YELLOW, print_json, say, symbol_table, table
from synapse.cli.sections import BLIND_SPOTS, blind_spot_rows, limit, say_cut, section
from synapse.index import Index
from synapse.model.phrases import count
from synapse.model.records import CallRow, Calls

_LIMIT = limit(100, "rows")


@command(
    argument("file", metavar="FILE", type=from_here, help="a source file"),
    JSON,
    REFRESH,
    example="synapse symbols shop/cart.py",
)
def symbols(index: Index, args: Namespace) -> None:
    """Print the symbols of a file."""
    found = index.symbols(args.file)
    if args.json:
        print_json({"symbols": found})
    else:
        symbol_table(found, lambda symbol: symbol.doc[:80])


@command(SYMBOL, _LIMIT, JSON, REFRESH, example="synapse callers Cart.total")
def callers(index: Index, args: Namespace) -> None:
    """Print each caller at its first call."""
    calls = index.callers(args.symbol)
    rows = [
        (f"{c.file}:{c.lines[0]}", c.qualified_name, _note(c, c.lines[1:])) for c in calls.symbols
    ]
    _show(calls, "caller", rows, args)


@command(SYMBOL, _LIMIT, JSON, REFRESH, example="synapse callees shop/cart.py:12")
def callees(index: Index, args: Namespace) -> None:
    """Print each callee at its definition."""
    calls = index.callees(args.symbol)
    rows = [
        (f"{c.file}:{c.start_line}", c.qualified_name, _note(c, c.lines)) for c in calls.symbols
    ]
    _show(calls, "callee", rows, args)


def _show(calls: Calls, noun: str, rows: list[tuple[str, str, str]], args: Namespace) -> None:
    if args.json:
        print_json(calls)
        return
    heading = f"{calls.symbol.id}: {count(len(rows), noun)}"
    if calls.unresolved:
        heading += f", and {count(calls.unresolved, 'site')} that could not be bound"
    say(heading, BOLD)
    sites = [(f"{s.file}:{s.line}", f"{s.name}(…)", "not bound") for s in calls.unresolved_sites]
    for listed, styles in (rows, (CYAN, "", DIM)), (sites, (CYAN, "", YELLOW)):
        table(listed[: args.limit], styles, indent="  ")
        say_cut(len(listed) - args.limit, "--limit")
    section(BLIND_SPOTS, blind_spot_rows(calls.blind_spots), args.limit)


def _note(row: CallRow, lines: tuple[int, ...]) -> str:
    """`lines` are those of the row's calls that its first column does not show."""
    notes = []
    if lines:
        opening = "also on line" if len(lines) < len(row.lines) else "on line"
        notes.append(f"{opening} {', '.join(map(str, lines))}")
    if row.inferred:
        notes.append("inferred")
    elif row.confidence < 1:
        notes.append("one of several possible targets")
    return "; ".join(notes)
