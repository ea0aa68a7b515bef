"""How Ruby finds a constant, a required file, and the methods that no source defines."""

import posixpath
import re
from collections.abc import Sequence

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, Outside
from synapse.facts.forms import AnyForm
from synapse.facts.language import World
from synapse.facts.untyped import ITSELF
from synapse.facts.values import Class, Closure, Env, Instance, Value, options, several, unnamed
from synapse.languages.declarative.dialect import EACH
from synapse.languages.declarative.forms import TypeName
from synapse.languages.declarative.members import Members, last_name
from synapse.languages.declarative.rules import QueryRules
from synapse.languages.paths import folders_above
from synapse.languages.ruby.dialect import KERNEL, OF_CLASSES, PREPENDED, RUBY, STANDARD, YIELDS
from synapse.languages.ruby.forms import Constant
from synapse.model.ids import format_id, kind_of

COLLECTIONS = {
    name: x.Type(RUBY.foreign(name).scope, RUBY.foreign(name).symbol, (OUTSIDE,), ("T",))
    for name in ("Array", "Hash", "Relation")
}
_GIVE_ONE = """first last second sample min max min_by max_by find detect pop shift fetch delete at
    first! last! take find_by find_by! find_or_create_by find_or_create_by! find_or_initialize_by
    first_or_create first_or_initialize sole create create! build new"""
_GIVE_SOME = """select filter reject sort sort_by reverse uniq compact flatten drop values each to_a
    all where not or order reorder limit offset joins left_joins left_outer_joins includes preload
    eager_load references group having distinct merge none unscoped unscope lock load reload"""
_ONE, _SOME = frozenset(_GIVE_ONE.split()), frozenset(_GIVE_SOME.split())
_ENQUEUE = "perform_later", "perform_now", "perform_async", "perform_in", "perform_at"
_MODELS = RUBY.foreign("Base").scope  # as in `ActiveRecord::Base`
# Unlike a dependency's, these bases leave no doubt about which methods their heirs have.
_STANDARD_NAME = re.compile(
    r"Array|Hash|String|Struct|Data|Enumerable|Comparable|Singleton|Exception|\w+Error"
)
_STANDARD_BASE = x.Type("ruby:standard", "", ())


class RubyMembers(Members):
    """A prepended module comes before the class."""

    def own(self, world: World, ancestor: Instance, receiver: Instance, name: str) -> list[Value]:
        if name[:1].islower():
            for module in reversed(super().own(world, ancestor, receiver, PREPENDED)):
                if type(module) is Instance and (own := super().own(world, module, receiver, name)):
                    return own
        return super().own(world, ancestor, receiver, name)


class RubyRules(QueryRules):
    """Every constant of the project is visible, as it is where files are loaded on demand."""

    element_step = EACH

    def paths(self, world: World, origin: str, spec: str) -> Sequence[str]:
        file = spec.removesuffix(".rb") + ".rb"
        if spec.startswith("./"):
            return [posixpath.join(posixpath.dirname(origin), file)]
        homes = ("lib", "test", "spec")
        return [posixpath.join(top, home, file) for top in folders_above(origin) for home in homes]

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        return not spec.startswith("./")

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        if type(form) is Constant:
            return world.once(form, lambda: self._constant(world, form))
        found = super().special(world, form, env)
        is_foreign = type(form) is TypeName and found == Class(RUBY.foreign(form.name))
        if is_foreign and _STANDARD_NAME.fullmatch(form.spelling()):
            return Class(_STANDARD_BASE)
        return found

    def step(self, world: World, value: Value, name: str) -> Value:
        """After a space comes the key of an item, or the method that yields."""
        step, _, word = name.partition(" ")
        if step != YIELDS:
            return super().step(world, value, step)
        if type(value) is Class and word == "new":
            value, word = Instance(value.type), RUBY.constructor
        found = world.member(value, word + YIELDS)
        return world.result(found) if type(found) is Closure else None

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is Instance and value.args and value.type in COLLECTIONS.values():
            return self._of_collection(world, value, name)
        found = super().member(world, value, name)
        if not isinstance(value, Class | Instance) or not (found is None or found == OUTSIDE):
            return found
        if name.startswith("@"):  # whatever a base from outside may set, this class may too
            return None
        if isinstance(value, Class):
            return self._of_class(world, value, name) or found
        if name in KERNEL:
            return OUTSIDE
        if name in STANDARD or value.above:
            bases = self.members.lineage(world, value)
            if any(type(each) is Instance and each.type == _STANDARD_BASE for each in bases):
                return _giving(None)
        is_closed = found is None and value.type.symbol and kind_of(value.type.symbol) == "class"
        return self.in_package(world, "", name) if is_closed and name.islower() else found

    def _constant(self, world: World, form: Constant) -> Value:
        """A module that only a folder stands for has no definition, so whole names come first."""
        *path, name = form.parts
        for home in form.nesting:
            if found := self._in(world, ".".join((home, *path)), name):
                return found
        if form.inherits and form.nesting:
            own = world.value_of(world.declared(RUBY.reopened(form.nesting[0]), ITSELF)[:1])
            if (found := _through(world, own, form.parts)) and type(found) is not Outside:
                return found
        if found := self._in(world, ".".join(path), name):
            return found
        if not path:
            return OUTSIDE
        holder = world.evaluate(x.Special(Constant(form.nesting, tuple(path), form.inherits)))
        return world.member(holder, name)

    def _in(self, world: World, home: str, name: str) -> Value:
        if not home:
            return self.in_package(world, "", name)
        return self._one_part(world.value_of(world.declared(RUBY.reopened(home), name)))

    def _of_class(self, world: World, value: Class, name: str) -> Value:
        """`new`, and what Rails gives to the classes of jobs, mailers and models."""
        instance = Instance(value.type)
        if name == "new":
            return value
        if name in _ENQUEUE:
            return world.member(instance, "perform")
        if name in OF_CLASSES and name not in _SOME:
            return OUTSIDE
        if last_name(value.type).endswith("Mailer"):
            return _giving(value) if name == "with" else world.member(instance, name)
        lineage = self.members.lineage(world, instance)
        if any(type(each) is Instance and each.type.scope == _MODELS for each in lineage):
            return _standard(Instance(COLLECTIONS["Relation"], (instance,)), name)
        return None

    def _of_collection(self, world: World, value: Instance, name: str) -> Value:
        """A relation has the scopes and the class methods of its model."""
        if value.type == COLLECTIONS["Relation"]:
            models = (Class(each.type) for each in options(value.args[0]) if type(each) is Instance)
            own = several(self.members.find(world, model, name) for model in models)
            if type(own) is Closure:
                return own
        return _standard(value, name) or OUTSIDE


def _standard(collection: Instance, name: str) -> Value:
    if name in _ONE:
        return _giving(collection.args[0])
    return _giving(collection) if name in _SOME else None


def _giving(result: Value) -> Value:
    """A method from outside the project, with a known result."""
    method = x.Function(format_id(RUBY.prelude, "standard", "method"), returns=x.Var("T"))
    return Closure(method, {"T": result})


def _through(world: World, value: Value, names: Sequence[str]) -> Value:
    for name in names:
        value = world.member(unnamed(value), name)
    return value
