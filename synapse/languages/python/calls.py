"""Calls, their arguments, and the lambdas that are passed to them."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from synapse.facts.expressions import (
    UNKNOWN,
    UNPACKED,
    Attr,
    Call,
    Cast,
    Expr,
    Function,
    Local,
    Name,
    Passed,
    Special,
    Step,
    Super,
    TypeOf,
)
from synapse.languages.nodes import parts
from synapse.languages.python.annotations import annotation
from synapse.languages.python.forms import After
from synapse.languages.python.standard import GLOBALS
from synapse.languages.python.vocabulary import ITERATE
from synapse.languages.python.walker import BuiltinUse, Frame, PythonWalker

_OVER_ITEMS = frozenset({"sorted", "sort", "min", "max", "map", "filter"})


def on_call(walker: PythonWalker, node: Node) -> Expr:
    """A call site, and its result."""
    function, arguments = node.child(0), node.child_by_field_name("arguments")
    if function.type == "list_splat":  # the grammar's reading of `*name()`
        function = function.named_children[-1]
    kind, at, name = function.type, function.start_byte, ""
    callee: Expr
    if kind == "attribute" and (attribute := function.child_by_field_name("attribute")):
        name, at = walker.text(attribute), attribute.start_byte
        callee = Attr(walker.visit(function.child(0)), name)
    elif kind == "identifier":
        name = walker.text(function)
        callee = walker.lookup(name)
    else:
        callee = walker.visit(function)
    if arguments is None:
        return UNKNOWN
    if name == "cast" and (cast := _cast(walker, function, arguments)):
        return cast
    result = walker.reserve()
    if name in _OVER_ITEMS and arguments.type == "argument_list":
        call = _call_over_items(walker, callee, arguments, result)
    else:
        call = _call(walker, callee, arguments, result)
    if type(callee) is Name and name in GLOBALS:
        if name == "super":
            return _super(walker, call, arguments)
        return _builtin_call(walker, name, call, at, result)
    if walker.in_header:  # the code around makes the call, but the definition depends on it
        walker.reference(callee, at)
    return walker.call(call, at, result)


def on_keyword_argument(walker: PythonWalker, node: Node) -> Expr:
    """The keyword is no reference."""
    return walker.visit(node.child_by_field_name("value"))


def on_lambda(
    walker: PythonWalker, node: Node, passed: Callable[[int], Expr] | None = None
) -> Expr:
    """A function with no symbol. `passed` gives the value of its parameter at an index."""
    frame = Frame(walker.closure())
    parameters = node.child_by_field_name("parameters")
    for index, parameter in enumerate(parameters.named_children if parameters else ()):
        walker.visit(parameter.child_by_field_name("value"))
        name = parameter.named_child(0) if parameter.named_child_count else parameter
        frame.names[walker.text(name)] = walker.slot(passed(index)) if passed else UNKNOWN
    with walker.inside(frame):
        returns = walker.visit(node.child_by_field_name("body"))
    return Function(returns=returns, variadic=True)


def _super(walker: PythonWalker, call: Call, arguments: Node) -> Expr:
    named = walker.text(arguments.named_child(0)) if call.args else ""
    if named in ("", walker.owner.name) or "__class__" in named or named.startswith("type("):
        return Super(walker.owner.instance)
    return Special(After(walker.owner.instance, call.args[0]))


def _builtin_call(walker: PythonWalker, name: str, call: Call, at: int, result: Local) -> Expr:
    if name == "type" and len(call.args) == 1:
        return TypeOf(call.args[0])
    walker.fill(result, call)
    walker.builtin_uses.append(BuiltinUse(name, result, walker.caller, at))
    return result


def _call(walker: PythonWalker, callee: Expr, arguments: Node, result: Local) -> Call:
    if arguments.type != "argument_list":  # a bare generator
        return Call(callee, (walker.visit(arguments),))
    args: list[Expr] = []
    keywords: dict[str, Expr] = {}
    unpacks: tuple[str, ...] = ()
    has_star = walker.source.find(b"*", *arguments.byte_range) >= 0
    for child in arguments.named_children:
        kind = child.type
        if kind == "keyword_argument":
            keywords[walker.text(child.child(0))] = walker.visit(child.child_by_field_name("value"))
        elif kind == "lambda":
            args.append(on_lambda(walker, child, partial(Passed, result, len(args))))
        elif kind != "comment":
            value = walker.visit(child)
            if has_star and walker.is_starred(child):
                value, unpacks = UNKNOWN, (UNPACKED,)
            args.append(value)
    return Call(callee, tuple(args), tuple(keywords.values()), (), (*keywords, *unpacks))


def _call_over_items(walker: PythonWalker, callee: Expr, arguments: Node, result: Local) -> Call:
    """`_call`, where a lambda is given each item: `sorted(items, key=lambda item: …)`."""
    given = {
        argument: argument.child_by_field_name("value") or argument
        for argument in arguments.named_children
        if not argument.is_extra
    }
    lambdas = [value for value in given.values() if value.type == "lambda"]
    sorted_in_place = [callee.base] if type(callee) is Attr and callee.name == "sort" else []
    if len(lambdas) != 1 or not (sorted_in_place or type(callee) is Name):
        return _call(walker, callee, arguments, result)
    values = {node: walker.visit(node) for node, value in given.items() if value.type != "lambda"}
    positional = [node for node in given if node.type != "keyword_argument"]
    sources = [values[node] for node in positional if node in values] + sorted_in_place
    item = Step(sources[0], ITERATE) if len(sources) == 1 else UNKNOWN
    function = on_lambda(walker, lambdas[0], lambda _: item)
    args = tuple(values.get(node, function) for node in positional)
    named = [node for node in given if node.type == "keyword_argument"]
    keywords = tuple(values.get(node, function) for node in named)
    names = tuple(walker.text(node.child(0)) for node in named)
    return Call(callee, args, keywords, names=names)


def _cast(walker: PythonWalker, function: Node, arguments: Node) -> Expr | None:
    """The value of `typing.cast(type, value)`, if the call is that."""
    root = walker.text(function).partition(".")[0]
    given = parts(arguments)
    if len(given) != 2 or not walker.imported.get(root, "").startswith("typing"):
        return None
    declared, value = given
    return walker.slot(Cast(annotation(walker, declared), walker.visit(value)))
