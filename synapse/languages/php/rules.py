"""The members that PHP's classes have without defining them: by magic methods, and by Laravel."""

import re

from msgspec.structs import replace

from synapse.facts.expressions import CALL, OUTSIDE, SELF, Function, Var
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Instance, Named, Value, options, symbol_of
from synapse.languages.declarative.members import Members
from synapse.languages.declarative.rules import QueryRules

# The stub of Laravel gives its classes these, which Laravel's own do not have.
_QUERY = "_query"  # gives the builder to which a model or a relation passes unknown calls
_MODEL = "_model"  # gives the model that a builder finds
_RELATED = "_related"  # gives what a relation is when it is read as a property
_JOB = "_job"  # marks a class that `dispatch` constructs
_OTHER = "_other"  # stands for each method that the stub does not list

_DISPATCHING = "dispatch", "dispatchSync", "dispatchAfterResponse"
_KEEPS_THE_QUERY = re.compile(
    r"(?:or)?(?:[wW]here|[hH]as|[dD]oesntHave|[hH]aving).*|(?:with|orderBy|groupBy|select|lock).*|"
    r".*[jJ]oin.*|addSelect|latest|oldest|limit|take|skip|offset|distinct|when|unless|tap|scopes|"
    r"onlyTrashed|inRandomOrder|reorder|forPage|from|union|clone"
)


class PhpMembers(Members):
    """What a class does not define is sought in Laravel, in its doc comment, then in `__call`."""

    def find(self, world: World, owner: Class | Instance, name: str) -> Value:
        found = super().find(world, owner, "__invoke" if name == CALL else name)
        if name.startswith("$"):
            return self._property(world, owner, name, found)
        if found not in (None, OUTSIDE) or name == CALL:
            return found
        made_up = found and self._of_laravel(world, owner, name)
        if made_up or (made_up := self._known(world, owner, f"@{name}")):
            return made_up
        is_method = found is None and name[:1].islower() and not name.startswith("__")
        return self._known(world, owner, "__call") if is_method else found

    def _property(self, world: World, owner: Class | Instance, name: str, own: Value) -> Value:
        """A relation knows its model, of which a `@property` may say only `Collection`."""
        documented = self._known(world, owner, f"@{name}")
        if documented is None and own != OUTSIDE:
            return own
        if attribute := self._attribute(world, Instance(owner.type, owner.args), name[1:]):
            return Named(attribute.symbol, attribute.value or documented)
        return documented or own

    def _attribute(self, world: World, model: Instance, name: str) -> Named | None:
        """`$post->author` is what the relation `author()` finds, or what an accessor returns."""
        if not self._known(world, model, _QUERY):
            return None
        title = "".join(part[:1].upper() + part[1:] for part in name.split("_"))
        if accessor := self._known(world, model, f"get{title}Attribute"):
            return Named(symbol_of(accessor), world.result(accessor))
        in_camel_case = title[:1].lower() + title[1:]
        method = self._known(world, model, name) or self._known(world, model, in_camel_case)
        related = world.result(world.member(world.result(method), _RELATED))
        return Named(symbol_of(method), related) if method else None

    def _of_laravel(self, world: World, owner: Class | Instance, name: str) -> Value:
        if name in _DISPATCHING and self._known(world, owner, _JOB):
            return Class(owner.type, owner.args)
        of_query = self._of_query(world, Instance(owner.type, owner.args), name)
        return of_query or self._known(world, owner, _OTHER)

    def _of_query(self, world: World, owner: Instance, name: str) -> Value:
        """A method of the builder behind a model or a relation, or a scope of its model."""
        builder = world.result(self._known(world, owner, _QUERY))
        if type(builder) is not Instance:
            return None
        same = Closure(Function(returns=Var(SELF), variadic=True), {SELF: builder})
        for model in options(world.result(self._known(world, builder, _MODEL))):
            scope = f"scope{name[:1].upper()}{name[1:]}"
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
