"""How Rust binds names: the values of its `Positional`s, and the choice among implementations."""

from collections.abc import Callable

from msgspec.structs import replace

from synapse.facts.expressions import OUTSIDE, Alias, Call, Outside, Positional, Scope
from synapse.facts.language import Rules, World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Several,
    Value,
    options,
    several,
)
from synapse.languages.rust import impls, members, paths
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.foreign import STANDARD_CRATES, foreign_type, names_type
from synapse.languages.rust.members import OVERLOADED, Site

_SLICEABLE = frozenset({"Vec", "Array", "String"})


class RustRules(Rules):
    """References are not told from what they refer to, and a bound is an instance of its trait."""

    constructors = (v.CONSTRUCTOR,)
    breadth_first = True

    def member(self, world: World, value: Value, name: str) -> Value:
        return members.member(world, value, name)

    def positional(self, world: World, expr: Positional, env: Env | None) -> Value:
        evaluate = _SPECIALS.get(expr.op)
        return evaluate(world, expr, env) if evaluate else None

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        if type(callee) is Alias:
            made = world.instance(callee)
            return Class(made.type, made.args) if type(made) is Instance else made
        overloads = [
            o for o in options(callee) if type(o) is Closure and OVERLOADED in (o.env or ())
        ]
        if overloads:
            return _overload(world, overloads, call, env)
        return world.choose(callee, call, env)

    def step(self, world: World, value: Value, name: str) -> Value:
        if name == v.DEREFERENCE:
            is_pointer = type(value) is Instance and _is_a(world, value, "Box")
            return members.member(world, value, v.TARGET) if is_pointer else value
        if name == v.SLICE:
            is_owner = type(value) is Instance and v.name_of(value.type) in _SLICEABLE
            return members.member(world, value, v.TARGET) if is_owner else value
        if name == v.OPERATE:
            if type(value) is Outside or (type(value) is Instance and v.is_foreign(value.type)):
                return value
            name = v.OUTPUT
        return members.member(world, value, name)


def _overload(world: World, overloads: list[Closure], call: Call, env: Env | None) -> Value:
    """The one `impl` of a generic trait that the arguments can mean. Two are no answer."""
    scored = []
    for closure in overloads:
        pairs = zip(closure.function.params, call.args[closure.skip :], strict=False)
        verdicts = [
            impls.fits(world, wanted, world.evaluate(given, env)) for wanted, given in pairs
        ]
        if all(verdicts):
            scored.append((verdicts.count(impls.EXACTLY), closure))
    best = max((score for score, _ in scored), default=0)
    fitting = {closure.function.symbol: closure for score, closure in scored if score == best}
    receiver = (overloads[0].env or {})[OVERLOADED]
    if type(receiver) is Instance and v.is_foreign(receiver.type) and not best:
        return OUTSIDE  # which has implementations of its own
    return fitting.popitem()[1] if len(fitting) == 1 else None


def _path(world: World, expr: Positional, env: Env | None) -> Value:
    def compute() -> Value:
        found, rest = paths.resolve(world, expr)
        value = world.value_of(found)
        for index, name in enumerate(rest, 1):
            space = expr.words[1] if index == len(rest) else v.TYPES
            value = members.associated(world, world.instance(value), space + name, None)
        return value

    return world.once(expr.words, compute)


def _foreign(world: World, expr: Positional, env: Env | None) -> Value:
    def compute() -> Value:
        if names_type(expr.words[-1]) and not (
            len(expr.words[-1]) > 3 and expr.words[-1].isupper()
        ):
            return Class(foreign_type(world, expr.words))
        is_standard = expr.words[0] in STANDARD_CRATES
        described = world.declared(v.STANDARD, expr.words[-1]) if is_standard else ()
        return world.value_of(described) or OUTSIDE

    return world.once(expr, compute)


def _imported(world: World, expr: Positional, env: Env | None) -> Value:
    return world.value_of(paths.imported(world, expr))


def _source(world: World, expr: Positional, env: Env | None) -> Value:
    return several(paths.source(world, expr.words[0], expr.words[1:]))


def _everything(world: World, expr: Positional, env: Env | None) -> Value:
    modules = options(_imported(world, Positional(v.USE, expr.words), env))
    found = (d for m in modules if type(m) is Scope for d in paths.public_items(world, m.key))
    return Several(tuple(o for d in found for o in options(world.value_of((d,)))))


def _method(world: World, expr: Positional, env: Env | None) -> Value:
    scope, trait, reference, name = expr.words
    receiver = world.evaluate(expr.operands[0], env)
    return members.method(world, receiver, name, Site(scope, trait, reference))


def _associated(world: World, expr: Positional, env: Env | None) -> Value:
    scope, trait, name = expr.words
    owner = world.evaluate(expr.operands[0], env)
    if type(owner) is Instance and (v.is_foreign(owner.type) or impls.is_trait(owner.type)):
        first = world.evaluate(expr.operands[1], env)
        found = members.implementation(world, first, owner, name)
        if found and all(type(option) is Closure and option.skip for option in options(found)):
            return found
        if name == "clone" and type(first) is Instance and first.type.scope == owner.type.scope:
            owner = first  # `Arc::clone(&shared)` has the arguments of what it clones
    return members.associated(world, owner, name, Site(scope, trait))


def _qualified(world: World, expr: Positional, env: Env | None) -> Value:
    owner, trait = (world.evaluate(operand, env) for operand in expr.operands)
    (name,) = expr.words
    found = members.implementation(world, owner, trait, name)
    if found is None and name.startswith(v.TYPES):
        found = members.member(world, owner, name)
    return found or members.associated(world, trait, name, None)


def _bound(world: World, expr: Positional, env: Env | None) -> Value:
    """A trait whose associated types are given, which then count as further type parameters."""
    trait, *values = (world.evaluate(operand, env) for operand in expr.operands)
    if type(trait) is not Instance:
        return trait
    generics = trait.type.generics
    args = (trait.args + (None,) * len(generics))[: len(generics)]
    return Instance(replace(trait.type, generics=generics + expr.words), (*args, *values))


def _part(world: World, expr: Positional, env: Env | None) -> Value:
    """A field of the struct or variant that a pattern names."""
    variant, field = expr.words
    found = []
    for made in options(world.evaluate(expr.operands[0], env)):
        is_variant = type(made) is Closure
        owner = world.result(made) if is_variant else world.instance(made) or made
        if type(owner) is Instance:
            matched = world.evaluate(expr.operands[1], env) if owner.type.generics else None
            if type(matched) is Instance and matched.type.scope == owner.type.scope:
                owner = matched
            name = f"{variant}.{field}" if is_variant else field
            found.append(members.member(world, owner, v.FIELDS + name))
    return several(found)


def _completed(world: World, expr: Positional, env: Env | None) -> Value:
    written, inferred = (world.evaluate(operand, env) for operand in expr.operands)
    if type(written) is not Instance or type(inferred) is not Instance:
        return written or inferred
    collects = _is_a(world, inferred, "Vec") and any(
        _is_a(world, written, collection) for collection in ("Sequence", "HashSet")
    )
    if written.type.scope != inferred.type.scope and not collects:
        return written
    padded = written.args + (None,) * len(inferred.args)
    args = tuple(ours or theirs for ours, theirs in zip(padded, inferred.args, strict=False))
    return Instance(written.type, args or written.args)


def _is_a(world: World, value: Instance, standard: str) -> bool:
    return v.is_foreign(value.type) and any(
        type(ancestor) is Instance and v.name_of(ancestor.type) == standard
        for ancestor in world.ancestors(value)
    )


_SPECIALS: dict[str, Callable[[World, Positional, Env | None], Value]] = {
    v.PATH: _path,
    v.FOREIGN: _foreign,
    v.USE: _imported,
    v.FILE: _imported,
    v.CRATE: _imported,
    v.SOURCE: _source,
    v.EVERYTHING: _everything,
    v.METHOD: _method,
    v.ASSOCIATED: _associated,
    v.QUALIFIED: _qualified,
    v.BOUND: _bound,
    v.PART: _part,
    v.COMPLETED: _completed,
}
