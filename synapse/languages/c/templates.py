"""The arguments of templates: deducing them, and choosing the specialisation that they name."""

from collections.abc import Hashable, Sequence

from msgspec.structs import replace

from synapse.facts.expressions import (
    OUTSIDE,
    Alias,
    Call,
    Expr,
    Function,
    Outside,
    Scope,
    Type,
    form_of,
)
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Several, Value, options
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.qualifiers import bare, unqualified
from synapse.model.ids import last_name_of

_PARAMETER = "c:parameter:"  # + its name: the scope of a type that stands for any


def class_name(instance: Instance | Class) -> str:
    """The bare name of a class."""
    if instance.type.scope.startswith(c.SPECIALISED):
        return instance.type.scope.removeprefix(c.SPECIALISED)
    symbol = instance.type.symbol
    return symbol and last_name_of(symbol)


def identity(value: Value) -> Hashable:
    """What tells one type from another, with its arguments, as a key."""
    if type(value) is Instance or type(value) is Class:
        return value.type.scope, *map(identity, value.args)
    if type(value) is Several:
        return tuple(map(identity, value.options))
    return value if isinstance(value, Alias | Scope | Outside) else None


def specialised(world: World, instance: Instance) -> Instance | Outside | None:
    """`instance` as one of the specialisation that its arguments choose; `None` for the primary
    template, and `OUTSIDE` where a dependency's type would decide."""
    is_undefined = instance.type.scope.startswith(c.SPECIALISED)
    if not is_undefined and (not instance.args or instance.type.symbol[:1] in ("", PRELUDE)):
        return None
    own = [
        (each, made.type)
        for each in _specialisations(world, class_name(instance), c.RECORD)
        if type(made := world.evaluate(each.value)) is Class
        and any(_is_class(v, instance.type) for v in options(world.evaluate(each.primary)))
    ]
    fitting: list[tuple[int, Instance]] = []
    is_open = False
    for each, made_type in own:
        any_types: Env = {name: Instance(Type(_PARAMETER + name)) for name in made_type.generics}
        pattern = [world.evaluate(argument, any_types) for argument in each.arguments]
        bound: dict[str, Value] = {}
        verdict = agree(pattern, instance.args, bound) if instance.args else None
        if verdict:
            arguments = tuple(map(bound.get, made_type.generics))
            fitting.append((sum(map(_detail, pattern)), Instance(made_type, arguments)))
        elif verdict is None and OUTSIDE in pattern and OUTSIDE in instance.args:
            is_open = True
    if fitting:
        return max(fitting, key=lambda pair: pair[0])[1]
    if is_undefined and len(own) == 1:
        return Instance(own[0][1])
    return OUTSIDE if is_open else None


def specialised_class(world: World, made: Class | Instance) -> Class:
    """`specialised`, for naming or constructing a class."""
    chosen = specialised(world, Instance(made.type, made.args))
    found = chosen if type(chosen) is Instance else made
    return Class(found.type, found.args)


def instantiated(world: World, closure: Closure, name: str, call: Call, env: Env | None) -> Closure:
    """The function template `name` as `call` makes it, or the specialisation that this names."""
    function = closure.function
    given = [
        _deducible(world, *pair, env) for pair in zip(function.params, call.args, strict=False)
    ]
    bound = _deduce(world, function, [world.evaluate(each, env) for each in call.type_args], given)
    for each in _specialisations(world, name, c.FUNCTION) if name else ():
        if _specialises(world, each, closure, bound):
            return Closure(replace(function, symbol=_function(each).symbol, generics=()), bound)
    known = {name: value for name, value in bound.items() if value is not None}
    return Closure(replace(function, generics=()), {**(closure.env or {}), **known})


def takes_type_arguments(function: Function, count: int) -> bool:
    """Whether so many written arguments leave no parameter of the template without one."""
    generics = function.generics
    if count > len(generics):
        return bool(generics) and generics[-1].endswith(c.PACK)
    deducible = repr(function.params)
    left = [name for name in generics[count:] if not name.endswith((c.PACK, c.DEFAULTED))]
    return all(repr(name) in deducible for name in left)


def agree(pattern: Sequence[Value], given: Sequence[Value], bound: dict[str, Value]) -> bool | None:
    """Whether two lists of types are the same; `None` if that is not evident."""
    verdicts = [_agree(*pair, bound) for pair in zip(pattern, given, strict=False)]
    if False in verdicts:
        return False
    return None if None in verdicts or len(pattern) > len(given) else True


def _agree(pattern: Value, given: Value, bound: dict[str, Value]) -> bool | None:
    if type(pattern) is Instance and pattern.type.scope.startswith(_PARAMETER):
        name = pattern.type.scope.removeprefix(_PARAMETER)
        if name in bound:
            return _agree(bound[name], given, {})
        bound[name] = given
        return True
    if type(pattern) is not Instance or type(given) is not Instance:
        is_foreign = {type(pattern), type(given)} == {Instance, Outside}
        return False if is_foreign else None
    if pattern.type.scope != given.type.scope:
        return False
    return agree(pattern.args, given.args or (None,) * len(pattern.args), bound)


def _detail(pattern: Value) -> int:
    """How much of a pattern is fixed."""
    if type(pattern) is not Instance or pattern.type.scope.startswith(_PARAMETER):
        return 0
    return 1 + sum(map(_detail, pattern.args))


def _deducible(world: World, parameter: Expr, argument: Expr, env: Env | None) -> Value:
    """Only a plain reference passes the `const` of its argument on."""
    reference, value = form_of(parameter, forms.Reference), world.evaluate(argument, env)
    return value if reference and not reference.constant else bare(value)


def _deduce(
    world: World, function: Function, written: Sequence[Value], given: Sequence[Value]
) -> dict[str, Value]:
    bound: dict[str, Value] = dict.fromkeys(function.generics)
    bound.update(zip(function.generics, written, strict=False))
    for parameter, value in zip(function.params, given, strict=False):
        if None in bound.values():
            world.infer(unqualified(parameter), value, bound)
    return bound


def _specialises(
    world: World, candidate: forms.Specialisation, primary: Closure, bound: dict[str, Value]
) -> bool:
    """Its arguments may be written, or follow from its parameters and its result."""
    own, function = _function(candidate), primary.function
    if len(own.params) != len(function.params):
        return False
    written = [world.evaluate(each) for each in candidate.arguments]
    its = _deduce(world, function, written, [world.evaluate(unqualified(p)) for p in own.params])
    world.infer(unqualified(function.returns), world.evaluate(unqualified(own.returns)), its)
    if not agree(list(its.values()), list(bound.values()), {}):
        return False
    wanted = [world.evaluate(each, {**(primary.env or {}), **its}) for each in function.params]
    if agree([world.evaluate(each) for each in own.params], wanted, {}) is False:
        return False
    named = options(world.evaluate(candidate.primary))
    return any(type(each) is Closure and each.function == function for each in named)


def _specialisations(world: World, name: str, kind: str) -> list[forms.Specialisation]:
    return c.forms_in(world.declared(c.SPECIALISED + name, kind), forms.Specialisation)


def _function(specialisation: forms.Specialisation) -> Function:
    assert type(specialisation.value) is Function
    return specialisation.value


def _is_class(value: Value, wanted: Type) -> bool:
    return type(value) is Class and value.type.scope == wanted.scope
