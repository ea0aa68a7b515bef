"""How the declarative languages bind names and choose what a call runs."""

import posixpath
from collections.abc import Sequence

from synapse.facts.expressions import OUTSIDE, Alias, Call, Expr, Outside, Scope
from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.forms import AnyForm
from synapse.facts.language import Rules, World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Items,
    Value,
    options,
    several,
)
from synapse.languages.declarative import forms
from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.members import Members, last_name
from synapse.languages.declarative.overloads import aligned
from synapse.languages.libraries import Libraries
from synapse.model.ids import file_of, module_id


class QueryRules(Rules):
    """The rules of one dialect. A language overrides what its table cannot say."""

    def __init__(self, dialect: Dialect, members: Members | None = None) -> None:
        self.dialect, self.members = dialect, members or Members(dialect)
        self.prelude, self.builtins = dialect.prelude, dialect.builtins
        self.untyped, self.constructors = dialect.untyped, (dialect.constructor,)
        self.libraries = self.stubs = Libraries(dialect.name)

    def paths(self, world: World, origin: str, spec: str) -> Sequence[str]:
        """Where the file may be that `origin` imports as `spec`, the likeliest first."""
        return [posixpath.join(posixpath.dirname(origin), spec), spec]

    def module(self, world: World, origin: str, spec: str) -> Value:
        for path in map(posixpath.normpath, self.paths(world, origin, spec)):
            if world.has_file(path):
                return Scope(module_id(path), module_id(path))
        return OUTSIDE

    def in_package(self, world: World, package: str, name: str) -> Value:
        """A top-level definition of the project, or else of a library's stub."""
        scope = self.dialect.named(name)
        found: Sequence[Declaration] = world.declared(scope, package)
        if not found and package and (stub := self.stubs.find(package)):
            found = stub.declared(scope, package)
        return self._one_part(world.value_of(found))

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is forms.Package:
            return self.in_package(world, value.name, name)
        if not isinstance(value, Class | Instance):
            return world.plain_member(value, name)
        if value.args:
            return self._one_part(self.members.find(world, value, name))
        key = "member", value.type.scope, name, type(value), type(value) is Instance and value.above
        return world.once(key, lambda: self._one_part(self.members.find(world, value, name)))

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        overloads = [each for each in options(callee) if type(each) is Closure]
        if not (self.dialect.overloads and overloads):
            return world.choose(callee, call, env)
        fitting = [found for each in overloads if (found := aligned(self.dialect, each, call))]
        types = [each for each in options(callee) if type(each) is Class]
        return world.choose(several(fitting or types) or OUTSIDE, call, env)

    def step(self, world: World, value: Value, name: str) -> Value:
        found = value if name in self.dialect.steps else None
        for method in self.dialect.steps.get(name, ()):
            found = world.result(world.member(found, method))
        if found is None and type(value) is Instance:
            for ancestor in self.members.lineage(world, value):
                if type(ancestor) is Instance and ancestor.type.symbol.startswith(PRELUDE):
                    found = found or (ancestor.args[-1] if ancestor.args else None)
        return several(value.items) if type(value) is Items else found

    def implies_import(self, origin: str, used: str) -> bool:
        return self.dialect.top_level == "package" and origin != used

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        match form:
            case forms.FullName(parts):
                return world.once(form, lambda: self._full_name(world, parts))
            case forms.TypeName(meaning, name):
                found = options(world.evaluate(meaning, env))
                types = several(each for each in found if isinstance(each, Class | Alias))
                return types or Class(self.dialect.foreign(name))
            case forms.First(meanings):
                return _first(world, meanings, env)
            case forms.Overridden():
                return self.members.overridden(world, form)
            case forms.Narrowed():
                return self._narrowed(world, form, env)
        return form

    def _full_name(self, world: World, parts: Sequence[str]) -> Value:
        for count in reversed(range(len(parts))):
            if found := self.in_package(world, ".".join(parts[:count]), parts[count]):
                for part in parts[count + 1 :]:
                    found = world.member(found, part)
                return found
        standard = world.declared(self.prelude, parts[0]) if len(parts) == 1 else ()
        return world.value_of(standard) or OUTSIDE

    def _narrowed(self, world: World, form: forms.Narrowed, env: Env | None) -> Value:
        """The narrower of the two types; both, if neither inherits from the other."""
        value, tested = world.evaluate(form.value, env), world.evaluate(form.tested, env)
        if type(value) is not Instance or type(tested) is not Instance:
            return several([value, tested])
        for heir, base in (value, tested), (tested, value):
            scopes = (a.type.scope for a in world.ancestors(heir) if type(a) is Instance)
            if base.type.scope in scopes:
                return heir
        return several([value, tested])

    def _one_part(self, value: Value) -> Value:
        """Of the parts of a reopened type, that whose file is named after it stands for all."""
        parts = [each for each in options(value) if type(each) is Class]
        if len(parts) < 2 or any(part.type.scope != parts[0].type.scope for part in parts):
            return value
        ending = f"/{last_name(parts[0].type).lower()}."

        def fitness(part: Class) -> tuple[bool, bool]:
            path = "/" + file_of(part.type.symbol).lower().replace("_", "")
            return ending in path, bool(part.type.bases)

        return max(parts, key=fitness)


def _first(world: World, meanings: Sequence[Expr], env: Env | None) -> Value:
    may_be_outside = False
    for meaning in meanings:
        found = world.locate(meaning, env)
        if found is not None and type(found) is not Outside:
            return found
        may_be_outside = may_be_outside or found is not None
    return OUTSIDE if may_be_outside else None
