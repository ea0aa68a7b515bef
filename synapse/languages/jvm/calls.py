"""What a call of Kotlin or Scala runs: a member, an extension, a constructor or a value."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Final

from msgspec.structs import replace

from synapse.facts.expressions import CALL, OUTSIDE, UNKNOWN, Alias, Call, Function, Of, Var
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Instance, Value, options, several, unnamed
from synapse.languages.java.names import is_usual_method
from synapse.languages.jvm.forms import CONSTRUCTED, EXTENSION, SPREAD, TRAILING, Callee, Property
from synapse.languages.jvm.names import JvmNames, Place, giving
from synapse.languages.nominal import members, overloads
from synapse.languages.nominal import vocabulary as v
from synapse.languages.nominal.forms import Namespace
from synapse.model.ids import FUNCTION_KINDS, file_of, kind_of

UNDECIDED: Final = ("<undecided>",)  # the parameters' names of what stands for several overloads


class Search:
    """The lookup of one name, as a value or as what is called."""

    def __init__(self, world: World, names: JvmNames, sought: Property) -> None:
        self.world, self.names, self.sought = world, names, sought
        self.name, self.origin = sought.name, file_of(sought.context)
        self.receiver = world.evaluate(sought.receiver) if sought.receiver else None

    def value(self) -> Value:
        """The value that is named, or else the type or the package."""
        world, names = self.world, self.names
        for place in self._places():
            if found := names.value_in(world, place.owners, place.name):
                return found
            if place.this and (found := self._nested(place.this)):
                return found
            for added in self._extensions(place.this, EXTENSION + v.FIELD):
                return Closure(replace(added[0].function, getter=True), added[0].env)
        return self._type() or (OUTSIDE if self._is_open() else None)

    def callee(self, callee: Callee, call: Call) -> Value:
        """The best overloads of the nearest place in which one fits."""
        unfit: list[Closure] = []
        for group in self._groups(callee):
            placed = [each for one in group if (each := _placed(one, callee.labels or ()))]
            if best := overloads.best(self.world, self.names.dialect, placed, call):
                return self._one_of(best, call)
            unfit = unfit or placed
        if self.name == v.CONSTRUCTOR or self._is_open():
            return OUTSIDE
        if type(made := self._made()) is Class:
            return made
        # Sound code calls something, so it is the types of the arguments that were misjudged.
        return self._one_of(unfit, call) if unfit or self.sought.receiver else OUTSIDE

    def functions(self) -> Value:
        """The nearest methods or extensions of the name, whatever they take."""
        marks = ("", EXTENSION) if self.sought.receiver is None else (EXTENSION,)
        own = ((place, "") for place in self._places() if self.sought.receiver)
        around = ((p, mark) for p in self.names.places(self.world, self.sought) for mark in marks)
        for place, mark in chain(own, around):
            key = mark + place.name
            if found := self.names.methods_in(self.world, place.owners, key, self.origin):
                return several(found)
        return self.value()

    def bare(self) -> Value:
        """What a name without brackets runs: a getter, a method, or nothing that is a symbol."""
        world, names = self.world, self.names
        for place in self._places():
            for owner in place.owners:
                if found := names.held(world, owner, place.name, ""):
                    return found
            methods = names.methods_in(world, place.owners, place.name, self.origin)
            for group in methods, *self._extensions(place.this, EXTENSION + v.FIELD, EXTENSION):
                for method in group:
                    if _placed(method, ()):
                        return Closure(replace(method.function, getter=True), method.env)
                if len(group) == 1:  # it is passed as a function
                    passed = giving(_nameless(group[0]), group[0].function.symbol)
                    return Closure(replace(passed.function, getter=True), passed.env)
                if group:
                    return None
        return self._type() or (OUTSIDE if self._is_open() else None)

    def _one_of(self, found: Sequence[Closure], call: Call) -> Value:
        """Twins, such as `expect` and `actual`, are all meant. No other overload is guessed.

        If those that are left agree on their result, what is done with that is still followed.
        """
        if len({each.function.symbol for each in found}) < 2:
            return found[0] if found else None
        signatures = [members.signature(self.world, self.names.dialect, each) for each in found]
        if len({each[: len(call.args)] for each in signatures}) == 1:  # the fewest defaults win
            fewest = min(len(each.function.params) for each in found)
            found = [each for each in found if len(each.function.params) == fewest]
            if len({file_of(each.function.symbol) for each in found}) == len(found):
                return several(found)
        results = [self.world.result(each, call) for each in found]
        if results[0] is None or len(set(map(members.spelled, results))) > 1:
            return None
        given = giving(results[0])
        return Closure(replace(given.function, names=UNDECIDED), given.env)

    def _places(self) -> Iterator[Place]:
        if self.sought.receiver is None:
            yield from self.names.places(self.world, self.sought)
            return
        for each in options(self.receiver):  # a smart cast comes before the declared type
            yield Place(self.names.owners(self.world, each, self.name), self.name)
        yield Place((), self.name, self.receiver or OUTSIDE)

    def _groups(self, callee: Callee) -> Iterator[list[Closure]]:
        """The overloads that compete with one another, nearest first."""
        world, names, origin = self.world, self.names, self.origin
        if self.name == CALL and type(self.receiver) is Closure:
            yield [_lenient(self.receiver)]
        if self.name == v.CONSTRUCTOR:
            for owner in names.owners(world, self.receiver, self.name)[:1]:
                yield members.declared_methods(world, owner, self.name)
            return
        if callee.local and self.sought.receiver is None:
            yield self._called(world.evaluate(callee.local))
        made = self._constructors()
        for place in self._places():
            if methods := names.methods_in(world, place.owners, place.name, origin):
                yield [*methods, *made]
            for owner in place.owners:
                if held := names.held(world, owner, place.name, ""):
                    yield [*self._called(held), *self._constructors(beside_invokers=True)]
                    if callee.is_hidden_by_values and type(held) is Closure:
                        yield [giving(None, _method_behind(held))]
            yield from self._extensions(place.this, EXTENSION)
        yield made
        yield names.invokers(world, self._made(), origin)
        if callee.local and type(function := world.evaluate(callee.local)) is Closure:
            yield [_lenient(function)]

    def _called(self, held: Value) -> list[Closure]:
        """What calling a variable runs. A getter that is a symbol is what the call names."""
        symbol, value = _method_behind(held), unnamed(held)
        if type(value) is Closure and value.function.getter:
            value = self.world.result(value)
        found = self.names.invokers(self.world, value, self.origin)
        if type(value) is Closure:
            found = [_lenient(value)]
        if not symbol:
            return found
        return [Closure(replace(each.function, symbol=symbol), each.env) for each in found]

    def _extensions(self, receiver: Value, *marks: str) -> Iterator[list[Closure]]:
        """The extensions in sight that take `receiver`, bound to it, by how well it fits."""
        if receiver is None:
            return
        world, names = self.world, self.names
        if type(receiver) is Class:
            receiver = names.owners(world, receiver, self.name)[0]
        own = [Place(names.companions(world, receiver), self.name)]
        found = [
            (self._fit(method, receiver), -rank, method)
            for rank, place in enumerate([*names.places(world, self.sought), *own])
            for mark in marks
            for method in names.methods_in(world, place.owners, mark + place.name, self.origin)
        ]
        if type(receiver) is not Instance and any(_is_standard(m) for *_, m in found):
            found = [each for each in found if _is_standard(each[2])]
        found = sorted((e for e in found if e[0] >= overloads.UNSURE), key=lambda e: e[:2])
        for _, group in groupby(reversed(found), key=lambda each: each[:2]):
            yield [_bound(world, method, receiver) for *_, method in group]

    def _fit(self, extension: Closure, receiver: Value) -> int:
        wanted = self.world.evaluate(extension.function.params[0], extension.env)
        is_known = any(
            type(each) is Instance and v.name_of(each) != "?" for each in options(receiver)
        )
        if not is_known and type(wanted) is Instance and not v.is_foreign(wanted.type):
            return 0
        score = overloads.fit(self.world, self.names.dialect, wanted, receiver)
        if score and overloads.is_array(wanted) and overloads.is_array(receiver):
            return overloads.EXACT
        if score == overloads.UNSURE and type(wanted) is Instance and v.name_of(wanted) != "Object":
            # A type from outside is likelier to have a usual name itself than to be extended.
            is_usual = not _is_standard(extension) and is_usual_method(self.name)
            return 0 if is_usual or (is_known and self.sought.receiver is None) else score
        if score == overloads.EXACT and type(wanted) is Instance and type(receiver) is Instance:
            pairs = zip(wanted.args, receiver.args, strict=False)
            fits = [overloads.fit(self.world, self.names.dialect, *pair) for pair in pairs]
            return overloads.UNSURE if 0 in fits else score + fits.count(overloads.EXACT)
        return score

    def _constructors(self, *, beside_invokers: bool = False) -> list[Closure]:
        """Those of the type that is named. Each has the type as its symbol and its result."""
        made = self._made()
        if type(made) is not Class or v.is_foreign(made.type):
            return []
        if beside_invokers and not self.world.declared(made.type.scope, CONSTRUCTED):
            return []
        return constructors(self.world, made)

    def _made(self) -> Value:
        found = self._type()
        if type(found) is Namespace and not self.name[:1].isupper():
            return None
        if type(found) is Alias:
            aliased = self.world.instance(found)
            return Class(aliased.type, aliased.args) if type(aliased) is Instance else None
        return self.names.as_type(self.world, found)

    def _type(self) -> Value:
        if self.sought.receiver is None:
            return self.names.dotted(self.world, self.sought.context, (self.name,))
        return self._nested(self.receiver)

    def _nested(self, outer: Value) -> Value:
        if type(outer) is Instance:
            is_nested = v.NESTED in self.world.declared_in(
                self.names.dialect.types_named(self.name)
            )
            outer = Class(outer.type) if is_nested else None
        return self.names.inside(self.world, outer, self.name)

    def _is_open(self) -> bool:
        """Whether the receiver may have members that the project does not show."""
        for each in options(self.receiver):
            if type(each) is Namespace or not isinstance(each, Class | Instance):
                return type(self._made()) is not Class
            owner = Instance(each.type)
            if members.is_open(self.world, owner) and v.name_of(owner) != "?":
                return type(self._made()) is not Class
        return False


def constructors(world: World, made: Class) -> list[Closure]:
    """Those of a type, each with the type as its symbol and its result."""
    of = made.type
    result = Of(of, tuple(map(Var, of.generics)))
    env = dict(zip(of.generics, made.args, strict=False))
    declared = members.declared_methods(world, Instance(of), v.CONSTRUCTOR)
    return [
        Closure(replace(each.function, symbol=of.symbol, returns=result, generics=of.generics), env)
        for each in declared
    ]


def _placed(overload: Closure, labels: Sequence[str]) -> Closure | None:
    """`overload` with its parameters in the order of the arguments, if it takes those."""
    function = overload.function
    count, names = len(function.params), function.names
    spread = next((i for i, name in enumerate(names) if name == SPREAD), count - 1)
    places: list[int] = []
    for position, label in enumerate(labels):
        if label == TRAILING:
            places.append(count - 1)
        elif label and label != SPREAD and names:
            places.append(names.index(label) if label in names else -1)
        else:
            places.append(min(position, spread) if function.variadic else position)
    required = count - function.optional - int(function.variadic)
    if len(places) < required or not all(0 <= place < count for place in places):
        return None
    if not function.variadic and (SPREAD in labels or len(set(places)) < len(places)):
        return None
    if not any(labels) and spread == count - 1:
        return overload
    params = [
        UNKNOWN if label == SPREAD else function.params[place]
        for label, place in zip(labels, places, strict=True)
    ]
    params += [each for place, each in enumerate(function.params) if place not in places]
    return Closure(replace(function, params=tuple(params), names=()), overload.env)


def _bound(world: World, extension: Closure, receiver: Value) -> Closure:
    """An extension without its first parameter, and with what that says of its type parameters."""
    function = extension.function
    bindings: dict[str, Value] = dict.fromkeys(function.generics)
    world.infer(function.params[0], receiver, bindings)
    known = {name: value for name, value in bindings.items() if value is not None}
    rest = replace(
        function,
        params=function.params[1:],
        names=function.names[1:],
        getter=False,
    )
    return Closure(rest, {**(extension.env or {}), **known})


def _method_behind(held: Value) -> str:
    """The id of a value's getter, if that is a function."""
    symbol = held.function.symbol if type(held) is Closure and held.function.getter else ""
    return symbol if symbol and kind_of(symbol) in FUNCTION_KINDS else ""


def _nameless(function: Closure) -> Closure:
    return Closure(replace(function.function, symbol=""), function.env)


def _lenient(value: Closure) -> Closure:
    """A function that a variable holds. Nothing competes with it, so it takes any arguments."""
    function = value.function
    params = function.params or (UNKNOWN,)
    lenient = Function("", params, function.returns, function.generics, len(params), variadic=True)
    return Closure(lenient, value.env)


def _is_standard(function: Closure) -> bool:
    return function.function.symbol.startswith(PRELUDE)
