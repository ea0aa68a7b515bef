"""What a type has: its own members, those that are added from elsewhere, and inherited ones."""

from collections.abc import Iterator, Sequence

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, SELF, Function, form_of
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Instance, Named, Value, options, several
from synapse.languages.declarative.dialect import BASES, COMPANION, STATIC, Dialect
from synapse.languages.declarative.forms import Added, Overridden, TypeName
from synapse.languages.declarative.overloads import labels
from synapse.model.ids import kind_of, last_name_of

_MOST_ANCESTORS = 64


class Members:
    """The lookups of one dialect. A language with other ways overrides `lineage` or `own`."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def find(self, world: World, owner: Class | Instance, name: str) -> Value:
        """The member of a type or an instance. `OUTSIDE` if only a foreign base may have it."""
        receiver = Instance(owner.type, owner.args)
        ancestors = self.lineage(world, receiver)
        if type(owner) is Instance and owner.above:
            ancestors = ancestors[1:]
        found: list[Value] = []
        is_declared = False
        for ancestor in ancestors:
            if type(ancestor) is not Instance:
                continue
            if type(owner) is Class:
                own = self._static(world, ancestor, receiver, name)
            else:
                own = self.own(world, ancestor, receiver, name)
            is_declared = is_declared or bool(own)
            known = (option for each in own for option in options(each))
            found += [each for each in known if not self._is_hidden(each, found)]
            if found and not (self.dialect.overloads and type(found[0]) is Closure):
                break
        if found or is_declared:
            return several(found)
        return OUTSIDE if OUTSIDE in ancestors else None

    def lineage(self, world: World, instance: Instance) -> Sequence[Value]:
        """`World.ancestors` with the bases that are added from elsewhere, and interfaces last."""

        def linearise() -> list[Value]:
            order, at = list(world.ancestors(instance)), 0
            while at < min(len(order), _MOST_ANCESTORS):
                ancestor, at = order[at], at + 1
                if type(ancestor) is Instance:
                    bases = options(several(self.own(world, ancestor, ancestor, BASES)))
                    added = [a for b in bases if type(b) is Instance for a in world.ancestors(b)]
                    seen = set(map(_scope, order))
                    order[at:at] = {_scope(a): a for a in added if _scope(a) not in seen}.values()
            return [instance, *sorted(order[1:], key=_is_interface)]

        key = "lineage", instance.type.scope, instance.type.symbol, _spelled(instance.args)
        return world.once(key, linearise) or (instance,)

    def own(self, world: World, ancestor: Instance, receiver: Instance, name: str) -> list[Value]:
        """What one type declares as `name` or is given, as the `receiver` inherits it."""
        scope, named = self.dialect.added(name), last_name(ancestor.type)
        declared = world.declared(ancestor.type.scope, name)
        keys = (named, "") if named else ("",)
        from_elsewhere = [each for key in keys for each in world.declared(scope, key)]
        if not declared and not from_elsewhere:
            return []
        env: dict[str, Value] = {SELF: receiver}
        env.update(zip(ancestor.type.generics, ancestor.args, strict=False))
        found = [world.value_of((each,), env) for each in declared]
        for declaration in from_elsewhere:
            added = form_of(declaration.value, Added)
            if added and self._extends(world, added, ancestor, receiver):
                value = world.locate(added.value, env | _bindings(world, added, ancestor))
                found.append(Named(declaration.symbol, value) if declaration.symbol else value)
        return found

    def overridden(self, world: World, form: Overridden) -> Value:
        """The nearest methods that one overrides, along each line of descent."""
        owner, found = world.evaluate(form.owner), []
        if type(owner) is not Instance:
            return None
        covered: set[str] = set()
        for ancestor in self.lineage(world, owner)[1:]:
            if type(ancestor) is Instance and ancestor.type.scope not in covered:
                for other in self.own(world, ancestor, owner, form.name):
                    if type(other) is Closure and self._overrides(form.method, other.function):
                        found.append(other)
                        covered.update(map(_scope, world.ancestors(ancestor)))
        return several(found)

    def _is_hidden(self, member: Value, nearer: Sequence[Value]) -> bool:
        if type(member) is not Closure:
            return bool(nearer)
        methods = (each.function for each in nearer if type(each) is Closure)
        return any(self._overrides(method, member.function) for method in methods)

    def _overrides(self, method: Function, other: Function) -> bool:
        """Types are compared by their last names, and a type parameter stands for any."""
        if not self.dialect.overloads:
            return True
        if self.dialect.overloads == "labels" and labels(method) != labels(other):
            return False
        pairs = zip(map(_written, method.params), map(_written, other.params), strict=False)
        return len(method.params) == len(other.params) and all(b in (a, "") for a, b in pairs)

    def _static(
        self, world: World, ancestor: Instance, receiver: Instance, name: str
    ) -> list[Value]:
        found = self.own(world, ancestor, receiver, name)
        if self.dialect.statics_apart:
            others = [each for each in found if type(each) is not Closure]
            found = self.own(world, ancestor, receiver, STATIC + name) or others
        if found:
            return found
        companions = self.own(world, ancestor, receiver, COMPANION)
        lent = (world.member(companion, name) for companion in companions)
        return [each for each in lent if each is not None and each != OUTSIDE]

    def _extends(self, world: World, added: Added, ancestor: Instance, receiver: Instance) -> bool:
        """An owner that is a type parameter without a bound stands for any type."""
        if type(added.owner) is x.Var and type(added.owner.bound) is x.Unknown:
            return ancestor.type.scope == receiver.type.scope
        owners = world.once(("owner", added.owner), lambda: world.evaluate(added.owner))
        return any(_scope(owner) == ancestor.type.scope for owner in options(owners))


def last_name(of: x.Type) -> str:
    """The name of a type, without those around it."""
    return last_name_of(of.symbol) if of.symbol else ""


def _written(param: x.Expr) -> str:
    named = param.type if type(param) is x.Of else param
    if form := form_of(named, TypeName):
        return form.name
    return named.name if type(named) is x.Name else ""


def _bindings(world: World, added: Added, ancestor: Instance) -> dict[str, Value]:
    """The type parameters in the owner of an extension, as `T` in `List<T>`."""
    bindings: dict[str, Value] = dict.fromkeys(_variables(added.owner))
    if bindings:
        world.infer(added.owner, ancestor, bindings)
    return {name: value for name, value in bindings.items() if value is not None}


def _variables(pattern: x.Expr) -> Iterator[str]:
    if type(pattern) is x.Var:
        yield pattern.name
    elif type(pattern) is x.Of:
        for argument in pattern.args:
            yield from _variables(argument)


def _spelled(values: Sequence[Value]) -> str:
    """Type arguments as text, to key a cache by."""
    return ",".join(
        f"{each.type.scope}<{_spelled(each.args)}>" if type(each) is Instance else repr(each)
        for each in values
    )


def _scope(value: Value) -> str:
    return value.type.scope if isinstance(value, Class | Instance) else ""


def _is_interface(value: Value) -> bool:
    symbol = value.type.symbol if type(value) is Instance else ""
    return bool(symbol) and kind_of(symbol) == "interface"
