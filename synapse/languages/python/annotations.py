"""Annotations, quoted or not, as the instances that they describe."""

import ast
import re
import warnings

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    SELF,
    UNKNOWN,
    Attr,
    Expr,
    Function,
    Name,
    Of,
    Tuple,
    TypeOf,
    Var,
    either,
)
from synapse.languages.python.rules import BUILTINS
from synapse.languages.python.scopes import Scopes

# `await` is taken as no step at all, so what is awaitable stands for its result.
_TRANSPARENT = frozenset(
    {"Optional", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly"}
    | {"Awaitable", "InitVar", "Mapped"}
)
_NO_TYPE = frozenset({"Any", "None", "object", "Final", "ClassVar", "Callable", "TypeAlias"})
_TYPE_COMMENT = re.compile(rb"[ \t]*# *type: *+(?!ignore\b)([^#\n]+)")


def builtin(name: str, *args: Expr) -> Expr:
    return Of(Name(BUILTINS, name), args)


class Annotations(Scopes):
    """Annotations are read with `ast`, which takes quoted and plain ones alike and runs nothing."""

    own_instance: Expr = UNKNOWN  # of the class being read

    def annotation(self, node: Node | None) -> Expr:
        if node is None:
            return UNKNOWN
        text = self.text(node)
        if text.isidentifier():
            return self._plain(text, node.start_byte)
        return self._quoted(text, node.start_byte)

    def declared_type(self, assignment: Node, typed: Node | None) -> Expr:
        """An assignment's annotation, or else the one in its `# type:` comment."""
        if typed:
            return self.annotation(typed)
        match = _TYPE_COMMENT.match(self.source, assignment.end_byte)
        return self._quoted(self.between(*match.span(1)), match.start(1)) if match else UNKNOWN

    def _plain(self, name: str, at: int) -> Expr:
        original = self.imported.get(name, name).rpartition(".")[2]
        if original in _NO_TYPE:
            return UNKNOWN
        if original == SELF:
            return Var(SELF, self.own_instance)
        return Of(self._use(self.lookup(name), at))

    def _quoted(self, text: str, at: int) -> Expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(f"({text[:2000]}\n)", mode="eval")
        except (SyntaxError, ValueError, MemoryError, RecursionError):
            return UNKNOWN
        starts = [at - 1]
        for line in text.encode().split(b"\n"):
            starts.append(max(starts[-1], at) + len(line) + 1)
        return self._type(tree.body, starts)

    def _type(self, node: ast.expr, starts: list[int]) -> Expr:
        match node:
            case ast.Name(name):
                return self._plain(name, _offset(node, starts))
            case ast.Attribute(attr=name) if name in _NO_TYPE or name == SELF:
                return self._plain(name, -1)
            case ast.Attribute():
                return Of(self._dotted(node, starts))
            case ast.Constant(str(text)):
                return self._quoted(text, _offset(node, starts) + 1)
            case ast.BinOp(left, ast.BitOr(), right):
                return either(self._type(left, starts), self._type(right, starts))
            case ast.Subscript(base, index):
                args = index.elts if isinstance(index, ast.Tuple) else [index]
                return self._generic(base, args, starts) if args else UNKNOWN
        return UNKNOWN

    def _generic(self, base: ast.expr, nodes: list[ast.expr], starts: list[int]) -> Expr:
        name = base.attr if isinstance(base, ast.Attribute) else getattr(base, "id", "")
        name = self.imported.get(name, name).rpartition(".")[2]
        if name == "Literal":
            return OUTSIDE
        if name in _TRANSPARENT:
            return self._type(nodes[0], starts)
        args = tuple(self._type(node, starts) for node in nodes)
        match name:
            case "Union":
                return either(*args)
            case "Coroutine":
                return args[-1]
            case "type" | "Type":
                return TypeOf(args[0])
            case "tuple" | "Tuple":
                open_ended = isinstance(nodes[-1], ast.Constant) and nodes[-1].value is ...
                return builtin("tuple", args[0]) if open_ended else Tuple(args)
            case "Callable":
                params = nodes[0].elts if isinstance(nodes[0], ast.List) else []
                return Function("", tuple(self._type(p, starts) for p in params), args[-1])
        return Of(self._dotted(base, starts), args)

    def _dotted(self, node: ast.expr, starts: list[int]) -> Expr:
        if isinstance(node, ast.Name):
            return self._use(self.lookup(node.id), _offset(node, starts))
        if not isinstance(node, ast.Attribute):
            return UNKNOWN
        end = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        member = Attr(self._dotted(node.value, starts), node.attr)
        return self._use(member, end - len(node.attr.encode()))

    def _use(self, expr: Expr, at: int) -> Expr:
        if expr is not UNKNOWN:
            self.reference(expr, at)
        return expr


def _offset(node: ast.expr, starts: list[int]) -> int:
    return starts[node.lineno - 1] + node.col_offset
