"""Which types implement which interfaces.

Each interface is filed under the key of one method that it needs, so a type meets only those
interfaces that ask for a method that it has. One with no method of its own is reached from an
interface that it embeds.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from synapse.facts.expressions import Expr, Function, Tuple, form_of
from synapse.facts.file import PRELUDE
from synapse.facts.language import World
from synapse.facts.values import Closure, Env, Instance, Items, Named, Several, Value, options
from synapse.languages.go.forms import Candidate, Method
from synapse.languages.go.members import (
    environment,
    fields_scope,
    kind_of_type,
    lineage,
    promoted,
    underlying_kind,
)
from synapse.languages.go.vocabulary import ANY_TYPE, ASSERTED, EMBEDDERS, INTERFACES

_MOST_EMBEDDERS = 32


class _Method(NamedTuple):
    name: str
    function: Function
    env: Env | None
    spellings: tuple[str, ...]


def implemented(world: World, instance: Instance) -> Value:
    """The interfaces that the type of `instance`, or a pointer to it, implements."""
    key = "go:implemented", instance.type.symbol
    return world.once(key, lambda: Several(tuple(_implemented(world, instance))))


def overridden(world: World, receiver: Instance, name: str) -> Value:
    """The interface methods that the method `name` implements, and the promoted one it hides."""
    key = "go:served", receiver.type.symbol
    served = world.once(key, lambda: Several(tuple(_served(world, receiver))))
    found: list[Value] = []
    for pair in options(served):
        if type(pair) is Named and pair.symbol == name:
            found.append(pair.value)
    if receiver.type.bases and kind_of_type(receiver.type) == "struct":
        hidden = promoted(world, receiver, name)
        found += [option for option in options(hidden) if type(option) is Closure]
    return Several(tuple(found))


def _implemented(world: World, instance: Instance) -> Iterator[Instance]:
    methods = _method_set(world, instance)
    if underlying_kind(world, instance) == "interface":
        return
    # The compiler has checked these, with the parts that lie outside the project.
    asserted = [
        interface
        for declaration in world.declared(instance.type.scope, ASSERTED)
        for interface in options(world.evaluate(declaration.value))
        if type(interface) is Instance and kind_of_type(interface.type) == "interface"
    ]
    # Whatever lies outside the project comes with an embedded interface too.
    embedded = [
        each
        for each in lineage(world, instance)
        if type(each) is Instance and kind_of_type(each.type) == "interface"
    ]
    pending = asserted + embedded
    for key in methods:
        for declarations in world.declared_in(INTERFACES + key).values():
            for declaration in declarations:
                candidate = form_of(declaration.value, Candidate)
                if candidate and all(map(methods.__contains__, candidate.keys)):
                    pending += _instances(world, candidate.interface)
    seen = set()
    for interface in pending:
        if interface.type.symbol not in seen:
            seen.add(interface.type.symbol)
            is_known = interface in embedded or _is_described(world, interface)
            if interface in asserted or (is_known and _satisfies(world, methods, interface)):
                yield interface
                pending += _embedders(world, interface, "interface")


def _served(world: World, receiver: Instance) -> Iterator[Named]:
    """The interface methods, each under its name, that those of `receiver` stand for: in that
    type, or in one that embeds it."""
    own = _methods_in(world, receiver.type.scope)
    holders, seen = [receiver], {receiver.type.symbol}
    for holder in holders:
        for outer in _embedders(world, holder, "struct"):
            if outer.type.symbol not in seen and len(holders) < _MOST_EMBEDDERS:
                seen.add(outer.type.symbol)
                holders.append(outer)
    done = set()
    for holder in holders:
        theirs = own if holder is receiver else _method_set(world, holder)
        shown = {k for k, m in own.items() if k in theirs and theirs[k].function is m.function}
        for interface in options(implemented(world, holder)) if shown else ():
            assert type(interface) is Instance
            for key, wanted in _method_set(world, interface).items():
                if key in shown and wanted.function.symbol not in done:
                    done.add(wanted.function.symbol)
                    yield Named(wanted.name, Closure(wanted.function))


def _embedders(world: World, embedded: Instance, kind: str) -> list[Instance]:
    """The types of one kind that may embed `embedded`: they embed something of its name."""
    name = embedded.type.scope.rpartition(".")[2]
    declarations = world.declared(EMBEDDERS + name, kind)
    return [found for d in declarations for found in _instances(world, d.value)]


def _instances(world: World, expr: Expr) -> list[Instance]:
    return [option for option in options(world.evaluate(expr)) if type(option) is Instance]


def _method_set(world: World, instance: Instance) -> Mapping[str, _Method]:
    """Own and promoted methods by key. A shallower field or method hides one of its name."""
    if not instance.type.bases and not instance.args:
        is_interface = kind_of_type(instance.type) == "interface"
        return _methods_in(world, instance.type.symbol if is_interface else instance.type.scope)
    methods: dict[str, _Method] = {}
    taken: set[str] = set()
    for owner in lineage(world, instance):
        if type(owner) is Instance:
            env = environment(owner)
            scopes = [] if owner.above else [owner.type.scope]
            for scope in (*scopes, fields_scope(owner.type)):
                for key, method in _methods_in(world, scope).items():
                    if method.name not in taken:
                        methods[key] = method._replace(env=env) if env else method
                taken.update(world.declared_in(scope))
    return methods


def _methods_in(world: World, scope: str) -> Mapping[str, _Method]:
    def collect() -> dict[str, _Method]:
        methods = {}
        for name, declarations in world.declared_in(scope).items():
            for twin in reversed(declarations):
                if method := form_of(twin.value, Method):
                    methods[method.key] = _Method(name, method.function, None, method.spellings)
        return methods

    return world.remember(("go:methods", scope), collect)


def _is_described(world: World, interface: Instance) -> bool:
    """Whether all that it asks for can be seen, and none of that is a set of types."""
    return all(
        type(each) is Instance and kind_of_type(each.type) in ("interface", "")
        for each in lineage(world, interface)
    )


def _satisfies(world: World, methods: Mapping[str, _Method], interface: Instance) -> bool:
    return all(
        key in methods and _same_signature(world, methods[key], wanted)
        for key, wanted in _method_set(world, interface).items()
    )


def _same_signature(world: World, ours: _Method, wanted: _Method) -> bool:
    if ours.function is wanted.function and ours.env == wanted.env:
        return True
    pairs = zip(ours.spellings, wanted.spellings, _types(ours), _types(wanted), strict=False)
    for our_spelling, spelling, our_type, wanted_type in pairs:
        if spelling == ANY_TYPE:
            continue
        our_names = _named(world.evaluate(our_type, ours.env))
        wanted_names = _named(world.evaluate(wanted_type, wanted.env))
        if our_spelling == ANY_TYPE and ours.env:  # promoted from an instantiated type
            our_spelling = spelling
        if our_names:  # an alias spells the same type otherwise, so only `*` and `[]` count
            our_spelling, spelling = _marks(our_spelling), _marks(spelling)
        if our_names != wanted_names or our_spelling != spelling:
            return False
    return True


def _types(method: _Method) -> tuple[Expr, ...]:
    returns = method.function.returns
    several_results = len(method.spellings) > len(method.function.params) + 1
    results = returns.items if several_results and type(returns) is Tuple else (returns,)
    return method.function.params + results


def _named(value: Value) -> list[str]:
    """The project's named types in a type."""
    if type(value) is Items:
        return [name for item in value.items for name in _named(item)]
    if type(value) is Several:
        return _named(value.options[0])
    if type(value) is Instance and value.type.symbol[:1] not in ("", PRELUDE):
        return [value.type.scope]
    return []


def _marks(spelling: str) -> str:
    return "".join(mark for mark in spelling if not mark.isalnum() and mark != "_")
