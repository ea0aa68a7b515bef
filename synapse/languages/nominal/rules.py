"""How Java and C# bind names and choose what a call runs."""

from typing import cast

from synapse.facts.expressions import CALL, OUTSIDE, Call, Positional
from synapse.facts.language import Rules, World
from synapse.facts.values import Class, Closure, Env, Instance, Value, options, several
from synapse.languages.nominal import members, overloads
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.names import Names
from synapse.model.ids import file_of


class NominalRules(Rules):
    constructors = (v.CONSTRUCTOR,)

    def __init__(self, names: Names) -> None:
        self.names, self.dialect = names, names.dialect

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is Positional:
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
        if type(callee) is not Positional:
            return callee
        if callee.op != v.METHOD:
            return OUTSIDE
        context, name = callee.words
        if not callee.operands:
            return self._choose(world, *self.names.methods(world, context, name), call)
        receiver = world.evaluate(callee.operands[0])
        found, is_open = self._methods(world, receiver, name, file_of(context))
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
        return (score > 0) + (score > overloads.UNSURE) + (score == overloads.EXACT)

    def implies_import(self, origin: str, used: str) -> bool:
        return origin != used

    def positional(self, world: World, expr: Positional, env: Env | None) -> Value:
        names, op, words = self.names, expr.op, expr.words
        if op == v.TYPE:
            return world.once(
                expr, lambda: names.as_type(world, names.dotted(world, words[0], words[1:]))
            )
        if op == v.LIBRARY:
            return names.library(world, words[0])
        if op == v.METHOD:
            return expr
        if op == v.NAME:
            return names.value(world, *words)
        if op == v.DOTTED:
            return names.dotted(world, words[0], words[1:])
        if op == v.BASES:
            bases = [world.evaluate(d.value, env) for d in world.declared(words[0], v.BASES)]
            return several(sorted(bases, key=_is_interface))
        if op == v.OVERRIDDEN:
            owner, method = world.evaluate(expr.operands[0]), world.locate(expr.operands[1])
            if type(owner) is not Instance or type(method) is not Closure:
                return None
            return members.overridden(world, self.dialect, owner, method, words)
        if op == v.EXPECTED:
            call = cast(Call, expr.operands[0])
            callee = self.select(world, world.evaluate(call.callee), call, None)
            if type(callee) is Class:
                constructors = self.member(world, callee, v.CONSTRUCTOR)
                callee = self._choose(world, constructors, False, call)
            return _parameter(world, callee, int(words[0]))
        return self._derived(world, op, words, [world.evaluate(o, env) for o in expr.operands])

    def _derived(self, world: World, op: str, words: tuple[str, ...], values: list[Value]) -> Value:
        first = values[0]
        if op == v.GROUP:
            return self._methods(world, first, words[1], file_of(words[0]))[0]
        if op == v.PARAMETER:
            return _parameter(world, world.member(first, CALL), int(words[0]))
        if op in (v.SUM, v.COMMON):
            return self._common(world, values, op == v.SUM)
        if v.IN_INTERFACES in words and _is_interface(first):
            return first
        return self._super(world, first) if type(first) is Instance else None

    def _super(self, world: World, this: Instance) -> Value:
        above = members.lineage(world, this)[1:2]
        if above and not _is_interface(above[0]):
            return above[0]
        return world.instance(self.names.library(world, "Object"))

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

    def _common(self, world: World, values: list[Value], joins_text: bool) -> Value:
        known = [each for each in values if type(each) is Instance and v.name_of(each) != "null"]
        if joins_text:
            for each in known:
                if v.name_of(each) == "String":
                    return each
            is_number = [v.name_of(each) in self.dialect.widening for each in known]
            if len(known) < len(values) or not all(is_number):
                return None
            known.append(Instance(self.names.library(world, "int").type))
        for widest in known:
            if all(overloads.fit(world, self.dialect, widest, o) > overloads.UNSURE for o in known):
                return widest
        return world.evaluate(v.ANY) if known else None


def _parameter(world: World, function: Value, index: int) -> Value:
    if type(function) is not Closure or not function.function.params:
        return None
    params = function.function.params
    return world.evaluate(params[min(index, len(params) - 1)], function.env)


def _is_interface(value: Value) -> bool:
    return type(value) is Instance and v.is_interface(value.type)
