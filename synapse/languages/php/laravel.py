"""Laravel's routes. No table can describe them: a group is a closure around its routes, and a
route takes its name, its controller and its actions from anywhere in a chain of calls."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Expr
from synapse.languages.declarative.walker import QueryWalker
from synapse.languages.http import shapes as s
from synapse.languages.http.places import ancestors
from synapse.languages.http.reader import Reader
from synapse.languages.http.routes import Found
from synapse.languages.http.texts import joined
from synapse.languages.inflection import singular
from synapse.model.ids import module_id
from synapse.routing import forms as f
from synapse.routing.forms import Term

_ROUTER = re.compile(r"\\?(?:Illuminate\\Support\\Facades\\)?Route|\$router")
_ROUTE_FILE = re.compile(r"""(base_path\(|__DIR__\s*\.)\s*["']/?([^"'$]+\.php)["']""")
_CONTROLLERS = "App\\Http\\Controllers"
_VERBS = {
    name: name.upper() for name in ("get", "post", "put", "patch", "delete", "options", "any")
}
_WITHOUT_HANDLER = {"view": "GET", "inertia": "GET", "redirect": "ANY", "permanentRedirect": "ANY"}
# Each action of a resource, with its method and its path. `{}` is the place of the key.
_ACTIONS = (
    ("index", "GET", ""),
    ("create", "GET", "/create"),
    ("store", "POST", ""),
    ("show", "GET", "{}"),
    ("edit", "GET", "{}/edit"),
    ("update", "PUT", "{}"),
    ("update", "PATCH", "{}"),
    ("destroy", "DELETE", "{}"),
)
# What each kind of resource lacks.
_RESOURCES = {
    "resource": "",
    "apiResource": "create edit",
    "singleton": "index create store destroy",
    "apiSingleton": "index create store edit destroy",
}


class _Group(NamedTuple):
    """What the routes inside a group take from it."""

    router: Term
    name: str = ""
    namespace: str = _CONTROLLERS
    controller: Node | None = None


class _Chain(NamedTuple):
    """A statement such as `Route::get(…)->name(…)`: its calls by name, and the group it is in."""

    node: Node
    calls: dict[str, s.Invocation]
    group: _Group


class LaravelRoutes:
    """States the routes and the groups of one file."""

    def __init__(self, reader: Reader, walker: QueryWalker) -> None:
        self._reader, self._walker = reader, walker
        self._groups: dict[int, _Group] = {}  # by the node of each one's closure

    def read(self) -> None:
        """Outer chains come first, so a group is known before its routes."""
        calls = (c.node for c in self._walker.constructs.values() if c.kind == "value.call")
        inner: set[int] = set()
        for node in sorted(calls, key=lambda each: (each.start_byte, -each.end_byte)):
            named, start = {}, node
            while start.id not in inner and (link := self._link(start)):
                inner.add(start.id)
                call, member = link
                named[self._walker.text(member.name)], start = call, member.owner
            if "withRouting" in named:
                self._read_application(named["withRouting"])
            elif named and _ROUTER.fullmatch(self._walker.text(start)):
                around = (self._groups[n.id] for n in ancestors(node) if n.id in self._groups)
                group = next(around, _Group(f.Key(self._walker.module)))
                self._read_chain(_Chain(node, named, group))

    def _link(self, node: Node) -> tuple[s.Invocation, s.Member] | None:
        call = self._reader.places.shape(node)
        if isinstance(call, s.Invocation) and isinstance(call.callee, s.Member):
            return call, call.callee
        return None

    def _read_application(self, call: s.Invocation) -> None:
        """`bootstrap/app.php` serves the file of the API under a prefix."""
        prefix = self._term(call.keywords.get("apiPrefix"))
        for file in self._files_in(call.keywords.get("api")):
            self._reader.mounts.append(f.Mount(file, None, "api" if prefix is None else prefix))

    def _read_chain(self, chain: _Chain) -> None:
        for name, call in chain.calls.items():
            if not call.arguments:
                continue
            first, rest = call.arguments[0], [*call.arguments[1:], None, None]
            if name == "group":
                self._read_group(chain, first, call.arguments[-1])
            elif name in _VERBS or name in _WITHOUT_HANDLER:
                handler = rest[0] if name in _VERBS else None
                method = _VERBS.get(name) or _WITHOUT_HANDLER[name]
                self._add(chain, call, method, self._term(first), handler)
            elif name == "match":
                for method in self._texts(first):
                    self._add(chain, call, method.upper(), self._term(rest[0]), rest[1])
            elif name == "fallback":
                self._add(chain, call, "GET", "{*path}", first)
            elif name in _RESOURCES and rest[0]:
                self._read_resource(chain, name, self._text(first), rest[0], rest[1])
            elif name.removesuffix("s") in _RESOURCES:
                for resource, controller in self._fields(first).items():
                    self._read_resource(
                        chain, name.removesuffix("s"), resource, controller, rest[0]
                    )

    def _read_group(self, chain: _Chain, options: Node, body: Node) -> None:
        outer, router = chain.group, self._reader.key(chain.node)
        prefix = self._term(self._option(chain, options, "prefix"))
        self._reader.mounts.append(f.Mount(router, outer.router, prefix))
        self._reader.mounts += [f.Mount(file, router) for file in self._files_in(body)]
        namespace = self._text(self._option(chain, options, "namespace"))
        self._groups[body.id] = _Group(
            router,
            outer.name + self._text(self._option(chain, options, "as", "name")),
            _within(outer.namespace, namespace) if namespace else outer.namespace,
            self._option(chain, options, "controller") or outer.controller,
        )

    def _read_resource(
        self, chain: _Chain, kind: str, name: str, controller: Node, options: Node | None
    ) -> None:
        only = self._texts(self._option(chain, options, "only"))
        lacking = _RESOURCES[kind].split() + self._texts(self._option(chain, options, "except"))
        *parents, own = name.split(".")
        start = "".join(f"{each}/{_parameter(each)}/" for each in parents) + own
        key = "" if kind.endswith("ingleton") else f"/{_parameter(own)}"
        call = chain.calls.get(kind) or chain.calls[f"{kind}s"]
        for action, method, path in _ACTIONS if name else ():
            if action not in lacking and (action in only or not only):
                named = f"{chain.group.name}{name.rpartition('/')[2]}.{action}"
                route = f.Route("", method, chain.group.router, start + path.format(key), named)
                handler = Attr(self._class(chain.group, controller), action)
                self._state(chain, call, f.Handling(route, ((handler,),)))

    def _add(
        self, chain: _Chain, call: s.Invocation, method: str, path: Term, handler: Node | None
    ) -> None:
        if not isinstance(path, str | f.Joined):
            return
        if isinstance(path, str):  # Laravel drops a last slash
            path = path.rstrip("/") or "/"
        if prefix := self._term(self._option(chain, None, "prefix")):
            path = joined([prefix, "/", path])
        name = self._text(self._option(chain, handler, "as", "name"))
        route = f.Route("", method, chain.group.router, path, name and chain.group.name + name)
        self._state(chain, call, self._handling(route, chain, handler))

    def _handling(self, route: f.Route, chain: _Chain, handler: Node | None) -> f.Handling:
        handler, group = self._fields(handler).get("uses", handler), chain.group
        if handler is None:
            return f.Handling(route)
        if isinstance(self._reader.places.shape(handler), s.Function):
            return f.Handling(route, calls=tuple(self._reader.places.calls_in(handler)))
        written, controller = self._text(handler), self._option(chain, None, "controller")
        if written and "@" not in written and (controller := controller or group.controller):
            return f.Handling(route, ((Attr(self._class(group, controller), written),),))
        named = self._class(group, handler)
        method = Attr(named, written.partition("@")[2] or "__invoke")
        return f.Handling(route, ((method, named) if "@" not in written else (method,),))

    def _state(self, chain: _Chain, call: s.Invocation, handling: f.Handling) -> None:
        assert isinstance(call.callee, s.Member)
        route = replace(handling.route, name=handling.route.name or None, trailing_slash=False)
        span, at = chain.node.byte_range, call.callee.name.start_byte
        parent = self._reader.places.around(span[0])
        self._reader.routes.append(Found(replace(handling, route=route), span, at, parent))

    def _class(self, group: _Group, node: Node) -> Expr:
        """What a node is, or the controller that it names in a string."""
        if not (name := self._text(node).partition("@")[0]):
            return self._walker.read.get(node.id, UNKNOWN)
        return self._walker.meaning(("", *_within(group.namespace, name).split("\\")))

    def _files_in(self, node: Node | None) -> Iterator[f.Key]:
        """The files of routes that a group requires, or is given in place of a closure."""
        folder = posixpath.dirname(self._walker.path)
        root = re.split(r"(?:^|/)(?:app|bootstrap|routes)(?:/|$)", folder)[0]
        text = self._walker.text(node).partition("->group(")[0].partition("::group(")[0]
        for start, path in _ROUTE_FILE.findall(text):
            whole = posixpath.join(root if start == "base_path(" else folder, path)
            yield f.Key(module_id(posixpath.normpath(whole)))

    def _option(self, chain: _Chain, options: Node | None, *names: str) -> Node | None:
        """What a call of one of these names is given, or else an array of options has."""
        for name in names:
            if name in chain.calls and (given := chain.calls[name].arguments):
                return given[0] if len(given) == 1 else given[0].parent and given[0].parent.parent
        return self._fields(options).get(names[0])

    def _fields(self, node: Node | None) -> dict[str, Node]:
        shape = node and self._reader.places.shape(node)
        return dict(shape.fields) if isinstance(shape, s.Fields) else {}

    def _term(self, node: Node | None) -> Term:
        return self._reader.meaning(node).term if node else None

    def _text(self, node: Node | None) -> str:
        term = self._term(node)
        return term.replace("\\\\", "\\") if isinstance(term, str) else ""

    def _texts(self, node: Node | None) -> list[str]:
        return re.findall(r"""["'](\w+)["']""", self._walker.text(node))


def _within(namespace: str, name: str) -> str:
    is_whole = name.startswith(("\\", "App\\"))
    return name.lstrip("\\") if is_whole else f"{namespace}\\{name}"


def _parameter(resource: str) -> str:
    """`{category}` for `categories`."""
    return "{" + singular(resource.rpartition("/")[2].replace("-", "_")) + "}"
