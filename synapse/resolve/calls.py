"""What a call runs and gives: overloads, type arguments and the parameters of callbacks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from synapse.facts.expressions import (
    CALL,
    SELF,
    Alias,
    Call,
    Either,
    Expr,
    Function,
    Local,
    Of,
    Passed,
    Tuple,
    TypeOf,
    Var,
)
from synapse.facts.file import PRELUDE
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Items,
    Several,
    Value,
    options,
    several,
    unnamed,
)

if TYPE_CHECKING:
    from synapse.resolve.evaluator import Evaluator

_NO_ARGUMENTS = Call(Local(0))


def choose(world: Evaluator, callee: Value, call: Call, env: Env | None) -> Value:
    """`World.choose`."""
    if type(callee) is Instance:
        callee = unnamed(world.member(callee, CALL))
    if type(callee) is not Several:
        return callee
    overloads = [option for option in callee.options if type(option) is Closure]
    others = [option for option in callee.options if type(option) is not Closure]
    fitting = [closure for closure in overloads if takes(closure, call)] or overloads
    if len(fitting) > 1:
        scores = [_fit(world, closure, call, env) for closure in fitting]
        fitting = [c for c, score in zip(fitting, scores, strict=True) if score == max(scores)]
    # Signatures that fold into one symbol are tried in order, and the first that fits is taken.
    first = {(c.function.symbol, id(c.env)): c for c in reversed(fitting)}
    return several([*reversed(first.values()), *others])


def result(world: Evaluator, callee: Value, call: Call | None, env: Env | None) -> Value:
    """`World.result`."""
    call = call or _NO_ARGUMENTS
    if type(callee) is Closure:
        function = callee.function
        bindings = bind(world, callee, call, env) if function.generics else callee.env
        return world.returned(function.returns, bindings)
    if type(callee) is Class:
        return _construct(world, callee, call, env)
    if type(callee) is Alias:
        return world.instance(callee)
    if type(callee) is Several:
        return several(world.result(option, call, env) for option in callee.options)
    if type(callee) is Instance:
        method = unnamed(world.member(callee, CALL))
        return world.result(method, call, env) if type(method) is Closure else None
    return None


def passed(world: Evaluator, expr: Passed) -> Value:
    """The parameter of a lambda, from the signature of the function that it is handed to."""
    call = world.slots[expr.call.index]
    if type(call) is not Call:
        return None
    for callee in options(world.callee(expr.call.index)):
        generics: tuple[str, ...] = ()
        if type(callee) is Class:
            generics = callee.type.generics
            callee = _constructor(world, callee, call, None)
        if type(callee) is not Closure:
            continue
        parameter = _parameter(callee.function, expr.position - callee.skip)
        if parameter is None:
            continue
        bindings = bind(world, callee, call, None, generics, before=expr.position)
        for expected in options(world.evaluate(parameter, bindings)):
            if type(expected) is Instance:
                expected = unnamed(world.member(expected, CALL))
            if type(expected) is not Closure:
                continue
            index = expr.index + 1 if expected.function.explicit_receiver else expr.index
            if own := _parameter(expected.function, index):
                return world.evaluate(own, expected.env)
    return None


def bind(
    world: Evaluator,
    closure: Closure,
    call: Call,
    env: Env | None,
    generics: tuple[str, ...] = (),
    before: int | None = None,
) -> Env:
    """The type parameters of a call. Lambdas count only `before` a position: later ones wait."""
    function = closure.function
    generics = generics or function.generics
    bindings: dict[str, Value] = dict.fromkeys(generics)
    for name, argument in zip(generics, call.type_args, strict=False):
        bindings[name] = world.evaluate(argument, env)
    for position, argument in enumerate(call.args[closure.skip :], closure.skip):
        if None not in bindings.values():
            break
        parameter = _parameter(function, position - closure.skip)
        waits = before is not None and position >= before and world.is_lambda(argument)
        if parameter is not None and not waits:
            world.infer(parameter, world.evaluate(argument, env), bindings)
    known = {name: value for name, value in bindings.items() if value is not None}
    return {**closure.env, **known} if closure.env else known


def infer(world: Evaluator, pattern: Expr, value: Value, bindings: dict[str, Value]) -> None:
    """`World.infer`."""
    if type(pattern) is Var:
        if pattern.name in bindings and bindings[pattern.name] is None:
            bindings[pattern.name] = value
        if pattern.name != SELF:
            world.infer(pattern.bound, value, bindings)
    elif type(pattern) is Of:
        _infer_type_arguments(world, pattern, value, bindings)
    elif type(pattern) is Either:
        for option in sorted(pattern.options, key=lambda option: type(option) is Var):
            world.infer(option, value, bindings)
    elif type(pattern) is Function and isinstance(value, Closure | Class | Instance):
        world.infer(pattern.returns, world.result(value), bindings)
    elif type(pattern) is TypeOf:
        classes = several(option for option in options(value) if type(option) is Class)
        world.infer(pattern.instance, world.instance(classes), bindings)
    elif type(pattern) is Tuple and type(value) is Items:
        for item, held in zip(pattern.items, value.items, strict=False):
            world.infer(item, held, bindings)


def _infer_type_arguments(
    world: Evaluator, pattern: Of, value: Value, bindings: dict[str, Value]
) -> None:
    for wanted in options(world.evaluate(pattern.type)):
        found: tuple[Value, ...] = ()
        if type(wanted) is Alias and not wanted.generics:
            world.infer(wanted.value, value, bindings)
        elif type(wanted) is Alias:
            inner: dict[str, Value] = dict.fromkeys(wanted.generics)
            world.infer(wanted.value, value, inner)
            found = tuple(inner.values())
        elif type(wanted) is Class and type(value) is Closure:  # a lambda for a callable type
            inner = dict.fromkeys(wanted.type.generics)
            for declaration in world.declared(wanted.type.scope, CALL):
                world.infer(declaration.value, value, inner)
            found = tuple(inner.values())
        elif type(wanted) is Class and pattern.args and (seen := _as(world, value, wanted)):
            found = seen.args
        for argument, held in zip(pattern.args, found, strict=False):
            world.infer(argument, held, bindings)


def _as(world: Evaluator, value: Value, wanted: Class | Instance) -> Instance | None:
    """`value` as an instance of its ancestor `wanted`."""
    for option in options(value):
        if type(option) is Instance:
            for ancestor in world.ancestors(option):
                if type(ancestor) is Instance and ancestor.type.scope == wanted.type.scope:
                    return ancestor
    return None


def _construct(world: Evaluator, made: Class, call: Call, env: Env | None) -> Instance:
    generics = made.type.generics
    if made.args or not generics:
        return Instance(made.type, made.args)
    constructor = _constructor(world, made, call, env) or Closure(Function())
    bindings = bind(world, constructor, call, env, generics)
    return Instance(made.type, tuple(bindings.get(name) for name in generics))


def _constructor(world: Evaluator, made: Class, call: Call, env: Env | None) -> Closure | None:
    for name in world.rules.constructors:
        member = unnamed(world.member(Instance(made.type, made.args), name))
        for option in options(choose(world, member, call, env)):
            if type(option) is Closure:
                return option
    return None


def _parameter(function: Function, position: int) -> Expr | None:
    if 0 <= position < len(function.params):
        return function.params[position]
    return function.params[-1] if function.variadic and function.params and position > 0 else None


def takes(closure: Closure, call: Call) -> bool:
    """Whether the number of arguments fits."""
    function = closure.function
    given = len(call.args) + len(call.keywords) - closure.skip
    least = len(function.params) - function.optional - function.variadic
    return least <= given and (function.variadic or given <= len(function.params))


def _fit(world: Evaluator, closure: Closure, call: Call, env: Env | None) -> tuple[int, ...]:
    """Higher is better: no argument that cannot fit, then no spreading, then the closest types."""
    scores = []
    for position, argument in enumerate(call.args[closure.skip :]):
        parameter = _parameter(closure.function, position)
        wanted = world.evaluate(parameter, closure.env) if parameter else None
        given = Closure(Function()) if world.is_lambda(argument) else world.evaluate(argument, env)
        fits = (_accepts(world, w, g) for w in options(wanted) for g in options(given))
        scores.append(max(fits, default=1))
    return 0 not in scores, sum(scores), not closure.function.variadic


def _accepts(world: Evaluator, wanted: Value, given: Value) -> int:
    verdict = world.rules.accepts(world, wanted, given)
    if verdict is not None:
        return verdict
    if type(wanted) is Closure:
        return 2 if type(given) is Closure else 1
    if type(wanted) is not Instance or type(given) is not Instance:
        return 1
    if wanted.type.scope == given.type.scope:
        return 3
    if _as(world, given, wanted):
        return 2
    # The prelude and outside bases leave out ancestors, so only a project type is ruled out.
    return int(wanted.type.symbol.startswith(PRELUDE))
