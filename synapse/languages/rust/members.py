"""Methods, fields and associated items, in the order in which the compiler seeks them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Final

from synapse.facts.expressions import CALL, OUTSIDE, SELF, Expr, Of, Outside, Type, Var
from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.language import World
from synapse.facts.values import Closure, Instance, Items, Value, options, several
from synapse.languages.rust import impls, paths
from synapse.languages.rust import vocabulary as v
from synapse.languages.rust.foreign import GLOBALS
from synapse.languages.rust.forms import Site
from synapse.languages.rust.impls import EXACTLY, NEVER, Offer
from synapse.languages.rust.receivers import reached_first

# Marks a method that only a call's arguments can confirm, such as one of `From<T>`. It is a key in
# the method's environment, and holds the receiver.
OVERLOADED: Final = "#overloaded"

_MOST_DEREFERENCES = 6
_ANY = v.type_scope(PRELUDE, "Any")


def member(world: World, value: Value, name: str) -> Value:
    """A field or an associated type, of `value` or of what it points to."""
    if name == v.TARGET or name == v.CONSTRUCTOR:
        return _direct(world, value, name, None)
    for step in _dereferences(world, value):
        if type(step) is Items and name[1:].isdecimal():
            return several(step.items[int(name[1:]) :][:1])
        if name == CALL and (functions := [o for o in options(step) if type(o) is Closure]):
            return functions[0]
        if (found := _direct(world, step, name, None)) is not None:
            return found
    return None


def method(world: World, receiver: Value, name: str, site: Site) -> Value:
    """What `receiver.name()` calls."""
    steps = []
    for step in _dereferences(world, receiver):
        found = options(_direct(world, step, name, site))
        if methods := [m for m in found if type(m) is Closure and m.function.explicit_receiver]:
            return several(methods)
        steps.append(step)
    return _implied(world, steps, name, site)


def associated(world: World, owner: Value, name: str, site: Site | None) -> Value:
    """What `Owner::name` is."""
    found = _direct(world, owner, name, site)
    if found is None and owner is not None:
        found = _implied(world, [owner], name, site)
    return _through_type(found)


def implementation(world: World, owner: Value, trait: Value, name: str) -> Value:
    """What `<Owner as Trait>::name` is, if an `impl` says so."""
    if type(trait) is not Instance or type(owner) is not Instance:
        return None
    offers = [
        offer
        for offer in impls.offers(world, owner.type, name)
        if offer.impl.trait
        and offer.impl.trait.scope == trait.type.scope
        and impls.fits(world, offer.impl.trait_type, trait)
    ]
    return _through_type(_best(world, offers, owner))


def _dereferences(world: World, value: Value) -> Iterator[Value]:
    for _ in range(_MOST_DEREFERENCES):
        if value is None:
            return
        yield value
        value = _direct(world, value, v.TARGET, None)


def _direct(world: World, value: Value, name: str, site: Site | None) -> Value:
    if type(value) is not Instance:  # the bounds of a parameter, or the branches of a `match`
        found = (_direct(world, o, name, site) for o in options(value) if type(o) is Instance)
        return several(found)
    if value.args:
        return _own(world, value, name) or _implemented(world, value, name, site)
    return world.once(
        (value.type.scope, name, site),
        lambda: _own(world, value, name) or _implemented(world, value, name, site),
    )


def _own(world: World, value: Instance, name: str) -> Value:
    """A field, a variant, or an item of a trait or of one that it extends."""
    for ancestor in world.ancestors(value):
        if type(ancestor) is Instance:
            generics = ancestor.type.generics
            if name in generics and (bound := ancestor.args[generics.index(name) :][:1]):
                return bound[0]
            if declarations := world.declared(ancestor.type.scope, name):
                return _declared(world, declarations, ancestor, value)
    return None


def _declared(
    world: World, declarations: Sequence[Declaration], holder: Value, receiver: Value
) -> Value:
    env = {SELF: receiver}
    if type(holder) is Instance:
        env.update(zip(holder.type.generics, holder.args, strict=False))
    return world.value_of(declarations, env)


def _implemented(world: World, value: Instance, name: str, site: Site | None) -> Value:
    if name.startswith(v.FIELDS) or not (offers := impls.offers(world, value.type, name)):
        return None
    if site and (len(offers) > 1 or v.is_foreign(value.type)):
        # A type from outside has methods that we do not know, so only a visible trait may answer.
        visible = [offer for offer in offers if _is_visible(world, offer, site)]
        offers = visible if visible or v.is_foreign(value.type) else offers
    return _best(world, offers, value, site.reference if site else None)


def _best(world: World, offers: list[Offer], value: Value, reference: str | None = None) -> Value:
    if type(value) is Instance and value.args:
        if type(first := value.args[0]) is Instance:
            offers = [o for o in offers if o.impl.holds in ("", first.type.scope)]
        offers = [offer for offer in offers if impls.fits(world, offer.impl.self_type, value)]
    if len(offers) > 1:
        if reference is None or not any(offer.impl.reference for offer in offers):
            offers = _preferring(offers, lambda offer: not offer.impl.reference)
        else:
            offers = reached_first(world, offers, reference)
        offers = _preferring(offers, lambda offer: offer.impl.is_inherent)
        if reference == v.PERHAPS_REFERENCE and len({o.impl.reference for o in offers}) > 1:
            return _common_declaration(world, offers, value)
    # Twins under `cfg` are for the same type. Of other blocks only one is meant, we know not which.
    rivals = len(offers) > 1 and len({offer.impl.self_type for offer in offers}) > 1
    if rivals and (declared := _common_declaration(world, offers, value)):
        return declared
    return several([_offered(world, offer, value, rivals) for offer in offers])


def _common_declaration(world: World, offers: list[Offer], value: Value) -> Value:
    """The method as the project's trait declares it, if all the offers are of that trait."""
    trait = offers[0].impl.trait
    if trait is None or not impls.is_trait(trait) or any(o.impl.trait != trait for o in offers):
        return None
    found = _declared(
        world, world.declared(trait.scope, offers[0].declarations[0].name), None, value
    )
    return found if type(found) is Closure else None


def _preferring(offers: list[Offer], test: Callable[[Offer], bool]) -> list[Offer]:
    return list(filter(test, offers)) or offers


def _offered(world: World, offer: Offer, value: Value, has_rivals: bool) -> Value:
    impl = offer.impl
    env: dict[str, Value] = dict.fromkeys(impl.generics)
    if env:
        world.infer(impl.self_type, value, env)
    if offer.inherited:
        return _declared(world, offer.declarations, world.evaluate(impl.trait_type, env), value)
    if has_rivals or (type(impl.trait_type) is Of and impl.trait_type.args):
        env[OVERLOADED] = value
    return world.value_of(offer.declarations, env)


def _implied(world: World, steps: list[Value], name: str, site: Site | None) -> Value:
    """A method that no `impl` names the type for: blanket, derived or foreign."""
    if not steps:
        return None
    blankets = impls.blanket_offers(world, name)
    if blankets := [offer for offer in blankets if not site or _is_visible(world, offer, site)]:
        for step in steps:
            if found := _blanket(world, blankets, step):
                return found
    if universal := world.declared(_ANY, name):
        return _declared(world, universal, None, steps[-1])
    if blankets or not all(map(_is_closed, options(steps[-1]))):
        return None
    return OUTSIDE if not site or not _is_trait_method(world, name, site) else None


def _blanket(world: World, offers: list[Offer], value: Value) -> Value:
    def verdict(offer: Offer) -> int:
        pattern: Expr = offer.impl.self_type
        bounds = world.evaluate(pattern) if type(pattern) is Var else None
        # `impl<T: Show> Show for &T` only passes a call on, and references are not told apart.
        return NEVER if offer.impl.reference else impls.satisfies(world, value, bounds)

    verdicts = [verdict(offer) for offer in offers]
    # An outside type may well have a method of that name, and not meet an outside bound.
    least = max(*verdicts, EXACTLY if _is_closed(value) else impls.PERHAPS)
    return _best(
        world, [o for o, each in zip(offers, verdicts, strict=True) if each >= least], value
    )


def _is_closed(value: Value) -> bool:
    """Whether the project can have given `value` no methods but those of its traits."""
    if type(value) is Instance:
        return v.is_foreign(value.type)
    return isinstance(value, Outside | Items | Closure)


def _is_trait_method(world: World, name: str, site: Site) -> bool:
    traits = (d.value for each in world.declared_in(v.TRAITS + name).values() for d in each)
    return any(type(t) is Type and paths.is_in_scope(world, site.scope, t) for t in traits)


def _is_visible(world: World, offer: Offer, site: Site) -> bool:
    trait = offer.impl.trait
    if trait is None or v.name_of(trait) == site.trait:
        return True
    if v.is_foreign(trait) and v.name_of(trait) in GLOBALS:
        return True
    return paths.is_in_scope(world, site.scope, trait)


def _through_type(found: Value) -> Value:
    """Methods as `Type::method(receiver)` calls them."""
    return several(
        Closure(o.function, o.env, skip=1)
        if type(o) is Closure and o.function.explicit_receiver
        else o
        for o in options(found)
    )
