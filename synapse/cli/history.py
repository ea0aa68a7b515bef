"""Commands that read git history."""

from argparse import Namespace
from itertools import groupby

from msgspec.structs import replace

from synapse.cli.command import (
    JSON,
    KIND,
    LANGUAGE,
    REFRESH,
    SYMBOL,
    argument,
    command,
    path_from_here,
    positive,
)
from synapse.cli.output import (
    BOLD,
    DIM,
    YELLOW,
    print_json,
    progress_bar,
    say,
    symbol_table,
    table,
    warn,
)
from synapse.cli.sections import AGENT_EDITS, agent_edit_rows, say_cut, section
from synapse.index import Index
from synapse.model.history import HALF_LIFE_DAYS, Coverage, HeatRow, HistoryEvent, heat_text
from synapse.model.phrases import count
from synapse.model.settings import DEFAULT_DEPTH
from synapse.queries.standing import Standing, standing

_SHOWN = 20
_LIMIT = argument(
    "--limit", type=positive, metavar="N", help=f"most rows ({_SHOWN}; with --json, all)"
)
_DEPTH = argument(
    "--depth",
    type=positive,
    default=DEFAULT_DEPTH,
    metavar="N",
    help=f"how many commits to look back ({DEFAULT_DEPTH})",
)
_AFTER_CODE = {
    Standing.PROSE: "Sections and keys",
    Standing.ROUTINE: "Translations, changelogs and CI",
    Standing.GENERATED: "Generated",
}
_GAPS = {
    "depth": "only the last {} were read; --depth reads more",
    "shallow": "this shallow clone has only {}; `git fetch --unshallow` brings the rest",
    "no-commits": "nothing is committed yet",
    "no-git": "there is no git history to read: no repository, or no git on the PATH",
}


@command(
    argument("path", metavar="PATH", nargs="?", default="", help="only this file or folder"),
    KIND,
    LANGUAGE,
    _LIMIT,
    _DEPTH,
    JSON,
    REFRESH,
    example="synapse heat shop --limit 10",
)
def heat(index: Index, args: Namespace) -> None:
    """Print the hottest symbols."""
    path = path_from_here(args.path)
    with progress_bar() as progress:
        found = index.heat(
            path,
            limit=_limit(args),
            depth=args.depth,
            progress=progress,
            kind=args.kind,
            language=args.language,
        )
    if args.json:
        print_json(found)
    elif found.symbols:
        say(f"Each edit adds 1 to heat, which halves every {HALF_LIFE_DAYS} days", BOLD)
        for group, rows in groupby(found.symbols, standing):
            if group in _AFTER_CODE:
                say(_AFTER_CODE[group], DIM)
            symbol_table(list(rows), lambda row: heat_text(row.heat), _edits, indent="  ")
        say_cut(found.total - len(found.symbols), "--limit")
    elif args.kind or args.language:
        say("No symbol that passes these filters has any heat.")
    else:
        say("No symbol has any heat: it comes from commits, and from edits since the last one.")
    _warn_of_gaps(found.coverage)


@command(SYMBOL, _LIMIT, _DEPTH, JSON, REFRESH, example="synapse cochange Cart.total")
def cochange(index: Index, args: Namespace) -> None:
    """Print what usually changes with a symbol."""
    with progress_bar() as progress:
        found = index.cochange(args.symbol, limit=_limit(args), depth=args.depth, progress=progress)
    if args.json:
        print_json(found)
    elif not found.commits:
        say(f"{found.symbol.id}: no commit changed it, bulk commits apart", BOLD)
    else:
        commits, partners = count(found.commits, "commit"), count(found.total, "other symbol")
        say(f"{found.symbol.id}: {partners} changed in its {commits}, bulk commits apart", BOLD)
        shares = lambda row: f"{row.count} of {found.commits}", lambda row: f"{row.confidence:.0%}"
        symbol_table(found.symbols, *shares, indent="  ")
        say_cut(found.total - len(found.symbols), "--limit")
    _warn_of_gaps(found.coverage)


@command(SYMBOL, _LIMIT, _DEPTH, JSON, REFRESH, example="synapse history Cart.total")
def history(index: Index, args: Namespace) -> None:
    """Print a symbol's commits and former ids."""
    with progress_bar() as progress:
        found = index.history(args.symbol, depth=args.depth, progress=progress)
    events = found.events[: _limit(args)]
    if args.json:
        print_json(replace(found, events=events))
    else:
        symbol, edits = found.symbol, count(found.edits, "edit")
        say(f"{symbol.id} at {symbol.file}:{symbol.start_line}", BOLD)
        say(f"{edits}, heat {heat_text(found.heat)}")
        table(map(_event_row, events), (DIM, YELLOW, "", DIM), indent="  ")
        say_cut(len(found.events) - len(events), "--limit")
        section(AGENT_EDITS, agent_edit_rows(found.agent_edits), args.limit or _SHOWN)
    _warn_of_gaps(found.coverage)


def _limit(args: Namespace) -> int | None:
    return args.limit or (None if args.json else _SHOWN)


def _edits(row: HeatRow) -> str:
    last = "uncommitted" if row.uncommitted else f"last {row.last_edit[:10]}"
    own = f"{count(row.edits, 'edit')}, {last}"
    if not (row.agent_reads or row.agent_edits):
        return own
    return f"{own}; agents: {count(row.agent_reads, 'read')}, {count(row.agent_edits, 'edit')}"


def _event_row(event: HistoryEvent) -> tuple[str, ...]:
    former = f"[was {event.former_id}] " if event.former_id else ""
    where = event.commit[:9] if event.commit else "work tree"
    return event.time[:10], where, event.change, event.author, former + event.subject[:72]


def _warn_of_gaps(coverage: Coverage) -> None:
    """Warn if the answer rests on less than the whole history."""
    if gap := _GAPS.get(coverage.extent):
        warn(gap.format(count(coverage.commits, "commit")))
    if coverage.unread:
        warn(f"this partial clone lacks the files of {count(coverage.unread, 'commit')}")
