"""Which of the overloads with a call's labels it runs."""

from collections.abc import Sequence

from synapse.facts.expressions import OUTSIDE, Call, Expr, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Value, options, several
from synapse.languages.declarative.overloads import aligned
from synapse.languages.swift.forms import Implied
from synapse.languages.swift.members import SwiftMembers


class Choice:
    """The choice for one call. Overloads that nothing evident tells apart all remain."""

    def __init__(self, world: World, members: SwiftMembers, call: Call, env: Env | None) -> None:
        self._world, self._members, self._call, self._env = world, members, call, env

    def among(self, callee: Value) -> Value:
        """If none can take the arguments, the call is of one that no source shows."""
        closures = [each for each in options(callee) if type(each) is Closure]
        if not closures:
            return self._world.choose(callee, self._call, self._env)
        labelled = (aligned(self._members.dialect, each, self._call) for each in closures)
        left = [each for each in labelled if each and self._can_take(each)]
        if len(left) > 1:
            shapes = list(map(self._shape, left))
            left = [each for each, shape in zip(left, shapes, strict=True) if shape == max(shapes)]
            closest = options(self._world.choose(several(left), self._call, self._env))
            left = [each for each in closest if type(each) is Closure]
            left = [a for a in left if not any(self._is_narrower(b, a) for b in left)] or left
        fewest = min((len(each.function.names) for each in left), default=0)  # of defaults
        types = (each for each in options(callee) if type(each) is Class)
        best = (each for each in left if len(each.function.names) == fewest)
        return several(best) or several(types) or OUTSIDE

    def _can_take(self, overload: Closure) -> bool:
        """Any of the project's types may be made of a literal."""
        for wanted, argument in self._pairs(overload):
            given = self._world.evaluate(argument, self._env)
            is_literal = (
                _is_standard(given) and type(wanted) is Instance and not _is_standard(wanted)
            )
            if not is_literal and not self._members.fit(self._world, wanted, given):
                return False
        return True

    def _shape(self, overload: Closure) -> int:
        """More for each `.name` that is a member, less for a closure with other parameters."""
        score = 0
        for wanted, argument in self._pairs(overload):
            given = self._world.evaluate(argument, self._env)
            if type(wanted) is Closure and type(given) is Closure:
                if len(wanted.function.params) != len(given.function.params):
                    score -= 1
            elif (implied := form_of(argument, Implied)) and type(wanted) is Instance:
                found = self._world.member(Class(wanted.type), implied.name)
                if found != OUTSIDE:
                    score += -1 if found is None else 1
        return score

    def _is_narrower(self, one: Closure, other: Closure) -> bool:
        return self._is_within(one, other) and not self._is_within(other, one)

    def _is_within(self, one: Closure, other: Closure) -> bool:
        """Whether `other` takes all that `one` does. That counts only for known arguments."""
        pairs = zip(self._pairs(one), self._pairs(other), strict=False)
        for (inner, argument), (outer, _) in pairs:
            if inner != outer:
                is_within = outer is None or self._members.fit(self._world, outer, inner) > 1
                if not is_within or self._world.evaluate(argument, self._env) in (None, OUTSIDE):
                    return False
        return True

    def _pairs(self, overload: Closure) -> Sequence[tuple[Value, Expr]]:
        """The type that it wants of each argument."""
        wanted = (self._world.evaluate(each, overload.env) for each in overload.function.params)
        return list(zip(wanted, self._call.args, strict=False))


def _is_standard(value: Value) -> bool:
    return type(value) is Instance and value.type.symbol.startswith(PRELUDE)
