"""Where the rules of C# are its own: global usings, delegates and extension methods."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from synapse.facts.expressions import CALL, OUTSIDE, Call, Function, Var, form_of
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Instance, Value, several
from synapse.languages.csharp.dialect import CSHARP, EXTENSIONS, GLOBAL_USINGS
from synapse.languages.nominal import members, overloads
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import Method
from synapse.languages.nominal.names import Names
from synapse.languages.nominal.projects import distance
from synapse.languages.nominal.rules import NominalRules
from synapse.model.ids import file_of, kind_of

_ANY_OBJECT = overloads.UNSURE + 1  # the fit of a receiver to an extension of `object`
_KEYWORDS = {
    **{name.title(): name for name in ("byte", "char", "double", "decimal")},
    "Boolean": "bool",
    "SByte": "sbyte",
    "Single": "float",
    "Int16": "short",
    "Int32": "int",
    "Int64": "long",
    "UInt16": "ushort",
    "UInt32": "uint",
    "UInt64": "ulong",
}


class CSharpNames(Names):
    """Adds global usings, methods as values, and fields that are called."""

    def shared_imports(self, world: World, origin: str) -> Sequence[str]:
        paths = world.declared_in(GLOBAL_USINGS)
        return [GLOBAL_USINGS + path for path in paths if _reaches(world, path, origin)]

    def library(self, world: World, name: str) -> Class:
        return super().library(world, _KEYWORDS.get(name, name))

    def held(self, world: World, owner: Instance, name: str, origin: str) -> Value:
        found = super().held(world, owner, name, origin)
        found = found or members.methods(world, self.dialect, owner, name, origin)
        # A nullable struct is read as the struct itself.
        if not found and name == "Value" and _is_value_type(owner):
            return owner
        return found

    def callable(self, world: World, owner: Instance, name: str) -> Value:
        held = members.field(world, self.dialect, owner, name)
        if type(held) is Closure:
            held = world.result(held)
        if type(held) is Instance:
            return world.member(held, CALL) or OUTSIDE
        return super().callable(world, owner, name)


class CSharpRules(NominalRules):
    """Adds extension methods."""

    def __init__(self) -> None:
        super().__init__(CSharpNames(CSHARP))

    def extension(self, world: World, receiver: Value, call: Call) -> Value:
        method = form_of(call.callee, Method)
        assert method is not None
        is_possible = False
        for functions in self._extensions(world, method.context, method.name):
            fitting: list[tuple[int, Closure]] = []
            for function in functions:
                score, bound = self._extending(world, function, receiver)
                if score and overloads.best(world, CSHARP, overloads.counted(bound, call), call):
                    fitting.append((score, bound))
            closest = max((score for score, _ in fitting), default=0)
            is_possible |= closest > 0
            if closest > overloads.UNSURE:
                # An extension of `object` ties with one of a type that the receiver may have.
                least = overloads.UNSURE if closest == _ANY_OBJECT else closest
                found = [bound for score, bound in fitting if score >= least]
                return several(overloads.best(world, CSHARP, found, call))
        return None if is_possible else OUTSIDE

    def _extensions(self, world: World, context: str, name: str) -> Iterator[list[Function]]:
        """The extension methods that each namespace around `context` brings, innermost first."""
        homes = world.declared_in(EXTENSIONS + name)
        levels = self.names.levels(world, context)
        for level in levels if homes else ():
            if level.this is None:
                statics = [
                    d.value for scope in level.imports for d in world.declared(scope, v.STATIC)
                ]
                classes = [
                    c.type.scope for c in map(world.evaluate, statics) if type(c) is Instance
                ]
                for keys in (level.namespace,), (*level.opened, *classes):
                    found = [each for key in keys for each in homes.get(key, ())]
                    seen = self.names.in_sight(world, file_of(context), found)
                    if not seen and any(keys):
                        self.names.suspect(world, file_of(context), found)
                    yield [cast(Function, each.value) for _, each in seen]
        for namespace in (each for level in levels for each in level.opened):
            if stub := self.names.stub_of(namespace):
                yield [cast(Function, d.value) for d in stub.declared(EXTENSIONS + name, stub.name)]

    def _extending(self, world: World, function: Function, receiver: Value) -> tuple[int, Closure]:
        """How well `receiver` suits an extension method, and the method as one of its own."""
        first = function.params[0]
        bindings: dict[str, Value] = dict.fromkeys(function.generics)
        world.infer(first, receiver, bindings)
        wanted = world.evaluate(first)
        score = overloads.fit(world, CSHARP, wanted, receiver)
        if type(wanted) is Instance and type(receiver) is Instance:
            if wanted.type.scope != receiver.type.scope and v.name_of(wanted) in CSHARP.widening:
                score = 0  # a receiver is never converted to another number
            elif type(first) is Var and (score > overloads.UNSURE or first.bound == v.ANY):
                score = overloads.EXACT - 1
            elif v.name_of(wanted) == "Object":
                score = _ANY_OBJECT
        env = {name: value for name, value in bindings.items() if value is not None}
        return score, Closure(
            replace(function, params=function.params[1:], names=function.names[1:]), env
        )


def _reaches(world: World, path: str, origin: str) -> bool:
    """Whether the global usings that the file `path` has hold in the file `origin`."""
    folder, name = posixpath.split(path)
    if name.startswith("Directory.Build."):
        return not folder or origin.startswith(folder + "/")
    return distance(world, CSHARP.name, origin, path) == 0


def _is_value_type(value: Instance) -> bool:
    symbol = value.type.symbol
    return kind_of(symbol) in ("struct", "enum") if symbol else v.name_of(value) in CSHARP.widening
