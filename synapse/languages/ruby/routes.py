"""The routes of Rails, from the block of `routes.draw` to the actions of the controllers."""

import posixpath
import re
from dataclasses import dataclass, replace

from msgspec import structs
from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.file import EdgeKind
from synapse.facts.untyped import ITSELF
from synapse.languages.declarative.captures import Construct
from synapse.languages.inflection import plural, singular
from synapse.languages.ruby.dialect import controller_scope
from synapse.languages.ruby.macros import names, options
from synapse.languages.ruby.rails import camelize
from synapse.languages.ruby.walker import RubyWalker
from synapse.routing import forms as f

_VERBS = "get", "post", "put", "patch", "delete", "options", "match", "root"
_ACTIONS = (  # each with its method, what it acts on, and the end of its path
    ("index", "GET", "collection", ""),
    ("create", "POST", "collection", ""),
    ("new", "GET", "new", ""),
    ("edit", "GET", "member", "edit"),
    ("show", "GET", "member", ""),
    ("update", "PATCH", "member", ""),
    ("update", "PUT", "member", ""),
    ("destroy", "DELETE", "member", ""),
)
_OPTIONAL = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True)
class _Scope:
    """What the blocks around a route give it. `name` is that of its helper, as in `item_path`."""

    path: str = "/"
    name: str = ""
    module: str = ""
    controller: str = ""
    on: "dict[str, _Scope] | None" = None  # in a resource: its member, its collection and `new`
    is_inside: bool = False  # one of those, where a route's own name goes first
    outside: "_Scope | None" = None  # the outermost resource, to which shallow members go
    is_shallow: bool = False


def is_drawn(path: str) -> bool:
    """Whether the file is one that `draw :name` reads as routes."""
    return bool(re.search(r"(?:^|/)config/routes/.*\.rb$", path))


def are_drawn_by(walker: RubyWalker, call: Construct) -> bool:
    """Whether it is `….routes.draw do`."""
    return walker.word(call) == "draw" and walker.text(call.one("receiver")).endswith("routes")


def draw(walker: RubyWalker, node: Node | None) -> None:
    """Define the routes that are in a node."""
    _Router(walker).read(node, _Scope())


class _Router:
    def __init__(self, walker: RubyWalker) -> None:
        self.walker = walker
        self.concerns: dict[str, Node | None] = {}

    def read(self, node: Node | None, scope: _Scope) -> None:
        call = self.walker.construct(node, "value.call")
        if call is None or call.has("receiver"):
            for child in node.named_children if node else ():
                self.read(child, scope)
            return
        word = self.walker.word(call)
        given = [name for name, _ in names(self.walker, call)]
        keywords = {key: self.listed(value) for key, value in options(self.walker, call).items()}
        if word in _VERBS:
            self.verb(call, scope, given, keywords)
        elif word in ("resources", "resource"):
            for name in given:
                self.resource(call, scope, name, keywords)
        elif word == "concern" and given:
            self.concerns[given[0]] = call.one("trailing")
        elif word == "concerns":
            self.read_concerns(given, scope)
        else:
            self.read(call.one("trailing"), _entered(scope, word, "".join(given[:1]), keywords))

    def read_concerns(self, wanted: list[str], scope: _Scope) -> None:
        for name in filter(self.concerns.__contains__, wanted):
            block = self.concerns.pop(name)  # in case it names itself
            self.read(block, scope)
            self.concerns[name] = block

    def listed(self, node: Node) -> list[str]:
        """The symbols and strings in a value. Of `true`, its text."""
        if node.type.endswith("array"):
            return [self.walker.literal(each) for each in node.named_children]
        return ["true" if node.type == "true" else self.walker.literal(node)]

    def verb(
        self, call: Construct, scope: _Scope, given: list[str], keywords: dict[str, list[str]]
    ) -> None:
        word, first = self.walker.word(call), call.one("argument")
        own = {key: "".join(values[:1]) for key, values in keywords.items()}
        path, target = "".join(given[:1]), own.get("to")
        if word == "root":
            path, target, own["as"] = "", target or path, own.get("as", "root")
        elif first and first.type == "pair" and not given:  # `get "path" => "items#show"`
            path = self.walker.literal(first.child_by_field_name("key"))
            target = own.pop(path, None)
        if first is None or (not path and word != "root" and first.type not in ("string", "pair")):
            return
        if first.type == "string" and not given and first.named_children:  # it is interpolated
            return
        scope = (scope.on or {}).get(own.get("on", ""), scope)
        is_plain = bool(re.fullmatch(r"[\w/-]+", path))
        words = path.strip("/").replace("-", "_") if is_plain else ""
        controller, _, action = (words if target is None else "").rpartition("/")
        if target:
            controller, _, action = target.rpartition("#")
        controller = own.get("controller") or controller or scope.controller
        label = own.get("as", words.replace("/", "_"))
        name = _name(label, scope.name) if scope.is_inside else _name(scope.name, label)
        at = replace(scope, path=_path(scope.path, own.get("path", path)), controller=controller)
        via = keywords.get("via", ["all"]) if word == "match" else [word.replace("root", "get")]
        for method in via:
            method = "ANY" if method in ("all", "") else method.upper()
            self.define(call, method, at, own.get("action", action), name if label else "")

    def resource(
        self, call: Construct, scope: _Scope, name: str, keywords: dict[str, list[str]]
    ) -> None:
        own = {key: "".join(values[:1]) for key, values in keywords.items()}
        is_single, label = self.walker.word(call) == "resource", own.get("as", name)
        one, key = label if is_single else singular(label), own.get("param", "id")
        scope = replace(
            scope,
            module=_path(scope.module, own.get("module", "")),
            controller=own.get("controller", plural(name) if is_single else name),
            is_shallow=scope.is_shallow or own.get("shallow") == "true",
            is_inside=True,
        )
        home = scope.outside if scope.is_shallow and scope.outside and not is_single else scope
        segment = own.get("path", name)
        whole, member = _path(scope.path, segment), _path(home.path, segment)
        many = f"{label}_index" if one == label and not is_single else label
        on = {
            "collection": replace(scope, path=whole, name=_name(scope.name, many)),
            "new": replace(scope, path=_path(whole, "new"), name=_name("new", scope.name, one)),
            "member": replace(
                scope,
                path=member if is_single else _path(member, f":{key}"),
                name=_name(home.name, one),
            ),
        }
        for action, method, part, ending in _ACTIONS:
            is_wanted = action in keywords.get("only", [action])
            is_left_out = action in keywords.get("except", ()) or (is_single and action == "index")
            if is_wanted and not is_left_out:
                at = replace(on[part], path=_path(on[part].path, ending))
                self.define(call, method, at, action, _name(ending, at.name))
        inner = replace(
            on["member"],
            path=member if is_single else _path(member, f":{one}_{key}"),
            on=on,
            is_inside=False,
            outside=scope.outside or scope,
        )
        self.read_concerns(keywords.get("concerns", []), inner)
        self.read(call.one("trailing"), inner)

    def define(self, call: Construct, method: str, at: _Scope, action: str, name: str) -> None:
        """The route's text is its call, without the block."""
        walker, path = self.walker, at.path.replace("(.:format)", "").replace("/(:", "(/:")
        head = call.node.child_by_field_name("arguments") or call.node
        span = call.node.start_byte, head.end_byte
        route = walker.define(
            f"{method} {path}",
            "route",
            span,
            span[0],
            signature=walker.between(*span),
            doc=walker.doc(call),
            tags=["entry"],
        ).close()
        controller = at.controller if at.controller[:1] == "/" else _path(at.module, at.controller)
        parts = camelize(f"{controller.lstrip('/')}_controller")
        handler = x.Attr(x.Of(x.Attr(x.Scope(controller_scope(".".join(parts))), ITSELF)), action)
        for spelling in _spellings(path):
            served = f.Route(route.id, method, None, spelling, name or None, private=walker.is_test)
            walker.declare(f.ROUTES, "ruby", x.Special(served))
            handling = f.Handling(served, ((handler,),) if action and at.controller else ())
            walker.link(EdgeKind.ROUTES_TO, x.Special(handling), source=x.Scope("", route.id))
            if re.search(r"/[\w-]+$", spelling):  # it may be asked for as `items.json` too
                in_format = structs.replace(served, path=f"{spelling}.:format", name=None)
                walker.declare(f.ROUTES, "ruby", x.Special(in_format))


def _entered(scope: _Scope, word: str, first: str, keywords: dict[str, list[str]]) -> _Scope:
    """The scope inside the block of a call that defines no route itself."""
    if scope.on and word in scope.on:
        return scope.on[word]
    own = {key: "".join(values[:1]) for key, values in keywords.items()}
    if word == "namespace":
        own = {"path": first, "module": first, "as": first} | own
    elif word in ("scope", "controller"):
        own = {"path" if word == "scope" else word: first} | own
    elif word != "with_options":
        own = {}
    return replace(
        scope,
        path=_path(scope.path, own.get("path", "")),
        name=_name(scope.name, own.get("as", "")),
        module=_path(scope.module, own.get("module", "")),
        controller=own.get("controller", scope.controller),
        is_shallow=scope.is_shallow or word == "shallow" or own.get("shallow") == "true",
    )


def _spellings(path: str) -> list[str]:
    """A path with all, fewer and none of its optional parts."""
    found = []
    while True:
        found.append(posixpath.normpath("/" + re.sub(r"[()]", "", path).lstrip("/")))
        optional = list(_OPTIONAL.finditer(path))
        if not optional:
            return list(dict.fromkeys(found))
        path = path[: optional[-1].start()] + path[optional[-1].end() :]


def _path(start: str, rest: str) -> str:
    rest = rest.strip("/")
    if not start or not rest or rest.startswith("(/"):
        return start + rest
    return f"{start.rstrip('/')}/{rest}"


def _name(*parts: str) -> str:
    return "_".join(filter(None, parts))
