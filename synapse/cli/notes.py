"""Commands for runes and sigils."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from synapse.cli.command import (
    JSON,
    REFRESH,
    SYMBOL,
    Argument,
    Group,
    argument,
    command,
    from_here,
    positive,
)
from synapse.cli.output import BOLD, CYAN, DIM, RED, YELLOW, print_json, say, table
from synapse.cli.sections import say_cut
from synapse.index import Index
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError
from synapse.model.notes import Rune, RuneCheck, Sigil
from synapse.model.phrases import count
from synapse.system.terminal import one_line

_RUNE = argument("rune", metavar="RUNE", help="its id, or the first characters of that")
_RUNES = argument("runes", metavar="RUNE", help="ids, or the first characters of them")
_SIGIL = argument("sigil", metavar="SIGIL", help="its title or its id")
_ANY_SYMBOL = Argument(SYMBOL.names, SYMBOL.options | {"nargs": "?"})
_TAGS = argument("--tag", action="append", metavar="TAG", help="a tag; may be repeated")
_AUTHOR = argument("--author", metavar="NAME", help="who wrote it (git's user.name)")
_LIMIT = argument("--limit", type=positive, default=200, metavar="N", help="most shown (200)")
_TEXT_HELP = "the note; - reads it from standard input"


@command(
    SYMBOL,
    argument("text", metavar="TEXT", help=_TEXT_HELP),
    argument("--private", action="store_true", help="keep it out of .runes/"),
    *(_TAGS, _AUTHOR, JSON, REFRESH),
    example='synapse rune add Cart.total "Rounds down on purpose." --tag money',
    waits=True,
)
def _add_rune(index: Index, args: Namespace) -> None:
    text, tags = _text(args.text), args.tag or ()
    added = index.runes.add(args.symbol, text, tags, args.author, private=args.private)
    _report(added, "added", args)


@command(
    _ANY_SYMBOL,
    argument("--status", choices=("current", "stale", "orphaned"), help="only these"),
    argument("--tag", metavar="TAG", help="only those with this tag"),
    *(_LIMIT, JSON, REFRESH),
    example="synapse rune list --status stale",
)
def _list_runes(index: Index, args: Namespace) -> None:
    runes = index.runes.list(args.symbol, args.status, args.tag)
    empty = (
        "no such runes" if args.status or args.tag else "no runes; `synapse rune add` writes one"
    )
    _show_runes(runes, empty, args)


@command(
    argument("text", metavar="TEXT", help="words of a rune or of its tags"),
    *(_LIMIT, JSON, REFRESH),
    example="synapse rune search rounding",
)
def _search_runes(index: Index, args: Namespace) -> None:
    _show_runes(index.runes.search(args.text, args.limit), "no rune has all those words", args)


@command(_LIMIT, JSON, REFRESH, example="synapse rune check", creates=True, waits=True)
def _check_runes(index: Index, args: Namespace) -> int:
    found = index.runes.check()
    if args.json:
        print_json(found)
    elif not (found.runes or found.unread):
        say("no rune is stale or orphaned")
    else:
        _show_check(found, args)
    return 1 if found.runes or found.unread else 0


@command(
    _RUNE,
    argument("text", metavar="TEXT", nargs="?", help=_TEXT_HELP),
    argument("--tag", action="append", metavar="TAG", help="replaces the tags; may be repeated"),
    argument("--no-tags", action="store_true", help="remove its tags"),
    *(JSON, REFRESH),
    example='synapse rune edit 3fa2 "Rounds half to even."',
    waits=True,
)
def _edit_rune(index: Index, args: Namespace) -> None:
    tags = args.tag or (() if args.no_tags else None)
    _report(index.runes.edit(args.rune, args.text and _text(args.text), tags), "edited", args)


@command(
    Argument(_RUNES.names, _RUNES.options | {"nargs": "*"}),
    argument("--all", action="store_true", help="every stale rune"),
    *(JSON, REFRESH),
    example="synapse rune confirm 3fa2 9c01",
    waits=True,
)
def _confirm_rune(index: Index, args: Namespace) -> None:
    if args.all == bool(args.runes):
        raise InvalidInputError("give the runes to confirm, or else --all")
    confirmed = index.runes.confirm_all(None if args.all else args.runes)
    _report_all(confirmed, "confirmed", args)
    if not (confirmed or args.json):
        say("no rune is stale")


@command(
    Argument(_RUNES.names, _RUNES.options | {"nargs": "+"}),
    *(JSON, REFRESH),
    example="synapse rune share 3fa2",
    waits=True,
)
def _share_runes(index: Index, args: Namespace) -> None:
    _report_all(index.runes.share(args.runes), "shared", args)


@command(_RUNE, SYMBOL, JSON, REFRESH, example="synapse rune move 3fa2 Cart.amount", waits=True)
def _move_rune(index: Index, args: Namespace) -> None:
    _report(index.runes.move(args.rune, args.symbol), "put", args)


@command(_RUNE, JSON, REFRESH, example="synapse rune rm 3fa2")
def _remove_rune(index: Index, args: Namespace) -> None:
    _report(index.runes.remove(args.rune), "removed", args)


@command(
    argument("title", metavar="TITLE", help="a new title, or one to add to"),
    Argument(("symbols",), SYMBOL.options | {"nargs": "+"}),
    *(_AUTHOR, JSON, REFRESH),
    example='synapse sigil add "Money rules" Cart.total apply_tax',
    waits=True,
)
def _add_sigil(index: Index, args: Namespace) -> None:
    _show_sigils(index, [index.sigils.add(args.title, args.symbols, args.author)], args)


@command(_ANY_SYMBOL, JSON, REFRESH, example="synapse sigil list")
def _list_sigils(index: Index, args: Namespace) -> None:
    _show_sigils(index, index.sigils.list(args.symbol), args)


@command(
    _SIGIL,
    argument("--title", metavar="TITLE", help="a new title"),
    *(
        argument(flag, action="extend", nargs="+", type=from_here, metavar="SYMBOL", help=text)
        for flag, text in (("--add", "new members"), ("--remove", "members to take out"))
    ),
    *(JSON, REFRESH),
    example='synapse sigil edit "Money rules" --remove apply_tax',
    waits=True,
)
def _edit_sigil(index: Index, args: Namespace) -> None:
    edited = index.sigils.edit(args.sigil, args.title, args.add or (), args.remove or ())
    _show_sigils(index, [edited], args)


@command(_SIGIL, JSON, REFRESH, example='synapse sigil rm "Money rules"')
def _remove_sigil(index: Index, args: Namespace) -> None:
    removed = index.sigils.remove(args.sigil)
    if args.json:
        print_json({"sigils": [removed]})
    else:
        say(one_line(f"removed sigil {removed.id}, {removed.title}"))


rune = Group(
    {
        "add": (_add_rune, "write a note on a symbol"),
        "list": (_list_runes, "list all runes, or those of a symbol"),
        "search": (_search_runes, "find runes by their words"),
        "check": (_check_runes, "exit with 1 if any rune is stale, orphaned or unreadable"),
        "edit": (_edit_rune, "replace a rune's text or tags"),
        "confirm": (_confirm_rune, "say that stale runes still hold"),
        "share": (_share_runes, "put private runes in .runes/"),
        "move": (_move_rune, "put a rune on another symbol"),
        "rm": (_remove_rune, "delete a rune"),
    }
)
sigil = Group(
    {
        "add": (_add_sigil, "group symbols under a title"),
        "list": (_list_sigils, "list all sigils, or those that a symbol is in"),
        "edit": (_edit_sigil, "change a sigil's title or members"),
        "rm": (_remove_sigil, "delete a sigil"),
    }
)


def _text(given: str) -> str:
    return decode(sys.stdin.buffer.read()).rstrip("\n") if given == "-" else given


def _report(changed: Rune, verb: str, args: Namespace) -> None:
    _report_all([changed], verb, args)


def _report_all(runes: Sequence[Rune], verb: str, args: Namespace) -> None:
    if args.json:
        print_json({"runes": runes})
        return
    for changed in runes:
        is_worth_telling = changed.status != "current" and verb != "removed"
        state = f"; it is {changed.status}" if is_worth_telling else ""
        say(one_line(f"{verb} rune {changed.id} on {changed.symbol}{state}"))


def _show_check(found: RuneCheck, args: Namespace) -> None:
    if found.runes:
        _show_runes(found.runes, "", args)
        runes = count(len(found.runes), "rune")
        say(f"\n{runes} to confirm, move or remove; see `synapse rune --help`")
    for unread in found.unread:
        say(one_line(f"{unread.file}: {unread.reason}"), RED)


def _show_runes(runes: Sequence[Rune], empty: str, args: Namespace) -> None:
    if args.json:
        print_json({"runes": runes})
        return
    for shown in runes[: args.limit]:
        place = f"{shown.file}:{shown.line}" if shown.file else "(gone)"
        status = "" if shown.status == "current" else shown.status
        styles = BOLD, CYAN, "", RED if shown.status == "orphaned" else YELLOW
        table([(shown.id, place, shown.symbol, status)], styles)
        say("\n".join(f"    {line}" for line in shown.text.split("\n")))
        tags = (f"#{tag}" for tag in shown.tags)
        about = shown.author, shown.updated[:10], "shared" if shown.shared else "", *tags
        say(one_line(f"    {'  '.join(filter(None, about))}"), DIM)
        table([("perhaps", other) for other in shown.candidates], (DIM,), indent="    ")
    say_cut(len(runes) - args.limit, "--limit", indent="")
    if not runes:
        say(empty)


def _show_sigils(index: Index, sigils: Sequence[Sigil], args: Namespace) -> None:
    if args.json:
        print_json({"sigils": sigils})
        return
    for shown in sigils:
        table([(shown.id, shown.title, count(len(shown.members), "member"))], (DIM, BOLD, DIM))
        live = {key: index.symbol(key) for key in shown.members if key not in shown.orphaned}
        places = {key: f"{symbol.file}:{symbol.start_line}" for key, symbol in live.items()}
        table([(places.get(key, "(gone)"), key) for key in shown.members], (CYAN,), indent="    ")
    if not sigils:
        say("no sigils; `synapse sigil add` makes one")
