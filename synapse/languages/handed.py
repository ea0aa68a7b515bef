"""What a file hands to other code: its arguments, and what it stores in attributes and containers.

These are declared, so that the file that receives a value without a type can ask where it came
from. There are many of them, and so each is only a sketch: enough to tell a class or a function.
"""

from collections.abc import Iterable

from synapse.facts import expressions as x
from synapse.facts.expressions import OUTSIDE, UNKNOWN, Attr, Call, Expr, Local, Name, Tuple
from synapse.facts.file import Declaration, EdgeKind, Facts
from synapse.facts.untyped import ITSELF, Untyped
from synapse.languages.builder import Builder
from synapse.languages.declarative.forms import DeclarativeForm
from synapse.model.ids import qualified_name_of

_CALLS, _EXTENDS = int(EdgeKind.CALLS), int(EdgeKind.EXTENDS)
_MOST_DEPTH = 8
_MOST_OPTIONS = 3
_RECEIVERS = x.Of, x.TypeOf, x.Super
_UNTOLD = x.Unknown, x.Given
_AS_THEY_ARE = frozenset({Name, x.Import, x.Scope, x.Given, x.Outside, x.Unknown})


def handed(builder: Builder, facts: Facts, untyped: Untyped) -> list[Declaration]:
    """The declarations for a file that has been walked."""
    found = _Handed(builder, untyped)
    for kind, owner, slot in facts.body.sites:
        if kind == _CALLS and type(call := builder.slots[slot]) is Call:
            found.call(call)
        elif kind == _EXTENDS:
            found.heir(builder.slots[slot], owner)
    for call in builder.implied_calls:
        found.arguments(call, found.name_of(call.callee))
    for place, value in builder.stores:
        found.store(place, value)
    values = *builder.slots, *(declaration.value for declaration in facts.declarations)
    for symbol, own in {v.symbol: v for v in values if type(v) is x.Type and v.symbol}.items():
        found.declare(symbol, ITSELF, builder.inlined(own))
    return list(found.declarations)


class _Handed:
    def __init__(self, builder: Builder, untyped: Untyped) -> None:
        self.builder, self.slots, self.untyped = builder, builder.slots, untyped
        self.declarations: dict[Declaration, None] = {}  # in order, and each once
        self.defined = {definition.name for definition in builder.outline}
        self.unnamed = {untyped.constructor, untyped.prototype, *untyped.calling}
        self.sketches: dict[int, Expr] = {}  # by slot

    def declare(self, scope: str, name: str, value: Expr = OUTSIDE) -> None:
        self.declarations[Declaration(scope, name, value)] = None

    def call(self, call: Call) -> None:
        callee = call.callee
        if type(callee) is Attr:
            self.inherited(callee)
            container = self.untyped.storing.get(callee.name)
            if container and call.args and self.evidence(call.args[-1]) is not UNKNOWN:
                self.store(callee.base, container(call.args[-1]))
        if not (call.args or call.keywords):
            return
        name = self.name_of(callee)
        if name in self.untyped.partials and call.args:
            call = Call(call.args[0], call.args[1:], call.keywords, names=call.names)
            name = self.name_of(call.callee)
        self.arguments(call, name)

    def inherited(self, method: Attr) -> None:
        """A method that an object has from its bases may turn out to be a dependency's."""
        if method.name in self.untyped.builtin_members:
            return
        owner = self.sketch(method.base)
        is_own = type(owner) is not x.Super and method.name in self.defined
        if not is_own and type(owner.base if type(owner) is Attr else owner) in _RECEIVERS:
            self.declare(self.untyped.inherited(method.name), "", Attr(owner, method.name))

    def arguments(self, call: Call, name: str) -> None:
        is_builtin = type(call.callee) is Attr and name in self.untyped.builtin_members
        if not name or (is_builtin and name not in self.untyped.registering):
            return
        given: Iterable[tuple[int | str, Expr]] = enumerate(call.args)
        if call.keywords:
            given = [*given, *zip(call.names, call.keywords, strict=False)]
        for key, argument in given:
            if (value := self.evidence(argument)) is not UNKNOWN:
                told = Tuple((self.place(call.callee), value))
                self.declare(self.untyped.passed(name), str(key), told)

    def store(self, place: Expr, value: Expr) -> None:
        """Even if nothing more is known, the name tells that some objects are given this member."""
        if type(place := self.place(place)) is Name or type(place) is Attr:
            value = self.evidence(value)
            is_told = value is not UNKNOWN and place != Attr(UNKNOWN, place.name)
            self.declare(
                self.untyped.stored(place.name), "", Tuple((place, value)) if is_told else OUTSIDE
            )

    def heir(self, base: Expr, owner: int) -> None:
        source = self.builder.outline[owner].id if owner >= 0 else self.slots[~owner]
        symbol = source if isinstance(source, str) else getattr(source, "symbol", "")
        if symbol and (name := self.name_of(base)):
            self.declare(self.untyped.heirs(name), symbol)

    def name_of(self, expr: Expr) -> str:
        """The name under which the function or class that `expr` leads to was likely defined."""
        untyped = self.untyped
        if type(expr) is Attr and expr.name not in self.unnamed:  # the common case, quickly
            return expr.name
        for _ in range(2 * _MOST_DEPTH):
            match expr:
                case Name(name=name):
                    return self.builder.original_name(name)
                case Attr(base, name) if name in self.unnamed:
                    expr = base
                case Attr(name=name):
                    return name
                case x.Function(symbol) | x.Type(symbol=symbol) if symbol:
                    qualified = qualified_name_of(symbol)
                    return qualified.removesuffix(f".{untyped.constructor}").rpartition(".")[2]
                case x.Special(DeclarativeForm() as form):
                    return form.spelling()
                case Local(index):
                    expr = self.slots[index]
                case x.Super(x.Of(Local(index))) if type(own := self.slots[index]) is x.Type:
                    expr = own.bases[0] if own.bases else UNKNOWN
                case Call(inner) | x.Of(inner) | x.Cast(inner) | x.TypeOf(inner) | x.Var(_, inner):
                    expr = inner
                case _:
                    break
        return ""

    def evidence(self, argument: Expr) -> Expr:
        """`sketch`, but unknown for a literal, which says nothing of the project's code."""
        value = self.sketch(argument)
        if type(value) is x.Of and type(value.type) is Name:
            is_standard = value.type.scope.startswith(self.untyped.standard_scope)
            return UNKNOWN if is_standard and not value.args else value
        return UNKNOWN if value is OUTSIDE else value

    def place(self, expr: Expr) -> Expr:
        """`sketch`, which keeps the name of a member even if its owner is not known."""
        expr = self.slots[expr.index] if type(expr) is Local else expr
        if type(expr) is Attr:
            owner = self.sketch(expr.base)
            return Attr(UNKNOWN if type(owner) is x.Given else owner, expr.name)
        return self.sketch(expr)

    def sketch(self, expr: Expr, depth: int = _MOST_DEPTH) -> Expr:
        """`expr` without slots, arguments and details."""
        kind = type(expr)
        if kind in _AS_THEY_ARE:
            return expr
        if type(expr) is not Local:
            return self._compound(expr, depth - 1) if depth else UNKNOWN
        sketch = self.sketches.get(expr.index)
        if sketch is None:
            self.sketches[expr.index] = UNKNOWN  # for a variable whose value names itself
            sketch = self.sketches[expr.index] = self.sketch(self.slots[expr.index], depth)
        return sketch

    def _compound(self, expr: Expr, depth: int) -> Expr:
        """What is taken from a parameter is left out: to follow it would cost much for little."""
        if type(expr) is Attr or type(expr) is x.Step:
            base = self.sketch(expr.base, depth)
            return UNKNOWN if type(base) in _UNTOLD else type(expr)(base, expr.name)
        if type(expr) is Call:
            if expr.args and self.name_of(expr.callee) in self.untyped.partials:
                return self.sketch(expr.args[0], depth)
            callee = self.sketch(expr.callee, depth)
            return UNKNOWN if type(callee) in _UNTOLD else Call(callee)
        match expr:
            case x.Of(of, args):
                held = tuple([self.evidence(arg) for arg in args])
                return x.Of(self.sketch(of, depth), held if set(held) - {UNKNOWN} else ())
            case x.Var(_, bound):
                return self.sketch(bound, depth)
            case x.Either(options):
                return x.either(*[self.sketch(each, depth) for each in options[:_MOST_OPTIONS]])
            case x.Function(symbol) if symbol:
                return x.Function(symbol)
            case x.Type(symbol=symbol) if symbol:
                return Name(symbol, ITSELF)
            case x.Cast(declared, value):
                return x.Cast(self.sketch(declared, depth), self.sketch(value, depth))
            case x.TypeOf(instance) | x.Super(instance):
                return type(expr)(self.sketch(instance, depth))
            case x.Type() | x.Special():
                return self.builder.inlined(expr)
        return UNKNOWN
