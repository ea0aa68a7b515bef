"""The members of a type, its own and inherited. Fields, methods and types do not share names."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import cast

from msgspec.structs import replace

from synapse.facts.expressions import Alias, Type
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Items, Value, options, several
from synapse.languages.nominal.forms import Overridden, OverridePlace
from synapse.languages.nominal.projects import distance, project_of
from synapse.languages.nominal.vocabulary import (
    ARRAY,
    FIELD,
    NESTED,
    PART,
    PARTIAL,
    PRIVATE,
    RECORD,
    Dialect,
    is_foreign,
    is_interface,
    name_of,
)
from synapse.model.ids import file_of


def lineage(world: World, owner: Instance) -> Sequence[Instance]:
    """`owner` and its ancestors, classes before interfaces."""
    if not owner.type.bases:
        return (owner,)

    def linearise() -> Value:
        return Items(tuple([a for a in world.ancestors(owner) if type(a) is Instance]))

    found = world.once(("lineage", spelled(owner)), linearise)
    return cast(Sequence[Instance], found.items) if type(found) is Items else (owner,)


def is_open(world: World, owner: Instance) -> bool:
    """Whether `owner` may have members and ancestors that the project does not show."""
    return any(is_foreign(ancestor.type) for ancestor in lineage(world, owner))


def own_members(world: World, of: Type, key: str) -> Sequence[Declaration]:
    """What a type itself declares. Partial types of one name are one only within a project."""
    found = world.declared(of.scope, key)
    if not found or PARTIAL not in of.scope:
        return found
    language, home = of.scope.partition(PARTIAL)[0], file_of(of.symbol)

    def is_ours(path: str) -> bool:
        is_shared = None in (project_of(world, language, each) for each in (home, path))
        return is_shared or distance(world, language, home, path) == 0

    return [each for each in found if not each.symbol or is_ours(file_of(each.symbol))]


def field(world: World, dialect: Dialect, owner: Instance, name: str) -> Value:
    """The value of a field, or a property. The parts of a record also go by their position."""
    if owner.type.scope == RECORD:
        return _part_of_record(owner, name)
    if private := own_members(world, owner.type, PRIVATE + FIELD + name):
        return world.locate(private[0].value, _environment(owner))
    for ancestor in _sources(world, dialect, owner):
        if found := own_members(world, ancestor.type, FIELD + name):
            return world.locate(found[0].value, _environment(ancestor))
    return None


def nested(world: World, owner: Instance, name: str) -> Class | Alias | None:
    """A member type. Bases come last, since naming them may be what this is asked for."""
    if found := world.declared(owner.type.scope, NESTED + name):
        return nearest(found, file_of(owner.type.symbol))
    for ancestor in lineage(world, owner)[1:]:
        if found := world.declared(ancestor.type.scope, NESTED + name):
            return nearest(found, file_of(ancestor.type.symbol))
    return None


def methods(world: World, dialect: Dialect, owner: Instance, name: str, origin: str) -> Value:
    """The overloads, without the overridden ones and those private to a file but `origin`."""
    scope = owner.type.scope
    is_near = origin in ("", file_of(scope)) or (
        scope.startswith(dialect.partials) and bool(world.declared(scope, PART + origin))
    )

    def collect() -> Value:
        found = declared_methods(world, owner, PRIVATE + name) if is_near else []
        for ancestor in _sources(world, dialect, owner):
            own = declared_methods(world, ancestor, name)
            if own and found and ancestor.type.scope != scope:
                inherited = {signature(world, dialect, method): method for method in own}
                for place, method in enumerate(found):
                    hidden = inherited.pop(signature(world, dialect, method), None)
                    found[place] = _standing_for(method, hidden) if hidden else method
                own = [m for m in own if signature(world, dialect, m) in inherited]
            found += own
        return several(found)

    return world.once(("methods", spelled(owner), name, is_near), collect)


def declared_methods(world: World, owner: Instance, name: str) -> list[Closure]:
    """The overloads that the type itself declares."""
    found = own_members(world, owner.type, name)
    values = (world.locate(declaration.value, _environment(owner)) for declaration in found)
    return [value for value in values if type(value) is Closure]


def overridden(world: World, dialect: Dialect, form: Overridden) -> Value:
    """The nearest methods of the same signature along each line of descent."""
    owner, method = world.evaluate(form.owner), Closure(form.method)
    if type(owner) is not Instance:
        return None
    key = FIELD + form.name if form.method.getter else form.name
    found: list[Value] = []
    covered: set[str] = set()
    for ancestor in _ancestors_in(world, owner, form.place):
        if ancestor.type.scope not in covered:
            for other in declared_methods(world, ancestor, key):
                if signature(world, dialect, other) == signature(world, dialect, method):
                    found.append(other)
                    covered.update(above.type.scope for above in lineage(world, ancestor))
    return several(found)


def signature(world: World, dialect: Dialect, method: Closure) -> tuple[str, ...]:
    """What a method has in common with those that it overrides."""
    function = method.function
    env = dict(method.env or {})
    if dialect.reifies:  # an override names its type parameters anew, and repeats no constraint
        env |= {name: Instance(Type(f"|{i}")) for i, name in enumerate(function.generics)}
    types = [_erased(world.evaluate(param, env), dialect) for param in function.params]
    if function.variadic:
        types[-1] = f"{ARRAY}<{types[-1]}>"
    if dialect.reifies:
        types.append(str(len(function.generics)))
    return tuple(types)


def nearest(declarations: Sequence[Declaration], origin: str) -> Class | Alias:
    """Of types with one full name, the one nearest to the file `origin`.

    A partial type is represented by the part whose file is named after it.
    """
    types = [cast(Type | Alias, declaration.value) for declaration in declarations]
    if len(types) == 1 and type(types[0]) is Type:
        return Class(types[0])
    near = max(types, key=lambda each: _shared_depth(file_of(each.symbol), origin))
    if isinstance(near, Alias):
        return near
    name = name_of(Instance(near)).partition("`")[0]
    parts = [part for part in types if type(part) is Type and part.scope == near.scope]
    return Class(max(parts, key=lambda part: PurePosixPath(file_of(part.symbol)).stem == name))


def _standing_for(method: Closure, overridden: Closure) -> Closure:
    """A generated method is no symbol, so its calls go to the one that it implements."""
    if method.function.symbol:
        return method
    return Closure(replace(method.function, symbol=overridden.function.symbol), method.env)


def _shared_depth(path: str, other: str) -> int:
    depth = 0
    for one, two in zip(path.split("/"), other.split("/"), strict=False):
        if one != two:
            break
        depth += 1
    return depth


def _part_of_record(record: Instance, name: str) -> Value:
    """A part by its label, by its position from 0, or as C#'s `Item1`."""
    if name in record.type.generics:
        index = record.type.generics.index(name)
    elif name.isdecimal():
        index = int(name)
    elif name.removeprefix("Item").isdecimal():
        index = int(name.removeprefix("Item")) - 1
    else:
        return None
    return record.args[index] if 0 <= index < len(record.args) else None


def _ancestors_in(world: World, owner: Instance, place: OverridePlace) -> Sequence[Instance]:
    ancestors = lineage(world, owner)
    if place == "from-owner":
        return ancestors
    if place == "anywhere":
        return ancestors[1:]
    return [a for a in ancestors[1:] if is_interface(a.type) == (place == "interfaces")]


def _sources(world: World, dialect: Dialect, owner: Instance) -> Sequence[Instance]:
    """The ancestors from which `owner` inherits members."""
    ancestors = lineage(world, owner)
    if dialect.inherits_from_interfaces or len(ancestors) == 1 or is_interface(owner.type):
        return ancestors
    return [a for a in ancestors if is_foreign(a.type) or not is_interface(a.type)]


def _environment(owner: Instance) -> Env | None:
    return dict(zip(owner.type.generics, owner.args, strict=False)) if owner.args else None


def spelled(value: Value) -> str:
    """A type with its arguments as text, to key a cache by."""
    if type(value) is not Instance:
        return ",".join(map(spelled, options(value))) if len(options(value)) > 1 else ""
    if not value.args:
        return value.type.scope
    return f"{value.type.scope}{value.type.generics}<{','.join(map(spelled, value.args))}>"


def _erased(value: Value, dialect: Dialect) -> str:
    first = next(iter(options(value)), None)
    if type(first) is not Instance:
        return ""
    name = name_of(first)
    if name == ARRAY or (dialect.reifies and first.args):
        return f"{name}<{','.join(_erased(arg, dialect) for arg in first.args)}>"
    return "Object" if name in ("?", "Object") else first.type.scope
