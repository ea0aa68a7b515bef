"""Making symbols of routes, once the whole file has been read and their prefixes are known."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from synapse.facts.expressions import Attr, Local, Name, Scope, Special
from synapse.facts.file import Definition, EdgeKind
from synapse.languages.builder import summary_line
from synapse.languages.http.routes import Found
from synapse.model.ids import FUNCTION_KINDS, format_id
from synapse.routing import forms as f
from synapse.routing import urls
from synapse.routing.forms import Term
from synapse.routing.mounts import Mounts, url_of
from synapse.routing.terms import key_of, reduce, text_of

if TYPE_CHECKING:
    from synapse.languages.http.reader import Reader

_UNNAMING_KINDS = frozenset({"module", "variable", "constant", "route"})


def define(reader: Reader) -> list[Definition]:
    """Give each route its name and its symbol, and declare it."""
    walker = reader.walker
    mounts = Mounts((mount, reader) for mount in reader.mounts)
    ordinals: dict[str, int] = {}
    symbols = []
    for found in sorted(reader.routes, key=lambda found: found.span):
        route = found.handling.route
        name = f"{route.method} {_own_url(reader, mounts, found)}"
        qualified = _qualifier(walker.outline, found.parent) + name
        ordinals[qualified] = ordinals.get(qualified, -1) + 1
        symbol = format_id(walker.path, qualified, "route", ordinals[qualified])
        start, end = found.span
        line = walker.source[start : start + 1000 if end == start + 1 else end][:1000].decode(
            "utf-8", "replace"
        )
        signature = summary_line(line.partition("\n")[0])
        symbols.append(
            Definition(
                symbol,
                name,
                qualified,
                "route",
                found.parent,
                start,
                end,
                found.at,
                signature,
                reader.syntax.route_doc(start),
                tags=("entry",),
            )
        )
        route = replace(route, symbol=symbol, private=_is_in_a_test(walker.outline, found.parent))
        walker.declare(f.ROUTES, reader.syntax.language, Special(route))
        handling = Special(replace(found.handling, route=route))
        walker.link(EdgeKind.ROUTES_TO, handling, source=Scope("", symbol))
        if (owner := walker.outline[found.parent]).kind in FUNCTION_KINDS:
            walker.link(EdgeKind.MEMBER_OF, Scope("", owner.id), source=Scope("", symbol))
    walker.insert(symbols)
    return symbols


def _own_url(reader: Reader, mounts: Mounts, found: Found) -> str:
    """The path, after the prefixes that this file gives it on every way to its router."""
    route = found.handling.route
    first, *others = [way.prefixes for way in mounts.ways_to(key_of(reduce(route.router, reader)))]
    shared = len(first)
    while shared and any(other[-shared:] != first[-shared:] for other in others):
        shared -= 1
    prefixes = [prefix.replace(urls.GAP, "") for prefix in first[len(first) - shared :]]
    path = text_of(reduce(route.path, reader))
    if path == urls.GAP:  # a constant from another file, which goes by its name
        path = f"${{{_name_of(reader, route.path)}}}"
    elif path.startswith(urls.GAP):  # a prefix from another file
        path = path.removeprefix(urls.GAP)
    url = url_of(route, [*prefixes, path])
    if not url or (found.leading_slash and not url.startswith(("/", "*"))):
        return "/" + url
    return url


def _name_of(reader: Reader, constant: Term) -> str:
    if type(constant) is not f.Elsewhere:
        return constant.name if type(constant) is f.Field else ""
    expr = (
        reader.walker.slots[constant.expr.index] if type(constant.expr) is Local else constant.expr
    )
    if type(expr) is Special:
        return expr.form.spelling()
    return expr.name if isinstance(expr, Attr | Name) else ""


def _qualifier(outline: list[Definition], place: int) -> str:
    while place and outline[place].kind in _UNNAMING_KINDS:
        place = outline[place].parent
    return f"{outline[place].qualified_name}." if place else ""


def _is_in_a_test(outline: list[Definition], place: int) -> bool:
    while place and "test" not in outline[place].tags:
        place = outline[place].parent
    return "test" in outline[place].tags
