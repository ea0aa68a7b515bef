"""Commands that say what breaks, what to test, and where things are."""

from argparse import Namespace
from itertools import groupby

from synapse.cli.changes import markdown, show_changes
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
from synapse.cli.impact import mermaid, show_impact
from synapse.cli.output import (
    BOLD,
    DIM,
    print_json,
    print_text,
    progress_bar,
    say,
    symbol_table,
    warn,
)
from synapse.cli.sections import (
    AGENT_EDITS,
    BLIND_SPOTS,
    agent_edit_rows,
    blind_spot_rows,
    decision_row,
    limit,
    rune_row,
    say_cut,
    section,
    symbol_row,
)
from synapse.cli.testing import print_arguments, run_tests
from synapse.index import Index
from synapse.languages import PRINTED_RUNNERS
from synapse.model.errors import InvalidInputError, SynapseError
from synapse.model.history import heat_text
from synapse.model.phrases import count, verb
from synapse.model.questions import Shown
from synapse.model.records import CallRow
from synapse.system.git.revisions import split_range

_HISTORY = argument(
    "--history", action="store_true", help="wait until history is read, not a second at most"
)
_WIDEST_LINE = 300


@command(
    argument("text", metavar="TEXT", nargs="*", help="a name, a part of one, or any words"),
    KIND,
    LANGUAGE,
    argument("--path", default="", help="only in this file or folder, which may be a glob"),
    argument(
        "--tag", action="append", default=[], help="only with this tag, or as not-TAG without"
    ),
    argument("--semantic", action="store_true", help="by meaning too; downloads a model once"),
    argument("--model", metavar="DIR", help="by meaning too, with the model in this folder"),
    limit(20, "symbols"),
    JSON,
    REFRESH,
    example='synapse search "cart total" --kind method',
)
def search(index: Index, args: Namespace) -> None:
    """Print the symbols that match a text best."""
    with progress_bar() as progress:
        found = index.search(
            " ".join(args.text),
            kind=args.kind,
            language=args.language,
            path=path_from_here(args.path),
            tag=args.tag,
            limit=args.limit,
            semantic=args.semantic,
            model=args.model,
            progress=progress,
        )
    if args.json:
        print_json(found)
    elif not found.symbols:
        say("No symbol matches. Try fewer words, a part of a name, or fewer filters.")
    else:
        if found.symbols[0].match == "partial" and not (args.semantic or args.model):
            say("No symbol has all of the words; these have some.", DIM)
        symbol_table(found.symbols, lambda symbol: (symbol.doc or symbol.signature)[:80])
        if found.truncated:
            say("and more; --limit shows them", DIM)


@command(
    SYMBOL,
    argument("--lines", type=positive, default=80, metavar="N", help="most lines of source (80)"),
    _HISTORY,
    limit(15, "rows of each list"),
    JSON,
    REFRESH,
    example="synapse show Cart.total",
)
def show(index: Index, args: Namespace) -> None:
    """Print all that is known of a symbol, after bringing its heat up to date."""
    symbol = index.symbol(args.symbol)
    if args.history or not args.no_refresh:
        try:
            with progress_bar() as progress:
                index.heat(symbol.file, limit=1, progress=progress, wait=args.history)
        except SynapseError as error:
            warn(f"the heat may be out of date: {error}")
    shown = index.show(symbol.id)
    if args.json:
        print_json(shown)
    else:
        _show_source(shown, args.lines)
        _show_surroundings(shown, args.limit)
    _warn_of_pending(shown.pending_commits, "heat")


def _warn_of_pending(commits: int, what: str) -> None:
    if commits:
        warn(f"{count(commits, 'commit')} not yet read for {what}; --history waits for all")


def _show_source(shown: Shown, most: int) -> None:
    symbol, lines = shown.symbol, shown.source.split("\n")
    facts = [f"{symbol.file}:{symbol.start_line}", *symbol.tags, *shown.urls]
    if shown.heat:
        facts.append(f"heat {heat_text(shown.heat)} from {count(shown.edits, 'commit')}")
    say(symbol.id, BOLD)
    say(", ".join(facts) + "\n", DIM)
    width = len(str(symbol.end_line)) + 2
    for number, line in enumerate(lines[:most], symbol.start_line):
        text = line if len(line) <= _WIDEST_LINE else f"{line[:_WIDEST_LINE]}…"
        say(f"{number:>{width}}  {text}")
    say_cut(len(lines) - most, "--lines")


def _show_surroundings(shown: Shown, most: int) -> None:
    section(BLIND_SPOTS, blind_spot_rows(shown.blind_spots), most)
    section("Runes", [rune_row(rune) for rune in shown.runes], most)
    section("Decisions", list(map(decision_row, shown.decisions)), most)
    section(AGENT_EDITS, agent_edit_rows(shown.agent_edits), most)
    section(
        "Callers", [symbol_row(c, _mark(c), min(c.lines, default=0)) for c in shown.callers], most
    )
    section("Callees", [symbol_row(callee, _mark(callee)) for callee in shown.callees], most)
    for (direction, edge), rows in groupby(shown.neighbours, lambda n: (n.direction, n.edge)):
        title = f"It {verb(edge)}" if direction == "out" else f"What {verb(edge)} it"
        section(title, [symbol_row(row) for row in rows], most)
    for number, name in (
        (shown.unresolved_callers, "callers"),
        (shown.unresolved_callees, "callees"),
    ):
        if number:
            say(f"\n{count(number, 'site')} could not be bound; `synapse {name}` lists them", DIM)


@command(
    SYMBOL,
    argument("--depth", type=positive, default=2, metavar="N", help="how many edges away (2)"),
    argument(
        "--direction",
        choices=("in", "out", "both"),
        default="in",
        help="what depends on it, what it depends on, or both (in)",
    ),
    argument("--budget", type=positive, default=500, metavar="N", help="most symbols kept (500)"),
    argument("--format", choices=("text", "mermaid"), default="text", help="how to print it"),
    limit(25, "rows of each list"),
    JSON,
    REFRESH,
    example="synapse impact Cart.total --depth 3",
)
def impact(index: Index, args: Namespace) -> None:
    """Print what a change to a symbol could break."""
    found = index.impact(args.symbol, args.depth, args.direction, args.budget)
    if args.json:
        print_json(found)
    elif args.format == "mermaid":
        print_text(mermaid(found))
    else:
        show_impact(found, args.limit)


@command(
    argument(
        "revision",
        metavar="REV",
        nargs="?",
        default="HEAD",
        help="what to compare the work tree with (HEAD); main... is where this branch left main,"
        " and A..B compares two commits",
    ),
    argument(
        "--format",
        choices=("text", "markdown", *PRINTED_RUNNERS),
        default="text",
        help="how to print it; a test runner's name prints only the arguments for it",
    ),
    argument("--check", action="store_true", help="exit with 1 if something is certainly broken"),
    argument("--run", action="store_true", help="run the selected tests; exit with 1 if any fails"),
    argument("--no-partners", action="store_true", help="read no history for co-change partners"),
    _HISTORY,
    limit(25, "rows of each list"),
    JSON,
    REFRESH,
    example="synapse changes main... --check --run",
)
def changes(index: Index, args: Namespace) -> int:
    """Print what a diff did, or only the arguments that run its tests."""
    if args.run and split_range(args.revision):
        raise InvalidInputError(
            "--run tests the work tree, which a range leaves out",
            remedy="check out its end, and give only its start",
        )
    only_tests = args.format in PRINTED_RUNNERS and not args.json
    with progress_bar() as progress:
        partners = not (args.no_partners or only_tests)
        found = index.changes(
            args.revision, partners=partners, progress=progress, history=args.history
        )
    if args.json:
        print_json(found)
    elif only_tests:
        print_arguments(found, args.format, index.root)
    elif args.format == "markdown":
        print_text(markdown(found, args.limit))
    else:
        show_changes(found, args.limit)
    _warn_of_pending(found.pending_commits, "co-change partners")
    is_document = args.json or args.format != "text"
    tests_fail = args.run and not run_tests(found, index.root, keep_output=is_document)
    is_broken = args.check and any(row.certain for row in found.broken)
    return 1 if tests_fail or is_broken else 0


def _mark(call: CallRow) -> str:
    return "inferred" if call.inferred else ""
