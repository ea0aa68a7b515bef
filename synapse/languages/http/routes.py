"""From a route's registration to its paths, its methods and its handlers."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import Attr, Expr, Scope
from synapse.languages.http import shapes as s
from synapse.languages.http import tables as t
from synapse.languages.http import values
from synapse.languages.http.sites import Site, method_in, site_of
from synapse.languages.http.texts import joined
from synapse.languages.http.values import Meaning
from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term
from synapse.routing.terms import looks_like_url, within

if TYPE_CHECKING:
    from synapse.languages.http.reader import Reader

_METHOD_IN_PATH = re.compile(r"([A-Z]+)\s+(.*)", re.DOTALL)
_MOST_WRAPPERS = 4


class Found(NamedTuple):
    """A route that has no id yet, since a later line may give it a prefix.

    `parent` is the place in the outline of the definition that it belongs to.
    """

    handling: f.Handling
    span: tuple[int, int]
    at: int
    parent: int
    leading_slash: bool = True


def register(site: Site, entry: t.RouteEntry, table: t.Table) -> Meaning | None:
    """State the routes of a call that a `RouteEntry` describes."""
    reader = site.reader
    paths, handler = _paths(site, entry), site.select(entry.handler)
    if not site.decorated and (handler is None or handler.kind == t.TEXT):
        return None
    if site.receiver.kind == t.UNKNOWN and handler and values.is_record(reader, handler):
        return None
    if not paths or (handler and entry.path and handler is site.select(entry.path)):
        return None
    router = site.router()
    if entry.inherits_prefix and site.decorated:
        for base in reader.places.bases_of(reader.walker.outline[site.decorated.parent])[:1]:
            reader.loose_routers[router.term] = f.Elsewhere(base)
    name = site.term(entry.name)
    if name is None and entry.named_after_handler:
        name = _handler_name(site, handler)
    span = reader.syntax.route_span(site.node, site.at)
    parent = site.decorated.parent if site.decorated else reader.places.around(span[0])
    pairs = handler.handlers if handler else ()
    for method, each in pairs or [(method, handler) for method in _methods(site, entry, table)]:
        for path in paths:
            route = f.Route(
                "",
                method,
                router.term,
                path,
                name,
                entry.subtree,
                table.trailing_slash,
                table.ignores_case,
            )
            route = _read_path(_within_its_class(route, site, entry, table), entry)
            handling = handled_by(reader, route, each, table) if each else _decorating(site, route)
            reader.routes.append(
                Found(handling, span, site.at.start_byte, parent, table.leading_slash)
            )
    return router


def register_resource(site: Site, entry: t.ResourceEntry, table: t.Table) -> Meaning | None:
    """State the routes of a call that a `ResourceEntry` describes."""
    reader, resource = site.reader, site.select(entry.child)
    if resource is None:
        return None
    router, prefix = reader.key(site.at), site.term(entry.prefix)
    name = site.term(entry.name) or _resource_name(site, resource)
    reader.mounts.append(f.Mount(router, site.router().term, prefix, joined([name, "-"])))
    reader.mounts.append(f.Mount(resource.term, router))
    span = reader.syntax.route_span(site.node, site.at)
    for each in entry.routes:
        route = f.Route("", "ANY", router, each.path, each.name)
        handling = replace(handled_by(reader, route, resource, table), members=tuple(each.members))
        parent = reader.places.around(span[0])
        reader.routes.append(Found(handling, span, site.at.start_byte, parent, table.leading_slash))
    return Meaning()


def register_file(reader: Reader, entry: t.FileEntry, table: t.Table) -> None:
    """State the routes that the file's path gives it, if it is one that `entry` describes."""
    match = re.search(entry.pattern, reader.walker.path)
    if match is None:
        return
    path = re.sub(entry.unspelled, "", match[match.lastindex or 0])
    for name, value in reader.syntax.exports():
        if name in entry.exports:
            route = f.Route("", method_in(name) or "ANY", None, path)
            handling = handled_by(reader, route, reader.meaning(value), table)
            at = value.start_byte  # the text is the handler's own, so the route has only its start
            reader.routes.append(Found(handling, (at, at + 1), at, 0))


def handled_by(reader: Reader, route: f.Route, handler: Meaning, table: t.Table) -> f.Handling:
    """What a route leads to. A function without a name stands for all that it calls."""
    choices: list[Expr] = []
    inline = _collect_choices(reader, handler, table, choices, _MOST_WRAPPERS)
    if inline:
        return f.Handling(route, calls=tuple(reader.places.calls_in(inline)))
    return f.Handling(route, (tuple(choices),), members=tuple(table.handler_members))


def _paths(site: Site, entry: t.RouteEntry) -> list[Term]:
    """The paths that can be told. A decorator may leave its path out."""
    paths = site.terms(entry.path)
    if not paths and (site.decorated or not entry.path):
        paths = [site.decorated.name if site.decorated and entry.path_after_handler else ""]
    paths = [path for path in paths if _is_readable(path)]
    if (
        site.receiver.kind == t.UNKNOWN and not entry.is_distinct
    ):  # only its name says that it is a router
        paths = [path for path in paths if path == "" or looks_like_url(path) or _has_method(path)]
    before, after = entry.path_around
    return [joined([before, path, after]) for path in paths]


def _is_readable(path: Term) -> bool:
    """Whether it has literal text, or is a name that another file may define."""
    if isinstance(path, f.Elsewhere | f.Field):
        return not any(type(part) is f.Parameter for part in within(path))
    if type(path) is f.Joined:
        return any(type(part) is str and part.strip("/") for part in path.parts)
    return type(path) is str


def _has_method(path: Term) -> bool:
    return type(path) is str and bool(_METHOD_IN_PATH.fullmatch(path))


def _methods(site: Site, entry: t.RouteEntry, table: t.Table) -> list[str]:
    given = site.select(entry.method)
    if given is None and table.handler_members and _is_adapted(site, entry, table):
        return ["ANY"]  # the class has a method for each that it takes
    if given is None:
        return [entry.default_method or method_in(site.name) or site.name.upper()]
    terms = [site.method_term(each) for each in values.items_of(site.reader, given)]
    return [term for term in terms if type(term) is str and term.isalpha()] or ["ANY"]


def _is_adapted(site: Site, entry: t.RouteEntry, table: t.Table) -> bool:
    handler = site.select(entry.handler)
    source = handler.source if handler else None
    shape = source and site.reader.places.shape(source)
    if source is None or type(shape) is not s.Invocation:
        return False
    return site_of(site.reader, source, shape).name in table.handler_adapters


def _within_its_class(route: f.Route, site: Site, entry: t.RouteEntry, table: t.Table) -> f.Route:
    """Add what a decorator's route takes from the function and the class that it stands on."""
    if not site.decorated:
        return route
    function, owner = site.decorated, site.reader.walker.outline[site.decorated.parent]
    if entry.applications:
        route = replace(route, applications=entry.applications, owners=(function.id, owner.id))
    named = (table.class_token, owner), (table.function_token, function)
    tokens = [(token[0], re.sub(token[1], "", each.name)) for token, each in named if token]
    return replace(route, tokens=tuple(tokens))


def _read_path(route: f.Route, entry: t.RouteEntry) -> f.Route:
    """Take out of a path what it says about the method and the prefixes."""
    first, *rest = route.path.parts if type(route.path) is f.Joined else (route.path,)
    if type(first) is not str:
        return route
    if spelled := _METHOD_IN_PATH.fullmatch(first):
        return replace(route, method=spelled[1], path=joined([spelled[2], *rest]))
    if entry.absolute and (mark := re.match(entry.absolute, first)):
        return replace(route, router=HOLE, path=joined([first[mark.end() :], *rest]))
    return route


def _decorating(site: Site, route: f.Route) -> f.Handling:
    return f.Handling(route, ((Scope("", site.decorated.id),),) if site.decorated else ())


def _handler_name(site: Site, handler: Meaning | None) -> Term:
    if site.decorated:
        return site.decorated.name
    node = handler and handler.node
    return values.last_name(site.reader.places.text(node)[-200:]) if node else None


def _resource_name(site: Site, resource: Meaning) -> str:
    """Frameworks name a resource after its model, as people do its class: `BookViewSet`."""
    spelled = values.last_name(site.reader.places.text(resource.node)) if resource.node else ""
    return re.sub(r"(?:Model)?(?:View|Controller).*", "", spelled).lower()


def _collect_choices(
    reader: Reader, handler: Meaning, table: t.Table, choices: list[Expr], wrappers: int
) -> Node | None:
    """Add what may be the handler, the likeliest first: what is wrapped comes before its wrapper.

    Gives the node of the handler instead, if that is a function without a name.
    """
    places, source = reader.places, handler.source
    shape = source and places.shape(source)
    if source and type(shape) is s.Function:
        definition = places.definition_of(source)
        if definition is None:
            return source
        choices.append(Scope("", definition.id))
        return None
    exprs = [places.expr_of(node) for node in dict.fromkeys([handler.node, source]) if node]
    if source and type(shape) is s.Invocation and wrappers:
        site = site_of(reader, source, shape)
        inner = [reader.meaning(node) for node in reversed(shape.arguments)]
        for each in [site.receiver] if site.name in table.handler_adapters else inner:
            if inline := _collect_choices(reader, each, table, choices, wrappers - 1):
                return inline
        if table.handler_method and (made := places.call_at(site.at)):
            choices.append(Attr(made, table.handler_method))
        choices += filter(None, [places.named_at(site.at)])
    for expr in filter(None, exprs):
        choices += [Attr(expr, table.handler_method), expr] if table.handler_method else [expr]
    return None
