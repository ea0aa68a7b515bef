"""What Python's members, operators, loops and subscripts evaluate to."""

from collections.abc import Iterable

from synapse.facts.expressions import OUTSIDE, Of, Scope, Type
from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.forms import AnyForm
from synapse.facts.language import Rules, World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Items,
    Value,
    options,
    several,
    unnamed,
)
from synapse.languages.python.attributes import named_class, read_attribute, reverse_accessor
from synapse.languages.python.barrels import stars_with
from synapse.languages.python.finder import (
    LIBRARIES,
    find_module,
    library_member,
    module_member,
    starred_member,
)
from synapse.languages.python.forms import (
    After,
    Assigned,
    ClassAttribute,
    ClassNamed,
    Excluding,
    Fixture,
    FixtureValue,
    Library,
    Operator,
    StarImport,
    Submodule,
    TypedKeys,
    WithArguments,
)
from synapse.languages.python.injection import find_fixture, fixture_value
from synapse.languages.python.standard import GLOBALS, STANDARD_MODULES
from synapse.languages.python.untyped import UNTYPED
from synapse.languages.python.vocabulary import (
    BUILTINS,
    ENTER,
    FIELDS,
    INDEX,
    ITERATE,
    KEY,
    KEYS,
    builtin,
)

_METHODS = {ENTER: ("__enter__", "__aenter__"), INDEX: ("__getitem__",)}


class PythonRules(Rules):
    """Python's answers to the resolver."""

    prelude = BUILTINS
    libraries = LIBRARIES
    untyped = UNTYPED
    builtins = GLOBALS
    constructors = ("__init__",)

    def module(self, world: World, origin: str, spec: str) -> Value:
        return find_module(world, origin, spec)

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        return spec.partition(".")[0] in STANDARD_MODULES

    def member(self, world: World, value: Value, name: str) -> Value:
        """A missing special method, or member of a built-in, is the standard library's."""
        if type(value) is Scope:
            return module_member(world, value, name)
        if type(value) is StarImport:
            return starred_member(world, value, name)
        if type(value) is Library:
            return library_member(world, value, name)
        if name == "__class__" and type(value) is Instance:
            return Class(value.type, value.args)
        found = world.plain_member(value, name)
        if found is None and isinstance(value, Class | Instance | Closure):
            return OUTSIDE if name.startswith("__") or _is_builtin(value) else None
        if found is OUTSIDE and type(value) is Instance and name[:1].islower():
            return reverse_accessor(world, value, name) or found
        return found

    def stars(self, world: World, scope: str, name: str) -> Iterable[Declaration]:
        return stars_with(world, scope, name)

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        """The forms that are not evaluated here are data."""
        match form:
            case Submodule():
                found = world.member(world.evaluate(form.package, env), form.name)
                return found if type(found) is Scope else None
            case Operator():
                return _run(world, world.evaluate(form.left, env), (form.method,))
            case Assigned():
                value, declared = (
                    world.evaluate(form.value, env),
                    world.evaluate(form.declared, env),
                )
                return several(_assigned(option, declared) for option in options(value) or (None,))
            case Excluding():
                value, denied = world.evaluate(form.value, env), world.evaluate(form.instances, env)
                return several(o for o in options(value) if not _is_instance(world, o, denied))
            case After():
                return _after(world, world.evaluate(form.instance, env), world.evaluate(form.base))
            case ClassAttribute():
                return read_attribute(world, form, env)
            case ClassNamed():
                return several([world.evaluate(builtin("str")), named_class(world, form)])
            case WithArguments():
                return _with_arguments(world, form, env)
            case Fixture():
                return find_fixture(world, form)
            case FixtureValue():
                return fixture_value(world, form.fixture)
        return form

    def step(self, world: World, value: Value, name: str) -> Value:
        """What a subscript, an unpacking, a `for` or a `with` takes from `value`."""
        if name.startswith(KEY):
            if type(value) is Instance and type(world.member(value, KEYS)) is TypedKeys:
                return world.member(value, name.removeprefix(KEY))
            return self.step(world, value, INDEX)
        if type(value) is Items:
            return several(value.items[int(name) :][:1] if name.isdigit() else value.items)
        if name.isdigit():
            if type(fields := world.member(value, FIELDS)) is Items:
                return self.step(world, fields, name)
            return self.step(world, value, INDEX) or self.step(world, value, ITERATE)
        if type(value) is Class:  # `Box[int]`, or the members of an enumeration
            return value if name == INDEX else world.instance(value)
        if name == ITERATE:
            iterator = _run(world, value, ("__iter__", "__aiter__"))
            return _run(world, iterator, ("__next__", "__anext__"))
        if name == ENTER and _enters_by_outside_base(world, value):
            return value  # such an `__enter__` nearly always returns the object itself
        return _run(world, value, _METHODS[name])


def _after(world: World, instance: Value, base: Value) -> Value:
    """An instance of a class that has only the ancestors that follow `base`."""
    if type(base) is not Class:
        return base
    order = world.ancestors(instance) if type(instance) is Instance else ()
    scopes = [each.type.scope if type(each) is Instance else "" for each in order]
    if base.type.scope not in scopes:
        return Instance(base.type, above=True)
    rest = order[scopes.index(base.type.scope) + 1 :]
    bases = tuple(Of(each.type) if type(each) is Instance else OUTSIDE for each in rest)
    return Instance(Type(f"{scopes[0]} after {base.type.scope}", bases=bases), above=True)


def _with_arguments(world: World, form: WithArguments, env: Env | None) -> Value:
    instance = world.evaluate(form.instance, env)
    if type(instance) is not Instance or any(instance.args):
        return instance
    return Instance(instance.type, tuple(world.evaluate(arg, env) for arg in form.args))


def _enters_by_outside_base(world: World, value: Value) -> bool:
    if type(value) is not Instance or _is_builtin(value):
        return False
    return all(world.member(value, method) in (None, OUTSIDE) for method in _METHODS[ENTER])


def _assigned(value: Value, declared: Value) -> Value:
    """A value narrows its name's annotation, but `[]` and `Box()` get their arguments from it."""
    if value is None or value == OUTSIDE:
        return declared or value
    if type(value) is not Instance:
        return value
    generic = [d for d in options(declared) if type(d) is Instance and d.args]
    same = [d for d in generic if d.type.scope == value.type.scope]
    if not same and _is_builtin(value) and value.type.generics:
        return several(generic) or value
    return several(same) or value


def _is_instance(world: World, value: Value, classes: Value) -> bool:
    scopes = {option.type.scope for option in options(classes) if type(option) is Instance}
    ancestors = world.ancestors(value) if type(value) is Instance else ()
    return any(type(each) is Instance and each.type.scope in scopes for each in ancestors)


def _run(world: World, value: Value, methods: tuple[str, ...]) -> Value:
    """The result of the first of `methods` that has a known one."""
    results = (world.result(unnamed(world.member(value, method))) for method in methods)
    return next(filter(None, results), None)


def _is_builtin(value: Value) -> bool:
    return isinstance(value, Class | Instance) and value.type.scope.startswith(PRELUDE)
