"""From declarations to their definitions, as a linker would go, but without its list of files."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from synapse.facts.expressions import Function, Scope, Type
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
from synapse.languages.c.standard import platforms
from synapse.languages.c.templates import class_name
from synapse.model.ids import file_of


class _Rank(NamedTuple):
    """What speaks for a definition, the weightiest first."""

    sees_declaration: bool
    is_library: bool
    closeness: int
    is_namesake: bool
    shallowness: int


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
        _Rank(
            header in view(world, entry.path),
            not _is_program(world, entry.path),
            closeness(origin, entry.path),
            _stem(entry.path) == _stem(header),
            -entry.path.count("/"),
        )
        for entry in found
    ]
    best = max(ranks)
    return [
        entry
        for entry, rank in zip(found, ranks, strict=True)
        if rank == best or _is_twin(origin, entry.path, rank, best)
    ]


def are_twins(world: World, symbols: Sequence[str]) -> bool:
    """Whether no build has two of these definitions: each has a file or an `#if` of its own."""
    places = {(file_of(s), *notes(world, file_of(s), s, forms.Compiled)) for s in symbols}
    return len(places) == len(symbols)


def compiled_with(world: World, conditions: Sequence[str], found: Value) -> Value:
    """Those of several definitions whose `#if`s can hold together with `conditions`."""
    if type(found) is not Several:
        return found
    ruled_out = set(map(negated, conditions))

    def is_possible(symbol: str) -> bool:
        own = notes(world, file_of(symbol), symbol, forms.Compiled) if symbol else ()
        return all(ruled_out.isdisjoint(each.conditions) for each in own)

    return several(each for each in found.options if is_possible(symbol_of(each))) or found


def is_for_const(signature: str) -> bool:
    """Whether a method with this signature is `const`."""
    return signature.rpartition(")")[2].startswith("const")


def arity(signature: str) -> int:
    return 0 if signature.startswith(")") else signature.count(";") + 1


def _is_twin(origin: str, path: str, rank: _Rank, best: _Rank) -> bool:
    """Whether a file is for some platform, where `origin` may be built too."""
    if not rank.is_library or not platforms(path):
        return False
    if rank.closeness >= best.closeness:
        return True
    return rank.sees_declaration == best.sees_declaration and not platforms(origin)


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
        return [entry for entry in definitions if entry.kind == c.SPECIALISATION][:1]
    if declaration.kind != c.FUNCTION:
        return found
    wanted = declaration.signature
    if same := [e for e in found if e.signature == wanted or c.is_c(e.path)]:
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
        moves = declaration.signature.endswith("&&")
        return Closure(own, {**(env or {}), c.MOVES: None} if moves else env)
    if declaration.kind == c.VARIABLE:
        return Named(definition.symbol, world.evaluate(value, env))
    found = world.locate(definition.value, env)
    if definition.kind == c.SPECIALISATION and type(found) is Class:
        # A template that is never defined itself: only its specialisations have members.
        scope = c.SPECIALISED + class_name(found)
        is_only = len(world.declared(scope, c.RECORD)) == 1
        return Class(Type(scope, found.type.symbol if is_only else ""))
    return found


def _is_program(world: World, path: str) -> bool:
    return bool(world.declared(c.FILE + path, c.MAIN))


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]
