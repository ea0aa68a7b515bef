"""Annotations, quoted or not, as the instances that they describe.

They are read with `ast`, which takes quoted and plain ones alike and runs nothing.
"""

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
    Of,
    Special,
    Tuple,
    TypeOf,
    Var,
    either,
)
from synapse.languages.python.forms import WithArguments
from synapse.languages.python.vocabulary import builtin
from synapse.languages.python.walker import Frame, PythonWalker

# These stand for their first argument. `await` is taken as no step at all, so `Awaitable` does too.
_TRANSPARENT = frozenset(
    {"Optional", "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly"}
    | {"Awaitable", "InitVar", "Mapped"}
)
_NO_TYPE = frozenset({"Any", "None", "object", "Final", "ClassVar", "Callable", "TypeAlias"})
_LONGEST = 20_000  # characters; `Annotated` can hold whole pages of documentation
_TYPE_COMMENT = re.compile(rb"[ \t]*# *type: *+(?!ignore\b)([^#\n]+)")


def annotation(walker: PythonWalker, node: Node | None) -> Expr:
    """The instances that an annotation describes. The names in it become references."""
    if node is None:
        return UNKNOWN
    text = walker.text(node)
    if text.isidentifier():
        return _named(walker, text, node.start_byte)
    return _parsed(walker, text, node.start_byte)


def declared_type(walker: PythonWalker, assignment: Node, typed: Node | None) -> Expr:
    """An assignment's annotation, or else the one in its `# type:` comment."""
    if typed:
        return annotation(walker, typed)
    comment = _TYPE_COMMENT.match(walker.source, assignment.end_byte)
    if comment is None:
        return UNKNOWN
    return _parsed(walker, walker.between(*comment.span(1)), comment.start(1))


def _named(walker: PythonWalker, name: str, at: int) -> Expr:
    original = walker.original_name(name)
    if original in _NO_TYPE:
        return UNKNOWN
    if original == SELF:
        return Var(SELF, walker.owner.instance)
    return Of(_referred(walker, walker.lookup(name), at))


def _parsed(walker: PythonWalker, text: str, at: int) -> Expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"({text[:_LONGEST]}\n)", mode="eval")
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return UNKNOWN
    line_starts = [at - 1]  # the first line has the added bracket before it
    for line in text.encode().split(b"\n"):
        line_starts.append(max(line_starts[-1], at) + len(line) + 1)
    return _type(walker, tree.body, line_starts)


def _type(walker: PythonWalker, node: ast.expr, line_starts: list[int]) -> Expr:
    match node:
        case ast.Name(name):
            return _named(walker, name, _offset(node, line_starts))
        case ast.Attribute(attr=name) if name in _NO_TYPE or name == SELF:
            return _named(walker, name, -1)
        case ast.Attribute():
            return Of(_dotted(walker, node, line_starts))
        case ast.Constant(str(text)):
            return _parsed(walker, text, _offset(node, line_starts) + 1)
        case ast.BinOp(left, ast.BitOr(), right):
            return either(_type(walker, left, line_starts), _type(walker, right, line_starts))
        case ast.Subscript(base, index):
            args = index.elts if isinstance(index, ast.Tuple) else [index]
            return _generic(walker, base, args, line_starts) if args else UNKNOWN
        case ast.Call():  # a type that a function makes, such as `constr(min_length=1)`
            _use_metadata(walker, node, line_starts)
    return UNKNOWN


def _generic(
    walker: PythonWalker, base: ast.expr, nodes: list[ast.expr], line_starts: list[int]
) -> Expr:
    written = base.attr if isinstance(base, ast.Attribute) else getattr(base, "id", "")
    name = walker.original_name(written)
    if name == "Literal":
        return OUTSIDE
    if name == "Annotated":
        for metadata in nodes[1:]:
            _use_metadata(walker, metadata, line_starts)
    if name in _TRANSPARENT:
        return _type(walker, nodes[0], line_starts)
    args = tuple(_type(walker, node, line_starts) for node in nodes)
    match name:
        case "Union":
            return either(*args)
        case "Self":
            return Special(WithArguments(Var(SELF), args))
        case "Coroutine":
            return args[-1]
        case "type" | "Type":
            return TypeOf(args[0])
        case "tuple" | "Tuple":
            open_ended = isinstance(nodes[-1], ast.Constant) and nodes[-1].value is ...
            return builtin("tuple", args[0]) if open_ended else Tuple(args)
        case "Callable":
            params = nodes[0].elts if isinstance(nodes[0], ast.List) else []
            return Function("", tuple(_type(walker, p, line_starts) for p in params), args[-1])
    return Of(_dotted(walker, base, line_starts), args)


def _use_metadata(walker: PythonWalker, node: ast.AST, line_starts: list[int]) -> None:
    """What follows the type in `Annotated` is ordinary code, in which a string is no name."""
    match node:
        case ast.Name() | ast.Attribute(ast.Name() | ast.Attribute()):
            _dotted(walker, node, line_starts)
        case ast.Lambda(parameters, body):
            frame = Frame(walker.closure())
            frame.names = {each.arg: UNKNOWN for each in parameters.args}
            with walker.inside(frame):
                _use_metadata(walker, body, line_starts)
        case _:
            for child in ast.iter_child_nodes(node):
                _use_metadata(walker, child, line_starts)


def _dotted(walker: PythonWalker, node: ast.expr, line_starts: list[int]) -> Expr:
    if isinstance(node, ast.Name) and node.id == SELF:
        return Var(SELF, walker.owner.instance)
    if isinstance(node, ast.Name):
        return _referred(walker, walker.lookup(node.id), _offset(node, line_starts))
    if not isinstance(node, ast.Attribute):
        return UNKNOWN
    end = line_starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
    member = Attr(_dotted(walker, node.value, line_starts), node.attr)
    return _referred(walker, member, end - len(node.attr.encode()))


def _referred(walker: PythonWalker, expr: Expr, at: int) -> Expr:
    if expr is not UNKNOWN:
        walker.reference(expr, at)
    return expr


def _offset(node: ast.expr, line_starts: list[int]) -> int:
    return line_starts[node.lineno - 1] + node.col_offset
