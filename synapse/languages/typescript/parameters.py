"""The parameters of functions, and what the code around a function says of their types."""

from typing import NamedTuple

from tree_sitter import Node

from synapse.facts.expressions import UNKNOWN, Expr, Given, Local, Of, Passed, Special, Var, either
from synapse.languages.nodes import parts
from synapse.languages.typescript import names as n
from synapse.languages.typescript.forms import Parameter
from synapse.languages.typescript.patterns import defaulted, destructure
from synapse.languages.typescript.providers import read_decorator
from synapse.languages.typescript.walker import ScriptWalker


class Argument(NamedTuple):
    """A place in a call."""

    call: Local
    position: int
    callee: Expr

    @property
    def expected(self) -> Expr:
        """The type that the callee declares for this place."""
        return parameter_of(self.callee, self.position)


# What the code around a function says of its parameters: a function type, or a place in a call.
Context = Expr | Argument


class Parameters(NamedTuple):
    """What callers see of a parameter list."""

    types: tuple[Expr, ...]
    optional: int
    variadic: bool


def parameter_of(function: Expr, position: int) -> Expr:
    """The type that a function expects at a position."""
    return UNKNOWN if function is UNKNOWN else Special(Parameter(function, position))


def read_parameters(
    walker: ScriptWalker,
    function: Node,
    context: Context,
    documented: dict[str, Expr],
    symbol: str = "",
) -> Parameters:
    """Bind the parameters of a function in the current frame, which is its own."""
    listed = function.child_by_field_name("parameters")
    single = None if listed else function.child_by_field_name("parameter")
    types: list[Expr] = []
    optional, variadic = 0, False
    has_body = not function.type.endswith(("_type", "_signature"))
    for parameter in [single] if single else parts(listed):
        pattern, declared, default = _parts(walker, parameter)
        if pattern.type == "this":
            walker.this = walker.this if declared is UNKNOWN else declared
            continue
        if documented:
            declared = documented.get(walker.text(pattern), UNKNOWN)
        if default is not None or parameter.type == "optional_parameter":
            optional += 1
        variadic = pattern.type == "rest_pattern"
        held = declared
        if declared is UNKNOWN:
            held = n.library("Array") if variadic else _given(context, len(types))
            if symbol and not variadic and not walker.is_typed:
                held = either(held, Given(symbol, len(types)))
        types.append(_element(declared) if variadic else declared)
        if has_body:
            held = defaulted(walker, held, default)
            if pattern.start_byte > parameter.start_byte:
                held = _modified(walker, parameter, pattern, held)
            destructure(walker, pattern, held, walker.bind)
    return Parameters(tuple(types), optional, variadic)


def _parts(walker: ScriptWalker, parameter: Node) -> tuple[Node, Expr, Node | None]:
    """A parameter's pattern, its declared type and its default."""
    kind = parameter.type
    if kind.endswith("_parameter"):
        pattern = parameter.child_by_field_name("pattern") or parameter
        declared = walker.visit(parameter.child_by_field_name("type"))
        return pattern, declared, parameter.child_by_field_name("value")
    if kind == "assignment_pattern":
        pattern = parameter.child_by_field_name("left") or parameter
        return pattern, UNKNOWN, parameter.child_by_field_name("right")
    return parameter, UNKNOWN, None


def _modified(walker: ScriptWalker, parameter: Node, pattern: Node, held: Expr) -> Expr:
    """Decorators, and the modifiers that make a constructor's parameter a property."""
    for child in parameter.children:
        if child.type == "decorator":
            held = read_decorator(walker, child, held)
        elif walker.owner and (child.type == "readonly" or child.type.endswith("_modifier")):
            walker.owner.members[walker.text(pattern)] = [held]
    return held


def _given(context: Context, position: int) -> Expr:
    if isinstance(context, Argument):
        return Passed(context.call, context.position, position)
    return parameter_of(context, position)


def _element(declared: Expr) -> Expr:
    """The type of each argument that a rest parameter takes."""
    if type(declared) is Of and len(declared.args) == 1:
        return declared.args[0]
    return UNKNOWN if type(declared) is Var else declared
