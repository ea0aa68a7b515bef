"""Commands that take in stores written under older id schemes."""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence

from synapse.cli.command import JSON, REFRESH, argument, command
from synapse.cli.output import BOLD, CYAN, DIM, YELLOW, print_json, say, table
from synapse.cli.sections import limit, say_cut
from synapse.index import Index
from synapse.model.migration import MigratedStore, StoredKey
from synapse.model.phrases import count

_SHARED = (
    argument("--heat-cache", metavar="F", help="a heat_cache.json"),
    limit(30, "keys of each outcome"),
    JSON,
    REFRESH,
)


@command(
    argument("--apply", action="store_true", help="back the stores up and rewrite them"),
    argument("--memory-db", metavar="F", help="a SQLite file (with no file named: .synapse/'s)"),
    *_SHARED,
    example="synapse migrate --memory-db old/memory.db --heat-cache old/heat_cache.json --apply",
)
def migrate(index: Index, args: Namespace) -> None:
    """Print what would be rekeyed in old stores, or with `--apply` what was."""
    done = index.migrate(args.apply, memory_db=args.memory_db, heat_cache=args.heat_cache)
    if args.json:
        print_json(done)
    elif not done.stores:
        say("There is no store in .synapse/; name one with --memory-db or --heat-cache.")
    else:
        _show_keys(done.keys, args.limit)
        for store in done.stores:
            _show_store(store, done.applied, args.limit)
        if not done.applied and any(any(store.rewritten.values()) for store in done.stores):
            say("This was a dry run; --apply carries it out.", BOLD)


@command(
    argument("database", metavar="DB", help="the other program's SQLite file, which is only read"),
    argument("--text-column", metavar="C", help="the column of `runes` that has the text"),
    *_SHARED,
    example="synapse memory adopt old/memory.db --heat-cache old/heat_cache.json",
)
def adopt(index: Index, args: Namespace) -> None:
    """Copy another program's store into this project, and print what came over."""
    done = index.adopt(args.database, text_column=args.text_column, heat_cache=args.heat_cache)
    if args.json:
        print_json(done)
        return
    _show_keys(done.keys, args.limit)
    rows = (
        (
            name,
            f"{n.added:,} added",
            f"{n.present + n.conflicting:,} here",
            f"{n.deleted:,} deleted",
        )
        for name, n in done.tables.items()
    )
    table(rows, (BOLD,))
    for name, number in done.skipped.items():
        say(f"Left behind: {count(number, 'row')} of {name} with nothing to take over.", YELLOW)
    if any(key.outcome in ("ambiguous", "orphaned") for key in done.keys):
        say("Runes with no one symbol are orphans: see `synapse rune list --status orphaned`.")


def _show_keys(keys: Sequence[StoredKey], most: int) -> None:
    totals = Counter(key.outcome for key in keys)
    summary = ", ".join(f"{n:,} {outcome}" for outcome, n in sorted(totals.items()))
    heading = count(len(keys), "key")
    say(f"{heading}: {summary}" if keys else heading, BOLD)
    for outcome in "migrate", "ambiguous", "orphaned":
        listed = [key for key in keys if key.outcome == outcome]
        rows = ((outcome, key.key, "  ".join(key.candidates)) for key in listed[:most])
        table(rows, (DIM if outcome == "migrate" else YELLOW, "", CYAN), indent="  ")
        say_cut(len(listed) - most, "--limit")


def _show_store(store: MigratedStore, applied: bool, most: int) -> None:
    counts = ", ".join(f"{n:,} in {name}" for name, n in store.rewritten.items() if n)
    verb = "rewrote" if applied else "would rewrite"
    say(f"{store.path}: {f'{verb} {counts}' if counts else 'nothing to rewrite'}")
    rows = (
        (f"merged in {row.table}", f"{row.key} into {row.into}", _dropped(row.dropped))
        for row in store.merged[:most]
    )
    table(rows, (DIM, "", YELLOW), indent="  ")
    say_cut(len(store.merged) - most, "--limit")
    if store.backup:
        say(f"  backup: {store.backup}", DIM)


def _dropped(values: dict[str, str]) -> str:
    return ", ".join(f"without {name} {value[:40]!r}" for name, value in values.items())
