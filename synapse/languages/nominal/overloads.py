"""Which overloads a call means. Unlike the shared choice, this one can tell that none fits."""

from collections.abc import Sequence
from itertools import count
from typing import Final, NamedTuple

from synapse.facts.expressions import CALL, Call, Function, Var, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Closure, Instance, Several, Value, options
from synapse.languages.nominal import members
from synapse.languages.nominal.forms import NamedArgument
from synapse.languages.nominal.vocabulary import (
    ARRAY,
    CONVERSION,
    VOID,
    Dialect,
    is_foreign,
    name_of,
)

# How well an argument fits a parameter. Each step up a hierarchy takes a point off.
EXACT: Final = 100
_WIDENED: Final = 90
_BOXED: Final = 60
UNSURE: Final = 30  # it may fit. `Object` gets this too, so that neither wins over the other
_STRAINED: Final = 10  # it fits only through a conversion that cannot be seen

_THROWN = "Throwable", "Exception", "Error"
_TEXT = frozenset({"CharSequence", "Comparable", "Serializable", "IEnumerable", "IEnumerable`1"})
_VALUE = frozenset({"Number", "Comparable", "Serializable", "IComparable", "IFormattable"})


class _Rank(NamedTuple):
    """How well all arguments fit an overload. The greatest wins, and earlier fields count first."""

    beats_variadic: bool
    total: int
    is_unspread: bool
    is_not_generic: bool
    needs_no_default: bool


def counted(candidates: Value, call: Call) -> list[Closure]:
    """The overloads that take as many arguments as `call` has."""
    given = len(call.args) + len(call.keywords)
    return [c for c in options(candidates) if type(c) is Closure and _takes(c.function, given)]


def best(world: World, dialect: Dialect, overloads: Sequence[Closure], call: Call) -> list[Closure]:
    """Those of `overloads` that the arguments fit best: none, if each is ruled out."""
    if dialect.reifies and call.type_args:
        overloads = [o for o in overloads if len(o.function.generics) == len(call.type_args)]
    if not overloads:
        return []
    arguments = [world.evaluate(argument) for argument in call.args]
    named = [form for keyword in call.keywords if (form := form_of(keyword, NamedArgument))]
    by_name = {each.name: world.evaluate(each.value) for each in named}
    ranks = [_rank(world, dialect, overload, arguments, by_name) for overload in overloads]
    top = max(filter(None, ranks), default=None)
    if top is None:
        return []
    found = [overload for overload, rank in zip(overloads, ranks, strict=True) if rank == top]
    if top.beats_variadic and all(_may_not_fit(world, dialect, o, arguments) for o in found):
        found += best(world, dialect, [o for o in overloads if o.function.variadic], call)
    return found


def fit(world: World, dialect: Dialect, wanted: Value, given: Value) -> int:
    """From `EXACT` down to 0, which means that `given` cannot be passed as `wanted`."""
    if type(wanted) is Several:  # the bounds of one type parameter
        return min(fit(world, dialect, option, given) for option in wanted.options)
    if type(given) is Several:
        return max(fit(world, dialect, wanted, option) for option in given.options)
    if type(wanted) is Closure:
        return _fit_function_type(world, dialect, wanted, given)
    if type(wanted) is not Instance:
        return UNSURE
    if type(given) is Closure:
        return _fit_function(world, dialect, wanted, given)
    if type(given) is not Instance:
        return UNSURE
    score = _fit_instance(world, dialect, wanted, given)
    if not score and any(world.declared(side.type.scope, CONVERSION) for side in (wanted, given)):
        return _STRAINED
    return score


def _takes(function: Function, given: int) -> bool:
    required = len(function.params) - function.optional
    if function.variadic:
        return required - 1 <= given
    return required <= given <= len(function.params)


def _rank(
    world: World,
    dialect: Dialect,
    overload: Closure,
    arguments: Sequence[Value],
    named: dict[str, Value],
) -> _Rank | None:
    function = overload.function
    placed = _placed(function, arguments, named)
    if placed is None:
        return None
    last, spreads, total = len(function.params) - 1, function.variadic, 0
    comes_first = dialect.spreads_last
    for position, given in placed.items():
        param = function.params[min(position, last)]
        if spreads and is_array(given) and position == last == len(arguments) - 1:
            given, spreads = _element(given), False
        score = fit(world, dialect, world.evaluate(param, overload.env), given)
        if not score:
            return None
        comes_first &= score > _STRAINED
        is_inferred = type(param) is Var and param.name in function.generics
        total += EXACT - 1 if dialect.reifies and is_inferred and type(given) is Instance else score
    return _Rank(
        beats_variadic=comes_first and not spreads,
        total=total,
        is_unspread=not spreads,
        is_not_generic=dialect.reifies and not function.generics,
        needs_no_default=len(function.params) == len(placed),
    )


def _placed(
    function: Function, arguments: Sequence[Value], named: dict[str, Value]
) -> dict[int, Value] | None:
    """The arguments by the places of their parameters, unless they are not this function's."""
    if not named or function.symbol.startswith(PRELUDE):
        return dict(enumerate(arguments))
    if not named.keys() <= set(function.names):
        return None
    placed = {function.names.index(name): value for name, value in named.items()}
    free = (position for position in count() if position not in placed)
    placed |= dict(zip(free, arguments, strict=False))
    required = len(function.params) - function.optional - int(function.variadic)
    return placed if placed.keys() >= set(range(required)) else None


def _may_not_fit(world: World, dialect: Dialect, overload: Closure, given: Sequence[Value]) -> bool:
    """Whether the fixed parameters of `overload` might yet leave the call to a variadic one."""
    wanted = [world.evaluate(param, overload.env) for param in overload.function.params]
    return not overload.function.variadic and any(
        fit(world, dialect, to, argument) == UNSURE
        for to, argument in zip(wanted, given, strict=False)
        if type(to) is Instance and name_of(to) not in ("Object", "?")
    )


def _fit_instance(world: World, dialect: Dialect, wanted: Instance, given: Instance) -> int:
    to, name = name_of(wanted), name_of(given)
    if name == "null":
        if to in dialect.widening:  # a nullable value type is not told from the plain one
            return _if_converted(dialect)
        return UNSURE if to in ("Object", "?") else _BOXED
    if wanted.type.scope == given.type.scope:
        return _fit_arguments(world, dialect, wanted, given, EXACT)
    if to in ("Object", "?") or name == "?":
        return UNSURE
    if name in dialect.widening or to in dialect.widening:
        return _fit_primitive(dialect, wanted, name)
    ancestors = members.lineage(world, given)
    for distance, ancestor in enumerate(ancestors):
        if ancestor.type.scope == wanted.type.scope:
            # The lookup order puts a type before its own ancestors, so the specific one wins.
            return _fit_arguments(world, dialect, wanted, ancestor, EXACT - min(distance, 35))
    return _fit_unrelated(world, dialect, wanted, given)


def _fit_unrelated(world: World, dialect: Dialect, wanted: Instance, given: Instance) -> int:
    """`wanted` is no known ancestor of `given`, but a type from outside may have others."""
    to, name, ancestors = name_of(wanted), name_of(given), members.lineage(world, given)
    if not is_foreign(wanted.type) or _is_final(dialect, to) or name == "Object":
        return 0
    if name == "String":
        return _BOXED if to in _TEXT else _if_converted(dialect)
    if _is_final(dialect, name):
        return _BOXED if to in _VALUE else _if_converted(dialect)
    if to.endswith(_THROWN) and not any(name_of(a).endswith(_THROWN) for a in ancestors):
        return _STRAINED  # only a convention, but one that nearly every library keeps
    if wanted.type.symbol and given.type.symbol and is_foreign(given.type):
        return _STRAINED  # the stub would have said if they were related
    return UNSURE if members.is_open(world, given) else 0


def _fit_primitive(dialect: Dialect, wanted: Instance, name: str) -> int:
    to = name_of(wanted)
    if dialect.boxes.get(name) == to:
        return _BOXED
    unboxed = next((plain for plain, box in dialect.boxes.items() if box == name), name)
    wider = [unboxed, *dialect.widening.get(unboxed, "").split()]
    if to in wider:
        return (_WIDENED if unboxed == name else _BOXED) - wider.index(to)
    if name in dialect.widening and to in _VALUE:
        return _BOXED - 1
    # Constants narrow by themselves in C#, and types from outside may convert from numbers.
    converts = name == "int" if to in dialect.widening else is_foreign(wanted.type)
    return _if_converted(dialect) if converts and to not in (dialect.boolean, "String") else 0


def _fit_arguments(
    world: World, dialect: Dialect, wanted: Instance, given: Instance, score: int
) -> int:
    if name_of(wanted) == ARRAY:
        to, element = _element(wanted), _element(given)
        names = {name_of(side) for side in (to, element) if type(side) is Instance}
        if len(names) > 1 and "?" not in names and not names.isdisjoint(dialect.widening):
            return 0
        inner = fit(world, dialect, to, element)
        return inner and max(inner, UNSURE + 1)
    if not dialect.reifies or not wanted.args:
        return score
    fits = [fit(world, dialect, *pair) for pair in zip(wanted.args, given.args, strict=False)]
    if 0 in fits:
        return _STRAINED
    return score if all(each == EXACT for each in fits) else score - 1


def _fit_function(world: World, dialect: Dialect, wanted: Instance, given: Closure) -> int:
    expected = world.member(wanted, CALL)
    if type(expected) is not Closure:
        name = name_of(wanted)
        if name in ("Object", "?"):
            return _STRAINED
        return UNSURE if members.is_open(world, wanted) and not _is_final(dialect, name) else 0
    function = given.function
    if function.symbol or function.variadic:
        return _WIDENED
    if len(function.params) != len(expected.function.params):
        return 0
    # The result of a lambda with parameters depends on the very overload that is being chosen.
    if function.params:
        is_void = True if function.returns == VOID else None
    else:
        result = world.evaluate(function.returns)
        is_void = name_of(result) == "void" if type(result) is Instance else None
    results_agree = is_void == (expected.function.returns == VOID)
    return _WIDENED + 1 if results_agree else _WIDENED


def _fit_function_type(world: World, dialect: Dialect, wanted: Closure, given: Value) -> int:
    if type(given) is Closure:
        takes = len(wanted.function.params) - int(wanted.function.explicit_receiver)
        return (
            _WIDENED if given.function.variadic or len(given.function.params) == takes else _BOXED
        )
    if type(given) is not Instance or name_of(given) in ("null", "?"):
        return UNSURE
    is_open = members.is_open(world, given) and not _is_final(dialect, name_of(given))
    return _STRAINED if is_open or world.member(given, CALL) else 0


def _if_converted(dialect: Dialect) -> int:
    """The fit of what only an implicit conversion could pass. C# has those, and Java has none."""
    return _STRAINED if dialect.reifies else 0


def _is_final(dialect: Dialect, name: str) -> bool:
    return name in ("String", ARRAY) or name in dialect.widening or name in dialect.boxes.values()


def _element(array: Value) -> Value:
    return array.args[0] if type(array) is Instance and array.args else None


def is_array(value: Value) -> bool:
    """Whether it is an array, of any element."""
    return type(value) is Instance and name_of(value) == ARRAY
