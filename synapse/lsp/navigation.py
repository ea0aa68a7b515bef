"""Outlines, definitions, references and the two hierarchies."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types

from synapse import Located, Sites, Use
from synapse.lsp.projects import Project
from synapse.lsp.server import Server, failure
from synapse.model.errors import InvalidInputError, SynapseError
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
    handlers: dict[str, Callable[[Server, Project, Any], object]] = {
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: document_symbols,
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
        server.about_file(method, handler)
    server.feature(types.WORKSPACE_SYMBOL)(workspace_symbols)


def document_symbols(
    ls: Server, project: Project, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    """The outline of a file: nested, if the client can show that."""
    document = project.ask(lambda sites: project.places.document(sites, params.text_document.uri))
    if document is None:
        return []
    symbols = [Located(document, each) for each in document.outline]
    nests = "text_document.document_symbol.hierarchical_document_symbol_support"
    if not ls.client_can(nests):
        return [_information(project, symbol) for symbol in symbols[1:]]
    children: list[list[types.DocumentSymbol]] = [[] for _ in symbols]
    for place, symbol in sorted(enumerate(symbols), key=lambda pair: pair[1].definition.start):
        if place:
            entry = types.DocumentSymbol(**_entry(project, symbol), children=children[place])
            children[symbol.definition.parent].append(entry)
    return children[0]


def workspace_symbols(
    ls: Server, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    """The best matches of a search in each project, after its symbols that are not saved yet."""
    wanted = params.query.strip().lower()

    def query(project: Project, sites: Sites) -> list[types.SymbolInformation]:
        unsaved = (symbol.definition for symbol in sites.unsaved())
        typed = [each.id for each in unsaved if wanted in each.name.lower()]
        found = (s.id for s in project.index.search(params.query, limit=_MOST_MATCHES).symbols)
        ids = [*typed, *filter(None, map(sites.current_id, found))]
        return [_information(project, symbol) for symbol in sites.locate(ids)]

    if not wanted:
        return []
    try:
        return [match for each in ls.projects for match in each.ask(partial(query, each)) or ()]
    except SynapseError as error:
        raise failure(error) from error


def definition(
    _: Server, project: Project, params: types.DefinitionParams
) -> list[types.Location] | None:
    """Where the name under the cursor is defined."""
    return _about(project, params, lambda _, symbol: [project.places.name(symbol)])


def references(
    _: Server, project: Project, params: types.ReferenceParams
) -> list[types.Location] | None:
    """Every place that names the symbol under the cursor."""

    def query(sites: Sites, symbol: Located) -> list[types.Location]:
        uses = sites.mentions(symbol.definition.id)
        places = sorted({(use.path, span) for use in uses for span in sites.spans(use)})
        found = [project.places.location(sites.document(path), span) for path, span in places]
        own = project.places.name(symbol)
        others = [location for location in found if location != own]
        return [own, *others] if params.context.include_declaration else others

    return _about(project, params, query)


def implementations(
    _: Server, project: Project, params: types.ImplementationParams
) -> list[types.Location] | None:
    """Subtypes and overrides, at any remove."""
    return _about(
        project,
        params,
        lambda sites, s: map(project.places.name, sites.implementations(s.definition.id)),
    )


def prepare_calls(
    _: Server, project: Project, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem] | None:
    """The root of a call hierarchy."""
    return _about(
        project, params, lambda _, symbol: [_item(project, types.CallHierarchyItem, symbol)]
    )


def incoming_calls(
    _: Server, project: Project, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall] | None:
    """The callers of an item."""
    return _calls(project, params.item, types.CallHierarchyIncomingCall, inward=True)


def outgoing_calls(
    _: Server, project: Project, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall] | None:
    """What an item calls."""
    return _calls(project, params.item, types.CallHierarchyOutgoingCall, inward=False)


def prepare_types(
    _: Server, project: Project, params: types.TypeHierarchyPrepareParams
) -> list[types.TypeHierarchyItem] | None:
    """A method has a hierarchy too: what it overrides, and what overrides it."""

    def query(_: Sites, symbol: Located) -> list[types.TypeHierarchyItem]:
        has_one = symbol.definition.kind in TYPE_KINDS | {"method"}
        return [_item(project, types.TypeHierarchyItem, symbol)] if has_one else []

    return _about(project, params, query)


def supertypes(
    _: Server, project: Project, params: types.TypeHierarchySupertypesParams
) -> list[types.TypeHierarchyItem] | None:
    """What an item extends, implements or overrides."""
    return _relatives(project, params.item, inward=False)


def subtypes(
    _: Server, project: Project, params: types.TypeHierarchySubtypesParams
) -> list[types.TypeHierarchyItem] | None:
    """What extends, implements or overrides an item."""
    return _relatives(project, params.item, inward=True)


def _about(
    project: Project, params: Any, query: Callable[[Sites, Located], Iterable[T]]
) -> list[T] | None:
    """The answers for each symbol that the name at the position of `params` may mean."""

    def ask(sites: Sites) -> list[T]:
        mention = project.places.mention(sites, params.text_document.uri, params.position)
        return [answer for s in mention.symbols for answer in query(sites, s)] if mention else []

    return project.ask(ask) or None


def _linked(
    project: Project,
    item: Item,
    edges: Callable[..., list[Use]],
    row: Callable[[Sites, Use, Located], T],
    *,
    inward: bool,
) -> list[T] | None:
    """A row for each symbol at the other end of an edge."""

    def query(sites: Sites) -> list[T]:
        symbol_id = _id_of(project, sites, item)
        uses = edges(sites, symbol_id, inward=inward) if symbol_id else []
        ends = {use.source if inward else use.target: use for use in uses}
        return [row(sites, ends[other.definition.id], other) for other in sites.locate(ends)]

    return project.ask(query)


def _calls(
    project: Project,
    item: types.CallHierarchyItem,
    call: Callable[[types.CallHierarchyItem, list[types.Range]], T],
    *,
    inward: bool,
) -> list[T] | None:
    def row(sites: Sites, use: Use, other: Located) -> T:
        ranges = [project.places.range(sites.document(use.path), span) for span in sites.spans(use)]
        end = _item(project, types.CallHierarchyItem, other)
        if use.inferred:
            end.detail = f"(inferred) {end.detail or ''}".rstrip()
        return call(end, ranges)

    return _linked(project, item, Sites.calls, row, inward=inward)


def _relatives(
    project: Project, item: types.TypeHierarchyItem, *, inward: bool
) -> list[types.TypeHierarchyItem] | None:
    def row(_: Sites, __: Use, other: Located) -> types.TypeHierarchyItem:
        return _item(project, types.TypeHierarchyItem, other)

    return _linked(project, item, Sites.relatives, row, inward=inward)


def _id_of(project: Project, sites: Sites, item: Item) -> str | None:
    """Some clients do not hand back an item's `data`."""
    with suppress(InvalidInputError):
        return str(SymbolId.parse(str(item.data)))
    mention = project.places.mention(sites, item.uri, item.selection_range.start)
    return mention.symbols[0].definition.id if mention and mention.symbols else None


def _item(project: Project, kind: type[Item], symbol: Located) -> Item:
    uri = project.places.uri(symbol.document.path)
    return kind(**_entry(project, symbol), uri=uri, data=symbol.definition.id)


def _entry(project: Project, symbol: Located) -> dict[str, Any]:
    own = symbol.definition
    return {
        "name": _name(symbol),
        "kind": _KINDS[own.kind],
        "detail": own.signature if own.kind in FUNCTION_KINDS else None,
        "range": project.places.whole(symbol),
        "selection_range": project.places.name(symbol).range,
    }


def _information(project: Project, symbol: Located) -> types.SymbolInformation:
    own = symbol.definition
    container = own.qualified_name.removesuffix(own.name).removesuffix(".")
    place = types.Location(
        uri=project.places.uri(symbol.document.path), range=project.places.whole(symbol)
    )
    return types.SymbolInformation(
        name=_name(symbol), kind=_KINDS[own.kind], location=place, container_name=container or None
    )


def _name(symbol: Located) -> str:
    """Never blank, which clients refuse."""
    own = symbol.definition
    return symbol.document.path if own.kind == "module" else own.name.strip() or own.kind
