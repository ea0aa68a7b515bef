"""The shared inference: evaluates one file's expressions against the project's declarations.

Results are kept for one file only. Cycles and bounds cut evaluation short, and a cut that another
file had caused would make an incremental index differ from a full one.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, SELF, Call, Expr, Local
from synapse.facts.file import Declaration
from synapse.facts.language import Language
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
)
from synapse.resolve import calls, members
from synapse.resolve.project import Project
from synapse.resolve.recorder import Recorder

T = TypeVar("T")
Handlers = Mapping[type, Callable[[Any, Any, Env | None], Value]]  # by the type of expression
MOST_DEPTH = 60  # declarations, calls and bases inside one another
MOST_STEPS = 4_000  # of those for one site

_PENDING: Any = object()  # not worked out yet, whereas `None` is known to be unknown
_HOLDERS = frozenset({Named, Closure, Several})  # what may stand for another value when it is read


class Evaluator(Recorder):
    """The `World` of one file."""

    def __init__(self, project: Project, language: Language, slots: Sequence[Expr]) -> None:
        super().__init__(project, language)
        self.rules = language.rules
        self.slots = slots
        self.handlers = HANDLERS
        self.steps = MOST_STEPS
        self.suspected: set[tuple[str, str]] = set()  # each an origin and a place
        self._depth = 0
        self._known: dict[Hashable, Any] = {}
        self._located: dict[int, Value] = {}
        self._callees: dict[int, Value] = {}
        self._ancestors: dict[str, Sequence[Value]] = {}

    def afresh(self, language: str = "") -> "Evaluator":
        """A world that knows nothing yet, by these or other rules. Its lookups count here."""
        rules_of = self.project.language(language) if language else self.language
        world = Evaluator(self.project, rules_of, ())
        world.lookups = self.lookups
        return world

    def suspect(self, origin: str, place: str) -> None:
        self.suspected.add((origin, place))

    def evaluate(self, expr: Expr, env: Env | None = None) -> Value:
        if type(expr) is Local:
            value = self._located.get(expr.index, _PENDING)
            if value is _PENDING:
                value = self.slot(expr.index)
        else:
            value = self.handlers[type(expr)](self, expr, env)
        return self._held(value) if type(value) in _HOLDERS else value

    def locate(self, expr: Expr, env: Env | None = None) -> Value:
        return self.handlers[type(expr)](self, expr, env)

    def slot(self, index: int) -> Value:
        """`locate` for the expression in a slot."""
        if index in self._located:
            return self._located[index]
        self._located[index] = None
        expr = self.slots[index]
        if type(expr) is Call:
            value = self.result(self.callee(index), expr)
        else:
            value = self._bounded(self.handlers[type(expr)], self, expr, None)
        self._located[index] = value
        return value

    def callee(self, index: int) -> Value:
        """What the `Call` in a slot runs."""
        value = self._callees.get(index, _PENDING)
        if value is _PENDING:
            self._callees[index] = None
            value = self._callees[index] = self._bounded(self._select, self.slots[index], None)
        return value

    def is_lambda(self, expr: Expr) -> bool:
        held = self.slots[expr.index] if type(expr) is x.Local else expr
        return type(held) is x.Function and not held.symbol

    def once(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T | None:
        value: T | None = self._known.get(key, _PENDING)
        if value is not _PENDING:
            return value
        self._known[key] = None
        if self._depth >= MOST_DEPTH or self.steps <= 0:  # `_bounded`, without its call
            return None
        self.steps -= 1
        self._depth += 1
        value = self._known[key] = compute(*args)
        self._depth -= 1
        return value

    def value_of(self, declarations: Sequence[Declaration], env: Env | None = None) -> Value:
        if len(declarations) != 1:
            return several([self.value_of((d,), env) for d in declarations])
        only = declarations[0]
        value = only.value
        if only.symbol:
            return Named(only.symbol, self._bounded(self.evaluate, value, env))
        if type(value) is x.Function:  # most declarations are these two, which cost no step
            return Closure(value, env)
        if type(value) is x.Type:
            return Class(value)
        return self._bounded(self.handlers[type(value)], self, value, env)

    def member(self, value: Value, name: str) -> Value:
        if value is None or type(value) is x.Outside:
            return value
        if type(value) is Several:
            return several([self.member(option, name) for option in value.options])
        return self.rules.member(self, value, name)

    def plain_member(self, value: Value, name: str) -> Value:
        if type(value) is x.Scope:
            return members.in_scope(self, value.key, name)
        if type(value) is Instance or type(value) is Class:
            if value.args:
                return self._bounded(members.in_type, self, value, name)
            key = value.type.scope, name, type(value) is Instance and value.above, type(value)
            return self.once(key, members.in_type, self, value, name)
        if type(value) is x.Alias:
            return self._bounded(self.member, self._type_of(self.instance(value)), name)
        return OUTSIDE if isinstance(value, x.Outside | Items) else None

    def ancestors(self, instance: Instance) -> Sequence[Value]:
        if not instance.type.bases:
            return (instance,)
        if instance.args:
            return self._bounded(members.linearise, self, instance) or (instance,)
        scope = instance.type.scope
        if scope not in self._ancestors:
            self._ancestors[scope] = (instance,)
            self._ancestors[scope] = self._bounded(members.linearise, self, instance) or (instance,)
        return self._ancestors[scope]

    def instance(self, of: Value, args: tuple[Value, ...] = (), env: Env | None = None) -> Value:
        if type(of) is Class:
            return Instance(of.type, args or of.args)
        if type(of) is x.Alias:
            bound = dict(zip(of.generics, args, strict=False)) if of.generics else env
            return self._bounded(self.evaluate, of.value, bound)
        if type(of) is Several:
            return several([self.instance(option, args, env) for option in of.options])
        return of if type(of) is x.Outside else None

    def result(self, callee: Value, call: Call | None = None, env: Env | None = None) -> Value:
        return None if callee is None else self._bounded(calls.result, self, callee, call, env)

    def returned(self, returns: Expr, env: Env | None) -> Value:
        """A function's result. Most depend on no more than the receiver's type, and are kept."""
        if type(returns) is x.Unknown:
            return None
        receiver = env.get(SELF) if env else None
        if env and (len(env) > 1 or type(receiver) is not Instance or receiver.args):
            return self.evaluate(returns, env)
        scope = receiver.type.scope if type(receiver) is Instance else ""
        return self.once((returns, scope), self.evaluate, returns, env)

    def choose(self, callee: Value, call: Call, env: Env | None = None) -> Value:
        return calls.choose(self, callee, call, env)

    def infer(self, pattern: Expr, value: Value, bindings: dict[str, Value]) -> None:
        if value is not None and type(pattern) is not x.Unknown:
            self._bounded(calls.infer, self, pattern, value, bindings)

    def _bounded(self, compute: Callable[..., T], *args: Any) -> T | None:
        if self._depth >= MOST_DEPTH or self.steps <= 0:
            return None
        self.steps -= 1
        self._depth += 1
        value = compute(*args)
        self._depth -= 1
        return value

    def _held(self, value: Value) -> Value:
        if type(value) is Closure:
            return self.result(value) if value.function.getter else value
        if type(value) is Several:
            return several([self._held(option) for option in value.options])
        return value.value if type(value) is Named else value

    def _select(self, call: Call, env: Env | None) -> Value:
        callee = self.evaluate(call.callee, env)
        return None if callee is None else self.rules.select(self, callee, call, env)

    def _type_of(self, value: Value) -> Value:
        return several(
            Class(option.type, option.args) if type(option) is Instance else option
            for option in options(value)
        )

    def _name(self, expr: x.Name, env: Env | None) -> Value:
        return self.once(expr, members.lexical, self, expr.scope, expr.name)

    def _import(self, expr: x.Import, env: Env | None) -> Value:
        return self.once(expr, self.rules.module, self, expr.origin, expr.spec)

    def _of(self, expr: x.Of, env: Env | None) -> Value:
        if not expr.args:
            return self.instance(self.evaluate(expr.type, env), (), env)
        args = tuple([self.evaluate(arg, env) for arg in expr.args])
        known = any(arg is not None for arg in args)
        return self.instance(self.evaluate(expr.type, env), args if known else (), env)

    def _var(self, expr: x.Var, env: Env | None) -> Value:
        bound = env.get(expr.name) if env else None
        return self.evaluate(expr.bound, env) if bound is None else bound

    def _item(self, expr: x.Item, env: Env | None) -> Value:
        found: list[Value] = []
        for value in options(self.evaluate(expr.base, env)):
            if type(value) is Items:
                found += value.items[expr.index : expr.index + 1]
            elif self.rules.element_step:
                found.append(self.rules.step(self, value, self.rules.element_step))
        return several(found)

    def _step(self, expr: x.Step, env: Env | None) -> Value:
        values = options(self.evaluate(expr.base, env))
        return several([self.rules.step(self, value, expr.name) for value in values])

    def _cast(self, expr: x.Cast, env: Env | None) -> Value:
        return self.evaluate(expr.type, env) or self.evaluate(expr.value, env)

    def _super(self, expr: x.Super, env: Env | None) -> Value:
        value = self.evaluate(expr.instance, env)
        return Instance(value.type, value.args, above=True) if type(value) is Instance else None


HANDLERS: Handlers = {
    x.Unknown: lambda w, e, env: None,
    x.Outside: lambda w, e, env: OUTSIDE,
    x.Local: lambda w, e, env: w.slot(e.index),
    x.Name: Evaluator._name,
    x.Attr: lambda w, e, env: w.member(w.evaluate(e.base, env), e.name),
    x.Call: lambda w, e, env: w.result(w._select(e, env), e, env),
    x.Import: Evaluator._import,
    x.Scope: lambda w, e, env: e,
    x.Type: lambda w, e, env: Class(e),
    x.Function: lambda w, e, env: Closure(e, env),
    x.Alias: lambda w, e, env: e,
    x.Of: Evaluator._of,
    x.TypeOf: lambda w, e, env: w._type_of(w.evaluate(e.instance, env)),
    x.Var: Evaluator._var,
    x.Either: lambda w, e, env: several([w.locate(option, env) for option in e.options]),
    x.Tuple: lambda w, e, env: Items(tuple([w.evaluate(item, env) for item in e.items])),
    x.Item: Evaluator._item,
    x.Step: Evaluator._step,
    x.Cast: Evaluator._cast,
    x.Super: Evaluator._super,
    x.Passed: lambda w, e, env: calls.passed(w, e),
    x.Given: lambda w, e, env: None,
    x.Special: lambda w, e, env: w.rules.special(w, e.form, env),
}
