"""Express routes and Tauri commands."""

import re

from tree_sitter import Node

from synapse.facts import expressions as x
from synapse.facts.expressions import UNKNOWN, Attr, Call, Expr, Local, Name, Positional
from synapse.facts.file import EdgeKind
from synapse.languages.typescript import names as n
from synapse.languages.typescript.functions import FUNCTIONS
from synapse.languages.typescript.modules import Modules
from synapse.languages.typescript.scopes import operands
from synapse.languages.typescript.values import is_constant_text
from synapse.languages.walker import Syntax

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "all"})
_ROUTER = re.compile(
    r"express(?:\.default)?(?:(?:\.Router)?\(\)|\.~(?:Express|Application|I?Router))"
    rf"(?:\.(?:{'|'.join(sorted(_VERBS))}|use|set|param|enable|disable|route)\(\))*"
)
_INVOKE = re.compile(r"@tauri-apps/api(?:/[\w/-]+)?(?:\.(?:default|core|tauri))*\.invoke")
_LONGEST_CHAIN = 200


class ScriptWalker(Modules):
    def __init__(self, path: str, source: bytes, syntax: Syntax) -> None:
        super().__init__(path, source, syntax)
        self._uses_express = b"express" in source
        self._uses_tauri = b"@tauri-apps/api" in source
        self._paths: dict[Expr, list[str]] = {}  # by the result of `router.route(path)`

    def invocation(self, node: Node, callee: Expr, at: int) -> Expr:
        if self._uses_tauri and _INVOKE.fullmatch(self._origin(callee)):
            for name in self._texts(operands(node.child_by_field_name("arguments"))[:1]):
                self.link(EdgeKind.INVOKES_COMMAND, Name(f"tauri:command:{name}", name), at)
        if (
            self._uses_express
            and type(callee) is Attr
            and (callee.name in _VERBS or callee.name == "route")
            and _ROUTER.fullmatch(self._origin(callee.base))
        ):
            return self._route(node, callee, at)
        return super().invocation(node, callee, at)

    def _route(self, node: Node, callee: Attr, at: int) -> Expr:
        args = operands(node.child_by_field_name("arguments"))
        chained = self._paths.get(self._resolved(callee.base))
        paths = chained or self._texts(args[:1])
        if callee.name == "route" or not paths or len(args) < (1 if chained else 2):
            result = super().invocation(node, callee, at)  # `app.get(name)` reads a setting
            if callee.name == "route" and paths:
                self._paths[result] = paths
            return result
        # In a chain, the text before the verb belongs to the routes before this one.
        start = node.start_byte if b"(" not in self.source[node.start_byte : at] else at
        signature = self.between(start, min(node.end_byte, start + 300)).partition("\n")[0]
        names = [f"{callee.name.upper()} {path}" for path in paths]
        routes = []
        for name in names:
            route = self.begin(name, "route", (start, node.end_byte), at, signature, scoping=False)
            route.tags += ("entry",)
            routes.append(route.id)
            if len(routes) < len(names):
                self.close()
        first_site = len(self._sites)
        result = super().invocation(node, callee, at)
        self.close()
        for handler in self._handlers_of(result, args[-1], first_site):
            for symbol in routes:
                target = Positional(n.DEFINED, operands=(handler,))
                self.link(EdgeKind.ROUTES_TO, target, source=x.Scope("", symbol))
        if chained:
            self._paths[result] = chained
        return result

    def _handlers_of(self, result: Expr, last: Node, first_site: int) -> list[Expr]:
        """The last argument, or what it wraps; for an anonymous one, what it calls."""
        call = self.slots[result.index] if type(result) is Local else None
        handler = call.args[-1] if type(call) is Call and call.args else UNKNOWN
        while last.type == "call_expression" and type(handler) is Local:
            wrapper, inner = (
                self.slots[handler.index],
                operands(last.child_by_field_name("arguments")),
            )
            if type(wrapper) is not Call:
                break
            if type(wrapper.callee) is Attr and wrapper.callee.name == "bind":
                return [wrapper.callee.base]
            if len(inner) != 1 or not wrapper.args or inner[0].type in ("string", "object"):
                return [wrapper.callee]
            handler, last = wrapper.args[0], inner[0]
        if last.type not in FUNCTIONS or (type(handler) is x.Function and handler.symbol):
            return [handler]
        sites = zip(self._sites[first_site:], self._offsets[first_site:], strict=True)
        calls = (
            self.slots[slot]
            for (kind, caller, slot), at in sites
            if kind == EdgeKind.CALLS and caller == self.caller and at >= last.start_byte
        )
        return [each.callee for each in calls if type(each) is Call]

    def _texts(self, nodes: list[Node]) -> list[str]:
        """The constant strings among `nodes` and the arrays in them."""
        flat = (
            item for node in nodes for item in (operands(node) if node.type == "array" else [node])
        )
        return [self.text(node)[1:-1] for node in flat if is_constant_text(node)]

    def _resolved(self, expr: Expr) -> Expr:
        """What a variable holds, if that is the result of a call."""
        if type(expr) is Name and expr in self.published:
            return self.held(self.published[expr])
        held = self.slots[expr.index] if type(expr) is Local else expr
        return held if type(held) is Local else expr

    def _field(self, name: str) -> Expr:
        values = self.owner and (self.owner.members.get(name) or self.owner.assigned.get(name))
        return values[0] if values else UNKNOWN

    def _origin(self, expr: Expr) -> str:
        """How a value derives from an import, as in `express.Router()`, by this file alone."""
        steps = ""
        for _ in range(_LONGEST_CHAIN):
            if type(expr) is x.Import:
                return expr.spec + steps
            if type(expr) is Local:
                expr = self.slots[expr.index]
            elif type(expr) is Name and expr in self.published:
                expr = self.held(self.published[expr])
            elif type(expr) is Attr:
                if expr.base is self.this:
                    expr = self._field(expr.name)
                else:
                    steps, expr = f".{expr.name}{steps}", expr.base
            elif type(expr) is Call:
                expr, steps = expr.callee, "()" + steps
            elif type(expr) is x.Cast:
                expr = expr.type
            elif type(expr) is x.Step:  # as in `await import("x")`
                expr = expr.base.args[0] if type(expr.base) is x.Of and expr.base.args else UNKNOWN
            elif type(expr) is x.Of:
                expr = expr.type
            elif type(expr) is x.Either:
                expr = expr.options[0]
            elif type(expr) is Positional and expr.op == n.REQUIRE:
                expr = expr.operands[0]
            else:
                break
        return ""
