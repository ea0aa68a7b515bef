"""How C and C++ bind names, follow pointers and choose among overloads."""

from collections.abc import Sequence
from functools import partial

from synapse.facts.expressions import (
    CALL,
    OUTSIDE,
    Alias,
    Attr,
    Call,
    Outside,
    Scope,
    Special,
)
from synapse.facts.file import PRELUDE
from synapse.facts.forms import AnyForm
from synapse.facts.language import Rules, World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Several,
    Value,
    options,
    several,
    unnamed,
)
from synapse.languages.c import forms, lookup
from synapse.languages.c import vocabulary as c
from synapse.languages.c.includes import included
from synapse.languages.c.linkage import are_twins, compiled_with
from synapse.languages.c.overloads import best, is_class
from synapse.languages.c.qualifiers import as_const, bare, is_const
from synapse.languages.c.templates import class_name, identity, instantiated, specialised_class
from synapse.model.ids import kind_of, module_id

_MOST_ARROWS = 4


class CRules(Rules):
    """The rules of both languages, as their files call one another."""

    breadth_first = True

    def module(self, world: World, origin: str, spec: str) -> Value:
        found = included(world, origin, spec)
        return Scope(c.FILE + found[0], module_id(found[0])) if len(found) == 1 else OUTSIDE

    def member(self, world: World, value: Value, name: str) -> Value:
        constant, own = is_const(value), bare(value)
        if type(own) is not Instance:
            return None
        if constant and _is_container(world, own):
            own = Instance(own.type, tuple(map(as_const, own.args)))
        find = partial(lookup.in_class, world, own, c.VALUE, name, constant)
        return (
            find() if own.args else world.once(("c:member", own.type.scope, name, constant), find)
        )

    def are_twins(self, world: World, symbols: Sequence[str]) -> bool:
        return are_twins(world, symbols)

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        match form:
            case forms.Lookup():
                return world.once(form, lambda: lookup.unqualified(world, form))
            case forms.Within():
                return _within(world, form, env)
            case forms.Under():
                return compiled_with(world, form.conditions, self.special(world, form.lookup, env))
            case forms.Const():
                return as_const(world.evaluate(form.of, env))
            case forms.Reference():
                return world.evaluate(form.of, env)
            case forms.Temporary():
                return None
            case forms.Copied():
                return several(map(bare, options(world.evaluate(form.value, env))))
            case forms.Specialised():
                given = options(world.evaluate(form.instance, env))
                classes = [specialised_class(world, v) for v in given if type(v) is Instance]
                return several(classes)
            case forms.Deduced():
                given = options(world.evaluate(form.value, env))
                return several(v for v in given if type(v) is not Closure or not v.function.symbol)
            case forms.UnlessType():
                given = options(world.evaluate(form.value, env))
                functions = [
                    v for v in given if not isinstance(v, Class | Alias) and not _is_macro(v)
                ]
                return several(functions) or OUTSIDE
            case forms.Constructs():
                return _constructed(world, form, env)
            case forms.Overridden():
                given = options(world.evaluate(form.owner, env))
                owners = [Instance(each.type) for each in given if type(each) is Class]
                return several(
                    lookup.overridden(world, o, form.signature, form.name) for o in owners
                )
        return form

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        if type(callee) is forms.Lookup:
            callee = _by_arguments(world, callee, call, env)
        if type(callee) is Alias:
            arguments = tuple(world.evaluate(arg, env) for arg in call.type_args)
            made = bare(world.instance(callee, arguments))
            return specialised_class(world, made) if type(made) is Instance else OUTSIDE
        if type(callee) is Class and call.type_args:
            arguments = tuple(world.evaluate(arg, env) for arg in call.type_args)
            return specialised_class(world, Class(callee.type, arguments))
        if type(callee) is Instance:
            callee = unnamed(world.member(callee, CALL))
        if type(callee) is Closure:
            return _instantiated(world, callee, call, env)
        if type(callee) is not Several:
            return callee
        overloads = [f for f in callee.options if type(f) is Closure and not _is_macro(f)]
        others = [each for each in callee.options if each not in overloads]
        chosen = [_instantiated(world, f, call, env) for f in best(world, overloads, call, env)]
        return several([*chosen, *others])

    def step(self, world: World, value: Value, name: str) -> Value:
        if type(value) is not Instance:
            return value if type(value) is Outside else None
        if name.isdigit():
            own = bare(value)
            is_tuple = type(own) is Instance and own.type.symbol.startswith(PRELUDE)
            items = own.args if type(own) is Instance and is_tuple else ()
            item = items[int(name)] if int(name) < len(items) else None
            return as_const(item) if is_const(value) else item
        if name == c.ADDRESS:
            return Instance(c.POINTER, (value,))
        if value.type.scope == c.POINTER.scope:
            return value.args[0] if value.args else None
        if name == c.ELEMENT:
            first = options(self._run(world, value, "begin"))
            return several(self.step(world, each, c.DEREFERENCE) for each in first)
        if name != c.ARROW:
            return self._run(world, value, name)
        found: Value = value
        for _ in range(_MOST_ARROWS):
            found = several(self._run(world, each, name) for each in options(found))
            if type(found) is Instance and found.type.scope == c.POINTER.scope:
                return self.step(world, found, name)
        return None

    def _run(self, world: World, value: Value, method: str) -> Value:
        found = unnamed(world.member(value, method))
        return found if type(found) is Outside else world.result(found)


def _constructed(world: World, form: forms.Constructs, env: Env | None) -> Value:
    given = map(bare, options(world.evaluate(form.instance, env)))
    made = [specialised_class(world, v) for v in given if type(v) is Instance and is_class(v)]
    return several(made) or OUTSIDE


def _instantiated(world: World, closure: Closure, call: Call, env: Env | None) -> Closure:
    if not closure.function.generics:
        return closure
    callee = call.callee
    name = callee.form.spelling() if type(callee) is Special else ""
    return instantiated(world, closure, callee.name if type(callee) is Attr else name, call, env)


def _is_container(world: World, value: Instance) -> bool:
    """Whether `value` is one of the standard library's, whose items are as `const` as it is."""
    if not value.args or not value.type.symbol.startswith(PRELUDE):
        return False
    names = {class_name(each) for each in world.ancestors(value) if type(each) is Instance}
    return "span" not in names and not names.isdisjoint(("_Range", "optional", "pair"))


def _within(world: World, form: forms.Within, env: Env | None) -> Value:
    owners = options(world.evaluate(form.owner, env))

    def find() -> Value:
        return several(lookup.within(world, o, form.mode, form.path, form.name) for o in owners)

    return world.once((form.mode, form.path, form.name, *map(identity, owners)), find)


def _by_arguments(world: World, missing: forms.Lookup, call: Call, env: Env | None) -> Value:
    """Argument-dependent lookup, for a function that ordinary lookup does not find."""
    path, name = missing.path, missing.name
    found = []
    for argument in call.args:
        for value in map(bare, options(world.evaluate(argument, env))):
            if type(value) is Instance and value.type.scope == c.POINTER.scope and value.args:
                value = bare(value.args[0])
            if namespace := lookup.namespace_of(world, value):
                found.append(lookup.in_namespace(world, namespace, c.CALLEE, path, name))
    return several(found)


def _is_macro(value: Value) -> bool:
    symbol = value.function.symbol if type(value) is Closure else ""
    return bool(symbol) and kind_of(symbol) == "macro"
