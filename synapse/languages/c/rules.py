"""How C and C++ bind names, follow pointers and choose among overloads."""

from synapse.languages.c import lookup
from synapse.languages.c import vocabulary as c
from synapse.languages.c.includes import included
from synapse.model.expressions import OUTSIDE, Alias, Call, Expr, Function, Outside, Scope, Special
from synapse.model.facts import PRELUDE
from synapse.model.ids import kind_of, module_id
from synapse.model.language import Rules, World
from synapse.model.values import Class, Closure, Env, Instance, Value, options, several, unnamed

_MOST_ARROWS = 4
_FRACTIONS = ("float", "double")


class CRules(Rules):
    breadth_first = True

    def module(self, world: World, origin: str, spec: str) -> Value:
        found = included(world, origin, spec)
        return Scope(c.FILE + found[0], module_id(found[0])) if len(found) == 1 else OUTSIDE

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is not Instance:
            return None
        if value.args:
            return lookup.in_class(world, value, c.VALUE, name)
        key = "c:member", value.type.scope, name
        return world.once(key, lambda: lookup.in_class(world, value, c.VALUE, name))

    def special(self, world: World, expr: Special, env: Env | None) -> Value:
        op = expr.op
        if op == c.WITHIN:
            owners = options(world.evaluate(expr.operands[0], env))

            def find() -> Value:
                return several(lookup.within(world, owner, *expr.words) for owner in owners)

            return find() if env and len(env) > 1 else world.once(expr, find)
        if op == c.EXPANDS:
            inner = expr.operands[0]
            assert type(inner) is Special
            return world.once(expr, lambda: lookup.unqualified(world, inner, own_macros=True))
        if op not in (c.CONSTRUCTS, c.OBJECT, c.OVERRIDDEN):
            return world.once(expr, lambda: lookup.unqualified(world, expr))
        given = options(world.evaluate(expr.operands[0], env))
        if op == c.OBJECT:
            return several(v for v in given if type(v) is not Closure or not v.function.symbol)
        if op == c.CONSTRUCTS:
            made = [v for v in given if type(v) is Instance and _is_class(v)]
            return several(Class(each.type, each.args) for each in made) or OUTSIDE
        classes = [Instance(each.type) for each in given if type(each) is Class]
        return several(lookup.overridden(world, each, *expr.words) for each in classes)

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        if type(callee) is Special:
            callee = _by_arguments(world, callee, call, env)
        if type(callee) is Alias:
            made = world.instance(callee)
            return Class(made.type, made.args) if type(made) is Instance else OUTSIDE
        if type(callee) is Class and call.type_args:
            return Class(callee.type, tuple(world.evaluate(arg, env) for arg in call.type_args))
        found = options(callee)
        macros = [each for each in found if _is_macro(each)]
        if macros:
            callee = several(each for each in found if each not in macros)
        return several([*macros, world.choose(callee, call, env)])

    def step(self, world: World, value: Value, name: str) -> Value:
        if type(value) is not Instance:
            return value if type(value) is Outside else None
        if name.isdigit():
            is_tuple = value.type.symbol.startswith(PRELUDE) and int(name) < len(value.args)
            return value.args[int(name)] if is_tuple else None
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

    def accepts(self, world: World, parameter: Value, argument: Value) -> int | None:
        if type(parameter) is not Instance or type(argument) is not Instance:
            return 2 if parameter is None else None
        wanted, given = _sort(parameter), _sort(argument)
        if wanted == given == "pointer":
            to, of = (each.args[0] if each.args else None for each in (parameter, argument))
            if type(to) is not Instance or type(of) is not Instance or _sort(to) == "void":
                return 1
            if to.type.scope == of.type.scope:
                return 3
            return 2 if _derives(world, of, to) else 0
        if parameter.type.scope == argument.type.scope:
            return 3 if _may_agree(parameter, argument) else 0
        if wanted == "class":
            if given == "class" and _derives(world, argument, parameter):
                return 2
            return int(_converts(world, parameter, argument))
        if given == "nullptr":
            return 2 * (wanted == "pointer")
        if given == "class":
            return int(_has_conversion(world, argument))
        if wanted == "pointer" or wanted == "enum":
            return 0
        if given == "pointer":
            return int(parameter.type.scope == c.PRIMITIVE + "bool")
        return 2 if wanted == given or (given, wanted) == ("enum", "integer") else 1

    def _run(self, world: World, value: Value, method: str) -> Value:
        found = unnamed(world.member(value, method))
        return found if type(found) is Outside else world.result(found)


def _by_arguments(world: World, missing: Special, call: Call, env: Env | None) -> Value:
    """Argument-dependent lookup, for a function that ordinary lookup does not find."""
    path, _, name = missing.words
    found = []
    for argument in call.args:
        for value in options(world.evaluate(argument, env)):
            if type(value) is Instance and value.type.scope == c.POINTER.scope and value.args:
                value = value.args[0]
            if namespace := lookup.namespace_of(world, value):
                found.append(lookup.in_namespace(world, namespace, c.CALLEE, path, name))
    return several(found)


def _is_macro(value: Value) -> bool:
    symbol = value.function.symbol if type(value) is Closure else ""
    return bool(symbol) and kind_of(symbol) == "macro"


def _is_class(value: Instance) -> bool:
    return bool(value.type.symbol) and kind_of(value.type.symbol) != "enum"


def _sort(value: Instance) -> str:
    scope = value.type.scope
    if scope == c.POINTER.scope:
        return "pointer"
    if not scope.startswith(c.PRIMITIVE):
        return "class" if _is_class(value) else "enum"
    name = scope.removeprefix(c.PRIMITIVE)
    if name in ("void", "nullptr", "bool"):
        return name
    return "fraction" if name.endswith(_FRACTIONS) else "integer"


def _derives(world: World, value: Instance, base: Instance) -> bool:
    ancestors = world.ancestors(value)
    return any(type(a) is Instance and a.type.scope == base.type.scope for a in ancestors)


def _may_agree(one: Instance, other: Instance) -> bool:
    """Whether two instances of a template have no evidently different primitive arguments."""
    return not any(
        type(a) is Instance and type(b) is Instance and _sort(a) != _sort(b)
        for a, b in zip(one.args, other.args, strict=False)
    )


def _converts(world: World, wanted: Instance, given: Instance) -> bool:
    """Whether a constructor or a conversion operator might make the one of the other."""
    if wanted.type.symbol.startswith(PRELUDE):
        is_text = "string" in wanted.type.symbol
        return not is_text or _sort(given) in ("pointer", "class")
    constructors = world.declared(wanted.type.scope, lookup.class_name(wanted))
    takes_one = any(_may_take_one(entry.value) for entry in c.entries(constructors))
    return takes_one or _has_conversion(world, given)


def _has_conversion(world: World, value: Instance) -> bool:
    return any(
        type(a) is not Instance
        or any(n.startswith("operator ") for n in world.declared_in(a.type.scope))
        for a in world.ancestors(value)
    )


def _may_take_one(function: Expr) -> bool:
    if type(function) is not Function:
        return True
    return len(function.params) - function.optional - function.variadic <= 1 <= len(function.params)
