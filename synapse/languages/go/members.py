"""Fields and methods, own and promoted, and what lies under a named type."""

from collections.abc import Sequence

from synapse.facts.expressions import OUTSIDE, Attr, Expr, Import, Of, Type, form_of
from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.language import World
from synapse.facts.values import Closure, Env, Instance, Items, Value, options, several
from synapse.languages.go.builds import narrow
from synapse.languages.go.embeddable import standard_methods
from synapse.languages.go.forms import Method, StandardMethods
from synapse.languages.go.packages import imports_of
from synapse.languages.go.vocabulary import KEY
from synapse.model.ids import kind_of

_MOST_EMBEDDED = 64


def type_member(world: World, instance: Instance, name: str, viewer: Value = None) -> Value:
    """The shallowest field or method `name`. Twins are narrowed to those that suit `viewer`."""
    if declarations := _declared(world, instance, name):
        return _value(world, instance, declarations, viewer)
    return promoted(world, instance, name, viewer)


def promoted(world: World, instance: Instance, name: str, viewer: Value = None) -> Value:
    """The member `name` that `instance` has from other types."""
    outside = instance.type.symbol.startswith(PRELUDE)
    for owner in lineage(world, instance)[1:]:
        if type(owner) is StandardMethods and name in owner.names:
            return OUTSIDE
        if type(owner) is not Instance:
            outside |= owner is not None
        elif declarations := _declared(world, owner, name):
            return _value(world, owner, declarations, viewer)
        else:
            outside |= owner.type.symbol.startswith(PRELUDE)
    return OUTSIDE if outside else None


def lineage(world: World, instance: Instance) -> Sequence[Value]:
    """`instance`, then what it embeds or is defined as, level by level.

    A type that another is defined as lends its fields but not its methods, and is marked `above`.
    """
    if not instance.type.bases:
        return (instance,)
    if instance.args:
        return _lineage(world, instance).items
    key = "go:lineage", fields_scope(instance.type)
    known = world.once(key, lambda: _lineage(world, instance))
    return known.items if type(known) is Items else (instance,)


def underlying(world: World, value: Value) -> Value:
    """The container or function that `value` is, whatever its type is called."""
    if type(value) is not Instance:
        return value
    return next((each for each in lineage(world, value) if type(each) is not Instance), None)


def part(world: World, value: Value, step: str) -> Value:
    """The key or the element of a container, or of what an iterator function yields."""
    value = underlying(world, value)
    place = 0 if step == KEY else 1
    if type(value) is Closure and value.function.generics:
        return value  # `First[int]` is no index, but the function itself
    if type(value) is Closure and value.function.params:
        value = underlying(world, world.evaluate(value.function.params[0], value.env))
        if type(value) is Closure and place < len(value.function.params):
            return world.evaluate(value.function.params[place], value.env)
    if type(value) is Items and len(value.items) == 2:
        return value.items[place]
    return value if value == OUTSIDE else None


def underlying_kind(world: World, instance: Instance) -> str:
    """`struct` or `interface` for such a type or one defined as it, else `type`."""
    if (kind := kind_of_type(instance.type)) != "type":
        return kind
    kinds = (kind_of_type(e.type) for e in lineage(world, instance) if type(e) is Instance)
    return next((kind for kind in kinds if kind != "type"), "type")


def kind_of_type(declared: Type) -> str:
    """`struct`, `interface` or `type`; "" for a type without a name."""
    return kind_of(declared.symbol) if declared.symbol else ""


def fields_scope(declared: Type) -> str:
    """The scope of a struct's fields, or of an interface's methods."""
    return declared.symbol or declared.scope


def environment(instance: Instance) -> Env | None:
    """The type arguments of `instance`, by the names of its parameters."""
    return dict(zip(instance.type.generics, instance.args, strict=False)) if instance.args else None


def _lineage(world: World, instance: Instance) -> Items:
    order: list[Value] = [instance]
    seen = {fields_scope(instance.type)}
    for owner in order:
        if type(owner) is not Instance or len(order) > _MOST_EMBEDDED:
            continue
        above = kind_of_type(owner.type) == "type"
        for base in owner.type.bases:
            for value in options(world.evaluate(base, environment(owner))) or (None,):
                if type(value) is not Instance:
                    order.append(value)
                    if value == OUTSIDE and not above and (names := _standard_methods(world, base)):
                        order.append(StandardMethods(names))
                elif (scope := fields_scope(value.type)) not in seen:
                    seen.add(scope)
                    order.append(Instance(value.type, value.args, above))
    return Items(tuple(order))


def _standard_methods(world: World, embedded: Expr) -> frozenset[str]:
    named = embedded.type if type(embedded) is Of else embedded
    if type(named) is Attr and type(named.base) is Import:
        for spec in imports_of(world, named.base.origin, named.base.spec):
            return standard_methods(spec.path, named.name)
    return frozenset()


def _declared(world: World, owner: Instance, name: str) -> Sequence[Declaration]:
    methods = () if owner.above else world.declared(owner.type.scope, name)
    return methods or world.declared(fields_scope(owner.type), name)


def _value(world: World, owner: Instance, found: Sequence[Declaration], viewer: Value) -> Value:
    if len(found) > 1:
        return several([_value(world, owner, (d,), viewer) for d in narrow(world, found, viewer)])
    value = found[0].value
    if method := form_of(value, Method):
        return Closure(method.function, environment(owner))
    if owner.args:
        return world.evaluate(value, environment(owner))
    return world.once(id(found[0]), lambda: world.evaluate(value))
