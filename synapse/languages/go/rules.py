"""How Go binds names."""

import posixpath

from synapse.facts.expressions import OUTSIDE, Alias, Call, Function, Outside, Var, form_of
from synapse.facts.forms import AnyForm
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
from synapse.languages.go import forms, interfaces
from synapse.languages.go import vocabulary as go
from synapse.languages.go.members import part, type_member, underlying, underlying_kind
from synapse.languages.go.packages import imported, package_member, standard_member

_CONVERSION = Function(returns=Var("to"))
_OUTSIDE_FUNCTION = Closure(Function(returns=OUTSIDE))


class GoRules(Rules):
    """A package is a `forms.Package`, since what it holds depends on the builds of who asks."""

    prelude = go.LIBRARY_SCOPE
    element_step = go.ELEMENT  # the results of an outside function are outside

    def module(self, world: World, origin: str, spec: str) -> Value:
        return imported(world, origin, spec)

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        """An import's path is whole, so one that no module here has is another module's."""
        return True

    def member(self, world: World, value: Value, name: str) -> Value:
        if type(value) is Instance:
            return type_member(world, value, name)
        if type(value) is forms.Package:
            return package_member(world, value, name)
        if type(value) is forms.StandardPackage:
            return standard_member(world, value, name)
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
        if form_of(call.callee, forms.CompositeLiteral):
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

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        if isinstance(form, forms.Question):
            subject = world.evaluate(form.subject, env)
            if type(subject) is Several:
                return several([_answer(world, form, option) for option in subject.options])
            return _answer(world, form, subject)
        if type(form) is forms.Arithmetic:  # an untyped constant takes the other operand's type
            values = [world.evaluate(operand, env) for operand in form.operands]
            typed = (value for value in values if value is not None and value != OUTSIDE)
            return next(typed, None if None in values else OUTSIDE)
        return form

    def implies_import(self, origin: str, used: str) -> bool:
        return posixpath.dirname(origin) != posixpath.dirname(used)


def _answer(world: World, question: forms.Question, subject: Value) -> Value:
    if type(question) is forms.MemberInBuilds:
        if type(subject) is not Instance:
            return world.member(subject, question.name)
        return type_member(world, subject, question.name, world.evaluate(question.viewer))
    if type(question) is forms.CompositeLiteral:
        return _constructed(world, subject)
    if type(question) is forms.LiteralKey:
        is_struct = type(subject) is Instance and underlying_kind(world, subject) != "type"
        is_container = not is_struct and type(underlying(world, subject)) is Items
        return world.locate(question.constant) if is_container else None
    if type(subject) is not Instance:
        return None
    if type(question) is forms.IfConcrete:
        return None if underlying_kind(world, subject) == "interface" else subject
    if type(question) is forms.Overridden:
        return interfaces.overridden(world, subject, question.name)
    return interfaces.implemented(world, subject)


def _constructed(world: World, made: Value) -> Value:
    """What a composite literal calls. That of a named slice or map only refers to its type."""
    if type(made) is not Instance:
        return None if made is None else OUTSIDE
    if underlying_kind(world, made) == "struct":
        return Class(made.type)
    return Named(made.type.symbol, OUTSIDE)
