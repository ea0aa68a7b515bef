"""An evaluator that also follows what is passed for a parameter, and what is stored in a place.

It keeps the origin of a value too: whatever comes of a dependency's value is the dependency's, so
that no class of the project is taken for it.
"""

from enum import Enum

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, SELF, Attr, Call, Given, Name, Outside
from synapse.facts.file import PRELUDE
from synapse.facts.untyped import Untyped
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Items,
    Named,
    Several,
    Value,
    options,
    several,
    symbol_of,
)
from synapse.model.ids import file_of
from synapse.resolve import members
from synapse.resolve.evaluator import HANDLERS, Evaluator
from synapse.resolve.untyped.arguments import MOST_SOURCES, arguments_for, stores_in
from synapse.resolve.untyped.families import Informed
from synapse.resolve.untyped.usage import Usage

MOST_STEPS = 1000  # for one site, or one argument


class Reach(Enum):
    """How much of the project is asked where a value came from."""

    NO_ARGUMENTS = 0  # for an argument, whose own origin is followed no further
    NAMED_ARGUMENTS = 1  # only those that start at a global name: few, and quick to evaluate
    ALL = 2  # every argument, all that is stored, and what heirs put in a field


class Inference(Informed):
    """For the slots of `plain`, whose own results it leaves alone."""

    def __init__(self, plain: Evaluator, untyped: Untyped, usage: Usage, reach: Reach) -> None:
        super().__init__(plain, untyped)
        self.handlers = _HANDLERS
        self._untyped, self._usage, self._reach = untyped, usage, reach

    def method_of(self, call: Call, callee: Attr) -> Value:
        """What the call of a member runs, which the use of its base may tell."""
        found = self._held(self._member_of(callee, None, by_use=True))
        return found and self.rules.select(self, found, call, None)

    def result(self, callee: Value, call: Call | None = None, env: Env | None = None) -> Value:
        if type(callee) is Outside:
            return OUTSIDE
        if type(callee) is Closure and call:
            returned, symbol = callee.function.returns, callee.function.symbol
            if type(returned) is Given and returned.function == symbol:  # it gives this one back
                argument = call.args[returned.position + callee.skip :][:1]
                return self.evaluate(argument[0], env) if argument else None
        found = super().result(callee, call, env)
        if (
            type(callee) is Class
            and type(found) is Instance
            and call
            and self._is_descriptor(found)
        ):
            return Instance(found.type, found.args, given=self._functions_among(call, env))
        return OUTSIDE if found is None and _is_library(symbol_of(callee)) else found

    def member(self, value: Value, name: str) -> Value:
        found = super().member(value, name)
        if type(found) is Outside and (name.endswith("__") or self._is_standard(value)):
            return found if type(value) is Outside else None  # it may give back anything
        return found

    def plain_member(self, value: Value, name: str) -> Value:
        if type(value) is Instance and value.given:  # not the same for all of its class
            return self._bounded(members.in_type, self, value, name)
        return super().plain_member(value, name)

    def returned(self, returns: x.Expr, env: Env | None) -> Value:
        receiver = env.get(SELF) if env else None
        if type(receiver) is Instance and receiver.given:
            return self._bounded(self.evaluate, returns, env)
        return super().returned(returns, env)

    def _is_descriptor(self, instance: Instance) -> bool:
        """Many attributes are made by one such class, and each stands for its own function."""
        reader = self._untyped.descriptor
        return bool(reader) and any(self.declared(s, reader) for s in self._lineage(instance))

    def _functions_among(self, call: Call, env: Env | None) -> tuple[Value, ...]:
        values = (self.evaluate(each, env) for each in call.args[:2])
        given = [value if type(value) is Closure else None for value in values]
        return tuple(given) if any(given) else ()

    def _variable(self, expr: Name, env: Env | None) -> Value:
        found = self._name(expr, env)
        if type(found) is Outside and expr.name in self.rules.builtins:
            return None  # a built-in function may give back anything
        return self._with_stored(found, expr.name)

    def _attribute(self, expr: Attr, env: Env | None) -> Value:
        """Short of `Reach.ALL`, what lies on the way to a callee is not told by its use."""
        return self._member_of(expr, env, by_use=self._reach is Reach.ALL)

    def _member_of(self, expr: Attr, env: Env | None, *, by_use: bool) -> Value:
        """A member. If nothing else tells it, then perhaps `by_use` of its base."""
        base, name = _own_first(self.evaluate(expr.base, env)), expr.name
        found = self._with_stored(self.member(base, name), name)
        if found is None and type(base) is Closure and base.function.explicit_receiver:
            return self.member(self.result(base), name)  # a decorator has made it a property
        if not _may_be_filled(found):
            return found
        owners = [each for each in options(base) if isinstance(each, Class | Instance)]
        is_field = any(self.declared(scope, name) for o in owners for scope in self._lineage(o))
        if found is None and (
            self._reach is Reach.ALL or not is_field or type(expr.base) is x.Super
        ):
            found = several(self._in_heirs(owner, name) for owner in owners)
        found = several([*(self._stored(name, owner) for owner in owners), found])
        if found is not None or type(expr.base) is x.Super or isinstance(base, x.Scope | Closure):
            return found
        if is_field or not by_use or (base and self._is_standard(base)):
            return None
        if type(base) is Class and self._untyped.only_instances:
            return None
        return self._usage.member(self, expr)

    def _part(self, expr: x.Step, env: Env | None) -> Value:
        values = options(_own_first(self.evaluate(expr.base, env)))
        return several(
            each if type(each) is Outside else self.rules.guess_step(self, each, expr.name)
            for each in values
        )

    def _callback_parameter(self, expr: x.Passed, env: Env | None) -> Value:
        if type(self.callee(expr.call.index)) is Outside:
            return OUTSIDE
        return HANDLERS[x.Passed](self, expr, env)

    def _given(self, parameter: Given, env: Env | None) -> Value:
        receiver = env.get(SELF) if env else None
        if type(receiver) is Instance and 0 <= parameter.position < len(receiver.given):
            constructor = symbol_of(self.member(receiver, self._untyped.constructor))
            if constructor == parameter.function and (own := receiver.given[parameter.position]):
                return own
        if self._reach is Reach.NO_ARGUMENTS:
            return None
        return self.remember((parameter, self._reach), lambda: self._passed_for(parameter))

    def _passed_for(self, parameter: Given) -> Value:
        """Worked out afresh, since all files share the answer."""
        arguments = arguments_for(self, parameter, named_only=self._reach is not Reach.ALL)
        if not arguments:
            return None
        usage = Usage((), file_of(parameter.function))
        world = Inference(self.afresh(), self._untyped, usage, Reach.NO_ARGUMENTS)
        found = []
        for argument in arguments:
            world.steps = MOST_STEPS
            found.append(world.evaluate(argument))
        own = several(each for each in found if type(each) is not Outside)
        return own if own or None in found else OUTSIDE

    def _with_stored(self, found: Value, name: str) -> Value:
        if type(found) is Named and _may_be_filled(found.value):
            return Named(found.symbol, several([self._stored(name, found), found.value]))
        return found

    def _stored(self, name: str, holder: Named | Class | Instance) -> Value:
        """What is put in a variable, or in the attribute `name` of a class or its instances."""
        if self._reach is not Reach.ALL or not (
            stores := stores_in(self, self._untyped.stored(name))
        ):
            return None
        keys = [holder.symbol] if isinstance(holder, Named) else self._lineage(holder)
        values = [value for key in keys for value in stores.get(key, ())]
        return self.once(("stored", name, keys[0]), lambda: several(map(self.evaluate, values)))

    def _in_heirs(self, owner: Class | Instance, name: str) -> Value:
        """What a mixin or an abstract base takes for granted."""
        symbol, scope = owner.type.symbol, owner.type.scope
        if not symbol or symbol.startswith(PRELUDE) or not (heirs := self.families.heirs(symbol)):
            return None
        is_super = type(owner) is Instance and owner.above

        def find() -> Value:
            if not self.families.some_heir_has(symbol, name):
                return OUTSIDE if all(heir.is_open for heir in heirs) else None
            homes: dict[str, None] = {}
            for heir in heirs:
                order = heir.lineage[heir.lineage.index(scope) + 1 :] if is_super else heir.lineage
                homes[next((each for each in order if self.declared(each, name)), scope)] = None
            kin = [self.families.of(home) for home in homes if home != scope]
            return several(self.member(each.instance, name) for each in kin[:MOST_SOURCES] if each)

        return self.once(("heirs", scope, name, is_super), find)

    def _is_standard(self, value: Value) -> bool:
        """Whether all that it has from outside is of the containers and helpers in the prelude."""
        if isinstance(value, Class | Instance):
            ancestors = self.ancestors(Instance(value.type))
            return any(type(a) is Instance and _is_of_prelude(a.type.symbol) for a in ancestors)
        return _is_of_prelude(value.key) if type(value) is x.Scope else isinstance(value, Items)

    def _lineage(self, owner: Class | Instance) -> list[str]:
        ancestors = self.ancestors(Instance(owner.type))
        return [each.type.scope for each in ancestors if type(each) is Instance]


_HANDLERS = {
    **HANDLERS,
    Attr: Inference._attribute,
    Name: Inference._variable,
    Given: Inference._given,
    x.Passed: Inference._callback_parameter,
    x.Step: Inference._part,
}


def _own_first(value: Value) -> Value:
    """A value that may be the project's is not taken for a dependency's."""
    if type(value) is not Several:
        return value
    return several(each for each in value.options if type(each) is not Outside)


def _may_be_filled(value: Value) -> bool:
    """Whether it is unknown, or a standard container."""
    return all(
        type(each) is Instance and each.type.generics and each.type.symbol.startswith(PRELUDE)
        for each in options(value)
    )


def _is_of_prelude(symbol: str) -> bool:
    return symbol.startswith(PRELUDE) and not _is_library(symbol)


def _is_library(symbol: str) -> bool:
    """Whether it is of a dependency's stub, and not of the standard library's."""
    return symbol.startswith(PRELUDE) and "/libraries/" in symbol
