"""Overload resolution, as far as the types of the arguments are evident."""

from enum import IntEnum

from synapse.facts.expressions import Call, Expr, Function, Of, Var
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Closure, Env, Instance, Value
from synapse.languages.c import vocabulary as c
from synapse.languages.c.lookup import class_name
from synapse.model.ids import kind_of

_FRACTIONS = ("float", "double")
_CHARACTERS = {"string": "char", "string_view": "char", "wstring": "wchar_t"}


class _Fit(IntEnum):
    NONE = 0
    ELLIPSIS = 1
    CONSTRUCTED = 2
    CONVERTED = 3
    PROMOTED = 4
    DEDUCED = 5
    EXACT = 6


def best(world: World, overloads: list[Closure], call: Call, env: Env | None) -> list[Closure]:
    """Those that no other is known to beat."""
    counted = [each for each in overloads if _takes(each.function, len(call.args))] or overloads
    if len(counted) < 2:
        return counted
    given = [world.evaluate(argument, env) for argument in call.args]
    fits = [
        (each, [_argument(world, each, index, value) for index, value in enumerate(given)])
        for each in counted
    ]
    viable = [(each, fit) for each, fit in fits if _Fit.NONE not in fit] or fits
    return [each for each, fit in viable if not any(_beats(other, fit) for _, other in viable)]


def is_class(value: Instance) -> bool:
    return bool(value.type.symbol) and kind_of(value.type.symbol) != "enum"


def _takes(function: Expr, count: int) -> bool:
    if type(function) is not Function:
        return False
    least = len(function.params) - function.optional - function.variadic
    return least <= count and (function.variadic or count <= len(function.params))


def _beats(one: list[_Fit | None], other: list[_Fit | None]) -> bool:
    """A fit that is not known loses only to an exact one, and beats none."""
    better = False
    for ours, theirs in zip(one, other, strict=True):
        if ours is None or theirs is None:
            better |= ours is _Fit.EXACT
        elif ours < theirs:
            return False
        else:
            better |= ours > theirs
    return better


def _argument(world: World, closure: Closure, index: int, given: Value) -> _Fit | None:
    function = closure.function
    if not function.params or given is None:
        return None
    parameter = function.params[min(index, len(function.params) - 1)]
    if type(parameter) is Var and parameter.name in function.generics:
        return _Fit.DEDUCED if type(given) is Instance else None
    wanted = world.evaluate(parameter, closure.env)
    if wanted is None and function.variadic and index >= len(function.params) - 1:
        return _Fit.ELLIPSIS
    if type(wanted) is not Instance or type(given) is not Instance:
        return None
    fit = _fit(world, wanted, given)
    is_pattern = type(parameter) is Of and any(
        type(each) is Var and each.name in function.generics for each in parameter.args
    )
    if is_pattern and fit is _Fit.CONSTRUCTED:
        return _Fit.NONE  # deduction looks through no conversion
    return _Fit.EXACT if is_pattern and fit is None else fit


def _fit(world: World, parameter: Instance, argument: Instance) -> _Fit | None:
    wanted, given = _sort(parameter), _sort(argument)
    if wanted == given == "pointer":
        to, of = (each.args[0] if each.args else None for each in (parameter, argument))
        if type(to) is not Instance or type(of) is not Instance:
            return None
        if to.type.scope == of.type.scope:
            return _Fit.EXACT if _may_agree(to, of) else _Fit.NONE
        if _derives(world, of, to):
            return _Fit.PROMOTED
        return _Fit.CONVERTED if _sort(to) == "void" else _Fit.NONE
    if parameter.type.scope == argument.type.scope:
        return _Fit.EXACT if _may_agree(parameter, argument) else _Fit.CONSTRUCTED
    if wanted == "class":
        if given == "class" and _derives(world, argument, parameter):
            return _Fit.PROMOTED
        return _Fit.CONSTRUCTED if _converts(world, parameter, argument) else _Fit.NONE
    if given == "class":
        return _Fit.CONSTRUCTED if _has_conversion(world, argument) else _Fit.NONE
    if given == "nullptr":
        return _Fit.CONVERTED if wanted == "pointer" else _Fit.NONE
    if given == "pointer":
        return _Fit.CONVERTED if wanted == "bool" else _Fit.NONE
    if wanted in ("pointer", "enum", "nullptr"):
        return _Fit.NONE
    is_int = parameter.type.scope == c.PRIMITIVE + "int"
    promotes = (is_int and given != "fraction") or wanted == given == "fraction"
    return _Fit.PROMOTED if promotes else _Fit.CONVERTED


def _sort(value: Instance) -> str:
    scope = value.type.scope
    if scope == c.POINTER.scope:
        return "pointer"
    if not scope.startswith(c.PRIMITIVE):
        return "class" if is_class(value) else "enum"
    name = scope.removeprefix(c.PRIMITIVE)
    if name in ("void", "nullptr", "bool"):
        return name
    return "fraction" if name.endswith(_FRACTIONS) else "integer"


def _derives(world: World, value: Instance, base: Instance) -> bool:
    ancestors = world.ancestors(value)
    return any(type(a) is Instance and a.type.scope == base.type.scope for a in ancestors)


def _may_agree(one: Instance, other: Instance) -> bool:
    """Whether two instances of one template have no evidently different arguments."""
    return not any(
        type(a) is Instance and type(b) is Instance and a.type.scope != b.type.scope
        for a, b in zip(one.args, other.args, strict=False)
    )


def _converts(world: World, wanted: Instance, given: Instance) -> bool:
    """Whether a constructor or a conversion operator might make the one of the other."""
    name = class_name(wanted)
    if not wanted.type.symbol.startswith(PRELUDE):
        constructors = c.entries(world.declared(wanted.type.scope, name))
        if any(entry.kind == c.USING or _takes(entry.value, 1) for entry in constructors):
            return True
    elif name not in _CHARACTERS:
        return name in ("optional", "expected", "shared_ptr", "span", "reference_wrapper") or (
            _sort(given) == "nullptr" or _has_conversion(world, given)
        )
    elif _sort(given) == "pointer":
        to = given.args[0] if given.args else None
        return type(to) is not Instance or to.type.scope == c.PRIMITIVE + _CHARACTERS[name]
    elif given.type.symbol.startswith(PRELUDE):
        return _CHARACTERS.get(class_name(given)) == _CHARACTERS[name]
    return _has_conversion(world, given)


def _has_conversion(world: World, value: Instance) -> bool:
    return any(
        type(each) is not Instance
        or any(name.startswith("operator ") for name in world.declared_in(each.type.scope))
        for each in world.ancestors(value)
    )
