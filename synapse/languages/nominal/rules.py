"""How C# and the JVM's languages bind names and choose what a call runs."""

from collections.abc import Callable
from typing import Any

from synapse.facts.expressions import CALL, OUTSIDE, Call, Type
from synapse.facts.forms import AnyForm
from synapse.facts.language import Rules, World
from synapse.facts.values import Class, Closure, Env, Instance, Value, options, several
from synapse.languages.nominal import forms, members, overloads
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.names import Names
from synapse.model.ids import file_of


class NominalRules(Rules):
    """The rules of one dialect, which its `names` know."""

    constructors = (v.CONSTRUCTOR,)

    def __init__(self, names: Names) -> None:
        self.names, self.dialect = names, names.dialect
        self.libraries = names.libraries

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is forms.Namespace:
            return self.names.inside(world, value, name)
        if not isinstance(value, Class | Instance):
            return None
        owner = Instance(value.type, value.args)
        if name == v.CONSTRUCTOR:
            return several(members.declared_methods(world, owner, name))
        if name == CALL:
            found = (
                members.declared_methods(world, a, name) for a in members.lineage(world, owner)
            )
            return next((methods[0] for methods in found if methods), None)
        held = self.names.held(world, owner, name, "") or members.nested(world, owner, name)
        return held or (OUTSIDE if members.is_open(world, owner) else None)

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        if type(callee) is Instance:
            return self.member(world, callee, CALL) or OUTSIDE
        if type(callee) is not forms.Method:
            return OUTSIDE if type(callee) is forms.Namespace else callee
        if callee.receiver is None:
            found, is_open = self.names.methods(world, callee.context, callee.name)
            return self._choose(world, found, is_open, call)
        receiver = world.evaluate(callee.receiver)
        found, is_open = self._methods(world, receiver, callee.name, file_of(callee.context))
        return self._choose(world, found, is_open, call, receiver)

    def extension(self, world: World, receiver: Value, call: Call) -> Value:
        """What runs where no method of `receiver` fits; `OUTSIDE` if the project adds nothing."""
        return OUTSIDE

    def step(self, world: World, value: Value, name: str) -> Value:
        for member in self.dialect.steps[name]:
            found, _ = self._methods(world, value, member, "")
            getter = next(iter(options(found)), None)
            if type(getter) is not Closure and type(value) is Instance:
                getter = members.field(world, self.dialect, value, member)
            value = world.result(getter) if type(getter) is Closure else None
        return value

    def accepts(self, world: World, parameter: Value, argument: Value) -> int | None:
        if type(argument) is not Instance:
            return None
        score = overloads.fit(world, self.dialect, parameter, argument)
        if score == overloads.EXACT:
            return 3
        if score > overloads.UNSURE:
            return 2
        return 1 if score else 0

    def implies_import(self, origin: str, used: str) -> bool:
        return origin != used

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        evaluate = _EVALUATORS.get(type(form))
        return evaluate(self, world, form, env) if evaluate else form

    def _type_name(self, world: World, form: forms.TypeName, env: Env | None) -> Value:
        names = self.names
        return world.once(
            form, lambda: names.as_type(world, names.dotted(world, form.context, form.parts))
        )

    def _dotted_name(self, world: World, form: forms.DottedName, env: Env | None) -> Value:
        return self.names.dotted(world, form.context, form.parts)

    def _value_name(self, world: World, form: forms.ValueName, env: Env | None) -> Value:
        return self.names.value(world, form.context, form.name)

    def _library_type(self, world: World, form: forms.LibraryType, env: Env | None) -> Value:
        return self.names.library(world, form.name)

    def _method_group(self, world: World, form: forms.MethodGroup, env: Env | None) -> Value:
        receiver = world.evaluate(form.receiver, env)
        found, _ = self._methods(world, receiver, form.name, file_of(form.context))
        return found

    def _partial_bases(self, world: World, form: forms.PartialBases, env: Env | None) -> Value:
        named = members.own_members(world, Type(form.scope, form.symbol), v.BASES)
        bases = [world.evaluate(each.value, env) for each in named]
        return several(sorted(bases, key=_is_interface))

    def _overridden(self, world: World, form: forms.Overridden, env: Env | None) -> Value:
        return members.overridden(world, self.dialect, form)

    def _expected(self, world: World, form: forms.ExpectedArgument, env: Env | None) -> Value:
        callee = self.select(world, world.evaluate(form.call.callee), form.call, None)
        if type(callee) is Class:
            constructors = self.member(world, callee, v.CONSTRUCTOR)
            callee = self._choose(world, constructors, False, form.call)
        if form.name and type(callee) is Closure and form.name in callee.function.names:
            return _parameter(world, callee, callee.function.names.index(form.name))
        return None if form.name else _parameter(world, callee, form.position)

    def _lambda_parameter(
        self, world: World, form: forms.LambdaParameter, env: Env | None
    ) -> Value:
        function = world.member(world.evaluate(form.function_type, env), CALL)
        return _parameter(world, function, form.index)

    def _super_of(self, world: World, form: forms.SuperOf, env: Env | None) -> Value:
        this = world.evaluate(form.instance, env)
        if type(this) is not Instance:
            return None
        if form.is_named and _is_interface(this):
            return this
        above = members.lineage(world, this)[1:2]
        if above and not _is_interface(above[0]):
            return above[0]
        return world.instance(self.names.library(world, "Object"))

    def _common(self, world: World, form: forms.Common, env: Env | None) -> Value:
        return self._widest(world, _typed([world.evaluate(each, env) for each in form.branches]))

    def _arithmetic(self, world: World, form: forms.Arithmetic, env: Env | None) -> Value:
        known = _typed([world.evaluate(each, env) for each in form.operands])
        for each in known:
            if v.name_of(each) == "String":
                return each
        numbers = [each for each in known if v.name_of(each) in self.dialect.widening]
        if len(numbers) < len(form.operands):
            return None
        return self._widest(world, [*numbers, Instance(self.names.library(world, "int").type)])

    def _methods(self, world: World, receiver: Value, name: str, origin: str) -> tuple[Value, bool]:
        """The overloads of a receiver, and whether it may have others outside."""
        found: list[Value] = []
        is_open = False
        for option in options(receiver):
            option = self.names.as_type(world, option)
            if not isinstance(option, Class | Instance):
                is_open = True
                continue
            owner = Instance(option.type, option.args)
            if name == v.CONSTRUCTOR:
                return self.member(world, owner, name) or OUTSIDE, v.is_foreign(owner.type)
            methods = members.methods(world, self.dialect, owner, name, origin)
            found.append(methods or self.names.callable(world, owner, name))
            is_open |= members.is_open(world, owner) and v.name_of(owner) != "?"
        return next(filter(None, found), None), is_open

    def _choose(
        self, world: World, found: Value, is_open: bool, call: Call, receiver: Value = None
    ) -> Value:
        counted = overloads.counted(found, call)
        if len(counted) == 1 and not is_open and not self.dialect.reifies:
            return counted[0]
        if best := overloads.best(world, self.dialect, counted, call):
            return several(best)
        if receiver and (added := self.extension(world, receiver, call)) is not OUTSIDE:
            return added
        if is_open:
            return OUTSIDE
        # Sound code calls something, so it is the types of the arguments that were misjudged.
        return several(counted) or (OUTSIDE if found else None)

    def _widest(self, world: World, known: list[Instance]) -> Value:
        for widest in known:
            if all(overloads.fit(world, self.dialect, widest, o) > overloads.UNSURE for o in known):
                return widest
        return world.evaluate(v.ANY) if known else None


_EVALUATORS: dict[type, Callable[[NominalRules, World, Any, Env | None], Value]] = {
    forms.TypeName: NominalRules._type_name,
    forms.DottedName: NominalRules._dotted_name,
    forms.ValueName: NominalRules._value_name,
    forms.LibraryType: NominalRules._library_type,
    forms.MethodGroup: NominalRules._method_group,
    forms.PartialBases: NominalRules._partial_bases,
    forms.Overridden: NominalRules._overridden,
    forms.ExpectedArgument: NominalRules._expected,
    forms.LambdaParameter: NominalRules._lambda_parameter,
    forms.SuperOf: NominalRules._super_of,
    forms.Common: NominalRules._common,
    forms.Arithmetic: NominalRules._arithmetic,
}


def _typed(values: list[Value]) -> list[Instance]:
    return [each for each in values if type(each) is Instance and v.name_of(each) != "null"]


def _parameter(world: World, function: Value, index: int) -> Value:
    if type(function) is not Closure or not function.function.params:
        return None
    params = function.function.params
    return world.evaluate(params[min(index, len(params) - 1)], function.env)


def _is_interface(value: Value) -> bool:
    return type(value) is Instance and v.is_interface(value.type)
