"""The HTTP routes of Flask, FastAPI and Django."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr
from synapse.facts.file import EdgeKind
from synapse.languages.python.narrowing import dotted
from synapse.languages.python.walker import PythonWalker

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "websocket"})
_WITH_METHODS = frozenset({"route", "api_route"})
_ADDERS = frozenset({"add_url_rule", "add_api_route"})
_DJANGO = frozenset({"django.urls.path", "django.urls.re_path", "django.conf.urls.url"})
_NO_ROUTERS = frozenset({"unittest", "mock", "responses", "respx", "requests", "httpx"})

# The names of the calls that may declare a route.
ROUTING_CALLS = _ADDERS | {"path", "re_path", "url"}


def define_decorator_routes(walker: PythonWalker, decorator: Node, handler: Expr) -> None:
    """`@app.get("/items")`, or `@app.route("/items", methods=[...])`."""
    if decorator.type != "call" or decorator.child(0).type != "attribute":
        return
    owner, _, method = walker.text(decorator.child(0)).rpartition(".")
    if walker.imported.get(owner, owner).partition(".")[0] in _NO_ROUTERS:
        return
    if method in _VERBS or method in _WITH_METHODS:
        args, keywords = _arguments(walker, decorator)
        path = _literal(walker, args[0] if args else keywords.get("path") or keywords.get("rule"))
        if path is not None and path[:1] in ("", "/"):
            verbs = [method] if method in _VERBS else _methods(walker, keywords)
            _define_routes(walker, verbs, path, decorator, handler)


def define_called_routes(walker: PythonWalker, name: str, call: Node) -> None:
    """`app.add_url_rule("/items", view_func=items)`, or Django's `path("items/", items)`."""
    if name in _ADDERS:
        args, keywords = _arguments(walker, call)
        named = keywords.get("view_func") or keywords.get("endpoint")
        view = args[-1] if len(args) > 1 and "view_func" not in keywords else named
        verbs = _methods(walker, keywords)
    elif _is_django(walker, call.child(0)):
        args, keywords = _arguments(walker, call)
        view = args[1] if len(args) > 1 else keywords.get("view")
        verbs = ["any"]
    else:
        return
    path = _literal(walker, args[0] if args else None)
    if path is not None and view and (handler := _handler(walker, view)) is not UNKNOWN:
        _define_routes(walker, verbs, path, call, handler)


def _is_django(walker: PythonWalker, function: Node) -> bool:
    first, dot, rest = walker.text(function).partition(".")
    return walker.imported.get(first, "") + dot + rest in _DJANGO


def _define_routes(
    walker: PythonWalker, verbs: list[str], path: str, node: Node, handler: Expr
) -> None:
    for verb in verbs:
        with walker.define(
            f"{verb.upper()} {path or '/'}",
            "route",
            node.byte_range,
            node.start_byte,
            signature=walker.header(node),
            tags=["entry"],
            member=False,
        ):
            walker.link(EdgeKind.ROUTES_TO, handler)


def _handler(walker: PythonWalker, view: Node) -> Expr:
    """A function, the class of `View.as_view()`, or either inside `login_required(...)`."""
    if view.type != "call":
        return dotted(walker, view)
    function = view.child(0)
    name = walker.last_name(function)
    if name == "as_view":
        return dotted(walker, function.child(0) if function.child_count else None)
    args, _ = _arguments(walker, view)
    return _handler(walker, args[0]) if args and name != "include" else UNKNOWN


def _methods(walker: PythonWalker, keywords: dict[str, Node]) -> list[str]:
    if "methods" not in keywords:
        return ["get"]
    verbs = (_literal(walker, item) for item in keywords["methods"].named_children)
    return [verb for verb in verbs if verb] or ["any"]


def _arguments(walker: PythonWalker, call: Node) -> tuple[list[Node], dict[str, Node]]:
    args, keywords = [], {}
    for part in call.named_children[-1].named_children:
        if part.type == "keyword_argument":
            keywords[walker.text(part.child(0))] = part.named_children[-1]
        elif not part.is_extra:
            args.append(part)
    return args, keywords


def _literal(walker: PythonWalker, node: Node | None) -> str | None:
    if node is None or node.type != "string":
        return None
    return walker.between(node.child(0).end_byte, node.child(node.child_count - 1).start_byte)
