"""Calls, constructions and JSX elements, and the calls that load a module."""

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Call, Cast, Expr, Special, Step
from synapse.languages.nodes import parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript import prototypes, tauri
from synapse.languages.typescript.annotations import type_arguments
from synapse.languages.typescript.arguments import read_call
from synapse.languages.typescript.forms import Required
from synapse.languages.typescript.nodes import first_operand, is_constant_text
from synapse.languages.typescript.parameters import parameter_of
from synapse.languages.typescript.registry import register_by_call
from synapse.languages.typescript.values import last_operand, read_callee
from synapse.languages.typescript.walker import ScriptWalker

_LOADERS = "import", "require"
_LOADER_LENGTHS = frozenset(map(len, _LOADERS))


def on_call_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`callee(arguments)`, or a tagged template."""
    function, awaits = last_operand(walker, node.child_by_field_name("function"))
    if function is not None and _is_loader(walker, function):
        return _load(walker, node, walker.text(function))
    callee, at = read_callee(walker, function)
    result = _invoke(walker, node, callee, at)
    return Step(result, n.AWAIT) if awaits else result


def on_new_expression(walker: ScriptWalker, node: Node) -> Expr:
    """`new Cart(arguments)`."""
    callee, at = read_callee(walker, node.child_by_field_name("constructor"))
    made = _invoke(walker, node, callee, at)
    if callee is OUTSIDE:
        return OUTSIDE
    prototype = Attr(callee, "prototype")  # of a function, or of a dependency's class
    return walker.slot(Cast(made, prototype))


def on_jsx_opening_element(walker: ScriptWalker, node: Node) -> None:
    """`<Cart total={…}>` calls a component; `<div>` calls nothing."""
    name = node.child_by_field_name("name")
    if name is None:
        return
    is_component = name.type == "member_expression" or walker.text(name).lstrip("_$")[:1].isupper()
    callee, at = read_callee(walker, name) if is_component else (OUTSIDE, 0)
    type_arguments(walker, node)
    props = parameter_of(callee, 0)
    for attribute in node.children_by_field_name("attribute"):
        pieces = parts(attribute)
        if attribute.type != "jsx_attribute":
            walker.children(attribute)
        elif len(pieces) == 2:
            key, value = pieces
            if value.type == "jsx_expression":
                expected = Attr(props, walker.text(key)) if is_component else UNKNOWN
                walker.value(first_operand(value), expected)
            else:
                walker.visit(value)
    if callee is not OUTSIDE:
        walker.call(Call(callee, (UNKNOWN,)), at)


on_jsx_self_closing_element = on_jsx_opening_element


def _invoke(walker: ScriptWalker, node: Node, callee: Expr, at: int) -> Expr:
    """`read_call`, with the calls that mean more than they say."""
    if walker.uses_tauri:
        tauri.link_command(walker, node, callee, at)
    name = callee.name if type(callee) is Attr else ""
    if name == "assign" and (mixed := prototypes.read_mixin(walker, node)):
        return mixed
    result = read_call(walker, node, callee, at)
    if name == "inherits" or walker.source.startswith(b"inherits(", at):
        prototypes.note_inherits(walker, node, result)
    elif name == "setPrototypeOf":
        prototypes.note_set_prototype(walker, node, result)
    elif name == "component":
        register_by_call(walker, node, result)
    return result


def _is_loader(walker: ScriptWalker, function: Node) -> bool:
    # The length comes first, since the text of a long chain of calls is costly to take.
    length = function.end_byte - function.start_byte
    return length in _LOADER_LENGTHS and walker.text(function) in _LOADERS


def _load(walker: ScriptWalker, call: Node, loader: str) -> Expr:
    """The value of `require("x")` or `import("x")`."""
    listed = call.child_by_field_name("arguments")
    argument = first_operand(listed)
    if argument is None or not is_constant_text(argument):
        walker.visit(listed)
        return UNKNOWN
    module = walker.imported(argument)
    return Special(Required(module)) if loader == "require" else n.library("Promise", module)
