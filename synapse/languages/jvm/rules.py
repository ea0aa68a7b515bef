"""The rules of Java, and those for the forms of Kotlin and Scala."""

from collections.abc import Sequence
from typing import Final

from synapse.facts.expressions import OUTSIDE, Alias, Call
from synapse.facts.forms import AnyForm
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Named, Value, symbol_of, unnamed
from synapse.languages.java.dialect import JAVA
from synapse.languages.jvm.calls import UNDECIDED, Search
from synapse.languages.jvm.forms import Callee, FunctionName, Property
from synapse.languages.jvm.names import JvmNames, giving
from synapse.languages.nominal.rules import NominalRules
from synapse.model.ids import FUNCTION_KINDS, file_of, kind_of, qualified_name_of


class JvmRules(NominalRules):
    """One instance serves the three languages."""

    names: JvmNames

    def member(self, world: World, value: Value, name: str) -> Value:
        found = super().member(world, value, name)
        if type(value) is Class and found in (None, OUTSIDE):
            for companion in self.names.owners(world, value, name)[:-1]:
                return self.names.held(world, companion, name, "") or found
        return found

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        if type(callee) is Alias:
            aliased = world.instance(callee)
            return Class(aliased.type, aliased.args) if type(aliased) is Instance else None
        if type(callee) is not Callee:
            return super().select(world, callee, call, env)
        if callee.labels is not None:
            return Search(world, self.names, callee.named).callee(callee, call)
        found = self._bare(world, callee)
        if _is_method(found):
            return found
        is_getter = type(found) is Closure and found.function.getter
        return found and giving(world.result(found) if is_getter else unnamed(found))

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        if type(form) is Property:
            return world.once(form, lambda: Search(world, self.names, form).value())
        if type(form) is FunctionName:
            return Search(world, self.names, form.named).functions()
        if type(form) is Callee and form.labels is None:
            found = self._bare(world, form)
            if isinstance(found, Named | Class | Closure) and not _is_method(found):
                return Named(symbol_of(found), form)  # what is no call is a reference
        return super().special(world, form, env)

    def are_twins(self, world: World, symbols: Sequence[str]) -> bool:
        names = {qualified_name_of(each) for each in symbols}
        return len(names) == 1 and len(set(map(file_of, symbols))) == len(symbols)

    def is_undecided(self, callee: Value) -> bool:
        return type(callee) is Closure and callee.function.names == UNDECIDED

    def _bare(self, world: World, callee: Callee) -> Value:
        return world.once(callee, lambda: Search(world, self.names, callee.named).bare())


def _is_method(found: Value) -> bool:
    if type(found) is not Closure or not found.function.getter:
        return False
    return not found.function.symbol or kind_of(found.function.symbol) in FUNCTION_KINDS


RULES: Final = JvmRules(JvmNames(JAVA))
