"""Express routes and Tauri commands."""

import re

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Call, Expr, Local, Name, Special, form_of
from synapse.facts.file import EdgeKind
from synapse.languages.builder import OpenDefinition
from synapse.languages.typescript.arguments import read_call
from synapse.languages.typescript.forms import Defined, Required
from synapse.languages.typescript.nodes import FUNCTIONS, arguments, is_constant_text, operands
from synapse.languages.typescript.walker import ScriptWalker

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "all"})
_ROUTER = re.compile(
    r"express(?:\.default)?(?:(?:\.Router)?\(\)|\.~(?:Express|Application|I?Router))"
    rf"(?:\.(?:{'|'.join(sorted(_VERBS))}|use|set|param|enable|disable|route)\(\))*"
)
_INVOKE = re.compile(r"@tauri-apps/api(?:/[\w/-]+)?(?:\.(?:default|core|tauri))*\.invoke")
_LONGEST_CHAIN = 200


def link_tauri_command(walker: ScriptWalker, node: Node, callee: Expr, at: int) -> None:
    """If the call is Tauri's `invoke("name")`, tie it to the Rust command of that name."""
    if _INVOKE.fullmatch(_origin(walker, callee)):
        for name in _texts(walker, arguments(node)[:1]):
            walker.link(EdgeKind.INVOKES_COMMAND, Name(f"tauri:command:{name}", name), at)


def is_express_route(walker: ScriptWalker, callee: Attr) -> bool:
    """Whether `callee` is a verb, or `route`, of an Express application or router."""
    is_verb = callee.name in _VERBS or callee.name == "route"
    return is_verb and _ROUTER.fullmatch(_origin(walker, callee.base)) is not None


def read_express_route(walker: ScriptWalker, node: Node, callee: Attr, at: int) -> Expr:
    """Read a call that `is_express_route`, and define a route for each of its paths."""
    args = arguments(node)
    chained = walker.route_paths.get(_resolved(walker, callee.base))
    paths = chained or _texts(walker, args[:1])
    if callee.name == "route" or not paths or len(args) < (1 if chained else 2):
        result = read_call(walker, node, callee, at)  # `app.get(name)` reads a setting
        if callee.name == "route" and paths:
            walker.route_paths[result] = paths
        return result
    *others, last = (f"{callee.name.upper()} {path}" for path in paths)
    routes = [_define_route(walker, node, name, at).close() for name in others]
    mark = walker.count_sites()
    with _define_route(walker, node, last, at) as route:
        routes.append(route)
        result = read_call(walker, node, callee, at)
    for handler in _handlers(walker, result, args[-1], mark):
        for route in routes:
            walker.link(EdgeKind.ROUTES_TO, Special(Defined(handler)), source=x.Scope("", route.id))
    if chained:
        walker.route_paths[result] = chained
    return result


def _define_route(walker: ScriptWalker, node: Node, name: str, at: int) -> OpenDefinition:
    # In a chain, the text before the verb belongs to the routes before this one.
    start = at if b"(" in walker.source[node.start_byte : at] else node.start_byte
    signature = walker.between(start, min(node.end_byte, start + 300)).partition("\n")[0]
    span = start, node.end_byte
    opened = walker.define_documented(name, "route", span, at, signature, scoping=False)
    opened.definition.tags += ("entry",)
    return opened


def _handlers(walker: ScriptWalker, result: Expr, last: Node, mark: int) -> list[Expr]:
    """The last argument, or what it wraps; for an anonymous one, what it calls."""
    call = walker.call_in(result)
    handler = call.args[-1] if call and call.args else UNKNOWN
    while last.type == "call_expression" and (wrapper := walker.call_in(handler)):
        inner = arguments(last)
        if type(wrapper.callee) is Attr and wrapper.callee.name == "bind":
            return [wrapper.callee.base]
        if len(inner) != 1 or not wrapper.args or inner[0].type in ("string", "object"):
            return [wrapper.callee]
        handler, last = wrapper.args[0], inner[0]
    if last.type not in FUNCTIONS or (type(handler) is x.Function and handler.symbol):
        return [handler]
    return [each.callee for each in walker.calls_since(mark, last.start_byte)]


def _texts(walker: ScriptWalker, nodes: list[Node]) -> list[str]:
    """The constant strings among `nodes` and the arrays in them."""
    flat = (item for node in nodes for item in (operands(node) if node.type == "array" else [node]))
    return [walker.text(node)[1:-1] for node in flat if is_constant_text(node)]


def _resolved(walker: ScriptWalker, expr: Expr) -> Expr:
    """What a variable holds, if that is the result of a call."""
    if type(expr) is Name and expr in walker.published:
        return walker.held(walker.published[expr])
    held = walker.slots[expr.index] if type(expr) is Local else expr
    return held if type(held) is Local else expr


def _origin(walker: ScriptWalker, expr: Expr) -> str:
    """How a value derives from an import, as in `express.Router()`, by this file alone."""
    steps = ""
    for _ in range(_LONGEST_CHAIN):
        if type(expr) is x.Import:
            return expr.spec + steps
        if type(expr) is Attr and expr.base is not walker.this:
            steps = f".{expr.name}{steps}"
            expr = expr.base
        elif type(expr) is Call:
            expr, steps = expr.callee, "()" + steps
        elif (expr := _stands_for(walker, expr)) is UNKNOWN:
            break
    return ""


def _stands_for(walker: ScriptWalker, expr: Expr) -> Expr:
    """What a variable, a field of `this`, a type or a loaded module is another way to say."""
    if type(expr) is Local:
        return walker.slots[expr.index]
    if type(expr) is Name and expr in walker.published:
        return walker.held(walker.published[expr])
    if type(expr) is Attr and walker.owner:
        values = walker.owner.members.get(expr.name) or walker.owner.assigned.get(expr.name)
        return values[0] if values else UNKNOWN
    if type(expr) is x.Cast or type(expr) is x.Of:
        return expr.type
    if type(expr) is x.Step and type(expr.base) is x.Of and expr.base.args:  # `await import("x")`
        return expr.base.args[0]
    if type(expr) is x.Either:
        return expr.options[0]
    required = form_of(expr, Required)
    return required.module if required else UNKNOWN
