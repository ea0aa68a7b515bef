"""Destructuring, in declarations, parameters and assignments."""

from collections.abc import Callable

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Cast, Expr, Item
from synapse.languages.nodes import parts
from synapse.languages.typescript.nodes import first_operand
from synapse.languages.typescript.walker import ScriptWalker

Bind = Callable[[Node, Expr], None]


def destructure(walker: ScriptWalker, pattern: Node | None, value: Expr, bind: Bind) -> None:
    """Hand each identifier of a pattern to `bind`, with its part of `value`."""
    if pattern is None:
        return
    kind = pattern.type
    if kind == "identifier" or kind == "shorthand_property_identifier_pattern":
        bind(pattern, value)
    elif kind == "object_pattern":
        _take_members(walker, pattern, value, bind)
    elif kind == "array_pattern":
        _take_items(walker, pattern, value, bind)
    elif kind == "rest_pattern":
        destructure(walker, first_operand(pattern), value, bind)
    elif kind.endswith("assignment_pattern"):
        value = defaulted(walker, value, pattern.child_by_field_name("right"))
        destructure(walker, pattern.child_by_field_name("left"), value, bind)
    else:
        walker.visit(pattern)


def defaulted(walker: ScriptWalker, value: Expr, default: Node | None) -> Expr:
    """A default says what type a value has, but not which function a caller passes."""
    if default is None:
        return value
    fallback = walker.value(default, value)
    return Cast(value, fallback) if default.type == "new_expression" else value


def _take_members(walker: ScriptWalker, pattern: Node, value: Expr, bind: Bind) -> None:
    for part in parts(pattern):
        key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
        if key.type == "computed_property_name":
            walker.visit(key)
        whole = part.type == "rest_pattern" or value is UNKNOWN or value is OUTSIDE
        inner = value if whole else Attr(value, walker.key(key))
        destructure(walker, part.child_by_field_name("value") or part, inner, bind)


def _take_items(walker: ScriptWalker, pattern: Node, value: Expr, bind: Bind) -> None:
    index = 0
    for part in pattern.children:
        if part.type == ",":
            index += 1
        elif part.is_named and not part.is_extra:
            whole = part.type == "rest_pattern" or value is UNKNOWN
            destructure(walker, part, value if whole else Item(value, index), bind)
