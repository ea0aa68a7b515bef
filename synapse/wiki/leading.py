"""The few symbols of a part that a newcomer should meet first."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from synapse.model.ids import TYPE_KINDS
from synapse.model.records import Symbol
from synapse.wiki.parts import Part

_VALUES = frozenset({"variable", "constant"})
_MOST_SYMBOLS = 12
_MOST_MEMBERS = 5
_MOST_NAMESAKES = 3  # more are a convention, such as the `add` of each plug-in
_ENOUGH = 6  # symbols, after which one that is neither used nor documented is left out
_WIDELY = 4  # files, which must use a value for it to count without a doc


class Leading(NamedTuple):
    """An outermost symbol, with its most used members."""

    symbol: Symbol
    members: list[Symbol]


def leading_symbols(part: Part, users: Mapping[str, set[str]]) -> list[Leading]:
    """By the number of other files that use them or their members."""
    inside = defaultdict[tuple[str, str], list[Symbol]](list)
    for symbol in filter(_is_public, part.symbols):
        inside[symbol.file, symbol.qualified_name.rpartition(".")[0]].append(symbol)

    def members(symbol: Symbol) -> list[Symbol]:
        own = (
            inside.get((symbol.file, symbol.qualified_name), [])
            if symbol.kind in TYPE_KINDS
            else []
        )
        used = (each for each in own if users[each.id])
        return sorted(used, key=lambda each: -len(users[each.id]))

    def use(symbol: Symbol) -> int:
        return len(users[symbol.id].union(*(users[each.id] for each in members(symbol))))

    outermost = [each for (_, owner), own in inside.items() if not owner for each in own]
    names = Counter(each.name for each in outermost)
    found: list[Leading] = []
    for symbol in sorted(outermost, key=lambda each: (use(each), bool(each.doc)), reverse=True):
        if symbol.kind in _VALUES or symbol.kind == "type":
            is_worth = use(symbol) >= (1 if symbol.doc else _WIDELY)
        elif names[symbol.name] > _MOST_NAMESAKES:
            is_worth = use(symbol) >= _WIDELY
        else:
            is_worth = bool(use(symbol) or symbol.doc) or len(found) < _ENOUGH
        if is_worth:
            found.append(Leading(symbol, members(symbol)[:_MOST_MEMBERS]))
    return found[:_MOST_SYMBOLS]


def entry_points(part: Part) -> list[Symbol]:
    """A file is named only if no function of it is."""
    entries = [each for each in part.symbols if "entry" in each.tags and each.kind != "route"]
    told = {each.file for each in entries if each.kind != "module"}
    return [each for each in entries if each.kind != "module" or each.file not in told]


def _is_public(symbol: Symbol) -> bool:
    return symbol.kind not in ("module", "route", "namespace") and not symbol.name.startswith("_")
