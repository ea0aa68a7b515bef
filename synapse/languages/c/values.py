"""Expressions."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from synapse.facts.expressions import (
    CALL,
    OUTSIDE,
    UNKNOWN,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Of,
    Special,
    Step,
    either,
    form_of,
)
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.names import last_of, look_up, spelled
from synapse.languages.c.standard import KEYWORDS
from synapse.languages.c.types import (
    bind_type_parameters,
    instance,
    named,
    read_parameters,
    result_of,
    template_arguments,
    type_of,
)
from synapse.languages.c.walker import CWalker, Variable

_INT, _DOUBLE, _BOOL, _CHAR = map(c.primitive, ("int", "double", "bool", "char"))
_STRING, _NULL = c.pointer(Special(forms.Const(_CHAR))), c.primitive("nullptr")
_WIDE_STRING = c.pointer(Special(forms.Const(c.primitive("wchar_t"))))
_NAMES = frozenset({"identifier", "qualified_identifier", "template_function"})
_CASTS = frozenset({"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"})
_POINTER_MAKERS = frozenset({"make_unique", "make_shared"})
_STARS = re.compile(rb"\s*\*[\s*]*\[")
_TEMPORARIES = frozenset(
    {"number_literal", "char_literal", "true", "false", "null", "this", "binary_expression"}
    | {"new_expression", "compound_literal_expression", "initializer_list", "lambda_expression"}
)
_TESTS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


def on_identifier(walker: CWalker, node: Node) -> Expr:
    name = walker.text(node)
    if variable := walker.variables.get(name):
        return variable.value
    return walker.reference(look_up(walker, c.VALUE, name), node.start_byte)


def on_qualified_identifier(walker: CWalker, node: Node) -> Expr:
    return named(walker, node, c.VALUE)[0]


on_template_function = on_qualified_identifier


def on_type_descriptor(walker: CWalker, node: Node) -> Expr:
    return type_of(walker, node)


on_type_identifier = on_template_type = on_type_descriptor


def on_this(walker: CWalker, node: Node) -> Expr:
    if walker.receiver is None:
        return UNKNOWN
    own = Of(walker.receiver)
    return c.pointer(Special(forms.Const(own)) if walker.in_const else own)


def on_number_literal(walker: CWalker, node: Node) -> Expr:
    return _DOUBLE if "." in walker.text(node) else _INT


def on_string_literal(walker: CWalker, node: Node) -> Expr:
    return _WIDE_STRING if walker.plain[node.start_byte] == ord("L") else _STRING


on_raw_string_literal = on_string_literal


def on_concatenated_string(walker: CWalker, node: Node) -> Expr:
    walker.children(node)
    return _STRING


def on_char_literal(walker: CWalker, node: Node) -> Expr:
    return _CHAR


def on_true(walker: CWalker, node: Node) -> Expr:
    return _BOOL


on_false = on_true


def on_null(walker: CWalker, node: Node) -> Expr:
    return _NULL


def on_attribute_declaration(walker: CWalker, node: Node) -> None:
    """The names in an attribute are the compiler's."""


on_requires_expression = on_attribute_declaration


def on_call_expression(walker: CWalker, node: Node) -> Expr:
    function = node.child_by_field_name("function")
    listed = node.child_by_field_name("arguments")
    if function is None:
        return UNKNOWN
    kind, at = function.type, function.start_byte
    types: tuple[Expr, ...] = ()
    if kind == "field_expression":
        callee, types, at = _field(walker, function)
    elif kind == "primitive_type":
        walker.children(listed)
        return type_of(walker, function)
    elif kind == "parenthesized_expression":
        callee = Special(forms.UnlessType(walker.visit(function)))
    elif kind not in _NAMES:
        callee = walker.visit(function)
    elif variable := walker.variables.get(walker.text(function)):
        callee = variable.value
    else:
        last = last_of(function)
        name, at = spelled(walker, last), last.start_byte
        callee, types = named(walker, function, c.CALLEE, refer=False)
        if name == "operator()" and kind == "identifier":
            callee = look_up(walker, c.CALLEE, CALL)
        if name in KEYWORDS:
            given = read_arguments(walker, listed)
            return Cast(types[0], *given[:1]) if name in _CASTS and types and given else UNKNOWN
        if name in _POINTER_MAKERS and types:
            given = read_arguments(walker, listed)
            construct(walker, types[0], given, at)
            return walker.call(Call(callee, given, (), types), at)
    return walker.call(Call(callee, read_arguments(walker, listed), (), types), at)


def on_field_expression(walker: CWalker, node: Node) -> Expr:
    return walker.slot(_field(walker, node)[0])


def on_subscript_expression(walker: CWalker, node: Node) -> Expr:
    base, *indices = (walker.visit(child) for child in node.named_children)
    return walker.slot(Step(base, c.SUBSCRIPT)) if indices else UNKNOWN


def on_pointer_expression(walker: CWalker, node: Node) -> Expr:
    step = c.DEREFERENCE if walker.plain[node.start_byte] == ord("*") else c.ADDRESS
    return walker.slot(Step(walker.visit(node.child_by_field_name("argument")), step))


def on_parenthesized_expression(walker: CWalker, node: Node) -> Expr:
    values = [walker.visit(child) for child in node.named_children]
    return values[-1] if values else UNKNOWN


def on_cast_expression(walker: CWalker, node: Node) -> Expr:
    wanted = type_of(walker, node.child_by_field_name("type"))
    return typed(walker, wanted, walker.visit(node.child_by_field_name("value")))


def on_conditional_expression(walker: CWalker, node: Node) -> Expr:
    return walker.slot(either(*[walker.visit(child) for child in node.named_children][1:]))


def on_binary_expression(walker: CWalker, node: Node) -> Expr:
    # A chain leans left, and can be far longer than the stack is deep.
    operator = node.child_by_field_name("operator")
    operands = []
    left: Node | None = node
    while left is not None and left.type == "binary_expression":
        operands.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    for operand in (left, *reversed(operands)):
        walker.visit(operand)
    return _BOOL if operator and operator.type in _TESTS else UNKNOWN


def on_assignment_expression(walker: CWalker, node: Node) -> Expr:
    left = node.child_by_field_name("left")
    target = walker.visit(left)
    value = walker.visit(node.child_by_field_name("right"))
    if left and left.type == "identifier" and (local := walker.variables.get(walker.text(left))):
        local.value = typed(walker, local.type, value)
        return local.value
    return target


def on_initializer_list(walker: CWalker, node: Node) -> None:
    for child in node.named_children:
        if child.type != "number_literal":
            walker.visit(child)


def on_new_expression(walker: CWalker, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    made = type_of(walker, written)
    walker.children(node.child_by_field_name("placement"))
    walker.children(node.child_by_field_name("declarator"))
    given = read_arguments(walker, node.child_by_field_name("arguments"))
    if written and _STARS.match(walker.plain, written.end_byte):  # an array of pointers
        made = c.pointer(made)
    elif written:
        construct(walker, made, given, last_of(written).start_byte)
    return c.pointer(made)


def on_compound_literal_expression(walker: CWalker, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    made = type_of(walker, written)
    given = read_arguments(walker, node.child_by_field_name("value"))
    if written and written.type != "type_descriptor":
        construct(walker, made, given, last_of(written).start_byte)
    return made


def on_field_initializer(walker: CWalker, node: Node) -> None:
    name, *rest = node.named_children
    given = read_arguments(walker, rest[0] if rest else None)
    construct(walker, instance(*named(walker, name, c.TYPE, refer=False)), given, name.start_byte)


def on_lambda_expression(walker: CWalker, node: Node) -> Expr:
    with walker.block():
        bind_type_parameters(walker, node.child_by_field_name("template_parameters"))
        walker.children(node.child_by_field_name("captures"))
        function = Function()
        if declarator := node.child_by_field_name("declarator"):
            function = read_parameters(walker, declarator, bind=True)[0]
            function = replace(function, returns=result_of(walker, declarator, UNKNOWN))
        walker.children(node.child_by_field_name("body"))
    return walker.slot(function)


def on_lambda_capture_initializer(walker: CWalker, node: Node) -> None:
    value = walker.visit(node.child_by_field_name("right"))
    walker.variables[walker.text(node.child_by_field_name("left"))] = Variable(value, value)


def read_arguments(walker: CWalker, listed: Node | None) -> tuple[Expr, ...]:
    """The values in a list of arguments."""
    return tuple([_operand(walker, child) for child in listed.named_children]) if listed else ()


def construct(walker: CWalker, made: Expr, given: tuple[Expr, ...], at: int) -> None:
    """A call of the class of `made`, if it has one."""
    if constant := form_of(made, forms.Const):
        made = constant.of
    if type(made) is Of and type(made.type) is not type(c.POINTER):
        walker.call(Call(Special(forms.Constructs(made)), given), at)


def _operand(walker: CWalker, node: Node | None) -> Expr:
    """The value of an argument or a receiver, marked if it may be a temporary."""
    value = walker.visit(node)
    if node is None or not walker.is_cpp:
        return value
    if node.type in _TEMPORARIES:
        return Cast(Special(forms.Temporary()), value)
    if node.type != "call_expression":
        return value
    call = walker.slots[value.index] if type(value) is Local else None
    callee = walker.slot(call.callee) if type(call) is Call else UNKNOWN
    return Cast(Special(forms.Temporary(True, callee)), value)


def typed(walker: CWalker, declared: Expr, value: Expr) -> Expr:
    """`declared`, holding on to `value` if that may be the result of a call."""
    while type(value) is Cast:
        value = value.value
    if type(value) is Local and type(walker.slots[value.index]) in (Call, Cast, Step):
        return walker.slot(Cast(declared, value))
    return walker.slot(declared) if type(declared) is Special else declared


def _field(walker: CWalker, node: Node) -> tuple[Expr, tuple[Expr, ...], int]:
    """A member access, its template arguments and the start of its name."""
    field, operator = node.child_by_field_name("field"), node.child_by_field_name("operator")
    receiver = node.child_by_field_name("argument")
    base = (
        _operand(walker, receiver) if operator and operator.type == "." else walker.visit(receiver)
    )
    if field is None or operator is None or operator.type.endswith("*"):
        return UNKNOWN, (), node.start_byte
    kind = field.type
    if kind == "qualified_identifier":
        return *named(walker, field, c.VALUE, refer=False), field.start_byte
    if operator.type == "->":
        base = Step(base, c.ARROW)
    if kind == "field_identifier":
        return Attr(base, walker.text(field)), (), field.start_byte
    member = OUTSIDE if field.is_missing else Attr(base, spelled(walker, field))
    return member, template_arguments(walker, field), field.start_byte
