"""The plain reading of a call's arguments, on which the special kinds of call build."""

import re

from tree_sitter import Node

from synapse.facts.expressions import (
    OUTSIDE,
    UNKNOWN,
    Call,
    Either,
    Expr,
    Function,
    Local,
    Of,
    Step,
    Type,
)
from synapse.facts.untyped import FROM_OUTSIDE
from synapse.languages.typescript import names as n
from synapse.languages.typescript.annotations import type_arguments
from synapse.languages.typescript.functions import function_value
from synapse.languages.typescript.nodes import FUNCTIONS
from synapse.languages.typescript.objects import read_object
from synapse.languages.typescript.parameters import Argument, parameter_of
from synapse.languages.typescript.walker import TAKE_A_TYPE, ScriptWalker

# The callees that are asked what `this` is in their options. To ask all would cost too much.
_TAKES_OPTIONS = re.compile(rb"define[A-Z]|(?:extend|component|createApp|Vue)\b")


def read_call(walker: ScriptWalker, node: Node, callee: Expr, at: int) -> Expr:
    """The call or construction `node`, whose callee has been read. Gives its result."""
    type_args = type_arguments(walker, node)
    listed = node.child_by_field_name("arguments")
    if callee is OUTSIDE:
        for argument in listed.named_children if listed else ():
            walker.value(argument, FROM_OUTSIDE if argument.type in FUNCTIONS else UNKNOWN)
        return FROM_OUTSIDE
    reserved: Local | None = None
    args: list[Expr] = []
    for argument in listed.named_children if listed else ():
        kind = argument.type
        if kind in FUNCTIONS:
            reserved = reserved or walker.reserve()
            function = function_value(walker, argument, Argument(reserved, len(args), callee))
            args.append(Either((function,)) if _makes_an_object(function) else function)
        elif kind == "object" and _TAKES_OPTIONS.match(walker.source, at):
            reserved = reserved or walker.reserve()
            expected, this = parameter_of(callee, len(args)), Step(reserved, n.THIS)
            args.append(read_object(walker, argument, expected, this=this))
        elif kind in TAKE_A_TYPE:
            args.append(walker.value(argument, parameter_of(callee, len(args))))
        elif kind != "comment":
            args.append(walker.visit(argument))
    return walker.call(Call(callee, tuple(args), (), type_args), at, reserved)


def _makes_an_object(function: Expr) -> bool:
    """Whether the result is a literal with methods, which is known before the parameters are.

    The resolver lets a bare lambda wait for its parameters. This one it should read at once, since
    a store's creator is given access to what it creates: `(set, get) => ({ … })`.
    """
    result = function.returns if type(function) is Function else None
    return type(result) is Of and type(result.type) is Type
