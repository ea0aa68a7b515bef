"""Finding a name: outward through lexical scopes, through star imports, and up through bases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from synapse.facts.expressions import OUTER, OUTSIDE, SELF, STAR, Outside, Scope
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Instance,
    Value,
    options,
    symbol_of,
)

if TYPE_CHECKING:
    from synapse.resolve.evaluator import Evaluator

MOST_ANCESTORS = 64


def lexical(world: Evaluator, scope: str, name: str) -> Value:
    """`name` as code in `scope` sees it."""
    outside = False
    pending: list[Value] = [Scope(scope)]
    for place in pending:
        if type(place) is Scope:
            key, found = place.key, in_scope(world, place.key, name)
        else:
            key = place.type.scope if isinstance(place, Class | Instance) else ""
            found = world.member(place, name)
        # An outside base or star import only might have the name, unlike a declaration.
        if (found is not None and type(found) is not Outside) or world.declared(key, name):
            return found
        outside |= found is not None
        for declaration in world.declared(key, OUTER):
            outer = options(world.evaluate(declaration.value))
            pending += (value for value in outer if value not in pending)
    if declarations := world.declared(world.rules.prelude, name):
        return world.value_of(declarations)
    return OUTSIDE if outside or name in world.rules.builtins else None


def in_scope(world: Evaluator, scope: str, name: str) -> Value:
    """`name` among the declarations of `scope`, else among what it imports wholesale."""
    if declarations := world.declared(scope, name):
        return world.once((scope, name), world.value_of, declarations)
    if not world.declared(scope, STAR):
        return None
    return world.once((scope, name), _through_stars, world, scope, name)


def in_type(world: Evaluator, owner: Class | Instance, name: str) -> Value:
    """`name` in the first ancestor that declares it."""
    if type(owner) is Instance and not owner.above:
        receiver, ancestors = owner, world.ancestors(owner)
    elif type(owner) is Instance:  # `super()` skips its own type
        receiver = Instance(owner.type, owner.args, given=owner.given)
        ancestors = world.ancestors(receiver)[1:]
    else:
        receiver = Instance(owner.type, owner.args)
        ancestors = world.ancestors(receiver)
    outside = assigned = False
    for ancestor in ancestors:
        if type(ancestor) is not Instance:
            outside = True
        elif declarations := world.declared(ancestor.type.scope, name):
            value = world.value_of(declarations, environment(ancestor, receiver))
            if value is not None:
                return _through_type(value) if type(owner) is Class else value
            assigned = True  # an untyped assignment says less than a base's declaration
    return OUTSIDE if outside and not assigned else None


def environment(instance: Instance, receiver: Value) -> Env:
    """The type parameters as the members of `instance` see them."""
    env: dict[str, Value] = {SELF: receiver}
    if instance.args:
        env.update(zip(instance.type.generics, instance.args, strict=False))
    return env


def bases(world: Evaluator, instance: Instance) -> list[Value]:
    """The direct bases of `instance`, with `OUTSIDE` for each that is not known."""
    env = environment(instance, None)
    found: list[Value] = []
    for base in instance.type.bases:
        for value in options(world.evaluate(base, env) or OUTSIDE):
            found.append(value if type(value) is Instance else OUTSIDE)
    if instance.args and not instance.type.generics:  # they are meant for a base that was left bare
        return [
            Instance(b.type, b.args or instance.args) if type(b) is Instance else b for b in found
        ]
    return found


def linearise(world: Evaluator, instance: Instance) -> list[Value]:
    """The lookup order of `instance`. A base that is not the project's appears as `OUTSIDE`."""
    if world.rules.breadth_first:
        order: list[Value] = [instance]
        seen = {instance.type.scope}
        for ancestor in order:
            if type(ancestor) is Instance and len(order) < MOST_ANCESTORS:
                for base in bases(world, ancestor):
                    if _scope(base) not in seen:
                        seen.add(_scope(base))
                        order.append(base)
        return order
    direct = bases(world, instance)
    if len(direct) == 1 and type(only := direct[0]) is Instance:
        line = world.ancestors(only)
        if len(line) < MOST_ANCESTORS and instance.type.scope not in map(_scope, line):
            return [instance, *line]
    lines = [list(world.ancestors(base)) for base in direct if type(base) is Instance]
    merged = lines[0] if len(lines) == 1 else _merge(lines)
    inherited = [a for a in merged if type(a) is Instance and a.type.scope != instance.type.scope]
    order = [instance, *inherited[:MOST_ANCESTORS]]
    if OUTSIDE in direct or any(line[-1] == OUTSIDE for line in lines):
        order.append(OUTSIDE)
    return order


def _through_stars(world: Evaluator, scope: str, name: str) -> Value:
    outside = False
    for star in world.rules.stars(world, scope, name):
        found = world.member(world.evaluate(star.value), name)
        if found is not None and type(found) is not Outside:
            return found
        outside |= found is not None
    return OUTSIDE if outside else None


def _merge(lines: list[list[Value]]) -> list[Value]:
    """The C3 merge. Where the bases admit no order, the leftmost goes first."""
    by_scope = {_scope(a): a for line in reversed(lines) for a in line if type(a) is Instance}
    pending = [[a.type.scope for a in line if type(a) is Instance] for line in lines]
    order: list[Value] = []
    while pending := [line for line in pending if line]:
        waiting = {scope for line in pending for scope in line[1:]}
        head = next((line[0] for line in pending if line[0] not in waiting), pending[0][0])
        order.append(by_scope[head])
        pending = [[scope for scope in line if scope != head] for line in pending]
    return order


def _through_type(value: Value) -> Value:
    if type(value) is Closure and value.function.explicit_receiver:
        return Closure(value.function, value.env, skip=1)
    return value


def _scope(value: Value) -> str:
    return value.type.scope if type(value) is Instance else symbol_of(value)
