"""Ktor's routes. No table can describe them: each is inside the lambdas that give it a prefix."""

import re
from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Special, form_of
from synapse.languages.declarative.captures import Construct
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.http import shapes as s
from synapse.languages.http.places import ancestors
from synapse.languages.http.reader import Reader
from synapse.languages.http.routes import Found
from synapse.languages.http.texts import joined
from synapse.languages.jvm.forms import Callee, FunctionName
from synapse.languages.nominal.forms import TypeName
from synapse.model.ids import format_id
from synapse.routing import forms as f
from synapse.routing.forms import Term

_VERBS = {
    name: name.upper() for name in ("get", "post", "put", "patch", "delete", "head", "options")
}
_HANDLERS = _VERBS | {"webSocket": "GET", "webSocketRaw": "GET", "sse": "GET", "handle": ""}
_RESOURCE = re.compile(r"<([\w.]+)>")
_METHOD = re.compile(r"HttpMethod\.(\w+)")


class _Group(NamedTuple):
    """What the routes in a function or a lambda take from it."""

    router: Term
    method: str = "ANY"


class KtorRoutes:
    """States the routes of one file, and where it calls functions that may add more."""

    def __init__(self, reader: Reader, walker: QueryWalker) -> None:
        self._reader, self._walker = reader, walker
        self._groups: dict[int, _Group | None] = {}  # by node; inside a handler there is none
        self._resources: dict[str, Term] = {}  # the path of each class, by its id

    def read(self) -> None:
        """Definitions come first and outer calls next, so all is known before it is used."""
        constructs = self._walker.constructs.values()
        for each in sorted(constructs, key=_order):
            named = each.one("name")
            definition = named and self._reader.places.defined_at(named)
            if definition and self._walker.text(each.one("owner")) in ("Route", "Routing"):
                self._groups[each.node.id] = _Group(f.Key(definition.id))
            elif definition and each.kind == "definition.class":
                self._read_resource(each, definition.id, self._walker.outline[definition.parent].id)
            elif each.kind == "value.call" and (callee := each.one("callee")):
                self._read_call(each, callee)

    def _read_resource(self, found: Construct, symbol: str, outer: str) -> None:
        """A class with `@Resource` stands for a path, below that of the class around it."""
        for node in found.all("annotation"):
            call = self._reader.places.shape(node)
            if (
                isinstance(call, s.Invocation)
                and call.arguments
                and self._walker.text(node).lstrip("@").startswith("Resource(")
            ):
                path = self._reader.meaning(call.arguments[0]).term
                if outer in self._resources:
                    path = joined([self._resources[outer], "/", path])
                self._resources[symbol] = path
                self._reader.hold(symbol, f.VALUE, f.Held(path))

    def _read_call(self, call: Construct, callee: Node) -> None:
        name, body = self._walker.text(callee), call.one("trailing")
        if body and (name.endswith("routing") or self._is_installed(call, name)):
            self._groups[body.id] = _Group(self._reader.key(call.node))
            return
        around = (self._groups[n.id] for n in ancestors(call.node) if n.id in self._groups)
        group = next(around, None)
        if group is None or callee.type != "identifier":
            return
        head = self._walker.between(callee.end_byte, body.start_byte) if body else ""
        if body and name in _HANDLERS:
            self._groups[body.id] = None
            path, method = self._path(call, head), _HANDLERS[name] or group.method
            if path != f.HOLE:
                self._add(f.Route("", method, group.router, path), callee, body)
        elif body and name in ("route", "method", "resource"):
            router, given = self._reader.key(call.node), _METHOD.search(head)
            prefix = None if name == "method" else self._path(call, head)
            self._reader.mounts.append(f.Mount(router, group.router, prefix))
            self._groups[body.id] = _Group(router, given[1].upper() if given else group.method)
        elif called := form_of(self._reader.places.named_at(callee) or UNKNOWN, Callee):
            function = f.Elsewhere(Special(FunctionName(called.named)))
            self._reader.mounts.append(f.Mount(function, group.router))

    def _is_installed(self, call: Construct, name: str) -> bool:
        return name == "install" and self._walker.text(call.one("argument")).startswith("Routing")

    def _add(self, route: f.Route, name: Node, body: Node) -> None:
        handling = f.Handling(route, calls=tuple(self._reader.places.calls_in(body)))
        start, parent = name.start_byte, self._reader.places.around(name.start_byte)
        self._reader.routes.append(Found(handling, (start, body.end_byte), start, parent))

    def _path(self, call: Construct, head: str) -> Term:
        """`head` is what stands between a call's name and its lambda. It may name a resource."""
        if resource := _RESOURCE.match(head):
            own = self._resources.get(format_id(self._walker.path, resource[1], "class"))
            named = TypeName(self._walker.context, tuple(resource[1].split(".")))
            return own or f.Elsewhere(Special(named))
        given = call.one("argument")
        return self._reader.meaning(given).term if given else ""


def _order(construct: Construct) -> tuple[bool, int, int]:
    return construct.kind == "value.call", construct.node.start_byte, -construct.node.end_byte
