"""Finding the arguments that the project passes for a parameter, and what it stores in a place."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from synapse.facts.expressions import CALL, Attr, Call, Cast, Expr, Given, Of, Step, Tuple, TypeOf
from synapse.facts.file import Declaration
from synapse.facts.values import Class, Closure, Instance, Named, options, unnamed
from synapse.model.ids import kind_of, qualified_name_of
from synapse.resolve.evaluator import MOST_STEPS, Evaluator
from synapse.resolve.untyped.families import Families, Informed

MOST_SOURCES = 24  # arguments or stores that are read for one value
_MOST_READ = 64  # declarations under one name
_MOST_FORWARDED = 4  # parameters through which they are sought
_MOST_HEIRS = 8  # whose constructions are read


# Arguments, by the id of the function that gets them and the receivers that come before its
# parameters. The id is empty for a method of an unknown value.
_Calls = dict[tuple[str, int], list[Expr]]


def arguments_for(world: Informed, parameter: Given, *, named_only: bool) -> list[Expr]:
    """From the calls that run its function, or the method that this overrides.

    An argument that is a parameter again stands for what is passed for that. With `named_only`,
    only the arguments that start at a global name count.
    """
    parameters, found = [parameter], []
    for each in parameters:
        for argument in world.remember(
            (each, named_only), partial(_passed, world, each, named_only)
        ):
            if type(argument) is not Given:
                found.append(argument)
            elif argument not in parameters and len(parameters) < _MOST_FORWARDED:
                parameters.append(argument)
    return list(dict.fromkeys(found))[:MOST_SOURCES]


def stores_in(world: Evaluator, scope: str) -> Mapping[str, Sequence[Expr]]:
    """What a scope of `Untyped.stored` holds: by a variable's id, or by an owner's scope."""

    def find() -> dict[str, list[Expr]]:
        plain, found = world.afresh(), dict[str, list[Expr]]()
        for place, value in _pairs(world.declared(scope, "")):
            plain.steps = MOST_STEPS
            if type(located := plain.locate(place)) is Named:
                found.setdefault(located.symbol, []).append(value)
            for owner in options(plain.evaluate(place.base)) if type(place) is Attr else ():
                if isinstance(owner, Class | Instance):
                    found.setdefault(owner.type.scope, []).append(value)
        return found

    return world.remember(scope, find)


def last_names(symbol: str) -> list[str]:
    """The name of a symbol, after that of the symbol around it if there is one."""
    return qualified_name_of(symbol).split(".")[-2:]


def _pairs(declarations: Sequence[Declaration]) -> Iterator[tuple[Expr, Expr]]:
    told = (each.value.items for each in declarations if type(each.value) is Tuple)
    return ((place, value) for place, value in islice(told, _MOST_READ))


def _passed(world: Informed, parameter: Given, named_only: bool) -> list[Expr]:
    function, families, found = parameter.function, world.families, []
    keys: list[tuple[str, int | None]] = [(parameter.name, None)]
    if parameter.position >= 0:  # a call through the class passes the receiver first
        keys += [(str(parameter.position + skip), skip) for skip in (0, 1)]
    for name in _called_as(function, families):
        if named_only and families.is_common(name):
            continue
        scope = families.untyped.passed(name)
        for key, wanted in keys:
            if not world.declared(scope, key):
                continue
            asked = scope, key, named_only
            calls = world.remember(asked, partial(_by_callee, world, *asked))
            for (called, skip), arguments in calls.items():
                if wanted in (None, skip) and _may_run(called, function, families):
                    found += arguments
    return list(dict.fromkeys(found))


def _by_callee(world: Informed, scope: str, key: str, named_only: bool) -> _Calls:
    """The callees are evaluated plainly: to infer the receiver of each would cost too much."""
    untyped, found = world.families.untyped, _Calls()
    plain = Informed(world.afresh(), untyped)
    for callee, argument in _pairs(world.declared(scope, key)):
        if named_only and not _starts_at_name(argument):
            continue
        plain.steps = MOST_STEPS
        called = plain.evaluate(callee)
        if called is None and type(callee) is Attr:
            found.setdefault(("", 0), []).append(argument)
        for option in options(called):
            if type(option) is Class:
                option = plain.member(Instance(option.type), untyped.constructor)
            elif type(option) is Instance:
                option = plain.member(option, CALL)
            for each in options(unnamed(option)):
                if type(each) is Closure and each.function.symbol:
                    found.setdefault((each.function.symbol, each.skip), []).append(argument)
    return found


def _starts_at_name(argument: Expr) -> bool:
    """As `Cart()` and `redis.connect()` do, but not what is taken from `self` or a parameter."""
    while isinstance(argument, Attr | Call | Cast):
        if isinstance(argument, Attr):
            argument = argument.base
        else:
            argument = argument.callee if isinstance(argument, Call) else argument.type
    return not isinstance(argument, Of | TypeOf | Given | Step)


def _called_as(function: str, families: Families) -> list[str]:
    """A constructor is called by the names of classes, and a closure by that of its maker."""
    *outer, name = last_names(function)
    if name == families.untyped.constructor and outer:
        return [*outer, *families.named_heirs(outer[0])[:_MOST_HEIRS]]
    if name.endswith("__"):
        return outer
    return [name] if kind_of(function) == "method" else [*outer, name]


def _may_run(called: str, function: str, families: Families) -> bool:
    """Whether `function` is the one that is called, or overrides it."""
    if called == function:
        return True
    name = last_names(function)[-1]
    if not called:
        return families.is_sole_meaning(function, name)
    if name == families.untyped.constructor:
        return False
    base, heir = families.owner(called), families.owner(function)
    return bool(base and heir and base.lineage[0] in heir.lineage)
