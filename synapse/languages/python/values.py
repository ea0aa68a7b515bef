"""Expressions other than calls: their values, and the references in them."""

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Attr,
    Either,
    Expr,
    Function,
    Local,
    Name,
    Special,
    Step,
    Tuple,
    Type,
    either,
)
from synapse.facts.values import MOST_OPTIONS
from synapse.languages.nodes import parts
from synapse.languages.python.assignments import bind_loop_variable
from synapse.languages.python.forms import Operator
from synapse.languages.python.narrowing import narrowed, narrowed_attribute
from synapse.languages.python.standard import GLOBALS
from synapse.languages.python.vocabulary import INDEX, ITERATE, KEY, builtin
from synapse.languages.python.walker import BuiltinUse, Frame, PythonWalker

_TEXT = builtin("str")
_NAMING = frozenset({Attr, Function, Type})  # what a local import or definition is bound to
_OPERATORS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "@": "__matmul__",
    "|": "__or__",
    "&": "__and__",
}
_MOST_ITEMS = 6  # the first so many items of a literal say what it holds


def on_identifier(walker: PythonWalker, node: Node) -> Expr:
    """A name is a reference unless it is a local variable."""
    value = walker.lookup(walker.text(node))
    if type(value) is Local:
        if type(walker.slots[value.index]) in _NAMING:
            walker.reference(value, node.start_byte)
    elif type(value) is Name and value.name in GLOBALS:
        walker.builtin_uses.append(BuiltinUse(value.name, value, walker.place, node.start_byte))
    elif value is not UNKNOWN:
        return walker.reference(value, node.start_byte)
    return value


def on_attribute(walker: PythonWalker, node: Node) -> Expr:
    """An attribute is a reference unless it is a field of `self` or of a value without a type."""
    base, name = walker.visit(node.child(0)), node.child_by_field_name("attribute")
    value: Expr = UNKNOWN
    if base is not UNKNOWN and name is not None:
        member = Attr(base, walker.text(name))
        if type(base) is Local and base.index in walker.without_type:
            value = walker.slot(member)
            walker.without_type.add(value.index)
        elif base is walker.function.receiver and member.name in walker.owner.fields:
            value = walker.slot(member)
        else:
            value = walker.reference(member, name.start_byte)
    if walker.narrows_attributes:
        return narrowed_attribute(walker, node) or value
    return value


def on_subscript(walker: PythonWalker, node: Node) -> Expr:
    """A slice is of its base's type. A literal index may pick one of several types."""
    base, *indices = node.named_children
    value = walker.visit(base)
    for index in indices:
        walker.visit(index)
    if value is UNKNOWN or not indices or indices[0].type == "slice":
        return value
    if indices[0].type == "integer" and len(digit := walker.text(indices[0])) == 1:
        return walker.slot(Step(value, digit))
    if indices[0].type == "string" and (key := walker.text(indices[0])[1:-1]).isidentifier():
        return walker.slot(Step(value, KEY + key))
    return walker.slot(Step(value, INDEX))


def on_binary_operator(walker: PythonWalker, node: Node) -> Expr:
    """What the left operand's method for the operator returns."""
    left = walker.visit(node.child(0))
    walker.visit(node.child_by_field_name("right"))
    if left is UNKNOWN or left is OUTSIDE or left is _TEXT:
        return UNKNOWN
    method = _OPERATORS.get(walker.text(node.child_by_field_name("operator")))
    return Special(Operator(walker.slot(left), method)) if method else UNKNOWN


def on_string(walker: PythonWalker, node: Node) -> Expr:
    """Only a string with a prefix can hold code."""
    if node.child_count > 2 and walker.source[node.start_byte] not in b"\"'":
        walker.children(node)
    return _TEXT


def on_concatenated_string(walker: PythonWalker, node: Node) -> Expr:
    """`"a" f"{b}"`."""
    walker.children(node)
    return _TEXT


def on_integer(walker: PythonWalker, node: Node) -> Expr:
    """A number or a truth value has no member of the project."""
    return OUTSIDE


on_float = on_true = on_false = on_integer


def on_none(walker: PythonWalker, node: Node) -> None:
    """Nothing to read. `None` is unknown, so that a name's other values decide its type."""


on_comment = on_none


def on_parenthesized_expression(walker: PythonWalker, node: Node) -> Expr:
    """The value inside. What is awaited stands for its result in the same way."""
    values = [walker.visit(child) for child in parts(node)]
    return values[0] if values else UNKNOWN


on_await = on_parenthesized_expression
# The grammar often reads `*a.b()` as `(*a).b()`, so the star is left to what is around the item.
on_list_splat = on_parenthesized_expression


def on_boolean_operator(walker: PythonWalker, node: Node) -> Expr:
    """`a or b` is either side, and `a and b` is taken to be `b`."""
    left = walker.visit(node.child(0))
    right = node.child_by_field_name("right")
    if walker.text(node.child_by_field_name("operator")) == "or":
        return _joined(walker, left, walker.visit(right))
    return _visit_if(walker, node.child(0), right)


def on_conditional_expression(walker: PythonWalker, node: Node) -> Expr:
    """`chosen if condition else other`."""
    if len(inner := parts(node)) != 3:
        walker.children(node)
        return UNKNOWN
    chosen, condition, other = inner
    walker.visit(condition)
    return _joined(walker, _visit_if(walker, condition, chosen), walker.visit(other))


def on_tuple(walker: PythonWalker, node: Node) -> Expr:
    """A short tuple keeps the type of each item."""
    children = parts(node)
    items = [_item(walker, child) for child in children]
    if any(map(walker.is_starred, children)):
        return builtin("tuple", either(*items[:_MOST_ITEMS]))
    return Tuple(tuple(items)) if len(items) <= _MOST_ITEMS else builtin("tuple")


on_expression_list = on_tuple


def on_list(walker: PythonWalker, node: Node) -> Expr:
    """A list or a set of whatever its first items are."""
    items = [_item(walker, child) for child in node.named_children]
    return builtin(node.type, _any_of(walker, items))


on_set = on_list


def on_dictionary(walker: PythonWalker, node: Node) -> Expr:
    """A dictionary of whatever its first values are."""
    values = [walker.visit(child) for child in node.named_children]
    return builtin("dict", UNKNOWN, _any_of(walker, values))


def on_pair(walker: PythonWalker, node: Node) -> Expr:
    """`key: value` stands for its value."""
    walker.visit(node.child(0))
    return walker.visit(node.child_by_field_name("value"))


def on_list_comprehension(walker: PythonWalker, node: Node) -> Expr:
    """Any comprehension. Its clauses are read before its body, in a frame of their own."""
    frame = Frame(walker.frame)
    with walker.inside(frame):
        for clause in node.named_children:
            if clause.type == "for_in_clause":
                bind_loop_variable(walker, clause)
            elif clause.type == "if_clause":
                walker.children(clause)
                frame.names |= narrowed(walker, clause.named_children[-1])
        item = walker.visit(node.child_by_field_name("body"))
    if node.type == "dictionary_comprehension":
        return builtin("dict", UNKNOWN, item)
    return builtin("Iterator" if node.type == "generator_expression" else "list", item)


on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
on_generator_expression = on_list_comprehension


def _visit_if(walker: PythonWalker, condition: Node, node: Node | None) -> Expr:
    """Visit `node`, which is reached only if `condition` holds."""
    if not (known := narrowed(walker, condition)):
        return walker.visit(node)
    frame = Frame(walker.frame)
    frame.names = known.copy()
    with walker.inside(frame):
        value = walker.visit(node)
    if outer := walker.frame:  # a `:=` binds in the function
        new = frame.names.keys() - outer.names.keys() - known.keys()
        outer.names |= {name: frame.names[name] for name in sorted(new)}
    return value


def _any_of(walker: PythonWalker, items: list[Expr]) -> Expr:
    """The first items say what a literal holds, but in a table of names each one counts."""
    if len(items) > _MOST_ITEMS:
        held = [walker.slots[item.index] if type(item) is Local else item for item in items]
        if all(type(each) in (Name, Attr) for each in held):
            return Either(tuple(dict.fromkeys(held))[:MOST_OPTIONS])
    return either(*items[:_MOST_ITEMS])


def _joined(walker: PythonWalker, one: Expr, other: Expr) -> Expr:
    value = either(one, other)
    return walker.slot(value) if type(value) is Either else value


def _item(walker: PythonWalker, node: Node) -> Expr:
    value = walker.visit(node)
    return Step(value, ITERATE) if value is not UNKNOWN and walker.is_starred(node) else value
