"""Swift's modules, protocols and optionals, and the ties between its overloads."""

import posixpath
import re

from synapse.facts.expressions import OUTSIDE, Alias, Call, Name, Var, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.forms import AnyForm
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Value, options, several, symbol_of
from synapse.languages.declarative.rules import QueryRules
from synapse.languages.swift.forms import TARGETS, Constrained, Module, Target, Wanted
from synapse.languages.swift.members import SwiftMembers, constrained, is_protocol
from synapse.model.ids import file_of


class SwiftRules(QueryRules):
    """`T?` is `T`, with the members of `Optional` where it has none of its own."""

    members: SwiftMembers

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is Module:
            return self._in_module(world, value, name)
        if type(value) is Class and name == "init":
            return value
        if isinstance(value, Class | Instance) and name in value.type.generics:
            return Alias(Var(name))  # as an extension names it
        found = super().member(world, value, name)
        if type(value) is Instance and found in (None, OUTSIDE):
            optional = world.instance(world.evaluate(Name(self.prelude, "Optional")), (value,))
            wrapped = super().member(world, optional, name)
            return found if wrapped in (None, OUTSIDE) else wrapped
        return found

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        """Constructing a protocol or a foreign type calls the `init` that the project gives it."""
        if type(callee) is Class and (is_protocol(callee) or callee.type.symbol[:1] == PRELUDE):
            added = self._overload(world, world.member(world.instance(callee), "init"), call, env)
            return added if type(added) is Closure else callee
        return self._overload(world, callee, call, env)

    def accepts(self, world: World, parameter: Value, argument: Value) -> int | None:
        return self.members.fit(world, parameter, argument)

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        if type(form) is Constrained:
            return constrained(world, form, env)
        if type(form) is Wanted:
            return self._wanted(world, form, env)
        return super().special(world, form, env)

    def _wanted(self, world: World, form: Wanted, env: Env | None) -> Value:
        callee = world.evaluate(form.call.callee, env)
        if type(callee) is Class:
            callee = world.member(world.instance(callee), "init")
        overloads = options(self._overload(world, callee, form.call, env))
        return several(
            world.evaluate(each.function.params[form.position], each.env)
            for each in overloads
            if type(each) is Closure and form.position < len(each.function.params)
        )

    def _overload(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        """Of those that fit as well, the ones that leave out the fewest defaults."""
        chosen = super().select(world, callee, call, env)
        closures = [each for each in options(chosen) if type(each) is Closure]
        if not closures:
            return chosen
        closures = [each for each in closures if self._can_take(world, each, call, env)]
        fewest = min((len(each.function.names) for each in closures), default=0)
        return several(each for each in closures if len(each.function.names) == fewest) or OUTSIDE

    def _can_take(self, world: World, overload: Closure, call: Call, env: Env | None) -> bool:
        """If not, the call is of one that no source shows. Any type may be made of a literal."""
        for parameter, argument in zip(overload.function.params, call.args, strict=False):
            given = world.evaluate(argument, env)
            is_standard = type(given) is Instance and given.type.symbol.startswith(PRELUDE)
            wanted = world.evaluate(parameter, overload.env)
            if type(wanted) is Instance and is_standard and wanted.type.symbol[:1] != PRELUDE:
                continue
            if not self.members.fit(world, wanted, given):
                return False
        return True

    def _in_module(self, world: World, module: Module, name: str) -> Value:
        """Where no manifest tells the modules apart, the nearest definition of a name counts."""
        wanted = module.name or _module_of(world, module.origin)
        found: dict[str, list[Value]] = {}
        for each in options(self.in_package(world, "", name)):
            path = file_of(symbol_of(each))
            if _module_of(world, path) == wanted:
                is_known = bool(wanted) or type(each) is Closure
                shared = "" if is_known else posixpath.commonpath([path, module.origin])
                found.setdefault(shared, []).append(each)
        return several(found[max(found, key=len)]) if found else None


def _module_of(world: World, path: str) -> str:
    """Empty for a file that no `Package.swift` claims, as in an Xcode project."""
    parts = path.split("/")
    for depth in reversed(range(len(parts))):
        for declaration in world.declared(TARGETS, "/".join(parts[:depth]) or "."):
            target = form_of(declaration.value, Target)
            if target and (target.name or depth < len(parts) - 1):
                return target.name or re.sub(r"\W", "_", parts[depth])
    return ""
