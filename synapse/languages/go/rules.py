"""How Go binds names."""

import posixpath

from synapse.facts.expressions import OUTSIDE, Alias, Call, Function, Outside, Positional, Var
from synapse.facts.language import Rules, World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Items,
    Named,
    Several,
    Value,
    several,
)
from synapse.languages.go import interfaces
from synapse.languages.go import vocabulary as go
from synapse.languages.go.members import part, type_member, underlying, underlying_kind
from synapse.languages.go.packages import imported, package_member

_CONVERSION = Function(returns=Var("to"))
_OUTSIDE_FUNCTION = Closure(Function(returns=OUTSIDE))


class GoRules(Rules):
    prelude = go.LIBRARY_SCOPE
    element_step = go.ELEMENT  # the results of an outside function are outside

    def module(self, world: World, origin: str, spec: str) -> Value:
        return imported(world, origin, spec)

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is Instance:
            return type_member(world, value, name)
        if type(value) is Positional:
            return package_member(world, value, name)
        if type(value) is Class or type(value) is Alias:  # a method expression
            return world.member(world.instance(value), name)
        return None

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        if type(callee) is Closure:
            return callee
        if type(callee) is Outside:  # only its type arguments could make it give a project type
            return callee if call.type_args else _OUTSIDE_FUNCTION
        if type(callee) is Several:
            return several([self.select(world, option, call, env) for option in callee.options])
        if type(call.callee) is Positional and call.callee.op == go.LITERAL:
            return callee
        if type(callee) is Class or type(callee) is Alias:
            args = tuple([world.evaluate(argument, env) for argument in call.type_args])
            return Closure(_CONVERSION, {"to": world.instance(callee, args)})
        callee = underlying(world, callee)
        if type(callee) is Items and call.type_args:  # `handlers[i](x)` reads like `Map[T](x)`
            callee = underlying(world, callee.items[-1])
        return _OUTSIDE_FUNCTION if type(callee) is Outside else callee

    def step(self, world: World, value: Value, name: str) -> Value:
        return part(world, value, name)

    def positional(self, world: World, expr: Positional, env: Env | None) -> Value:
        if expr.op == go.ARITHMETIC:  # an untyped constant takes the type of the other operand
            values = [world.evaluate(operand, env) for operand in expr.operands]
            typed = (value for value in values if value is not None and value != OUTSIDE)
            return next(typed, None if None in values else OUTSIDE)
        if not expr.operands:
            return expr
        subject = world.evaluate(expr.operands[0], env)
        if type(subject) is Several:
            return several([_special(world, expr, option) for option in subject.options])
        return _special(world, expr, subject)

    def implies_import(self, origin: str, used: str) -> bool:
        return posixpath.dirname(origin) != posixpath.dirname(used)


def _special(world: World, expr: Positional, subject: Value) -> Value:
    if expr.op == go.MEMBER:
        if type(subject) is not Instance:
            return world.member(subject, expr.words[0])
        return type_member(world, subject, expr.words[0], world.evaluate(expr.operands[1]))
    if expr.op == go.LITERAL:
        if type(subject) is not Instance:
            return subject and OUTSIDE
        if underlying_kind(world, subject) == "struct":
            return Class(subject.type)
        return Named(subject.type.symbol, OUTSIDE)
    if expr.op == go.LITERAL_KEY:
        is_struct = type(subject) is Instance and underlying_kind(world, subject) != "type"
        is_container = not is_struct and type(underlying(world, subject)) is Items
        return world.locate(expr.operands[1]) if is_container else None
    if expr.op == go.FUNCTION:
        return subject if type(subject) is Closure else None
    if type(subject) is not Instance:
        return None
    if expr.op == go.CONCRETE:
        return None if underlying_kind(world, subject) == "interface" else subject
    if expr.op == go.IMPLEMENTED:
        return interfaces.implemented(world, subject)
    return interfaces.overridden(world, subject, expr.words[0])
