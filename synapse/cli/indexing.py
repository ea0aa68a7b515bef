"""Commands that make the index, or give it out whole."""

from argparse import Namespace
from collections import Counter

from synapse.cli.command import JSON, argument, command, positive
from synapse.cli.output import (
    CYAN,
    DIM,
    GREEN,
    RED,
    YELLOW,
    print_json,
    print_json_lines,
    progress_bar,
    say,
    table,
    warn,
)
from synapse.index import Index
from synapse.model.phrases import count

_MOST_DIAGNOSTICS = 50


@command(
    argument("root", nargs="?", metavar="DIR", help="the project's root"),
    argument("--full", action="store_true", help="parse every file again"),
    argument("--jobs", type=positive, metavar="N", help="the most worker processes to use"),
    JSON,
    example="synapse reindex ~/code/shop",
    creates=True,
)
def reindex(index: Index, args: Namespace) -> None:
    """Bring the index up to date, and say what that changed."""
    with progress_bar() as progress:
        report = index.reindex(args.full, progress, jobs=args.jobs)
    if args.json:
        return print_json(report)
    files, symbols, edges = report.files, report.symbols, report.edges
    totals = f"{count(symbols.total, 'symbol')} and {count(edges.total, 'edge')}"
    if report.mode == "unchanged":
        say(f"Up to date: {totals} in {count(files.total, 'file')}.")
    elif report.mode == "full":
        took = f"{report.seconds:.1f} s ({report.reason})"
        say(f"Indexed {count(files.total, 'file')} in {took}: {totals}.")
    else:
        say(f"Updated in {report.seconds:.2f} s ({report.reason}): {totals}.")
        say(
            f"Symbols: {symbols.added} added, {symbols.removed} removed, {symbols.changed} changed,"
            f" {symbols.shifted} shifted. Edges: {edges.added} added, {edges.removed} removed.",
            DIM,
        )
    if files.skipped and report.mode != "unchanged":
        warn(f"{count(files.skipped, 'file')} skipped; `synapse status` says why")
    return None


@command(JSON, example="synapse status --json")
def status(index: Index, args: Namespace) -> None:
    """Print what the index holds and what it could not read."""
    found = index.status()
    if args.json:
        return print_json(found)
    rows = [
        ("index", "stale; run `synapse reindex`" if found.stale else "up to date"),
        ("files", _tally(found.languages) or "none"),
        ("symbols", f"{found.symbols:,}"),
        ("edges", f"{found.edges:,}, and {count(found.unresolved, 'call site')} not bound"),
        ("size", f"{found.bytes / 1e6:.1f} MB ({found.engine})"),
    ]
    if found.requests:
        rows.append(("requests", _tally(found.requests)))
    if found.unindexed:
        rows.append(("not indexed", _tally(found.unindexed)))
    table(rows, [DIM])
    if found.diagnostics:
        say()
        shown = found.diagnostics[:_MOST_DIAGNOSTICS]
        table(((d.path, d.code, d.message) for d in shown), (CYAN, YELLOW))
        if rest := len(found.diagnostics) - len(shown):
            say(f"and {rest:,} more, which --json lists")
    return None


@command(
    argument(
        "--format", choices=["jsonl", "graphml"], default="jsonl", help="JSON Lines by default"
    ),
    example="synapse export > graph.jsonl",
)
def export(index: Index, args: Namespace) -> None:
    """Print the whole graph."""
    if args.format == "graphml":
        from synapse.cli.graphml import print_graphml

        print_graphml(index.export())
    else:
        print_json_lines(index.export())


@command(
    argument("query", metavar="QUERY", help="one statement that only reads"),
    argument("--limit", type=positive, default=10_000, metavar="N", help="most rows (10000)"),
    argument("--timeout", type=float, default=10, metavar="S", help="most seconds (10)"),
    JSON,
    example='synapse cypher "MATCH (s:Symbol) RETURN s.kind, count(*)"',
)
def cypher(index: Index, args: Namespace) -> None:
    """Print the rows of one statement."""
    answer = index.cypher(args.query, limit=args.limit, timeout=args.timeout)
    if args.json:
        print_json(answer)
    else:
        table([answer.columns, *answer.rows])
    if answer.truncated:
        warn(f"cut at {count(args.limit, 'row')}; --limit gives more")


@command(JSON, example="synapse doctor")
def doctor(index: Index, args: Namespace) -> int:
    """Print what is wrong with each part of the index, and exit with 1 on a fault."""
    with progress_bar() as progress:
        checkup = index.doctor(progress)
    if args.json:
        print_json(checkup)
    else:
        for part in "graph", "search", "memory", "hooks":
            findings = [finding for finding in checkup.findings if finding.part == part]
            for finding in findings:
                say(
                    f"{part}: {finding.message}; {finding.remedy}", RED if finding.fault else YELLOW
                )
            if not findings:
                say(f"{part}: nothing found", GREEN)
    return 0 if checkup.healthy else 1


def _tally(counts: dict[str, int]) -> str:
    ranked = Counter(counts).most_common()
    return ", ".join(f"{number:,} {name}" for name, number in ranked)
