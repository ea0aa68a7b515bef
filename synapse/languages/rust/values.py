"""Expressions other than calls, and the statements that bind their values."""

import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Cast,
    Either,
    Expr,
    Local,
    Of,
    Special,
    Step,
    Tuple,
    either,
)
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.forms import Completed
from synapse.languages.rust.patterns import bind, note_borrow, reference_kind, value_reference
from synapse.languages.rust.types import mention, type_arguments
from synapse.languages.rust.vocabulary import standard
from synapse.languages.rust.walker import RustWalker, parts

_TEXT, _TRUTH, _CHARACTER = standard("str"), standard("bool"), standard("char")
_BYTE = standard("u8")
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SUFFIX = re.compile(r"[iu](?:8|16|32|64|128|size)$")
_HOLE = re.compile(r"\b_\b")
_EMPTY = re.compile(r"None|vec!\[\]|Vec\w*::(?:new|with_capacity)\(")


def completed(written: Expr, value: Expr) -> Expr:
    """`value` under a type that may have holes, as `Vec<_>` has."""
    return Cast(Special(Completed(written, value)), value)


def decide(walker: RustWalker, local: Expr, value: Expr) -> None:
    """Let the first value that is put into an empty local, such as `None`, settle its type."""
    if type(local) is Local and local in walker.undecided and value is not UNKNOWN:
        walker.undecided.remove(local)
        walker.fill(local, completed(walker.slots[local.index], value))


def match_arms(walker: RustWalker, node: Node, matched: Expr) -> Expr:
    """Read the arms of a `match` on `matched`, and give what they come to."""
    values = []
    for arm in parts(node.child_by_field_name("body")):
        with walker.local_names():
            if (pattern := arm.child_by_field_name("pattern")) and pattern.child_count:
                bind(walker, pattern.child(0), matched)
                walker.visit(pattern.child_by_field_name("condition"))
            values.append(walker.visit(arm.child_by_field_name("value")))
    return _one_of(walker, values)


def on_identifier(walker: RustWalker, node: Node) -> Expr:
    name = walker.name(node)
    value = walker.locals.get(name)
    if value is not None:
        return value
    if name == "None" or name in walker.generics:
        return walker.generics.get(name, UNKNOWN)
    return walker.reference(walker.named(v.VALUES, name), node.start_byte)


def on_self(walker: RustWalker, node: Node) -> Expr | None:
    return walker.locals.get("self")


def on_scoped_identifier(walker: RustWalker, node: Node) -> Expr:
    return walker.reference(*mention(walker, node, v.VALUES))


def on_generic_function(walker: RustWalker, node: Node) -> Expr:
    type_arguments(walker, node)
    return walker.visit(node.child_by_field_name("function"))


def on_field_expression(walker: RustWalker, node: Node) -> Expr:
    base = walker.visit(node.child(0))
    if base is UNKNOWN:
        return base
    return walker.slot(Attr(base, v.FIELDS + walker.name(node.child_by_field_name("field"))))


def on_let_declaration(walker: RustWalker, node: Node) -> None:
    written, initial = node.child_by_field_name("type"), node.child_by_field_name("value")
    value = walker.visit(initial)
    walker.visit(node.child_by_field_name("alternative"))
    has_holes = written is None or _HOLE.search(walker.text(written))
    if written is not None:
        declared = walker.visit(written)
        value = completed(declared, value) if has_holes else Cast(declared, value)
    if has_holes and (initial is None or _is_empty(walker, initial)):
        walker.undecided.add(value := walker.reserve(value))
    kind = reference_kind(walker, written) if written else value_reference(walker, initial)
    bind(walker, pattern := node.child_by_field_name("pattern"), value)
    note_borrow(walker, walker.text(pattern), kind)


def on_assignment_expression(walker: RustWalker, node: Node) -> None:
    target = walker.visit(node.child(0))
    decide(walker, target, walker.visit(node.child_by_field_name("right")))


def on_let_condition(walker: RustWalker, node: Node) -> None:
    value = walker.visit(node.child_by_field_name("value"))
    bind(walker, node.child_by_field_name("pattern"), value)


def on_if_expression(walker: RustWalker, node: Node) -> Expr:
    with walker.local_names():
        walker.visit(node.child_by_field_name("condition"))
        value = walker.visit(node.child_by_field_name("consequence"))
    return _one_of(walker, [value, walker.visit(node.child_by_field_name("alternative"))])


def on_while_expression(walker: RustWalker, node: Node) -> None:
    with walker.local_names():
        walker.children(node)


def on_for_expression(walker: RustWalker, node: Node) -> None:
    items = walker.visit(node.child_by_field_name("value"))
    with walker.local_names():
        bind(walker, node.child_by_field_name("pattern"), _step(walker, items, v.ITEM))
        walker.visit(node.child_by_field_name("body"))


def on_match_expression(walker: RustWalker, node: Node) -> Expr:
    return match_arms(walker, node, walker.visit(node.child_by_field_name("value")))


def on_parenthesized_expression(walker: RustWalker, node: Node) -> Expr:
    return _last_child(walker, node)


on_else_clause = on_unsafe_block = on_const_block = on_parenthesized_expression


def on_reference_expression(walker: RustWalker, node: Node) -> Expr:
    return walker.visit(node.child_by_field_name("value"))


def on_async_block(walker: RustWalker, node: Node) -> Expr:
    return standard("Task", _last_child(walker, node))


def on_try_expression(walker: RustWalker, node: Node) -> Expr:
    return _step(walker, walker.visit(node.child(0)), v.SUCCESS)


def on_await_expression(walker: RustWalker, node: Node) -> Expr:
    return _step(walker, walker.visit(node.child(0)), v.OUTPUT)


def on_unary_expression(walker: RustWalker, node: Node) -> Expr:
    is_star = walker.source[node.start_byte] == ord("*")
    return _step(walker, _last_child(walker, node), v.DEREFERENCE if is_star else v.OPERATE)


def on_binary_expression(walker: RustWalker, node: Node) -> Expr:
    left = walker.visit(node.child(0))
    walker.visit(node.child_by_field_name("right"))
    operator = node.child_by_field_name("operator")
    return _TRUTH if operator and operator.type in _TESTS else _step(walker, left, v.OPERATE)


def on_index_expression(walker: RustWalker, node: Node) -> Expr:
    children = parts(node)
    values = [walker.visit(child) for child in children]
    if len(values) != 2:
        return UNKNOWN
    (indexed, _), (_, index) = values, children
    return _step(walker, indexed, v.SLICE if index.type == "range_expression" else v.OUTPUT)


def on_range_expression(walker: RustWalker, node: Node) -> Expr:
    return standard("Range", _last_child(walker, node))


def on_type_cast_expression(walker: RustWalker, node: Node) -> Expr:
    walker.visit(node.child(0))
    return walker.visit(node.child_by_field_name("type"))


def on_tuple_expression(walker: RustWalker, node: Node) -> Expr:
    return walker.slot(Tuple(tuple(map(walker.visit, parts(node)))))


def on_array_expression(walker: RustWalker, node: Node) -> Of:
    values = [walker.visit(child) for child in parts(node)]
    return standard("Array", *values[:1])


def on_string_literal(walker: RustWalker, node: Node) -> Expr:
    return standard("Slice", _BYTE) if walker.source[node.start_byte] == ord("b") else _TEXT


on_raw_string_literal = on_string_literal


def on_char_literal(walker: RustWalker, node: Node) -> Expr:
    return _BYTE if walker.source[node.start_byte] == ord("b") else _CHARACTER


def on_boolean_literal(walker: RustWalker, node: Node) -> Expr:
    return _TRUTH


def on_integer_literal(walker: RustWalker, node: Node) -> Expr:
    suffix = node.end_byte - node.start_byte > 2 and _SUFFIX.search(walker.text(node))
    return standard(suffix[0]) if suffix else OUTSIDE


def on_float_literal(walker: RustWalker, node: Node) -> Expr:
    return OUTSIDE


def _last_child(walker: RustWalker, node: Node) -> Expr:
    values = [walker.visit(child) for child in node.named_children if not child.is_extra]
    return values[-1] if values else UNKNOWN


def _is_empty(walker: RustWalker, initial: Node) -> bool:
    is_short = initial.end_byte - initial.start_byte < 80
    return is_short and bool(_EMPTY.match(walker.text(initial)))


def _step(walker: RustWalker, value: Expr, name: str) -> Expr:
    return value if value is UNKNOWN or value is OUTSIDE else walker.slot(Step(value, name))


def _one_of(walker: RustWalker, values: list[Expr]) -> Expr:
    value = either(*values)
    return walker.slot(value) if type(value) is Either else value
