"""The commands of `workspace/executeCommand`. Each tells the user, and answers with its record.

A symbol is given as on the command line, or as `{textDocument, position}`.
"""

from collections.abc import Callable
from typing import Final

from lsprotocol import types
from msgspec import to_builtins
from pygls.exceptions import JsonRpcInvalidParams

from synapse import Sites
from synapse.lsp.annotations import CONFIRM_RUNE, SHOW_IMPACT, SHOW_SYMBOL, describe, refresh
from synapse.lsp.server import Server, failure
from synapse.model.errors import SymbolLookupError, SynapseError
from synapse.system.terminal import one_line

ADD_RUNE: Final = "synapse.addRune"
_MOST_SHOWN = 15


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    _register(server, ADD_RUNE, add_rune, "symbol", "text")
    _register(server, CONFIRM_RUNE, confirm_rune, "rune id")
    _register(server, SHOW_IMPACT, show_impact, "symbol")
    _register(server, SHOW_SYMBOL, show_symbol, "symbol")


def add_rune(ls: Server, symbol: str, text: str) -> object:
    """Put a rune on a symbol, as the saved files are now: the watcher may not have caught up."""
    ls.index.reindex()
    rune = ls.index.runes.add(symbol, text)
    ls.show(f"Added a rune to {one_line(rune.symbol)}.")
    refresh(ls)
    return rune


def confirm_rune(ls: Server, rune_id: str) -> object:
    """Say that a stale rune still holds, for its code as it is saved now."""
    ls.index.reindex()
    rune = ls.index.runes.confirm(rune_id)
    refresh(ls)
    return rune


def show_impact(ls: Server, symbol: str) -> object:
    """Show the risk of a symbol, and its nearest dependants."""
    impact = ls.index.impact(symbol)
    rows = [f"{row.file}:{row.line}  {row.qualified_name}" for row in impact.symbols[:_MOST_SHOWN]]
    rest = sum(impact.reached) - len(rows)
    heading = f"{impact.symbol.qualified_name}: risk {impact.risk}, {impact.risk_reason}"
    if rest > 0:
        rows.append(f"and {rest:,} more")
    rows += [
        f"{s.file}:{s.line}  blind spot ({s.reason})" for s in impact.blind_spots[:_MOST_SHOWN]
    ]
    ls.show("\n".join(map(one_line, [heading, *rows])))
    return impact


def show_symbol(ls: Server, symbol: str) -> object:
    """Show what a hover would."""
    shown = ls.index.show(symbol)

    def query(sites: Sites) -> list[str]:
        current = filter(None, [sites.current_id(shown.symbol.id)])
        return [describe(ls, sites, found, markdown=False) for found in sites.locate(current)]

    for text in ls.ask(query) or ():
        ls.show(text)
    return shown


def _register(server: Server, name: str, run: Callable[..., object], *parameters: str) -> None:
    def handler(ls: Server, *arguments: object) -> object:
        try:
            texts = [
                _symbol_at(ls, given) if kind == "symbol" and isinstance(given, dict) else given
                for kind, given in zip(parameters, arguments, strict=False)
            ]
            if len(arguments) != len(parameters) or not all(isinstance(t, str) for t in texts):
                raise JsonRpcInvalidParams(f"{name} takes [{', '.join(parameters)}]")
            return to_builtins(run(ls, *texts))
        except SynapseError as error:
            raise failure(error) from error

    server.command(name)(handler)


def _symbol_at(ls: Server, place: dict[str, object]) -> str | None:
    """The saved id of the symbol that is named at a place, or else of the one around it."""
    match place:
        case {
            "textDocument": {"uri": str(uri)},
            "position": {"line": int(line), "character": int(character)},
        } if min(line, character) >= 0 and max(line, character) < 2**31:
            position = types.Position(line=line, character=character)
        case _:
            return None

    def query(sites: Sites) -> str:
        document = ls.places.document(sites, uri)
        if document is None:
            raise SymbolLookupError(f"{uri} is not indexed")
        offset = ls.places.offset(document, position)
        mention = sites.mention_at(document, offset)
        named = [symbol.definition for symbol in mention.symbols] if mention else []
        if len(named) > 1:
            ids = [each.id for each in named]
            raise SymbolLookupError(
                f"this name may mean {' or '.join(ids)}; go to one of them", ids
            )
        own = named[0] if named else document.around(offset)
        if saved_id := sites.saved_id(own.id):
            return saved_id
        raise SymbolLookupError(f"{own.qualified_name} is only in the buffer; save the file first")

    return ls.index.serving.ask(query)
