"""What a name means in a context: members of the types around it, then what is imported."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from synapse.facts.expressions import OUTER, OUTSIDE, Expr, Function, Of, Type, form_of
from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.language import World
from synapse.facts.values import Class, Instance, Value, options, several
from synapse.languages.libraries import Libraries, Stub
from synapse.languages.nominal import members, projects
from synapse.languages.nominal.forms import InNamespace, InType, Namespace
from synapse.languages.nominal.vocabulary import ANY_METHOD, NESTED, OPENED, STATIC, Dialect
from synapse.model.ids import file_of


class Level(NamedTuple):
    """A type around a place, or a namespace with the scopes that hold its imports."""

    this: Expr | None
    namespace: str = ""
    imports: tuple[str, ...] = ()
    opened: tuple[str, ...] = ()


class Names:
    """The lookups of one dialect. What is not found is taken to be a namespace or outside."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.libraries = Libraries(dialect.name)
        self._stubs: dict[str, Stub | None] = {}

    def levels(self, world: World, context: str) -> Sequence[Level]:
        """The surroundings of `context`, innermost first."""
        return world.remember(("levels", context), lambda: self._levels(world, context))

    def shared_imports(self, world: World, origin: str) -> Sequence[str]:
        """The scopes of the imports that hold in the file `origin` without being written there."""
        return ()

    def library(self, world: World, name: str) -> Class:
        """A type from outside, which is known by its last name alone."""
        if described := world.declared(self.dialect.library, name):
            return Class(cast(Type, described[0].value))
        thrown = world.declared(self.dialect.library, "Exception")
        bases = (Of(thrown[0].value),) if name.endswith("Exception") else ()  # by convention
        return Class(Type(f"{self.dialect.library}|{name}", bases=bases))

    def dotted(self, world: World, context: str, parts: Sequence[str]) -> Value:
        """A type or a namespace."""
        found = world.once(
            ("first", context, parts[0]),
            lambda: self._first(world, context, parts[0], is_value=False),
        )
        found = found or self._namespace(world, context, parts[0])
        for part in parts[1:]:
            inner = self.inside(world, found, part)
            found = inner or Namespace((f"?.{part}",))
        return found

    def as_type(self, world: World, value: Value) -> Value:
        """`value`, where a type is needed: what looked like a namespace is a type from outside."""
        if type(value) is Namespace:
            return self.library(world, value.candidates[-1].rpartition(".")[2])
        return value

    def inside(self, world: World, outer: Value, name: str) -> Value:
        """The type or namespace `name` in another."""
        if type(outer) is Class:
            return members.nested(world, Instance(outer.type), name)
        if type(outer) is not Namespace:
            return None
        found = self._top_level(world, outer.candidates, name, outer.origin)
        inner = tuple([f"{each}.{name}" for each in outer.candidates])
        return found or Namespace(inner, outer.origin)

    def value(self, world: World, context: str, name: str) -> Value:
        """A name in an expression."""
        found = self._first(world, context, name, is_value=True)
        return found or self._namespace(world, context, name)

    def held(self, world: World, owner: Instance, name: str, origin: str) -> Value:
        """A member that is a value."""
        return members.field(world, self.dialect, owner, name)

    def methods(self, world: World, context: str, name: str) -> tuple[Value, bool]:
        """The overloads that a bare name calls, and whether there may be others outside."""
        origin, dialect = file_of(context), self.dialect
        is_open = False
        for level in self.levels(world, context):
            owners = list(self._owners(world, level, name))
            found = [members.methods(world, dialect, owner, name, origin) for owner in owners]
            has_more = any(members.is_open(world, owner) for owner in owners)
            if not any(found):
                found = [self.callable(world, owner, name) for owner in owners]
            if any(found):
                return several(found), has_more
            if has_more and any(self.inherits_unseen(world, owner, name) for owner in owners):
                return OUTSIDE, True
            is_open |= has_more
        return (OUTSIDE if is_open else None), is_open

    def inherits_unseen(self, world: World, owner: Instance, name: str) -> bool:
        """Whether `owner` is known to have this method from outside, though no stub declares it."""
        return False

    def stub_of(self, namespace: str) -> Stub | None:
        """The stub that describes a namespace of a library."""
        if namespace not in self._stubs:
            self._stubs[namespace] = self.libraries.find(namespace)
        return self._stubs[namespace]

    def in_sight(
        self, world: World, origin: str, found: Sequence[Declaration]
    ) -> list[tuple[int, Declaration]]:
        """The types or functions that the project of `origin` can see, each with its distance."""
        seen = []
        for each in found:
            path = file_of(cast(Type | Function, each.value).symbol)
            away = projects.distance(world, self.dialect.name, origin, path) if origin else 0
            if away is not None:
                seen.append((away, each))
        return seen

    def suspect(self, world: World, origin: str, hidden: Sequence[Declaration]) -> None:
        """Note what `origin` would have bound, if its build file had been seen to depend on it."""
        for each in hidden:
            world.suspect(origin, file_of(cast(Type | Function, each.value).symbol))

    def callable(self, world: World, owner: Instance, name: str) -> Value:
        """What a call of `name` runs if neither `owner` nor its bases declare such a method."""
        root = Instance(self.library(world, "Object").type)
        found = members.declared_methods(world, root, name)
        return several(found or members.declared_methods(world, owner, ANY_METHOD))

    def _first(self, world: World, context: str, name: str, *, is_value: bool) -> Value:
        """What the first name of a dotted one means. Only with `is_value` may it be a field."""
        origin = file_of(context)
        is_nested = NESTED in world.declared_in(self.dialect.types_named(name))
        for level in self.levels(world, context):
            for scope in level.imports:
                for alias in world.declared(scope, NESTED + name):
                    if found := world.evaluate(alias.value):
                        return found
            if level.this is None:
                found = self._top_level(world, (level.namespace, *level.opened), name, origin)
                if found:
                    return found
            for owner in self._owners(world, level, name) if is_value or is_nested else ():
                found = self.held(world, owner, name, origin) if is_value else None
                if found := found or (members.nested(world, owner, name) if is_nested else None):
                    return found
        return None

    def _owners(self, world: World, level: Level, name: str) -> Iterator[Instance]:
        """The types whose member `name` needs no qualifier at `level`."""
        types = [level.this] if level.this else []
        for scope in level.imports:
            imported = world.declared(scope, STATIC + name) or world.declared(scope, STATIC)
            types += (declaration.value for declaration in imported)
        for each in types:
            yield from (o for o in options(world.evaluate(each)) if type(o) is Instance)

    def _top_level(self, world: World, spaces: Sequence[str], name: str, origin: str) -> Value:
        homes = world.declared_in(self.dialect.types_named(name))
        for space in spaces if homes and not origin.startswith(PRELUDE) else ():
            if seen := self.in_sight(world, origin, homes.get(space, ())):
                least = min(away for away, _ in seen)
                return members.nearest([each for away, each in seen if away == least], origin)
        for space in spaces:
            if (stub := self.stub_of(space)) and (found := stub.declared(stub.path, name)):
                return Class(cast(Type, found[0].value))
        for space in filter(None, spaces) if homes else ():  # the nameless one is never imported
            self.suspect(world, origin, homes.get(space, ()))
        return None

    def _namespace(self, world: World, context: str, name: str) -> Namespace:
        around = [level.namespace for level in self.levels(world, context) if level.namespace]
        return Namespace((*[f"{namespace}.{name}" for namespace in around], name), file_of(context))

    def _levels(self, world: World, context: str) -> Sequence[Level]:
        declared = world.declared(context, OUTER)
        if not declared:
            return ()
        if in_type := form_of(declared[0].value, InType):
            return (Level(in_type.this), *self.levels(world, in_type.outer))
        place = form_of(declared[0].value, InNamespace)
        assert place is not None
        if place.outer:
            imports, around = [context], self.levels(world, place.outer)
        else:
            imports, around = [context, *self.shared_imports(world, file_of(context))], ()
        opened: list[str] = []
        for scope in imports:
            for declaration in world.declared(scope, OPENED):
                if namespace := form_of(declaration.value, Namespace):
                    opened += namespace.candidates
        return (Level(None, place.namespace, tuple(imports), tuple(opened)), *around)
