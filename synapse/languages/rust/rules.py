"""How Rust binds names: the values of its forms, and the choice among implementations."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from synapse.facts.expressions import OUTSIDE, Alias, Call, Outside, Scope
from synapse.facts.forms import AnyForm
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
from synapse.languages.rust import forms, impls, members, paths
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.foreign import LIBRARIES, described, foreign_type, names_type
from synapse.languages.rust.members import OVERLOADED
from synapse.languages.rust.missed import likely_place

_SLICEABLE = frozenset({"Vec", "Array", "String"})


class RustRules(Rules):
    """References are not told from what they refer to, and a bound is an instance of its trait."""

    constructors = (v.CONSTRUCTOR,)
    breadth_first = True
    libraries = LIBRARIES

    def member(self, world: World, value: Value, name: str) -> Value:
        return members.member(world, value, name)

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        evaluate = _EVALUATORS.get(type(form))
        return evaluate(world, form, env) if evaluate else None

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


def _path(world: World, path: forms.Path, env: Env | None) -> Value:
    def compute() -> Value:
        found, rest = paths.resolve(world, path)
        value = world.value_of(found)
        for index, name in enumerate(rest, 1):
            space = path.space if index == len(rest) else v.TYPES
            value = members.associated(world, world.instance(value), space + name, None)
        return value

    return world.once(path, compute)


def _foreign(world: World, path: forms.Foreign, env: Env | None) -> Value:
    def compute() -> Value:
        crate, name = path.segments[0], path.segments[-1]
        is_constant = len(name) > 3 and name.isupper()
        if names_type(name) and not is_constant:
            return Class(foreign_type(world, path.segments))
        return world.value_of(described(world, crate, name)) or OUTSIDE

    return world.once(path, compute)


def _imported(world: World, item: paths.Importing, env: Env | None) -> Value:
    return world.value_of(paths.imported(world, item))


def _last_module(world: World, form: forms.LastModule, env: Env | None) -> Value:
    if place := likely_place(world, form.use):
        world.suspect(v.file_of_scope(form.use.scope), place)
    return several(paths.last_module(world, form.use))


def _public_items(world: World, form: forms.PublicItems, env: Env | None) -> Value:
    modules = options(_imported(world, form.module, env))
    found = (d for m in modules if type(m) is Scope for d in paths.public_items(world, m.key))
    return Several(tuple(o for d in found for o in options(world.value_of((d,)))))


def _method(world: World, form: forms.Method, env: Env | None) -> Value:
    return members.method(world, world.evaluate(form.receiver, env), form.name, form.site)


def _associated(world: World, form: forms.Associated, env: Env | None) -> Value:
    owner, name = world.evaluate(form.owner, env), form.name
    if type(owner) is Instance and (v.is_foreign(owner.type) or impls.is_trait(owner.type)):
        first = world.evaluate(form.first_argument, env)
        found = members.implementation(world, first, owner, name)
        if found and all(type(option) is Closure and option.skip for option in options(found)):
            return found
        if name == "clone" and type(first) is Instance and first.type.scope == owner.type.scope:
            owner = first  # `Arc::clone(&shared)` has the arguments of what it clones
    return members.associated(world, owner, name, form.site)


def _qualified(world: World, form: forms.Qualified, env: Env | None) -> Value:
    owner, trait = world.evaluate(form.owner, env), world.evaluate(form.trait, env)
    found = members.implementation(world, owner, trait, form.name)
    if found is None and form.name.startswith(v.TYPES):
        found = members.member(world, owner, form.name)
    return found or members.associated(world, trait, form.name, None)


def _bound(world: World, form: forms.Bound, env: Env | None) -> Value:
    """The associated types that are given count as further type parameters of the trait."""
    trait = world.evaluate(form.trait, env)
    values = [world.evaluate(value, env) for value in form.values]
    if type(trait) is not Instance:
        return trait
    generics = trait.type.generics
    args = (trait.args + (None,) * len(generics))[: len(generics)]
    return Instance(replace(trait.type, generics=generics + form.names), (*args, *values))


def _part(world: World, form: forms.Part, env: Env | None) -> Value:
    found = []
    for made in options(world.evaluate(form.constructor, env)):
        is_variant = type(made) is Closure
        owner = world.result(made) if is_variant else world.instance(made) or made
        if type(owner) is Instance:
            matched = world.evaluate(form.matched, env) if owner.type.generics else None
            if type(matched) is Instance and matched.type.scope == owner.type.scope:
                owner = matched
            name = f"{form.variant}.{form.field}" if is_variant else form.field
            found.append(members.member(world, owner, v.FIELDS + name))
    return several(found)


def _completed(world: World, form: forms.Completed, env: Env | None) -> Value:
    written, inferred = world.evaluate(form.written, env), world.evaluate(form.inferred, env)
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


_EVALUATORS: dict[type, Callable[[World, Any, Env | None], Value]] = {
    forms.Path: _path,
    forms.Foreign: _foreign,
    forms.Use: _imported,
    forms.Private: lambda world, form, env: world.locate(form.item, env),
    forms.ModuleFile: _imported,
    forms.Crate: _imported,
    forms.LastModule: _last_module,
    forms.PublicItems: _public_items,
    forms.Method: _method,
    forms.Associated: _associated,
    forms.Qualified: _qualified,
    forms.Bound: _bound,
    forms.Part: _part,
    forms.Completed: _completed,
}
