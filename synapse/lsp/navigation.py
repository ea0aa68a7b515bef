"""Outlines, definitions, references and the two hierarchies."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from lsprotocol import types

from synapse import Located, Sites, Use
from synapse.lsp.server import Server
from synapse.model.errors import InvalidInputError
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS, SymbolId

T = TypeVar("T")
Item = TypeVar("Item", types.CallHierarchyItem, types.TypeHierarchyItem)

_MOST_MATCHES = 100
_KINDS = {
    "module": types.SymbolKind.Module,
    "class": types.SymbolKind.Class,
    "struct": types.SymbolKind.Struct,
    "interface": types.SymbolKind.Interface,
    "trait": types.SymbolKind.Interface,
    "enum": types.SymbolKind.Enum,
    "type": types.SymbolKind.TypeParameter,
    "function": types.SymbolKind.Function,
    "method": types.SymbolKind.Method,
    "constant": types.SymbolKind.Constant,
    "variable": types.SymbolKind.Variable,
    "macro": types.SymbolKind.Function,
    "namespace": types.SymbolKind.Namespace,
    "section": types.SymbolKind.String,
    "key": types.SymbolKind.Key,
    "route": types.SymbolKind.Event,
}


def register(server: Server) -> None:
    """Have `server` call this module's handlers."""
    handlers: dict[str, Callable[[Server, Any], object]] = {
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: document_symbols,
        types.WORKSPACE_SYMBOL: workspace_symbols,
        types.TEXT_DOCUMENT_DEFINITION: definition,
        types.TEXT_DOCUMENT_REFERENCES: references,
        types.TEXT_DOCUMENT_IMPLEMENTATION: implementations,
        types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: prepare_calls,
        types.CALL_HIERARCHY_INCOMING_CALLS: incoming_calls,
        types.CALL_HIERARCHY_OUTGOING_CALLS: outgoing_calls,
        types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY: prepare_types,
        types.TYPE_HIERARCHY_SUPERTYPES: supertypes,
        types.TYPE_HIERARCHY_SUBTYPES: subtypes,
    }
    for method, handler in handlers.items():
        server.feature(method)(handler)


def document_symbols(
    ls: Server, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    """The outline of a file: nested, if the client can show that."""
    document = ls.ask(lambda sites: ls.places.document(sites, params.text_document.uri))
    if document is None:
        return []
    symbols = [Located(document, each) for each in document.outline]
    nests = "text_document.document_symbol.hierarchical_document_symbol_support"
    if not ls.client_can(nests):
        return [_information(ls, symbol) for symbol in symbols[1:]]
    children: list[list[types.DocumentSymbol]] = [[] for _ in symbols]
    for place, symbol in sorted(enumerate(symbols), key=lambda pair: pair[1].definition.start):
        if place:
            entry = types.DocumentSymbol(**_entry(ls, symbol), children=children[place])
            children[symbol.definition.parent].append(entry)
    return children[0]


def workspace_symbols(
    ls: Server, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation] | None:
    """The best matches of a search, after the symbols that are not saved yet."""
    wanted = params.query.strip().lower()

    def query(sites: Sites) -> list[types.SymbolInformation]:
        unsaved = (symbol.definition for symbol in sites.unsaved())
        typed = [each.id for each in unsaved if wanted in each.name.lower()]
        found = (s.id for s in ls.index.search(params.query, limit=_MOST_MATCHES).symbols)
        ids = [*typed, *filter(None, map(sites.current_id, found))]
        return [_information(ls, symbol) for symbol in sites.locate(ids)]

    return ls.ask(query) if wanted else []


def definition(ls: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    """Where the name under the cursor is defined."""
    return _about(ls, params, lambda _, symbol: [ls.places.name(symbol)])


def references(ls: Server, params: types.ReferenceParams) -> list[types.Location] | None:
    """Every place that names the symbol under the cursor."""

    def query(sites: Sites, symbol: Located) -> list[types.Location]:
        uses = sites.mentions(symbol.definition.id)
        places = sorted({(use.path, span) for use in uses for span in sites.spans(use)})
        found = [ls.places.location(sites.document(path), span) for path, span in places]
        own = ls.places.name(symbol)
        others = [location for location in found if location != own]
        return [own, *others] if params.context.include_declaration else others

    return _about(ls, params, query)


def implementations(ls: Server, params: types.ImplementationParams) -> list[types.Location] | None:
    """Subtypes and overrides, at any remove."""
    return _about(
        ls, params, lambda sites, s: map(ls.places.name, sites.implementations(s.definition.id))
    )


def prepare_calls(
    ls: Server, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem] | None:
    """The root of a call hierarchy."""
    return _about(ls, params, lambda _, symbol: [_item(ls, types.CallHierarchyItem, symbol)])


def incoming_calls(
    ls: Server, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall] | None:
    """The callers of an item."""
    return _calls(ls, params.item, types.CallHierarchyIncomingCall, inward=True)


def outgoing_calls(
    ls: Server, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall] | None:
    """What an item calls."""
    return _calls(ls, params.item, types.CallHierarchyOutgoingCall, inward=False)


def prepare_types(
    ls: Server, params: types.TypeHierarchyPrepareParams
) -> list[types.TypeHierarchyItem] | None:
    """A method has a hierarchy too: what it overrides, and what overrides it."""

    def query(_: Sites, symbol: Located) -> list[types.TypeHierarchyItem]:
        has_one = symbol.definition.kind in TYPE_KINDS | {"method"}
        return [_item(ls, types.TypeHierarchyItem, symbol)] if has_one else []

    return _about(ls, params, query)


def supertypes(
    ls: Server, params: types.TypeHierarchySupertypesParams
) -> list[types.TypeHierarchyItem] | None:
    """What an item extends, implements or overrides."""
    return _relatives(ls, params.item, inward=False)


def subtypes(
    ls: Server, params: types.TypeHierarchySubtypesParams
) -> list[types.TypeHierarchyItem] | None:
    """What extends, implements or overrides an item."""
    return _relatives(ls, params.item, inward=True)


def _about(
    ls: Server, params: Any, query: Callable[[Sites, Located], Iterable[T]]
) -> list[T] | None:
    """The answers for each symbol that the name at the position of `params` may mean."""

    def ask(sites: Sites) -> list[T]:
        mention = ls.places.mention(sites, params.text_document.uri, params.position)
        return [answer for s in mention.symbols for answer in query(sites, s)] if mention else []

    return ls.ask(ask) or None


def _linked(
    ls: Server,
    item: Item,
    edges: Callable[..., list[Use]],
    row: Callable[[Sites, Use, Located], T],
    *,
    inward: bool,
) -> list[T] | None:
    """A row for each symbol at the other end of an edge."""

    def query(sites: Sites) -> list[T]:
        symbol_id = _id_of(ls, sites, item)
        uses = edges(sites, symbol_id, inward=inward) if symbol_id else []
        ends = {use.source if inward else use.target: use for use in uses}
        return [row(sites, ends[other.definition.id], other) for other in sites.locate(ends)]

    return ls.ask(query)


def _calls(
    ls: Server,
    item: types.CallHierarchyItem,
    call: Callable[[types.CallHierarchyItem, list[types.Range]], T],
    *,
    inward: bool,
) -> list[T] | None:
    def row(sites: Sites, use: Use, other: Located) -> T:
        ranges = [ls.places.range(sites.document(use.path), span) for span in sites.spans(use)]
        return call(_item(ls, types.CallHierarchyItem, other), ranges)

    return _linked(ls, item, Sites.calls, row, inward=inward)


def _relatives(
    ls: Server, item: types.TypeHierarchyItem, *, inward: bool
) -> list[types.TypeHierarchyItem] | None:
    def row(_: Sites, __: Use, other: Located) -> types.TypeHierarchyItem:
        return _item(ls, types.TypeHierarchyItem, other)

    return _linked(ls, item, Sites.relatives, row, inward=inward)


def _id_of(ls: Server, sites: Sites, item: Item) -> str | None:
    """Some clients do not hand back an item's `data`."""
    with suppress(InvalidInputError):
        return str(SymbolId.parse(str(item.data)))
    mention = ls.places.mention(sites, item.uri, item.selection_range.start)
    return mention.symbols[0].definition.id if mention and mention.symbols else None


def _item(ls: Server, kind: type[Item], symbol: Located) -> Item:
    uri = ls.places.uri(symbol.document.path)
    return kind(**_entry(ls, symbol), uri=uri, data=symbol.definition.id)


def _entry(ls: Server, symbol: Located) -> dict[str, Any]:
    own = symbol.definition
    return {
        "name": _name(symbol),
        "kind": _KINDS[own.kind],
        "detail": own.signature if own.kind in FUNCTION_KINDS else None,
        "range": ls.places.whole(symbol),
        "selection_range": ls.places.name(symbol).range,
    }


def _information(ls: Server, symbol: Located) -> types.SymbolInformation:
    own = symbol.definition
    container = own.qualified_name.removesuffix(own.name).removesuffix(".")
    place = types.Location(uri=ls.places.uri(symbol.document.path), range=ls.places.whole(symbol))
    return types.SymbolInformation(
        name=_name(symbol), kind=_KINDS[own.kind], location=place, container_name=container or None
    )


def _name(symbol: Located) -> str:
    """Never blank, which clients refuse."""
    own = symbol.definition
    return symbol.document.path if own.kind == "module" else own.name.strip() or own.kind
