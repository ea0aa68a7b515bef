"""The members that PHP's classes have without defining them: by magic methods, and by Eloquent."""

import re

from msgspec.structs import replace

from synapse.facts.expressions import CALL, OUTSIDE, SELF, Function, Var
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Instance, Named, Value, options, symbol_of
from synapse.languages.declarative.members import Members
from synapse.languages.declarative.rules import QueryRules

# The stub of Eloquent gives its classes these, which Laravel's own do not have.
_QUERY = "_query"  # gives the builder to which a model or a relation passes unknown calls
_MODEL = "_model"  # gives the model that a builder finds
_RELATED = "_related"  # gives what a relation is when it is read as a property

_KEEPS_THE_QUERY = re.compile(
    r"(?:or)?(?:[wW]here|[hH]as|[dD]oesntHave|[hH]aving).*|(?:with|orderBy|groupBy|select|lock).*|"
    r".*[jJ]oin.*|addSelect|latest|oldest|limit|take|skip|offset|distinct|when|unless|tap|scopes|"
    r"onlyTrashed|inRandomOrder|reorder|forPage|from|union|clone"
)


class PhpMembers(Members):
    """What a class does not define is sought in its doc comment, in Eloquent, then in `__call`."""

    def find(self, world: World, owner: Class | Instance, name: str) -> Value:
        found = super().find(world, owner, "__invoke" if name == CALL else name)
        if found not in (None, OUTSIDE) or name == CALL:
            return found
        instance = Instance(owner.type, owner.args)
        if name.startswith("$"):
            return (found and self._attribute(world, instance, name[1:])) or found
        made_up = found and self._of_query(world, instance, name)
        if made_up or (made_up := self._known(world, owner, f"@{name}")):
            return made_up
        is_method = found is None and name[0].islower() and not name.startswith("__")
        return self._known(world, owner, "__call") if is_method else found

    def _attribute(self, world: World, model: Instance, name: str) -> Value:
        """`$post->author` is what the relation `author()` finds, or what an accessor returns."""
        if not self._known(world, model, _QUERY):
            return None
        title = "".join(part[:1].upper() + part[1:] for part in name.split("_"))
        if accessor := self._known(world, model, f"get{title}Attribute"):
            return Named(symbol_of(accessor), world.result(accessor))
        method = self._known(world, model, name)
        related = world.result(world.member(world.result(method), _RELATED))
        return Named(symbol_of(method), related) if method else None

    def _of_query(self, world: World, owner: Instance, name: str) -> Value:
        """A method of the builder behind a model or a relation, or a scope of its model."""
        builder = world.result(self._known(world, owner, _QUERY))
        if type(builder) is not Instance:
            return None
        same = Closure(Function(returns=Var(SELF), variadic=True), {SELF: builder})
        for model in options(world.result(self._known(world, builder, _MODEL))):
            scope = f"scope{name[0].upper()}{name[1:]}"
            if type(model) is Instance and (found := self._known(world, model, scope)):
                return Closure(replace(same.function, symbol=symbol_of(found)), same.env)
        if found := self._known(world, builder, name):
            return found
        if not _KEEPS_THE_QUERY.fullmatch(name):
            return None
        return Closure(replace(same.function, symbol=builder.type.symbol), same.env)

    def _known(self, world: World, owner: Class | Instance, name: str) -> Value:
        found = super().find(world, owner, name)
        return None if found == OUTSIDE else found


class PhpRules(QueryRules):
    """Composer keeps the dependencies in `vendor/`."""

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        return "vendor" in spec.split("/")
