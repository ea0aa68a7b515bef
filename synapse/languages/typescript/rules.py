"""How TypeScript and JavaScript find exports and members."""

import posixpath

from synapse.facts.expressions import (
    CALL,
    OUTSIDE,
    STAR,
    Call,
    Function,
    Outside,
    Scope,
    Type,
    Var,
    form_of,
)
from synapse.facts.file import PRELUDE
from synapse.facts.forms import AnyForm
from synapse.facts.language import Rules, World
from synapse.facts.untyped import FROM_OUTSIDE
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
    unnamed,
)
from synapse.languages.typescript import barrels, forms, narrowing, wiring
from synapse.languages.typescript import names as n
from synapse.languages.typescript.instances import descends, is_library, is_standard, type_argument
from synapse.languages.typescript.resolution.specifiers import LIBRARIES, find_module
from synapse.languages.typescript.resolution.workspaces import is_dependency
from synapse.languages.typescript.untyped import UNTYPED
from synapse.model.ids import kind_of

_DEFAULTS = "default", n.TYPE + "default"
_INHERENT = frozenset({"hasOwnProperty", "toString", "valueOf", "name", "length", "call", "apply"})
_NEVER_INDEXED = CALL, "hasOwnProperty", "toString", "valueOf"  # by an index signature
_BIND = Function(returns=Var("bound"))
_ITERABLE = n.library("Iterable", Var("item"))


class ScriptRules(Rules):
    """The rules of all three dialects."""

    constructors = ("constructor",)
    element_step = n.ITERATE
    calls_variables = True
    untyped = UNTYPED
    libraries = LIBRARIES

    def module(self, world: World, origin: str, spec: str) -> Value:
        return find_module(world, origin, spec)

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        folder = posixpath.dirname(origin)
        key = "js:foreign", folder, spec
        return world.remember(key, lambda: is_dependency(world, folder, spec))

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is Instance:
            return _instance_member(world, value, name)
        if type(value) is Scope:
            return _export(world, value, name)
        if type(value) is Class:
            if name == "prototype":
                return Instance(value.type, value.args)
            found = world.plain_member(value, n.STATIC + name)
            return found or (OUTSIDE if name in _INHERENT or is_library(value.type) else None)
        if type(value) is Closure:
            return _function_member(world, value, name)
        if type(value) is forms.Record:
            return _record_member(world, value, name)
        if type(value) is Items:
            array = world.evaluate(n.library("Array", Var("item")), {"item": several(value.items)})
            return world.member(array, name)
        return None

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        if type(callee) is Closure or type(callee) is Class:
            return callee
        runnable = (
            unnamed(world.member(option, CALL)) if type(option) is Instance else option
            for option in options(callee)
            if type(option) is not Scope  # a namespace that is merged with a function
        )
        return world.choose(several(runnable), call, env)

    def step(self, world: World, value: Value, name: str) -> Value:
        if name == n.AWAIT:
            return type_argument(value) if is_standard(value, "Promise") else value
        if name == n.GUARDED:
            return type_argument(value) if is_standard(value, "$Guard") else None
        if name == n.THIS:
            return type_argument(value) if is_standard(value, "ThisType") else None
        if type(value) is Items:
            return several(value.items)
        if name == n.INDEX:
            item = world.plain_member(value, name) if type(value) is Instance else None
            return None if type(item) is Outside and not is_standard(value, "Array") else item
        return _item(world, value)

    def guess_step(self, world: World, value: Value, name: str) -> Value:
        found = self.step(world, value, name)
        if found is not None or name != n.INDEX:
            return found
        if type(value) is forms.Record:
            return several(world.member(value, key) for key in value.keys)
        if type(value) is Instance and not value.type.symbol:  # a literal that serves as a table
            return several(world.member(value, key) for key in world.declared_in(value.type.scope))
        return None

    def accepts(self, world: World, parameter: Value, argument: Value) -> int | None:
        if type(parameter) is not Instance:
            return None
        if type(argument) is Closure:
            return 2 if type(world.member(parameter, CALL)) in (Closure, Several) else 0
        if type(argument) is Instance and not descends(world, argument, parameter):
            # Types are structural: only a class is unlikely to be met by something unrelated.
            symbol = parameter.type.symbol
            return 0 if symbol and kind_of(symbol) == "class" else 1
        return None

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        if type(form) is forms.Global:
            own = _global(world, form.prefixes, form.name) or wiring.auto_imported(world, form)
            return own or world.evaluate(FROM_OUTSIDE)
        if type(form) is forms.Parameter:
            return _parameter(world, world.evaluate(form.function, env), form.position)
        if type(form) is forms.Narrowed:
            return narrowing.narrowed(world, form, env)
        if type(form) is forms.Discriminated:
            return narrowing.discriminated(world, form, env)
        if type(form) is forms.Required:
            modules = options(world.evaluate(form.module, env))
            return several(_required(world, module) for module in modules)
        if type(form) is forms.Defined:
            located = options(world.locate(form.value, env))
            return several(option for option in located if type(option) is not Instance)
        if type(form) is forms.AllExports:
            return _all_exports(world, options(world.evaluate(form.module, env)))
        return wiring.evaluate(world, form, env)


def _export(world: World, module: Scope, name: str) -> Value:
    key = module.key
    if world.declared(key, name):
        return world.plain_member(module, name)
    if name == "default":  # a CommonJS module is its own default export
        return _required(world, module)
    if name in _DEFAULTS:
        return world.value_of(world.declared(key, n.TYPE + n.WHOLE))
    found: Value = OUTSIDE if key.startswith(PRELUDE) else None  # a stub is not the whole library
    if world.declared(key, STAR):
        homes = world.remember(
            ("js:export", key, name), lambda: barrels.exporters(world, key, name)
        )
        found = several(world.plain_member(home, name) for home in homes)
        found = found or world.plain_member(module, name)
    if found is None and world.declared(key, n.WHOLE):
        whole_value = unnamed(world.plain_member(module, n.WHOLE))
        return world.once((key, n.WHOLE, name), lambda: world.member(whole_value, name))
    return found


def _all_exports(world: World, modules: tuple[Value, ...]) -> Value:
    found: dict[str, list[Value]] = {}
    for key in (
        k for each in modules if type(each) is Scope for k in barrels.behind(world, each.key)
    ):
        for name, declarations in world.declared_in(key).items():
            if name not in found and name not in _DEFAULTS and name[-1:] not in (STAR, n.WHOLE):
                values = (
                    Named(each.symbol, None) if each.symbol else world.locate(each.value)
                    for each in declarations
                )
                found[name] = [option for value in values for option in options(value)]
    return Several(tuple(value for values in found.values() for value in values))


def _required(world: World, module: Value) -> Value:
    """What `require` gives: the whole export if there is one, with the named exports beside it."""
    if type(module) is not Scope or not world.declared(module.key, n.WHOLE):
        return module
    return several([world.plain_member(module, n.WHOLE), Scope(module.key)])


def _global(world: World, prefixes: tuple[str, ...], name: str) -> Value:
    """A global that several files declare is unknown, unless it is a namespace, which merges."""
    for prefix in prefixes:
        if declarations := world.declared(prefix + name, name):
            value = world.plain_member(Scope(prefix + name), name)
            if len(declarations) == 1:
                return value
            return several(option for option in options(value) if type(option) is Scope)
    return None


def _instance_member(world: World, instance: Instance, name: str) -> Value:
    if instance.args and is_standard(instance, "$Implemented"):
        return wiring.implemented_member(world, instance, name)
    found = world.plain_member(instance, name)
    if found is not None and type(found) is not Outside:
        return found
    for declaration in world.declared(n.AUGMENTED + name, name):
        if augmentation := form_of(declaration.value, forms.Augmentation):
            target = world.evaluate(augmentation.target)
            if type(target) is Instance and descends(world, instance, target):
                return world.plain_member(world.evaluate(augmentation.addition), name)
    if found is None and name not in _NEVER_INDEXED and not is_standard(instance, "Array"):
        found = world.plain_member(instance, n.INDEX)
    if found is None and (name in _INHERENT or not is_standard(instance, "Record")):
        ancestors = world.ancestors(instance)
        if name in _INHERENT or any(type(a) is Instance and is_library(a.type) for a in ancestors):
            return OUTSIDE
    return found


def _function_member(world: World, closure: Closure, name: str) -> Value:
    symbol = closure.function.symbol
    if symbol and (declarations := world.declared(symbol, n.STATIC + name)):
        return world.once((symbol, n.STATIC + name), lambda: world.value_of(declarations[:1]))
    if name == "prototype":
        return Instance(Type(symbol, symbol)) if symbol else None
    if name in ("call", "apply"):
        return Closure(closure.function, closure.env, skip=1)
    if name == "bind":
        return Closure(_BIND, {"bound": closure})
    return OUTSIDE if name in _INHERENT else None


def _record_member(world: World, record: forms.Record, name: str) -> Value:
    def find() -> Value:
        if name in record.keys:
            return world.locate(record.values[record.keys.index(name)])
        for spread in reversed(record.spreads):
            if found := world.member(world.evaluate(spread), name):
                return found
        return None

    return world.once((record, name), find)


def _item(world: World, iterable: Value) -> Value:
    if type(iterable) is Instance and not is_library(iterable.type):
        for name in "[Symbol.iterator]", "[Symbol.asyncIterator]":
            if type(method := world.plain_member(iterable, name)) is Closure:
                iterable = world.result(method)
                break
    bindings: dict[str, Value] = {"item": None}
    world.infer(_ITERABLE, iterable, bindings)
    return bindings["item"]


def _parameter(world: World, callee: Value, position: int) -> Value:
    if type(callee) is Outside:
        return world.result(callee)
    found: list[Value] = []
    for option in options(callee):
        if type(option) is Class:
            option = unnamed(world.member(world.instance(option), "constructor"))
        elif type(option) is Instance:
            option = unnamed(world.member(option, CALL))
        for closure in options(option):
            if type(closure) is Closure and position < len(closure.function.params):
                found.append(world.evaluate(closure.function.params[position], closure.env))
    return several(found)
