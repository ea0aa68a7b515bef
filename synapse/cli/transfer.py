"""Commands that share runes and sigils, or move them between projects."""

from argparse import Namespace

from msgspec.structs import astuple

from synapse.cli.command import (
    JSON,
    REFRESH,
    Group,
    argument,
    command,
)
from synapse.cli.migration import adopt
from synapse.cli.output import YELLOW, print_json, print_text, say, table
from synapse.index import Index
from synapse.model.notes import Transfer
from synapse.model.phrases import count
from synapse.system.paths import SHARED


@command(JSON, REFRESH, example="synapse memory share", creates=True, waits=True)
def _share(index: Index, args: Namespace) -> None:
    done = index.memory.share()
    if args.json:
        print_json(done)
        return
    shared = f"{count(len(done.runes), 'rune')} and {count(len(done.sigils), 'sigil')}"
    say(f"put {shared} in {SHARED}/; commit that folder, and new ones go there too")


@command(example="synapse memory export > runes.jsonl")
def _export(index: Index, args: Namespace) -> None:
    print_text("".join(f"{line}\n" for line in index.memory.export()))


@command(
    argument("file", metavar="FILE", help="what `memory export` printed"),
    JSON,
    example="synapse memory import runes.jsonl",
    creates=True,
)
def _import(index: Index, args: Namespace) -> None:
    _show_transfer(index.memory.import_(args.file), args)


@command(
    argument("database", metavar="DB", help="another project's memory.db"),
    JSON,
    example="synapse memory merge ../other/.synapse/memory.db",
    creates=True,
)
def _merge(index: Index, args: Namespace) -> None:
    _show_transfer(index.memory.merge(args.database), args)


memory = Group(
    {
        "share": (_share, "put runes and sigils in .runes/, for git to share with the team"),
        "export": (_export, "print runes and sigils as JSON Lines"),
        "import": (_import, "take in what `memory export` printed"),
        "merge": (_merge, "take in another project's memory.db"),
        "adopt": (adopt, "copy another program's runes, sigils and heat into this project"),
    }
)


def _show_transfer(done: Transfer, args: Namespace) -> None:
    if args.json:
        print_json(done)
        return
    heading = "table", "added", "already here", "differing", "deleted here"
    table([heading, *((name, *astuple(counts)) for name, counts in done.tables.items())])
    for conflict in done.conflicts:
        if conflict.table == "deletions":
            how = "was deleted"
        else:
            how = f"differs in {', '.join(conflict.fields)}"
        say(f"kept {conflict.id} as it is here; the incoming one {how}", YELLOW)
