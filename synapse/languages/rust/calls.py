"""Calls, struct literals, and the closures that are handed to calls."""

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Passed,
    Special,
    form_of,
)
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.forms import Associated, Method, Site
from synapse.languages.rust.patterns import bind, value_reference
from synapse.languages.rust.types import constructor, mention, return_type, type_arguments
from synapse.languages.rust.values import completed, decide
from synapse.languages.rust.vocabulary import standard
from synapse.languages.rust.walker import RustWalker, parts

_WRAPPERS = {"Some": "Option", "Ok": "Result"}
_PUSHES = frozenset({"push", "push_back", "push_front"})


def on_call_expression(walker: RustWalker, node: Node) -> Expr:
    function = node.child(0)
    assert function is not None
    types: tuple[Expr, ...] = ()
    if function.type == "generic_function":
        types = type_arguments(walker, function)
        function = function.child(0) or function
    arguments, kind = node.child_by_field_name("arguments"), function.type
    if kind == "field_expression":
        return _method_call(walker, function, arguments, types)
    name = walker.name(function) if kind == "identifier" else ""
    if name in _WRAPPERS or name == "Err":
        args = _arguments(walker, arguments, None)
        return UNKNOWN if name == "Err" else walker.slot(standard(_WRAPPERS[name], *args))
    result = walker.reserve()
    args = _arguments(walker, arguments, result)
    if kind == "scoped_identifier" or (name and name not in walker.locals):
        callee, at = mention(walker, function, v.VALUES, args[0] if args else UNKNOWN)
    else:
        callee, at = walker.visit(function), function.start_byte
    walker.call(Call(callee, args, (), types), at, result)
    if (associated := form_of(callee, Associated)) and associated.name == "from":
        return walker.slot(completed(associated.owner, result))
    return result


def on_struct_expression(walker: RustWalker, node: Node) -> Expr:
    for field in parts(node.child_by_field_name("body")):
        walker.visit(field.child_by_field_name("value") or field)
    name = node.child_by_field_name("name")
    if name is None:
        return UNKNOWN
    callee, at = constructor(walker, name, v.TYPES)
    return walker.call(Call(callee), at)


def on_closure_expression(
    walker: RustWalker, node: Node, call: Local | None = None, position: int = 0
) -> Expr:
    """A closure. If it is the argument of `call` at `position`, that tells its parameters."""
    parameters = node.child_by_field_name("parameters")
    written = [p for p in parameters.children if p.type not in "|,"] if parameters else []
    with walker.local_names():
        for index, parameter in enumerate(p for p in written if not p.is_extra):
            passed = Passed(call, position, index) if call else UNKNOWN
            if parameter.type == "parameter":
                declared = walker.visit(parameter.child_by_field_name("type"))
                bind(walker, parameter.child_by_field_name("pattern"), Cast(declared, passed))
            else:
                bind(walker, parameter, passed)
        returns = return_type(walker, node)
        body = walker.visit(node.child_by_field_name("body"))
    return Function(returns=body if returns is UNKNOWN else returns, variadic=True)


def _method_call(
    walker: RustWalker, function: Node, arguments: Node | None, types: tuple[Expr, ...]
) -> Expr:
    receiver, field = walker.visit(function.child(0)), function.child_by_field_name("field")
    name, result = walker.name(field), walker.reserve()
    args = _arguments(walker, arguments, result)
    kind = value_reference(walker, function.child(0))
    callee = Special(Method(receiver, name, Site(walker.scope, walker.trait, kind)))
    walker.call(Call(callee, args, (), types), (field or function).start_byte, result)
    if name in _PUSHES and args:
        decide(walker, receiver, standard("Vec", args[0]))
    elif name == "collect" and types:
        return walker.slot(completed(types[0], result))
    return result


def _arguments(walker: RustWalker, node: Node | None, call: Local | None) -> tuple[Expr, ...]:
    args: list[Expr] = []
    for child in parts(node):
        if child.type == "closure_expression":
            args.append(on_closure_expression(walker, child, call, len(args)))
        else:
            args.append(walker.visit(child))
    return tuple(args)
