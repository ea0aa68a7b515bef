"""What the way in which a call is written says of it, whether or not its target is found."""

from synapse.facts.expressions import Attr, Expr, Local, Name, Scope, Special, Super, TypeOf
from synapse.facts.forms import Aim
from synapse.facts.values import Closure, Value, options
from synapse.resolve.evaluator import Evaluator

_MOST_SLOTS = 8  # that one callee is followed through


def spelling(world: Evaluator, callee: Expr) -> str:
    """The name by which a call asks for its target, if it has one."""
    callee = _written(world, callee)
    if type(callee) is Name or type(callee) is Attr:
        return callee.name
    return callee.form.spelling() if type(callee) is Special else ""


def aim(world: Evaluator, callee: Expr) -> Aim:
    """What an unbound call may be of."""
    callee = _written(world, callee)
    if type(callee) is Attr:
        in_module = any(type(owner) is Scope for owner in options(world.evaluate(callee.base)))
        return Aim.FUNCTION if in_module else Aim.MEMBER
    return callee.form.aim() if type(callee) is Special else Aim.FUNCTION


def is_static(world: Evaluator, callee: Expr, bound: Value) -> bool:
    """Whether a call names the type whose method it runs, so that no override is run instead."""
    callee = _written(world, callee)
    if type(callee) is Attr:
        owner = _written(world, callee.base)
        passes_receiver = type(bound) is Closure and bound.skip > 0
        return type(owner) is Super or (passes_receiver and type(owner) is not TypeOf)
    return type(callee) is Special and callee.form.is_static()


def _written(world: Evaluator, expr: Expr) -> Expr:
    if type(expr) is Local:
        for _ in range(_MOST_SLOTS):
            expr = world.slots[expr.index]
            if type(expr) is not Local:
                break
    return expr
