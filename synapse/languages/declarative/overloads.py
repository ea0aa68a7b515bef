"""Which parameter takes each argument of a call, by labels, defaults and trailing lambdas."""

from msgspec.structs import replace

from synapse.facts.expressions import UNPACKED, Call, Function
from synapse.facts.values import Closure
from synapse.languages.declarative.dialect import OPTIONAL, TRAILING, VARIADIC, Dialect


def labels(function: Function) -> list[str]:
    """What a call names each parameter by. `_` is no label."""
    plain = (name.rstrip(OPTIONAL + VARIADIC) for name in function.names)
    return ["" if name == "_" else name for name in plain]


def aligned(dialect: Dialect, overload: Closure, call: Call) -> Closure | None:
    """`overload` with one parameter for each argument of `call`; `None` if it cannot take them.

    The shared choice and the shared inference can then pair them by position.
    """
    function = overload.function
    if len(function.names) != len(function.params) or UNPACKED in call.names:
        return overload
    given = call.names or ("",) * len(call.args)
    place = _in_order if dialect.overloads == "labels" else _by_name
    places = place(function, given)
    required = (i for i, name in enumerate(function.names) if name[-1] not in OPTIONAL + VARIADIC)
    if places is None or not set(places).issuperset(required):
        return None
    params = tuple(function.params[each] for each in places)
    is_variadic = function.variadic and bool(params)
    return Closure(replace(function, params=params, optional=0, variadic=is_variadic), overload.env)


def _by_name(function: Function, given: tuple[str, ...]) -> list[int] | None:
    """Any argument may name its parameter, and a trailing lambda is for the last."""
    names, places, at = labels(function), [], 0
    for label in given:
        if label == TRAILING:
            at = len(names) - 1
        elif label:
            at = names.index(label) if label in names else -1
        if not 0 <= at < len(names):
            return None
        places.append(at)
        if not function.names[at].endswith(VARIADIC):
            at += 1
    return places


def _in_order(function: Function, given: tuple[str, ...]) -> list[int] | None:
    """Each argument has its parameter's label, and passes over those that may be left out."""
    names, at = labels(function), 0
    places: list[int] = []
    for label in given:
        if not label and places and function.names[places[-1]].endswith(VARIADIC):
            places.append(places[-1])
            continue
        fitting = [i for i in range(at, len(names)) if label in (names[i], TRAILING)]
        if label == TRAILING:
            fitting = [i for i in fitting if type(function.params[i]) is Function] or fitting[-1:]
            fitting.sort(key=lambda i: function.names[i].endswith(OPTIONAL))
        if not fitting:
            return None
        places.append(fitting[0])
        at = fitting[0] + 1
    return places
