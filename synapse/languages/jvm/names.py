"""Where a name is sought: in implicit receivers, the types around it, imports and packages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from synapse.facts.expressions import CALL, OUTSIDE, Attr, Function, Type, Var
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Instance, Named, Value, options, several
from synapse.languages.java.names import JavaNames
from synapse.languages.jvm import forms
from synapse.languages.jvm.forms import COMPANION, EXTENSION, IMPORTED, PROPERTIES, Property
from synapse.languages.nominal import members
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import Namespace
from synapse.model.ids import file_of


class Place(NamedTuple):
    """Owners of equal rank, and the `name` that they know what is sought by.

    `this` is the implicit receiver that they stand for, if they do.
    """

    owners: Sequence[Instance]
    name: str
    this: Value = None


class JvmNames(JavaNames):
    """Java's lookups, which also find what the other languages compile to."""

    def inside(self, world: World, outer: Value, name: str) -> Value:
        found = super().inside(world, outer, name)
        if found is None and type(outer) is Class:
            for companion in _related(world, outer.type, COMPANION):
                found = found or members.nested(world, companion, name)
        return found

    def callable(self, world: World, owner: Instance, name: str) -> Value:
        found = super().callable(world, owner, name)
        if found or all(PROPERTIES not in a.type.scope for a in members.lineage(world, owner)):
            return found
        for each in owner, *_related(world, owner.type, COMPANION):
            methods = members.methods(world, self.dialect, each, name, "")
            added = members.declared_methods(world, each, EXTENSION + name)
            if found := several([methods, *added]):
                return found
            for spelled in _properties_behind(name):
                if held := self.held(world, each, spelled, ""):
                    is_getter = type(held) is Closure and held.function.getter
                    return held if is_getter and not name.startswith("set") else giving(held)
        return None

    def held(self, world: World, owner: Instance, name: str, origin: str) -> Value:
        """A value that is inferred may come to need itself, which `once` cuts short."""

        def find() -> Value:
            found = members.field(world, self.dialect, owner, name)
            return Named(found.type.symbol, Instance(found.type)) if type(found) is Class else found

        return world.once(("held", members.spelled(owner), name), find)

    def places(self, world: World, sought: Property) -> Iterator[Place]:
        """Where `sought` may be if it has no receiver, or is an extension, nearest first."""
        name, origin = sought.name, file_of(sought.context)
        receivers = [world.evaluate(each) for each in sought.around]
        for receiver in filter(None, receivers):
            yield Place(self.owners(world, receiver, name), name, receiver)
        for level in self.levels(world, sought.context):
            if level.this:
                this = world.evaluate(level.this)
                is_block = type(this) is Instance and this.type.scope.endswith(forms.LOCAL)
                yield Place(self.owners(world, this, name), name, None if is_block else this)
                continue
            for scope in level.imports:
                for each in world.declared(scope, IMPORTED + name):
                    member = cast(Attr, each.value)
                    owners = self.owners(world, world.evaluate(member.base), member.name)
                    yield Place(owners, member.name)
            yield Place(self._in_packages(world, [origin, level.namespace], name, origin), name)
            opened = self._in_packages(world, level.opened, name, origin)
            for scope in level.imports:
                for each in world.declared(scope, v.STATIC):
                    opened += self.owners(world, world.evaluate(each.value), name)
            yield Place(opened, name)
        yield Place([Instance(self.library(world, "").type)], name)
        if receivers or any(level.this for level in self.levels(world, sought.context)):
            yield Place((), name, OUTSIDE)  # what a dependency gives may be of any outside type

    def owners(self, world: World, value: Value, name: str) -> list[Instance]:
        """The types whose member `value.name` may be."""
        found: list[Instance] = []
        for each in options(value):
            if type(each) is Namespace:
                found += self._in_packages(world, each.candidates, name, each.origin)
            elif type(each) is Class:
                found += *_related(world, each.type, COMPANION), Instance(each.type)
            elif type(each) is Instance:
                found.append(each)
                for ancestor in members.lineage(world, each):
                    found += _related(world, ancestor.type, v.STATIC)
        return found

    def companions(self, world: World, value: Value) -> list[Instance]:
        """Those of a value's types, whose extensions need no import."""
        instances = (each for each in options(value) if type(each) is Instance)
        types = (above.type for each in instances for above in members.lineage(world, each))
        return [companion for each in types for companion in _related(world, each, COMPANION)]

    def value_in(self, world: World, owners: Sequence[Instance], name: str) -> Value:
        """The first value of this name. One of Java is what its getter gives."""
        for owner in owners:
            if found := self.held(world, owner, name, ""):
                return found
            for getter in "get" + name[:1].upper() + name[1:], name if name[:2] == "is" else "":
                methods = getter and members.methods(world, self.dialect, owner, getter, "")
                for method in options(methods or None):
                    if type(method) is Closure and not method.function.params:
                        symbol, returns = method.function.symbol, method.function.returns
                        return Closure(Function(symbol, (), returns, getter=True), method.env)
        return None

    def methods_in(
        self, world: World, owners: Sequence[Instance], key: str, origin: str
    ) -> list[Closure]:
        """The overloads that all of `owners` have."""
        found = several(members.methods(world, self.dialect, o, key, origin) for o in owners)
        return [each for each in options(found) if type(each) is Closure]

    def invokers(self, world: World, value: Value, origin: str) -> list[Closure]:
        """What calling a value may run."""
        if type(value) is Closure:
            return [value]
        return self.methods_in(world, self.owners(world, value, CALL), CALL, origin)

    def _in_packages(
        self, world: World, packages: Sequence[str], name: str, origin: str
    ) -> list[Instance]:
        homes = world.declared_in(forms.holders_of(name))
        found = [each for package in packages for each in homes.get(package, ())] if homes else []
        types = dict.fromkeys(each.value for _, each in self.in_sight(world, origin, found))
        return [Instance(cast(Type, each)) for each in types]


def giving(value: Value, symbol: str = "") -> Closure:
    """A function that takes anything, and whose result is `value`."""
    return Closure(Function(symbol, (v.ANY,), Var("given"), variadic=True), {"given": value})


def _related(world: World, of: Type, key: str) -> list[Instance]:
    found = () if v.is_foreign(of) else world.declared(of.scope, key)
    values = (world.evaluate(each.value) for each in found)
    return [each for each in values if type(each) is Instance]


def _properties_behind(accessor: str) -> list[str]:
    """The properties for which Java calls a method of this name."""
    if accessor[:3] in ("get", "set") and accessor[3:4].isupper():
        return [accessor, accessor[3].lower() + accessor[4:]]
    return [accessor]
