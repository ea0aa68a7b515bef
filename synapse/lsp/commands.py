"""The commands that ask. `show…` tell the user; the rest only answer, for a client's views."""

from typing import Final

from lsprotocol import types

from synapse import Sites
from synapse.lsp.annotations import SHOW_IMPACT, SHOW_SYMBOL, describe
from synapse.lsp.arguments import Named, declare, project_of
from synapse.lsp.problems import current
from synapse.lsp.server import Server
from synapse.system.terminal import one_line

_MOST_SHOWN: Final = 15
_MOST_MATCHES: Final = 50
_IMPACT_DEPTH: Final = 4


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    declare(server, SHOW_IMPACT, show_impact, "symbol")
    declare(server, SHOW_SYMBOL, show_symbol, "symbol")
    declare(server, "synapse.locate", locate, "symbol")
    declare(server, "synapse.search", search, "uri", "text")
    declare(server, "synapse.runes", runes, "uri", "text")
    declare(server, "synapse.impact", impact, "symbol")
    declare(server, "synapse.changes", changes, "uri")
    declare(server, "synapse.heat", heat, "uri")


def show_impact(ls: Server, symbol: Named) -> object:
    """Show the risk of a symbol, and its nearest dependants."""
    found = symbol.project.index.impact(symbol.spelling)
    rows = [f"{row.file}:{row.line}  {row.qualified_name}" for row in found.symbols[:_MOST_SHOWN]]
    rest = sum(found.reached) - len(rows)
    heading = f"{found.symbol.qualified_name}: risk {found.risk}, {found.risk_reason}"
    if rest > 0:
        rows.append(f"and {rest:,} more")
    rows += [f"{s.file}:{s.line}  blind spot ({s.reason})" for s in found.blind_spots[:_MOST_SHOWN]]
    ls.show("\n".join(map(one_line, [heading, *rows])))
    return found


def show_symbol(ls: Server, symbol: Named) -> object:
    """Show what a hover would."""
    project = symbol.project
    shown = project.index.show(symbol.spelling)

    def query(sites: Sites) -> str | None:
        found = current(sites, shown.symbol.id)
        return found and describe(ls, project, sites, found, markdown=False)

    if text := project.ask(query):
        ls.show(text)
    return shown


def locate(_: Server, symbol: Named) -> object:
    """A symbol, its project, and where its name stands in the buffers, if it is still there."""
    project = symbol.project
    saved = project.reader.symbol(symbol.spelling)

    def query(sites: Sites) -> types.Location | None:
        found = current(sites, saved.id)
        return found and project.places.name(found)

    return {"project": project.uri, "symbol": saved, "location": project.ask(query)}


def search(ls: Server, uri: str, text: str) -> object:
    """The symbols that match best."""
    return project_of(ls, uri).reader.search(text, limit=_MOST_MATCHES)


def runes(ls: Server, uri: str, text: str) -> object:
    """A project's runes, or those with the words of `text`: orphaned, then stale, then current."""
    every = project_of(ls, uri).reader.runes
    found = every.search(text, limit=2**31) if text.strip() else every.list()
    return sorted(found, key=lambda rune: ("orphaned", "stale", "current").index(rune.status))


def impact(_: Server, symbol: Named) -> object:
    """What depends on a symbol, deep enough for a tree."""
    return symbol.project.reader.impact(symbol.spelling, _IMPACT_DEPTH)


def changes(ls: Server, uri: str) -> object:
    """The work tree against HEAD, as last compared."""
    return project_of(ls, uri).changes


def heat(ls: Server, uri: str) -> object:
    """The range and heat of each symbol of a file, the outer ones first."""
    project = ls.projects.holding(uri)
    if project is None:
        return []

    def query(sites: Sites) -> list[dict[str, object]]:
        symbols = project.places.saved_symbols(sites, uri)
        known = project.index.serving.known_heat(symbols)
        return [
            {"range": project.places.whole(symbol), "warmth": known.get(saved_id)}
            for saved_id, symbol in sorted(symbols.items(), key=lambda s: s[1].definition.start)
            if symbol.definition.kind != "module"
        ]

    return project.ask(query) or []
