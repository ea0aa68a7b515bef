"""Holding a call against the tables, and stating what the entry that fits says it does."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tree_sitter import Node

from synapse.languages.http import routes, values
from synapse.languages.http import shapes as s
from synapse.languages.http import tables as t
from synapse.languages.http.sites import Site, method_in, site_of
from synapse.languages.http.texts import bounded, joined
from synapse.languages.http.values import HANDLERS, Meaning, items_of, term_of
from synapse.routing import forms as f
from synapse.routing.forms import HOLE, Term
from synapse.routing.mounts import application_key
from synapse.routing.terms import looks_like_url

if TYPE_CHECKING:
    from synapse.languages.http.reader import Reader

_PLACEHOLDERS = {
    "printf": re.compile(r"%[-+#\d.]*[a-zA-Z]"),
    "braces": re.compile(r"\{[^{}]*\}"),
}


def read(reader: Reader, node: Node, invocation: s.Invocation) -> Meaning:
    """The meaning of a call, a decorator or an annotation."""
    site = site_of(reader, node, invocation)
    for table in site.tables():
        for entry in table.entries_named(site.name):
            if site.fits(table, entry) and (found := _ACTIONS[type(entry)](site, entry, table)):
                return found
    if site.receiver.kind in (t.LIBRARY, t.DERIVED) or site.receiver.is_described:
        return Meaning(kind=t.DERIVED)
    return _call_of_the_project(site)


def _call_of_the_project(site: Site) -> Meaning:
    """A function may be handed a router to add routes to, or a URL to request."""
    reader, function, call = site.reader, site.callee(), _forwarded(site)
    if call is None:
        return Meaning()
    for place, given in enumerate(map(reader.meaning, site.invocation.arguments)):
        if (given.is_described and given.kind != t.CLIENT) or _is_named_as_router(reader, given):
            reader.mounts.append(f.Mount(f.Parameter(function.term, place), given.term))
    is_known_to_send = type(function.term) is f.Key and reader.held(function.term.key, f.SENT)
    if is_known_to_send or any(map(looks_like_url, call.arguments.values)):
        reader.send(call, site.at)
    result = bounded(f.Result(function.term, call.arguments))
    return values.result_of(reader, function, result, site.node)


def _is_named_as_router(reader: Reader, given: Meaning) -> bool:
    is_word = given.node is not None and type(reader.places.shape(given.node)) is s.Word
    name = reader.places.text(given.node) if given.node and is_word else ""
    return name.lower().endswith("router") and given.term != HOLE


def _forwarded(site: Site) -> f.Forwarded | None:
    """The call with its arguments, if its function may be one of the project."""
    reader, function = site.reader, site.callee().term
    if function == HOLE:
        return None
    given = {str(place): node for place, node in enumerate(site.invocation.arguments)}
    given |= site.invocation.keywords
    terms = (bounded(term_of(reader, reader.meaning(n), levels=1)) for n in given.values())
    return f.Forwarded(function, f.Record(tuple(given), tuple(terms)))


def _make_text(site: Site, entry: t.TextEntry, table: t.Table) -> Meaning | None:
    first = site.select(entry.text)
    if first is None or first.term == HOLE:
        return None
    others = [
        site.reader.meaning(node).term for node in site.invocation.arguments if node != first.node
    ]
    if entry.style == "same":
        return Meaning(first.term, t.TEXT)
    if entry.style == "route":
        return Meaning(f.NamedUrl(first.term), t.TEXT)
    if entry.style == "path":
        return Meaning(joined([first.term, *(p for each in others for p in ("/", each))]), t.TEXT)
    if entry.style == "separator":
        return _separated(site, first.term)
    if not isinstance(first.term, str | f.Joined):  # a template from elsewhere keeps its braces
        return Meaning(first.term)
    parts: list[Term] = []
    for piece in first.term.parts if type(first.term) is f.Joined else (first.term,):
        if type(piece) is not str:
            parts.append(piece)
            continue
        start, *literals = _PLACEHOLDERS[entry.style].split(piece)
        parts.append(start)
        for literal in literals:
            parts += others.pop(0) if others else HOLE, literal
    return Meaning(joined(parts), t.TEXT)


def _separated(site: Site, separator: Term) -> Meaning | None:
    listed = site.reader.meaning(site.invocation.arguments[-1])
    items = items_of(site.reader, listed)
    if items == [listed]:  # which is not written out
        return None
    parts = [part for item in items for part in (separator, item.term)]
    return Meaning(joined(parts[1:]), t.TEXT)


def _make_router(site: Site, entry: t.RouterEntry, table: t.Table) -> Meaning:
    reader = site.reader
    router = reader.key(site.node)
    if site.is_on_a_value and site.name != t.ITSELF:
        reader.mounts.append(f.Mount(router, site.receiver.term))
    namespace = site.term(entry.namespace)
    for prefix in site.terms(entry.prefix) or ([None] if namespace else []):
        reader.mounts.append(f.Prefix(router, prefix, namespace))
    for child in _children(site, entry.child, entry.callback):
        reader.mounts.append(f.Mount(child, router))
    return Meaning(router, entry.gives)


def _give_prefix(site: Site, entry: t.PrefixEntry, table: t.Table) -> Meaning | None:
    reader, router, prefixes = site.reader, site.receiver.term, site.terms(entry.prefix)
    if entry.application:
        place = site.decorated.id if site.decorated else posixpath.dirname(reader.walker.path)
        router, prefixes = f.Key(application_key(entry.application, place)), prefixes or [None]
    elif site.decorated:
        router = f.Key(site.decorated.id)
    for prefix in prefixes:
        if entry.start:
            prefix = None if prefix in (None, HOLE) else joined([entry.start, prefix])
        reader.mounts.append(f.Prefix(router, prefix))
    if entry.covers_bases and site.decorated and prefixes:
        bases = map(f.Elsewhere, reader.places.bases_of(site.decorated))
        reader.mounts += [f.Mount(base, router, "", replaces=True) for base in bases]
    if entry.continues:
        return None
    return site.receiver if site.is_on_a_value else Meaning()


def _mount(site: Site, entry: t.MountEntry, table: t.Table) -> Meaning | None:
    if entry.certain and not ((child := site.select(entry.child)) and child.is_described):
        return None
    children = _children(site, entry.child, entry.callback)
    if not children:
        return None
    parent, namespace = site.router(), site.term(entry.namespace)
    for prefix in site.terms(entry.prefix) or [None]:
        for each in children:
            mount = f.Mount(each, parent.term, prefix, namespace, entry.replaces, entry.doubtful)
            site.reader.mounts.append(mount)
    return parent


def _children(site: Site, child: str, callback: str) -> list[Term]:
    """The routers that the selector `child` finds, and the one that `callback` is given."""
    reader = site.reader
    if child == "*":
        given = [reader.meaning(node) for node in site.invocation.arguments]
    else:
        given = list(filter(None, [site.select(child)]))
    found: list[Term] = []
    for each in (item for meaning in given for item in items_of(reader, meaning)):
        for term in (inner.term for inner in items_of(reader, each)):
            if type(term) is not str:
                found.append(term)
            elif module := reader.syntax.module_named(term):
                found.append(f.Elsewhere(module))
    if (function := site.term(callback)) not in (None, HOLE):
        found.append(f.Parameter(function, 0))
    return [term for term in found if term != HOLE]


def _pair_handler(site: Site, entry: t.HandlerEntry, table: t.Table) -> Meaning | None:
    handler = site.select(entry.handler)
    if handler is None:
        return None
    pair = method_in(site.name) or site.name.upper(), handler
    return Meaning(kind=HANDLERS, handlers=(*site.receiver.handlers, pair))


def _make_client(site: Site, entry: t.ClientEntry, table: t.Table) -> Meaning:
    base, application = site.term(entry.base), site.term(entry.application)
    client = f.Client(base, application, entry.in_process, entry.open_base and base is None)
    return Meaning(client, entry.gives)


def _request(site: Site, entry: t.RequestEntry, table: t.Table) -> Meaning | None:
    url, receiver = site.term(entry.url), site.receiver
    if url is None:
        return None
    is_guess = receiver.kind in (t.UNKNOWN, t.OWN) or t.ANY_NAME in entry.names
    if is_guess and not looks_like_url(url) and not _may_be_url(url, entry):
        return None
    default: f.Client | None = f.Client(in_process=entry.in_process, open_base=entry.open_base)
    if receiver.kind == t.UNKNOWN and t.ANY_NAME not in entry.names and not site.is_named_as(entry):
        if receiver.term == HOLE:
            return None
        default = None
    method = site.select(entry.method)
    request = f.Request(
        url,
        site.method_term(method) if method else None,
        entry.default_method or method_in(site.name) or "GET",
        receiver.term,
        default,
        site.reader.syntax.language,
        forwarded=_forwarded(site) if is_guess else None,
    )
    site.reader.send(request, site.at)
    if default is None and (call := request.forwarded):
        return Meaning(bounded(f.Result(call.function, call.arguments)))
    return Meaning(kind=t.DERIVED)


def _may_be_url(url: Term, entry: t.RequestEntry) -> bool:
    """Whether it is worth asking the project about what only might be a request."""
    return t.ANY_NAME not in entry.names and url != HOLE


_ACTIONS: dict[type[t.Entry], Callable[[Site, Any, t.Table], Meaning | None]] = {
    t.TextEntry: _make_text,
    t.RouterEntry: _make_router,
    t.PrefixEntry: _give_prefix,
    t.MountEntry: _mount,
    t.HandlerEntry: _pair_handler,
    t.RouteEntry: routes.register,
    t.ResourceEntry: routes.register_resource,
    t.ClientEntry: _make_client,
    t.RequestEntry: _request,
}
