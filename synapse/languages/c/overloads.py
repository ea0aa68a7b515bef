"""Overload resolution, as far as the types of the arguments are evident."""

from enum import IntEnum
from typing import NamedTuple

from synapse.facts.expressions import Attr, Call, Expr, Function, Of, Var, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Closure, Env, Instance, Value, options
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.qualifiers import Category, bare, category, is_const, unqualified
from synapse.languages.c.templates import agree, class_name, takes_type_arguments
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


class _Rank(NamedTuple):
    """Between equal fits, the higher `nearness` wins: a nearer base, or no `const` to add."""

    fit: _Fit
    nearness: tuple[int, ...] = (0,)


class _Match(NamedTuple):
    """How an argument suits a parameter of the type `wanted`.

    Between two references to one type, the higher `binding` wins.
    """

    wanted: Expr
    rank: _Rank | None
    binding: int | None = None


_NO_FIT = _Rank(_Fit.NONE)


def best(world: World, overloads: list[Closure], call: Call, env: Env | None) -> list[Closure]:
    """Those that no other is known to beat."""
    counted = [each for each in overloads if _takes(each.function, len(call.args))] or overloads
    if len(counted) > 1:
        written = len(call.type_args)
        counted = [o for o in counted if takes_type_arguments(o.function, written)] or counted
        counted = _for_receiver(world, counted, call, env)
    if len(counted) < 2:
        return counted
    given = [(world.evaluate(each, env), category(world, each, env)) for each in call.args]
    matches = [
        (each, [_match(world, each, index, *argument) for index, argument in enumerate(given)])
        for each in counted
    ]
    viable = [(o, own) for o, own in matches if all(m.rank != _NO_FIT for m in own)] or matches
    return [each for each, own in viable if not any(_beats(other, own) for _, other in viable)]


def is_class(value: Instance) -> bool:
    """Whether `value` is of a class, a struct or a union."""
    if value.type.scope.startswith(c.SPECIALISED):
        return True
    return bool(value.type.symbol) and kind_of(value.type.symbol) != "enum"


def _takes(function: Expr, count: int) -> bool:
    if type(function) is not Function:
        return False
    least = len(function.params) - function.optional - function.variadic
    return least <= count and (function.variadic or count <= len(function.params))


def _for_receiver(
    world: World, overloads: list[Closure], call: Call, env: Env | None
) -> list[Closure]:
    """Where some methods are for temporaries only, those or the others."""
    for_temporaries = [each for each in overloads if each.env and c.MOVES in each.env]
    if not for_temporaries:
        return overloads
    callee = call.callee
    given = category(world, callee.base, env) if type(callee) is Attr else Category.NAMED
    if given is Category.NAMED:
        return [each for each in overloads if each not in for_temporaries] or overloads
    return for_temporaries if given else overloads


def _beats(one: list[_Match], other: list[_Match]) -> bool:
    """A fit that is not known loses only to an exact one, and beats none."""
    better = False
    for ours, theirs in zip(one, other, strict=True):
        if ours.rank and theirs.rank and ours.rank != theirs.rank:
            if ours.rank < theirs.rank:
                return False
            better = True
        elif ours.rank and not theirs.rank:
            better |= ours.rank.fit is _Fit.EXACT
        elif ours.wanted == theirs.wanted and ours.binding and theirs.binding:
            if ours.binding < theirs.binding:
                return False
            better |= ours.binding > theirs.binding
    return better


def _match(
    world: World, closure: Closure, index: int, given: Value, its_category: Category | None
) -> _Match:
    function = closure.function
    parameter = function.params[min(index, len(function.params) - 1)] if function.params else None
    if parameter is None:
        return _Match(Function(), None)
    wanted, rank = unqualified(parameter), _rank(world, closure, parameter, index, given)
    reference = form_of(parameter, forms.Reference)
    is_deduced = type(wanted) is Var and wanted.name in function.generics
    if reference is None or (is_deduced and reference.movable):
        return _Match(wanted, rank)
    if rank and rank.fit in (_Fit.CONSTRUCTED, _Fit.CONVERTED):
        its_category = Category.TEMPORARY  # what the conversion gives
    if reference.constant:
        return _Match(wanted, rank, 1)
    suits = Category.TEMPORARY if reference.movable else Category.NAMED
    if (its_category and its_category is not suits) or (is_const(given) and not is_deduced):
        return _Match(wanted, _NO_FIT)
    if is_const(given):
        return _Match(wanted, rank, -1)
    is_evident = its_category and (reference.movable or type(given) is Instance)
    return _Match(wanted, rank, 2 if is_evident else None)


def _rank(
    world: World, closure: Closure, parameter: Expr, index: int, given: Value
) -> _Rank | None:
    function, plain = closure.function, unqualified(parameter)
    if given is None:
        return None
    if type(plain) is Var and plain.name in function.generics:
        return _Rank(_Fit.DEDUCED) if type(given) is Instance else None
    wanted = world.evaluate(parameter, closure.env)
    if wanted is None and function.variadic and index >= len(function.params) - 1:
        return _Rank(_Fit.ELLIPSIS)
    ranks = {_fit(world, bare(wanted), bare(each)) for each in options(given)}
    rank = ranks.pop() if len(ranks) == 1 else None
    is_pattern = type(plain) is Of and any(
        type(each) is Var and each.name in function.generics for each in plain.args
    )
    if is_pattern and rank and rank.fit is _Fit.CONSTRUCTED:
        return _NO_FIT  # deduction looks through no conversion
    is_known = type(wanted) is Instance and type(given) is Instance
    return _Rank(_Fit.EXACT) if is_pattern and is_known and rank is None else rank


def _fit(world: World, parameter: Value, argument: Value) -> _Rank | None:
    if type(parameter) is not Instance or type(argument) is not Instance:
        return None
    wanted, given = _sort(parameter), _sort(argument)
    if wanted == given == "pointer":
        to, of = (each.args[0] if each.args else None for each in (parameter, argument))
        return _pointer_fit(world, to, of)
    if parameter.type.scope == argument.type.scope:
        return _Rank(_Fit.EXACT if _may_agree(parameter, argument) else _Fit.CONSTRUCTED)
    if wanted == "class":
        if given == "class" and (distance := _distance(world, argument, parameter)):
            return _Rank(_Fit.PROMOTED, (-distance,))
        return _Rank(_Fit.CONSTRUCTED) if _converts(world, parameter, argument) else _NO_FIT
    if given == "class":
        return _by_conversion(world, parameter, argument)
    return _Rank(_scalar_fit(parameter, wanted, given))


def _scalar_fit(parameter: Instance, wanted: str, given: str) -> _Fit:
    if given == "nullptr":
        return _Fit.CONVERTED if wanted == "pointer" else _Fit.NONE
    if given == "pointer":
        return _Fit.CONVERTED if wanted == "bool" else _Fit.NONE
    if wanted in ("pointer", "enum", "nullptr"):
        return _Fit.NONE
    is_int = parameter.type.scope == c.PRIMITIVE + "int"
    promotes = (is_int and given != "fraction") or wanted == given == "fraction"
    return _Fit.PROMOTED if promotes else _Fit.CONVERTED


def _pointer_fit(world: World, wanted: Value, given: Value) -> _Rank | None:
    """For what two pointers lead to."""
    to, of = bare(wanted), bare(given)
    if type(to) is not Instance or type(of) is not Instance:
        return None
    if is_const(given) and not is_const(wanted):
        return _NO_FIT
    added = (0,) if is_const(given) == is_const(wanted) else (-1,)
    if to.type.scope == of.type.scope:
        return _Rank(_Fit.EXACT, added) if _may_agree(to, of) else _NO_FIT
    if distance := _distance(world, of, to):
        return _Rank(_Fit.PROMOTED, (-distance, *added))
    return _Rank(_Fit.CONVERTED, added) if _sort(to) == "void" else _NO_FIT


def _by_conversion(world: World, wanted: Instance, given: Instance) -> _Rank | None:
    """The best that a conversion operator of a class makes of it, for a type that is no class."""
    if any(type(each) is not Instance for each in world.ancestors(given)):
        return _Rank(_Fit.CONSTRUCTED)
    results = [bare(world.result(world.member(given, name))) for name in _conversions(world, given)]
    scalars = [each for each in results if type(each) is not Instance or not is_class(each)]
    ranks = [_fit(world, wanted, each) for each in scalars]
    rank = max(filter(None, ranks), default=_NO_FIT)
    if rank == _NO_FIT:
        return None if None in ranks and not any(ranks) else _NO_FIT
    return _Rank(_Fit.CONSTRUCTED, (rank.fit, *rank.nearness))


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


def _distance(world: World, value: Instance, base: Instance) -> int:
    """How far up among the ancestors of `value` a `base` is; 0 if it is none."""
    for distance, each in enumerate(world.ancestors(value)):
        if type(each) is Instance and each.type.scope == base.type.scope and _may_agree(each, base):
            return distance
    return 0


def _may_agree(one: Instance, other: Instance) -> bool:
    """Whether two instances of one template have no evidently different arguments."""
    known = [[bare(a) if type(a) is Instance else None for a in i.args] for i in (one, other)]
    return agree(known[0], known[1], {}) is not False


def _converts(world: World, wanted: Instance, given: Instance) -> bool:
    """Whether a constructor or a conversion operator might make the one of the other."""
    name = class_name(wanted)
    if not wanted.type.symbol.startswith(PRELUDE):
        constructors = c.entries(world.declared(wanted.type.scope, name))
        if any(_may_construct(world, entry, wanted, given) for entry in constructors):
            return True
    elif name not in _CHARACTERS:
        return name in ("optional", "expected", "shared_ptr", "span", "reference_wrapper") or (
            _sort(given) == "nullptr" or _has_conversion(world, given)
        )
    elif _sort(given) == "pointer":
        to = bare(given.args[0]) if given.args else None
        return type(to) is not Instance or to.type.scope == c.PRIMITIVE + _CHARACTERS[name]
    elif given.type.symbol.startswith(PRELUDE):
        return _CHARACTERS.get(class_name(given)) == _CHARACTERS[name]
    return _has_conversion(world, given)


def _may_construct(world: World, entry: forms.Entry, made: Instance, given: Instance) -> bool:
    """A conversion takes one constructor, so its parameter must take `given` as it is."""
    if type(entry.value) is not Function or not entry.value.params:
        return entry.kind == c.USING
    if not _takes(entry.value, 1):
        return False
    env = dict(zip(made.type.generics, made.args, strict=False))
    wanted = bare(world.evaluate(entry.value.params[0], env))
    if type(wanted) is not Instance or wanted.type.scope == given.type.scope:
        return True
    if is_class(wanted) or is_class(given):
        return is_class(wanted) and _distance(world, given, wanted) > 0
    return _fit(world, wanted, given) != _NO_FIT


def _has_conversion(world: World, value: Instance) -> bool:
    is_whole = all(type(each) is Instance for each in world.ancestors(value))
    return not is_whole or bool(_conversions(world, value))


def _conversions(world: World, value: Instance) -> list[str]:
    scopes = [each.type.scope for each in world.ancestors(value) if type(each) is Instance]
    names = [name for scope in scopes for name in world.declared_in(scope)]
    return [name for name in names if name.startswith("operator ")]
