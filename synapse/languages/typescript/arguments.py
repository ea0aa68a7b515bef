"""The plain reading of a call's arguments, on which the special kinds of call build."""

from tree_sitter import Node

from synapse.facts.expressions import OUTSIDE, UNKNOWN, Call, Expr, Local
from synapse.languages.typescript.annotations import type_arguments
from synapse.languages.typescript.functions import function_value
from synapse.languages.typescript.nodes import FUNCTIONS
from synapse.languages.typescript.parameters import Argument, parameter_of
from synapse.languages.typescript.walker import ScriptWalker

_TAKE_A_TYPE = frozenset({"object", "array", "ternary_expression", "parenthesized_expression"})


def read_call(walker: ScriptWalker, node: Node, callee: Expr, at: int) -> Expr:
    """The call or construction `node`, whose callee has been read. Gives its result."""
    type_args = type_arguments(walker, node)
    listed = node.child_by_field_name("arguments")
    if callee is OUTSIDE:
        walker.children(listed)
        return UNKNOWN
    reserved: Local | None = None
    args: list[Expr] = []
    for argument in listed.named_children if listed else ():
        kind = argument.type
        if kind in FUNCTIONS:
            reserved = reserved or walker.reserve()
            args.append(function_value(walker, argument, Argument(reserved, len(args), callee)))
        elif kind in _TAKE_A_TYPE:
            args.append(walker.value(argument, parameter_of(callee, len(args))))
        elif kind != "comment":
            args.append(walker.visit(argument))
    return walker.call(Call(callee, tuple(args), (), type_args), at, reserved)
