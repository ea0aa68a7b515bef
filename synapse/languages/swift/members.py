"""Which of the members of Swift's protocols and extensions a value has."""

from synapse.facts.expressions import SELF, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Items, Value, options, several
from synapse.languages.declarative.forms import Added, Overridden
from synapse.languages.declarative.members import Members, last_name
from synapse.languages.swift.forms import Constrained
from synapse.model.ids import kind_of

# The standard types that a literal of each type can also be.
_LITERALS = {"Int": ("Double",), "String": ("Character", "Substring"), "Array": ("Set",)}


class SwiftMembers(Members):
    """A protocol's requirement is called through the protocol, and its default through a type."""

    def own(self, world: World, ancestor: Instance, receiver: Instance, name: str) -> list[Value]:
        found = super().own(world, ancestor, receiver, name)
        if not is_protocol(ancestor):
            return found
        count = len(world.declared(ancestor.type.scope, name))
        required, defaults = found[:count], found[count:]
        first, others = (required, defaults) if is_protocol(receiver) else (defaults, required)
        return [*first, *(each for each in others if not self._is_hidden(each, first))]

    def overridden(self, world: World, form: Overridden) -> Value:
        """A default overrides its requirement, too."""
        plain, owner = Members(self.dialect), world.evaluate(form.owner)
        found = [plain.overridden(world, form)]
        if type(owner) is Instance and is_protocol(owner):
            required = options(world.value_of(world.declared(owner.type.scope, form.name)))
            found += (r for r in required if self._is_hidden(r, [Closure(form.method)]))
        return several(found)

    def fit(self, world: World, wanted: Value, given: Value) -> int:
        """`Rules.accepts`. Types are as good as their type arguments."""
        if wanted is None or given is None:
            return 1
        if type(wanted) is Class and type(given) is Class:
            wanted, given = world.instance(wanted), world.instance(given)
        if type(wanted) is not Instance or type(given) is not Instance:
            if type(wanted) is Closure:  # anything can be an `@autoclosure`
                return 2 if type(given) is Closure else 1
            is_evident = type(given) is Closure or _is_known(given)
            if type(wanted) is Items:
                return 2 if type(given) is Items else int(not is_evident)
            return int(
                not (_is_known(wanted) and isinstance(given, Class | Closure | Instance | Items))
            )
        for distance, ancestor in enumerate(self.lineage(world, given)):
            if type(ancestor) is Instance and ancestor.type.scope == wanted.type.scope:
                pairs = zip(wanted.args, ancestor.args, strict=False)
                return (2 if distance else 3) if all(self.fit(world, *p) for p in pairs) else 0
        if last_name(wanted.type) in _LITERALS.get(last_name(given.type), ()):
            return 2
        is_opaque = is_protocol(given) or not _is_known(given)
        return int(not _is_known(wanted) or (is_opaque and is_protocol(wanted)))

    def _extends(self, world: World, added: Added, ancestor: Instance, receiver: Instance) -> bool:
        """A `where` rules out only the type arguments that evidently do not meet it."""
        if not super()._extends(world, added, ancestor, receiver):
            return False
        form = form_of(added.owner, Constrained)
        given = dict(zip(ancestor.type.generics, ancestor.args, strict=False))
        bounds = zip(form.names, form.bounds, strict=True) if form else ()
        return all(self.fit(world, world.evaluate(b), given.get(name)) for name, b in bounds)


def constrained(world: World, form: Constrained, env: Env | None) -> Value:
    """The extended type with the bounds of its type parameters, and what else `Self` must be."""
    own = world.evaluate(form.instance, env)
    bounds = {n: world.evaluate(b, env) for n, b in zip(form.names, form.bounds, strict=True)}
    if type(own) is Instance and not own.args:
        own = Instance(own.type, tuple(map(bounds.get, own.type.generics)))
    return several([own, bounds.get(SELF)])


def is_protocol(value: Class | Instance) -> bool:
    """Whether it is one of the project's."""
    return bool(value.type.symbol) and kind_of(value.type.symbol) == "interface"


def _is_known(value: Value) -> bool:
    """Whether it is known what can be one. A foreign type may be a protocol, or an alias."""
    if not isinstance(value, Class | Instance):
        return False
    symbol = value.type.symbol
    return not symbol.startswith(PRELUDE) or kind_of(symbol) != "class"
