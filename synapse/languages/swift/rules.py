"""Swift's modules and optionals, and what its calls and leading dots mean."""

import posixpath
import re

from msgspec.structs import replace

from synapse.facts.expressions import OUTSIDE, Alias, Call, Item, Name, Passed, Var, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.forms import AnyForm
from synapse.facts.language import World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Items,
    Value,
    options,
    several,
    symbol_of,
    unnamed,
)
from synapse.languages.declarative.rules import QueryRules
from synapse.languages.swift.forms import (
    TARGETS,
    Constrained,
    Implied,
    Module,
    Spread,
    Target,
    Wanted,
)
from synapse.languages.swift.members import SwiftMembers, constrained, is_protocol
from synapse.languages.swift.overloads import Choice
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
        choice = Choice(world, self.members, call, env)
        if type(callee) is Alias:
            named = world.instance(callee)
            callee = Class(named.type, named.args) if type(named) is Instance else callee
        if type(callee) is Class and (is_protocol(callee) or callee.type.symbol[:1] == PRELUDE):
            added = choice.among(world.member(world.instance(callee), "init"))
            return added if type(added) is Closure else callee
        return choice.among(callee)

    def accepts(self, world: World, parameter: Value, argument: Value) -> int | None:
        return self.members.fit(world, parameter, argument)

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        if type(form) is Constrained:
            return constrained(world, form, env)
        if type(form) is Wanted:
            return self._wanted(world, form, env)
        if type(form) is Spread:
            return _spread(world, form.passed) if type(form.passed) is Passed else None
        return None if type(form) is Implied else super().special(world, form, env)

    def _wanted(self, world: World, form: Wanted, env: Env | None) -> Value:
        """The `init` that a struct gets for free takes each property by its name."""
        if type(form.call) is not Call:
            return None
        callee, labels = world.evaluate(form.call.callee, env), form.call.names
        made = world.instance(callee)
        choice = Choice(world, self.members, form.call, env)
        chosen = choice.among(world.member(made, "init") if type(made) is Instance else callee)
        overloads = [each for each in options(chosen) if type(each) is Closure]
        if not overloads and labels:
            return unnamed(world.member(made, labels[form.position]))
        return several(
            world.evaluate(each.function.params[form.position], each.env)
            for each in overloads
            if form.position < len(each.function.params)
        )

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


def _spread(world: World, passed: Passed) -> Value:
    first, second = (replace(passed, index=index) for index in (0, 1))
    is_one_tuple = type(world.evaluate(first)) is Items and world.evaluate(second) is None
    return world.evaluate(Item(first, passed.index) if is_one_tuple else passed)


def _module_of(world: World, path: str) -> str:
    """Empty for a file that no `Package.swift` claims, as in an Xcode project."""
    parts = path.split("/")
    for depth in reversed(range(len(parts))):
        for declaration in world.declared(TARGETS, "/".join(parts[:depth]) or "."):
            target = form_of(declaration.value, Target)
            if target and (target.name or depth < len(parts) - 1):
                return target.name or re.sub(r"\W", "_", parts[depth])
    return ""
