"""The expressions of C#."""

from itertools import pairwise

from tree_sitter import Node

from synapse.facts.expressions import (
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
    TypeOf,
)
from synapse.languages.builder import Argument
from synapse.languages.csharp.patterns import match
from synapse.languages.csharp.types import dotted
from synapse.languages.csharp.walker import CSharpWalker
from synapse.languages.nodes import child_of, operand, parts
from synapse.languages.nominal import code
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.code import common, construct, read_lambda
from synapse.languages.nominal.forms import (
    ExpectedArgument,
    NamedArgument,
    ValueName,
)

_ACCESSES = frozenset({"member_access_expression", "member_binding_expression"})
_INTEGERS = {"": "int", "u": "uint", "l": "long"}
_REALS = {"f": "float", "m": "decimal"}
_LONGEST_LABEL = 80


def invoke(
    walker: CSharpWalker,
    callee: Expr,
    arguments: Node | None,
    at: int,
    types: tuple[Expr, ...] = (),
) -> Local:
    """A call whose name starts at the offset `at`. Gives its result."""
    result = walker.reserve()
    return walker.call(_arguments(walker, callee, arguments, types, result), at, result)


def on_lambda_expression(walker: CSharpWalker, node: Node) -> Expr:
    place, params = walker.take_expected(), node.child_by_field_name("parameters")
    listed = [params] if params and params.type == "implicit_parameter" else parts(params)
    function = read_lambda(walker, listed, operand(node), place)
    return function if params else Function(variadic=True)  # `delegate { }` takes anything


def on_arrow_expression_clause(walker: CSharpWalker, node: Node) -> Expr:
    return walker.value(operand(node), walker.take_expected())


def on_implicit_object_creation_expression(walker: CSharpWalker, node: Node) -> Expr:
    return _create(walker, node, walker.take_expected_type(), node.start_byte)


def on_initializer_expression(walker: CSharpWalker, node: Node) -> Expr:
    made = walker.take_expected_type()
    _initialise(walker, node, made)
    return made


def on_collection_expression(walker: CSharpWalker, node: Node) -> Expr:
    made = walker.take_expected_type()
    for element in parts(node):
        inner = operand(element)
        walker.value(inner and operand(inner), Step(made, v.ITERATE))
    return made


def on_identifier(walker: CSharpWalker, node: Node) -> Expr:
    name = walker.name(node)
    found = walker.names.get(name)
    if found is None:
        return walker.reference(Special(ValueName(walker.context, name)), node.start_byte)
    if type(found) is Local and found in walker.local_functions:
        walker.reference(found, node.start_byte)
    return found


def on_generic_name(walker: CSharpWalker, node: Node) -> Expr:
    return walker.type(node)


def on_member_access_expression(walker: CSharpWalker, node: Node) -> Expr:
    receiver, name = _receiver(walker, node), node.child_by_field_name("name") or node
    if name.type == "generic_name":
        found = walker.reference(Attr(receiver, dotted(walker, name).names[0]), name.start_byte)
        return Of(found, tuple(map(walker.type, parts(operand(name)))))
    return walker.reference(Attr(receiver, walker.name(name)), name.start_byte)


def on_conditional_access_expression(walker: CSharpWalker, node: Node) -> Expr:
    with walker.accessing(walker.visit(node.child_by_field_name("condition"))):
        return walker.visit(operand(node))


def on_invocation_expression(walker: CSharpWalker, node: Node) -> Expr:
    named = node.child_by_field_name("function") or node
    arguments, receiver = node.child_by_field_name("arguments"), None
    if named.type in _ACCESSES:
        receiver, named = _receiver(walker, named), named.child_by_field_name("name") or named
    elif named.type not in ("identifier", "generic_name"):
        callee = UNKNOWN if named == node else walker.visit(named)
        return invoke(walker, callee, arguments, named.start_byte)
    types: tuple[Expr, ...] = ()
    if named.type == "generic_name":
        types, named = tuple(map(walker.type, parts(operand(named)))), named.children[0]
    name = walker.name(named)
    if receiver is None and name == "nameof":
        walker.children(arguments)
        return walker.string
    local = walker.names.get(name) if receiver is None else None
    return invoke(
        walker, local or walker.method(name, receiver), arguments, named.start_byte, types
    )


def on_element_access_expression(walker: CSharpWalker, node: Node) -> Expr:
    indexer = walker.method(v.INDEXER, _receiver(walker, node))
    subscript = node.child_by_field_name("subscript") or node
    return invoke(walker, indexer, subscript, subscript.start_byte)


def on_object_creation_expression(walker: CSharpWalker, node: Node) -> Expr:
    named = node.child_by_field_name("type")
    at = dotted(walker, named).last.start_byte if named else node.start_byte
    return _create(walker, node, walker.type(named, refers=False), at)


def on_array_creation_expression(walker: CSharpWalker, node: Node) -> Expr:
    made = walker.type(node.child_by_field_name("type"))
    _initialise(walker, child_of(node, "initializer_expression"), made)
    return made


def on_implicit_array_creation_expression(walker: CSharpWalker, node: Node) -> Expr:
    return v.builtin(v.ARRAY, common(walker, [walker.visit(item) for item in parts(operand(node))]))


def on_anonymous_object_creation_expression(walker: CSharpWalker, node: Node) -> Expr:
    fields, label = {}, ""
    children = [child for child in node.children if not child.is_extra]
    for child, after in pairwise(children[1:]):
        if after.type == "=":
            label = walker.name(child)
        elif child.is_named:
            last_name = walker.text(child)[-_LONGEST_LABEL:].rpartition(".")[2]
            fields[label or last_name] = walker.visit(child)
            label = ""
    return v.record(tuple(fields), tuple(fields.values()))


def on_tuple_expression(walker: CSharpWalker, node: Node) -> Expr:
    items = parts(node)
    labels = [walker.name(item.child_by_field_name("name")) for item in items]
    return v.record(tuple(labels), tuple([walker.visit(operand(item)) for item in items]))


def on_with_expression(walker: CSharpWalker, node: Node) -> Expr:
    original = walker.visit(node.child(0))
    for change in node.named_children:
        if change.type == "with_initializer":
            _set(walker, original, change.child(0), operand(change))
    return original


def on_assignment_expression(walker: CSharpWalker, node: Node) -> Expr:
    left = node.child_by_field_name("left")
    if left and left.type in ("declaration_expression", "tuple_expression"):
        match(walker, left, walker.visit(node.child_by_field_name("right")))
        return UNKNOWN
    return code.on_assignment_expression(walker, node)


def on_await_expression(walker: CSharpWalker, node: Node) -> Expr:
    return walker.slot(Step(walker.visit(operand(node)), v.AWAIT))


def on_as_expression(walker: CSharpWalker, node: Node) -> Expr:
    value = walker.visit(node.child_by_field_name("left"))
    return Cast(walker.type(node.child_by_field_name("right")), value)


def on_typeof_expression(walker: CSharpWalker, node: Node) -> Expr:
    walker.type(node.child_by_field_name("type"))
    return Of(walker.named(("System", "Type"), walker.module))


def on_default_expression(walker: CSharpWalker, node: Node) -> Expr:
    return walker.type(node.child_by_field_name("type"))


def on_interpolated_string_expression(walker: CSharpWalker, node: Node) -> Expr:
    walker.children(node)
    return walker.string


def on_boolean_literal(walker: CSharpWalker, node: Node) -> Expr:
    return walker.boolean


def on_integer_literal(walker: CSharpWalker, node: Node) -> Expr:
    text = walker.text(node).lower()
    return v.builtin(_INTEGERS.get(text[len(text.rstrip("ul")) :], "ulong"))


def on_real_literal(walker: CSharpWalker, node: Node) -> Expr:
    return v.builtin(_REALS.get(walker.text(node)[-1:].lower(), "double"))


def on_preproc_if(walker: CSharpWalker, node: Node) -> None:
    """The symbols of the preprocessor name nothing in the program."""


on_anonymous_method_expression = on_lambda_expression
on_predefined_type = on_qualified_name = on_alias_qualified_name = on_generic_name
on_member_binding_expression = on_member_access_expression
on_element_binding_expression = on_element_access_expression
on_stackalloc_expression = on_array_creation_expression
on_verbatim_string_literal = on_raw_string_literal = code.on_string_literal
on_preproc_elif = on_preproc_else = on_preproc_pragma = on_preproc_define = on_preproc_if
on_prefix_unary_expression = on_postfix_unary_expression = code.on_parenthesized_expression
on_ref_expression = on_checked_expression = on_argument = code.on_parenthesized_expression


def _receiver(walker: CSharpWalker, access: Node) -> Expr:
    before = access.child_by_field_name("expression")
    return walker.visit(before) if before else walker.subject


def _arguments(
    walker: CSharpWalker, callee: Expr, listed: Node | None, types: tuple[Expr, ...], result: Local
) -> Call:
    args: list[Expr] = []
    keywords: list[Expr] = []
    waiting: list[tuple[int, str, Node]] = []  # what takes its type from the chosen overload
    for argument in parts(listed):
        given = operand(argument)
        value: Expr = UNKNOWN
        label = (
            walker.name(argument.child_by_field_name("name")) if argument.child_count > 1 else ""
        )
        if given and _is_target_typed(given):
            waiting.append((len(args), label, given))
        else:
            value = walker.value(given, UNKNOWN if label else Argument(result, len(args)))
        if label:
            keywords.append(Special(NamedArgument(label, value)))
        else:
            args.append(value)
    call = Call(callee, tuple(args), tuple(keywords), types)
    for position, label, given in waiting:
        expected = walker.slot(Special(ExpectedArgument(call, position, label)))
        if name := given.child_by_field_name("name"):
            walker.local(name, expected)
        else:
            walker.value(given, expected)
    return call


def _create(walker: CSharpWalker, node: Node, made: Expr, at: int) -> Expr:
    result = walker.reserve()
    call = _arguments(walker, TypeOf(made), child_of(node, "argument_list"), (), result)
    construct(walker, made, call, at, result)
    _initialise(walker, child_of(node, "initializer_expression"), result)
    return result


def _initialise(walker: CSharpWalker, initializer: Node | None, made: Expr) -> None:
    element = Step(made, v.ITERATE)
    for item in parts(initializer):
        left = item.child_by_field_name("left")
        if left and item.type == "assignment_expression":
            _set(walker, made, left, item.child_by_field_name("right"))
        else:
            walker.value(item, UNKNOWN if item.type == "initializer_expression" else element)


def _set(walker: CSharpWalker, made: Expr, member: Node | None, value: Node | None) -> None:
    target: Expr = UNKNOWN
    if member and member.type == "identifier":
        target = walker.reference(Attr(made, walker.name(member)), member.start_byte)
    elif member:
        target = invoke(walker, walker.method(v.INDEXER, made), member, member.start_byte)
    walker.value(value, target)


def _is_target_typed(argument: Node) -> bool:
    """Whether an argument is `new()`, `[...]` or `out var x`."""
    if argument.type == "declaration_expression":
        return argument.children[0].type == "implicit_type"
    return argument.type in ("implicit_object_creation_expression", "collection_expression")
