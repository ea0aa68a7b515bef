"""The commands for decision records, docs, the wiki and the forecast."""

import os
from argparse import Namespace
from collections.abc import Sequence

from synapse.cli.command import JSON, REFRESH, Group, argument, command, from_here, positive
from synapse.cli.output import BOLD, CYAN, DIM, YELLOW, print_json, progress_bar, say, table, warn
from synapse.cli.sections import citation_row, forecast_row
from synapse.index import Index
from synapse.model.errors import InvalidInputError
from synapse.model.knowledge import Decision
from synapse.model.phrases import count

_RECORD = argument("id", metavar="ID", help="a record's id, path or number")
_SYMBOLS = argument("symbols", metavar="SYMBOL", nargs="+", type=from_here, help="as in `show`")


@command(JSON, REFRESH, example="synapse decision list")
def _list(index: Index, args: Namespace) -> None:
    _print(index.decisions.list(), args, "There is no decision record.")


@command(_RECORD, JSON, REFRESH, example="synapse decision show 12")
def _show(index: Index, args: Namespace) -> None:
    record = index.decisions.show(args.id)
    _print([record], args)
    if not args.json:
        relations = {
            "supersedes": record.supersedes,
            "superseded by": record.superseded_by,
            "about": record.symbols,
        }
        table([(k, each) for k, ids in relations.items() for each in ids], (DIM, CYAN), indent="  ")
        say(f"\n{record.text.rstrip()}")


@command(
    argument("text", metavar="TEXT", nargs="+", help="words from anywhere in a record"),
    JSON,
    REFRESH,
    example="synapse decision search rounding",
)
def _search(index: Index, args: Namespace) -> None:
    _print(index.decisions.search(" ".join(args.text)), args, "No record has all these words.")


@command(_RECORD, _SYMBOLS, JSON, REFRESH, example="synapse decision link 12 total", waits=True)
def _link(index: Index, args: Namespace) -> None:
    _print([index.decisions.link(args.id, args.symbols)], args)


@command(_RECORD, _SYMBOLS, JSON, REFRESH, example="synapse decision unlink 12 total", waits=True)
def _unlink(index: Index, args: Namespace) -> None:
    _print([index.decisions.unlink(args.id, args.symbols)], args)


@command(_RECORD, JSON, REFRESH, example="synapse decision forget 12")
def _forget(index: Index, args: Namespace) -> None:
    _print([index.decisions.forget(args.id)], args)


@command(JSON, REFRESH, example="synapse docs check", creates=True, waits=True)
def _check(index: Index, args: Namespace) -> int:
    with progress_bar() as progress:
        found = index.check_docs(progress)
    if args.json:
        print_json(found)
    else:
        table(map(citation_row, found.findings), (CYAN, "", DIM))
        say(f"{len(found.findings):,} of {count(found.citations, 'citation')} out of date.", BOLD)
    if found.unjudged:
        lack = "this clone lacks the history; `git fetch --unshallow` brings it"
        warn(f"{count(found.unjudged, 'name')} could not be judged: {lack}")
    return 1 if found.findings else 0


@command(
    argument("folder", metavar="DIR", help="where the pages go"),
    argument("--check", action="store_true", help="write nothing, and exit 1 if out of date"),
    JSON,
    REFRESH,
    example="synapse wiki docs/wiki",
    creates=True,
    waits=True,
)
def wiki(index: Index, args: Namespace) -> int:
    """Write the wiki, or check it."""
    found = index.wiki(os.path.abspath(args.folder), check=args.check)
    if args.json:
        print_json(found)
    elif not found.outdated:
        say(f"The wiki's {count(len(found.pages), 'page')} in {args.folder}: up to date.")
    elif args.check:
        say(f"Out of date in {args.folder}: {', '.join(found.outdated)}", YELLOW)
    else:
        say(f"Wrote the wiki's {count(len(found.pages), 'page')} to {args.folder}.")
    return 1 if args.check and found.outdated else 0


@command(
    argument(
        "symbols", metavar="SYMBOL", nargs="*", type=from_here, help="else those in your diff"
    ),
    argument("--limit", type=positive, default=10, metavar="N", help="most rows (10)"),
    argument("--backtest", type=positive, metavar="N", help="score it on the last N commits"),
    JSON,
    REFRESH,
    example="synapse forecast Cart.total",
)
def forecast(index: Index, args: Namespace) -> None:
    """Print what will probably change too, or how often that was right."""
    if args.backtest:
        _backtest(index, args)
        return
    with progress_bar() as progress:
        found = index.forecast(args.symbols, limit=args.limit, progress=progress)
    if args.json:
        print_json(found)
    elif found.symbols:
        table(map(forecast_row, found.symbols), (CYAN, "", DIM))
    elif found.given:
        say("Nothing points at another symbol.")
    else:
        say("No symbol is edited since the last commit. Name one to see its forecast.")


def _backtest(index: Index, args: Namespace) -> None:
    if args.symbols:
        raise InvalidInputError("--backtest takes its symbols from past commits, so give none")
    with progress_bar() as progress:
        found = index.backtest(args.backtest, progress)
    if args.json:
        print_json(found)
    elif found.commits:
        say(f"Over {count(found.commits, 'commit')}, given one edited symbol at a time:", BOLD)
        say(f"  {found.recall:.0%} of the others were among the first ten")
        say(f"  {found.cochange_recall:.0%} by co-change alone")
        say(f"  {found.first:.0%} of the first rows were right")
    else:
        say("No commit edits several symbols.")


def _print(records: Sequence[Decision], args: Namespace, nothing: str = "") -> None:
    if args.json:
        print_json({"decisions": records})
    elif records:
        table(map(_row, records), (CYAN, YELLOW, "", DIM))
    else:
        say(nothing)


def _row(record: Decision) -> tuple[str, ...]:
    facts = [count(len(record.symbols), "symbol")]
    facts += [f"{count(record.unbound, 'name')} not bound"] if record.unbound else []
    facts += ["no file here"] if record.imported else []
    return record.id, record.status, record.title, ", ".join(facts)


decision = Group(
    {
        "list": (_list, "list the decision records"),
        "show": (_show, "show one with its relations and its symbols"),
        "search": (_search, "find records by any words in them"),
        "link": (_link, "tie a record to symbols"),
        "unlink": (_unlink, "undo such a tie"),
        "forget": (_forget, "drop a record that has no file here"),
    }
)
docs = Group({"check": (_check, "find citations of symbols that were since renamed or removed")})
