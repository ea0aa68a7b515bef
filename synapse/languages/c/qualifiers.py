"""`const`, references and temporaries: what tells overloads of one type apart."""

from enum import Enum, auto

from synapse.facts.expressions import Cast, Expr, Of, Special, Unknown, form_of
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Named, Value, options, several
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c


class Category(Enum):
    """Whether an expression names an object, or gives one that may be moved from."""

    NAMED = auto()
    TEMPORARY = auto()


def as_const(value: Value) -> Value:
    """`value` as `const`. That says nothing of what a pointer leads to, so it stays as it is."""
    if type(value) is Named:
        return Named(value.symbol, as_const(value.value))
    return several(
        Instance(c.CONST, (each,))
        if type(each) is Instance and each.type not in (c.CONST, c.POINTER)
        else each
        for each in options(value)
    )


def is_const(value: Value) -> bool:
    """Whether `value` is a `const` instance."""
    return type(value) is Instance and value.type.scope == c.CONST.scope


def bare(value: Value) -> Value:
    """`value` without its `const`."""
    if type(value) is Instance and value.type.scope == c.CONST.scope:
        return value.args[0]
    return value


def unqualified(written: Expr) -> Expr:
    """A type without any `const` or `&` in it, as a pattern for its template's parameters."""
    if type(written) is Special and isinstance(written.form, forms.Const | forms.Reference):
        return unqualified(written.form.of)
    if type(written) is Of and written.args:
        return Of(written.type, tuple(map(unqualified, written.args)))
    return written


def category(world: World, given: Expr, env: Env | None) -> Category | None:
    """That of an argument or a receiver, if it is evident."""
    temporary = form_of(given.type, forms.Temporary) if type(given) is Cast else None
    if temporary is None:
        return None if type(given) is Unknown else Category.NAMED
    if not temporary.is_call:
        return Category.TEMPORARY
    found = set(map(_of_result, options(world.evaluate(temporary.callee, env))))
    return found.pop() if len(found) == 1 else None


def _of_result(callee: Value) -> Category | None:
    if type(callee) is not Closure:
        return Category.TEMPORARY if type(callee) is Class else None
    if type(callee.function.returns) is Unknown:
        return None
    reference = form_of(callee.function.returns, forms.Reference)
    return Category.NAMED if reference and not reference.movable else Category.TEMPORARY
