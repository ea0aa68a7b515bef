"""From declarations to their definitions, as a linker would go, but without its list of files."""

import posixpath
from collections.abc import Sequence

from msgspec.structs import replace

from synapse.facts.expressions import Function, Scope
from synapse.facts.language import World
from synapse.facts.values import (
    Class,
    Closure,
    Env,
    Named,
    Several,
    Value,
    options,
    several,
    symbol_of,
)
from synapse.languages.c import forms
from synapse.languages.c import vocabulary as c
from synapse.languages.c.directives import negated
from synapse.languages.c.forms import Entry
from synapse.languages.c.includes import View, closeness, notes, view_of
from synapse.model.ids import file_of


def view(world: World, path: str) -> View:
    """`view_of`, whose many lookups are noted only once for the file being resolved."""
    kept = world.once(("c:view", path), lambda: view_of(world, path))
    return kept or view_of(world, path)


def owned(world: World, owner: str, under: str, name: str) -> list[Entry]:
    """The entries of `name` in the whole project whose owner has the scope `owner`."""
    found = c.entries(world.declared(c.NAMED + name, under))
    return [entry for entry in found if _belongs(world, entry, owner)]


def values(
    world: World, origin: str, seen: Sequence[Entry], others: Sequence[Entry], env: Env | None
) -> Value:
    """What the entries that `origin` has `seen` stand for. Definitions may be among `others`."""
    found: list[Value] = []
    bound: list[Entry] = []
    for entry in seen:
        if entry.declared_only:
            matching = _matching(entry, seen, [e for e in others if not e.declared_only])
            definitions = [e for e in matching if e in seen] or likeliest(
                world, origin, entry, matching
            )
            bound += definitions
            found += [_value(world, entry, each, env) for each in definitions or [entry]]
    found += [_value(world, e, e, env) for e in seen if not e.declared_only and e not in bound]
    return several(found)


def likeliest(
    world: World, origin: str, declaration: Entry | None, found: list[Entry]
) -> list[Entry]:
    """Those of several definitions that would be linked with `origin`."""
    if declaration and declaration.internal:
        same = [entry for entry in found if entry.path == declaration.path]
        return same or [e for e in found if declaration.path in view(world, e.path)]
    found = [entry for entry in found if not entry.internal]
    if own := [entry for entry in found if entry.path == origin]:
        return own
    if _is_program(world, origin):
        found = [entry for entry in found if not _is_program(world, entry.path)]
    if len({entry.path for entry in found}) < 2:
        return found
    header = declaration.path if declaration else origin
    ranks = [
        (
            header in view(world, entry.path),
            not _is_program(world, entry.path),
            closeness(origin, entry.path),
            _stem(entry.path) == _stem(header),
            -entry.path.count("/"),
        )
        for entry in found
    ]
    best = max(ranks)
    return [entry for entry, rank in zip(found, ranks, strict=True) if rank == best]


def compiled_with(world: World, conditions: Sequence[str], found: Value) -> Value:
    """Those of several definitions whose `#if`s can hold together with `conditions`."""
    if type(found) is not Several:
        return found
    ruled_out = set(map(negated, conditions))

    def is_possible(symbol: str) -> bool:
        own = notes(world, file_of(symbol), symbol, forms.Compiled) if symbol else ()
        return all(ruled_out.isdisjoint(each.conditions) for each in own)

    return several(each for each in found.options if is_possible(symbol_of(each))) or found


def arity(signature: str) -> int:
    return 0 if signature.startswith(")") else signature.count(";") + 1


def _belongs(world: World, entry: Entry, owner: str) -> bool:
    if type(entry.owner) is Scope:
        return entry.owner.key == owner
    return any(
        (type(value) is Scope and value.key == owner)
        or (type(value) is Class and value.type.scope == owner)
        for value in options(world.evaluate(entry.owner))
    )


def _matching(declaration: Entry, seen: Sequence[Entry], definitions: list[Entry]) -> list[Entry]:
    """The definitions with the parameters of `declaration`, however those are spelled."""
    found = [entry for entry in definitions if entry.kind == declaration.kind]
    if declaration.kind == c.RECORD and not found:
        found = [entry for entry in definitions if entry.kind == c.SPECIALISATION]
        return found if len(found) == 1 else []
    if declaration.kind != c.FUNCTION:
        return found
    wanted = declaration.signature
    if same := [e for e in found if e.signature == wanted or e.path.endswith(".c")]:
        return same
    taken = {entry.signature for entry in seen if entry.declared_only}
    found = [e for e in found if e.signature not in taken and arity(e.signature) == arity(wanted)]
    likeness = [_likeness(wanted, entry.signature) for entry in found]
    found = [entry for entry, like in zip(found, likeness, strict=True) if like == max(likeness)]
    return found if len({entry.signature for entry in found}) == 1 else []


def _likeness(one: str, other: str) -> int:
    pairs = zip(one.replace(")", ";").split(";"), other.replace(")", ";").split(";"), strict=False)
    return sum(ours == theirs for ours, theirs in pairs)


def _value(world: World, declaration: Entry, definition: Entry, env: Env | None) -> Value:
    """A declaration has the default arguments, and types that its reader can see."""
    value = declaration.value
    if type(value) is Function:
        own = value if definition is declaration else replace(value, symbol=definition.symbol)
        return Closure(own, env)
    if declaration.kind == c.VARIABLE:
        return Named(definition.symbol, world.evaluate(value, env))
    return world.locate(definition.value, env)


def _is_program(world: World, path: str) -> bool:
    return bool(world.declared(c.FILE + path, c.MAIN))


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]
