"""Java's expressions."""

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Attr, Call, Expr, Function, Local, Of, Special, Step
from synapse.languages.builder import Argument
from synapse.languages.java.definitions import anonymous_class
from synapse.languages.java.types import dimensioned, dotted
from synapse.languages.java.walker import JavaWalker
from synapse.languages.nodes import child_of, operand, parts
from synapse.languages.nominal import code
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import construct, read_lambda
from synapse.languages.nominal.forms import MethodGroup, SuperOf, ValueName

_INT, _LONG = v.builtin("int"), v.builtin("long")
_CHILDREN_OF_NAMED_SUPER = 6  # in `Named . super . method (…)`


def on_lambda_expression(walker: JavaWalker, node: Node) -> Expr:
    place, params = walker.take_expected(), node.child_by_field_name("parameters")
    listed = [params] if params and params.type == "identifier" else parts(params)
    return read_lambda(walker, listed, node.child_by_field_name("body"), place)


def on_identifier(walker: JavaWalker, node: Node) -> Expr:
    name = walker.text(node)
    if found := walker.names.get(name):
        return found
    if not name[:1].isupper():
        return walker.slot(Special(ValueName(walker.context, name)))
    found = walker.names.get(v.NESTED + name) or Special(ValueName(walker.context, name))
    return walker.reference(found, node.start_byte)


def on_this(walker: JavaWalker, node: Node) -> Expr:
    return walker.this


def on_super(walker: JavaWalker, node: Node) -> Expr:
    return Special(SuperOf(walker.this))


def on_field_access(walker: JavaWalker, node: Node) -> Expr:
    base = walker.visit(node.child_by_field_name("object"))
    field = node.child_by_field_name("field")
    name = walker.text(field)
    if name == "this":
        return Of(base)
    if field and name[:1].isupper():
        return walker.reference(Attr(base, name), field.start_byte)
    return walker.slot(Attr(base, name))


def on_method_invocation(walker: JavaWalker, node: Node) -> Expr:
    target, name = node.child_by_field_name("object"), node.child_by_field_name("name")
    if target is None and (keyword := walker.text(name)) in ("this", "super"):  # see `repairs.py`
        return _chain(walker, node, walker.this if keyword == "this" else on_super(walker, node))
    receiver = walker.visit(target) if target else None
    is_long = node.child_count >= _CHILDREN_OF_NAMED_SUPER
    if receiver and is_long and child_of(node, "super") not in (None, target):
        receiver = Special(SuperOf(Of(receiver), is_named=True))
    given = node.child_by_field_name("type_arguments")
    types = tuple(map(walker.type, parts(given))) if given else ()
    result = walker.reserve()
    call = Call(
        walker.method(walker.text(name), receiver), _arguments(walker, node, result), (), types
    )
    return walker.call(call, (name or node).start_byte, result)


def on_explicit_constructor_invocation(walker: JavaWalker, node: Node) -> None:
    walker.visit(node.child_by_field_name("object"))
    _chain(walker, node, walker.visit(node.child_by_field_name("constructor")))


def on_object_creation_expression(walker: JavaWalker, node: Node) -> Expr:
    named, first = node.child_by_field_name("type"), node.child(0)
    made = walker.type(named, refers=False)
    if named and first and first.is_named:  # `outer.new Inner()`
        made = Of(Attr(walker.visit(first), dotted(walker, named).names[-1]))
    result = walker.reserve()
    call = Call(UNKNOWN, _arguments(walker, node, result))
    construct(walker, made, call, dotted(walker, named or node).at, result)
    body = operand(node)
    return anonymous_class(walker, made, body) if body and body.type == "class_body" else result


def on_method_reference(walker: JavaWalker, node: Node) -> Expr:
    first, name = node.children[0], node.children[-1]
    owner = walker.type(first) if first.type.endswith("_type") else walker.visit(first)
    if name.type == "new":
        return Function(returns=owner if type(owner) is Of else Of(owner), variadic=True)
    group = Special(MethodGroup(walker.context, walker.text(name), owner))
    return walker.reference(group, name.start_byte)


def on_array_access(walker: JavaWalker, node: Node) -> Expr:
    array = walker.visit(node.child_by_field_name("array"))
    walker.visit(node.child_by_field_name("index"))
    return walker.slot(Step(array, v.ITERATE))


def on_array_creation_expression(walker: JavaWalker, node: Node) -> Expr:
    walker.children(node.child_by_field_name("value"))
    return dimensioned(walker, walker.type(node.child_by_field_name("type")), node)


def on_class_literal(walker: JavaWalker, node: Node) -> Expr:
    return Of(walker.named(("java", "lang", "Class"), walker.module), (walker.type(operand(node)),))


def on_true(walker: JavaWalker, node: Node) -> Expr:
    return walker.boolean


def on_decimal_integer_literal(walker: JavaWalker, node: Node) -> Expr:
    return _LONG if walker.source[node.end_byte - 1] in b"lL" else _INT


def on_decimal_floating_point_literal(walker: JavaWalker, node: Node) -> Expr:
    return v.builtin("float" if walker.source[node.end_byte - 1] in b"fF" else "double")


on_false = on_true
on_unary_expression = on_update_expression = code.on_parenthesized_expression
on_hex_integer_literal = on_octal_integer_literal = on_decimal_integer_literal
on_binary_integer_literal = on_decimal_integer_literal


def _chain(walker: JavaWalker, node: Node, owner: Expr) -> Expr:
    """One constructor's call of another."""
    result = walker.reserve()
    call = Call(walker.method(v.CONSTRUCTOR, owner), _arguments(walker, node, result))
    return walker.call(call, node.start_byte, result)


def _arguments(walker: JavaWalker, node: Node, call: Local) -> tuple[Expr, ...]:
    listed = enumerate(parts(node.child_by_field_name("arguments")))
    return tuple([walker.value(each, Argument(call, position)) for position, each in listed])
