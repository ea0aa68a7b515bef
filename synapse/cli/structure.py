"""Commands about the shape of a project."""

from argparse import Namespace
from typing import get_args

from synapse.cli.command import JSON, REFRESH, SYMBOL, argument, command, from_here, positive
from synapse.cli.output import BOLD, CYAN, DIM, print_json, say, symbol_table, table
from synapse.cli.sections import limit, say_cut
from synapse.index import Index
from synapse.model.phrases import count, verb
from synapse.model.structure import FlowKind, Link


@command(
    argument("start", metavar="A", type=from_here, help="the symbol to start from"),
    argument("end", metavar="B", type=from_here, help="the symbol to arrive at"),
    JSON,
    REFRESH,
    example="synapse path checkout Cart.total",
)
def path(index: Index, args: Namespace) -> None:
    """Print a shortest way between two symbols."""
    chain = index.path(args.start, args.end)
    if args.json:
        print_json(chain)
    elif not chain.path:
        say("Neither leads to the other by any edge that could be bound.")
    else:
        note = "No path that way; the other way, " if chain.reversed else ""
        say(f"{note}{count(len(chain.path) - 1, 'step')}:", BOLD)
        rows = ((f"{s.file}:{s.line}", s.qualified_name, _step(s)) for s in chain.path)
        table(rows, (CYAN, BOLD, DIM), indent="  ")


@command(
    argument(*SYMBOL.names, **SYMBOL.options | {"nargs": "?", "help": "only flows that reach it"}),
    argument("--kind", choices=get_args(FlowKind), help="only flows of this kind"),
    argument("--depth", type=positive, default=6, metavar="N", help="how far to follow each (6)"),
    argument("--steps", type=positive, default=12, metavar="N", help="most steps of each (12)"),
    limit(20, "flows"),
    JSON,
    REFRESH,
    example="synapse flows --kind route",
)
def flows(index: Index, args: Namespace) -> None:
    """Print each entry point with a tree of what it reaches."""
    found = index.flows(
        args.symbol, kind=args.kind, depth=args.depth, limit=args.limit, steps=args.steps
    )
    if args.json:
        print_json(found)
        return
    if not found.flows:
        which = "leads to that symbol" if args.symbol else "was found"
        say(f"No {args.kind or 'main, route, command or test'} {which}.")
    for flow in found.flows:
        entry = flow.entry
        size = f"{flow.kind}, reaches {count(flow.size, 'symbol')}"
        rows = [(f"{entry.file}:{entry.start_line}", entry.qualified_name, size)]
        rows += [
            (
                f"{step.file}:{step.start_line}",
                "  " * step.depth + step.qualified_name,
                "inferred" if step.inferred else "",
            )
            for step in flow.steps
        ]
        table(rows, (CYAN, "", BOLD))
        say_cut(flow.size - len(flow.steps), "--steps")
        say()
    say_cut(found.total - len(found.flows), "--limit", indent="")


@command(limit(30, "communities"), JSON, REFRESH, example="synapse communities")
def communities(index: Index, args: Namespace) -> None:
    """Print each community with its most used symbols."""
    found = index.communities()
    if args.json:
        print_json(found)
        return
    if not found.communities:
        say("The index has no symbols.")
    for each in found.communities[: args.limit]:
        size = f"{count(each.size, 'symbol')} in {count(len(each.files), 'file')}"
        say(f"{each.label} ({size})", BOLD)
        symbol_table(each.hubs, indent="  ")
    say_cut(len(found.communities) - args.limit, "--limit", indent="")


def _step(link: Link) -> str:
    return f"{verb(link.edge)} (inferred)" if link.inferred else verb(link.edge)
