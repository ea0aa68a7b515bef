"""Weighing the signs, and saying which of them counted."""

import math
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from msgspec.structs import asdict

from synapse.forecast.habits import Habits
from synapse.forecast.signs import Sign, Signs, signs_for
from synapse.model.knowledge import ForecastRow
from synapse.model.records import Symbol
from synapse.store.catalog.reader import Catalog

# What each sign adds, at full strength, to the logarithm of the odds.
WEIGHTS: Final = {
    Sign.TOGETHER: 3.0,
    Sign.WITH_FILE: 2.0,
    Sign.USES: 1.5,
    Sign.USED: 1.5,
    Sign.ALIKE: 1.0,
    Sign.NEAR: 2.0,
    Sign.SAME_FILE: 1.0,
    Sign.AROUND: 1.0,
    Sign.NAMESAKE: 1.5,
    Sign.SAME_WORDS: 1.5,
    Sign.HEAT: 0.5,
    Sign.MODULE: 0.0,
}
_BIAS = -5.5

_MOST_GIVEN = 40
_LEAST_REASON = 0.3  # of the odds' logarithm
_REASONS = {
    Sign.WITH_FILE: "often changes with {file}",
    Sign.USES: "uses {name}",
    Sign.USED: "is used by {name}",
    Sign.ALIKE: "has neighbours in common with {name}",
    Sign.NEAR: "stands near {name}",
    Sign.SAME_FILE: "is in the file of {name}",
    Sign.AROUND: "holds {name}",
    Sign.NAMESAKE: "is a namesake of {name}",
    Sign.SAME_WORDS: "is named like {name}",
    Sign.HEAT: "is often edited",
}


class _Case(NamedTuple):
    """The given symbol that speaks most for another."""

    chance: float
    given: Symbol
    signs: Signs


def predict(
    catalog: Catalog,
    habits: Habits,
    given: Iterable[str],
    limit: int,
    changed: Collection[str] = (),
) -> tuple[ForecastRow, ...]:
    """The likeliest symbols to change with the `given` ones, but for the `changed`."""
    ids = list(given)
    symbols = _living(catalog, ids[:_MOST_GIVEN])
    misses: dict[str, float] = {}  # the chance that none of the given ones leads to it
    cases: dict[str, _Case] = {}
    for number, symbol in sorted(symbols.items(), key=lambda item: item[1].id):
        for other, signs in signs_for(catalog, habits, number, symbol).items():
            chance = _chance(signs)
            misses[other] = misses.get(other, 1) * (1 - chance)
            if other not in cases or chance > cases[other].chance:
                cases[other] = _Case(chance, symbol, signs)
    ranked = sorted(misses.keys() - {*ids, *changed}, key=lambda other: (misses[other], other))
    # The given symbols are seldom independent, so the sum of their chances overstates.
    scores = {other: (1 - misses[other] + cases[other].chance) / 2 for other in ranked[: 3 * limit]}
    alive = _living(catalog, scores).values()
    usable = (symbol for symbol in alive if "generated" not in symbol.tags)
    return tuple(
        ForecastRow(**asdict(s), score=round(scores[s.id], 3), reasons=_why(habits, s, cases[s.id]))
        for s in sorted(usable, key=lambda s: (-scores[s.id], s.id))[:limit]
    )


def _living(catalog: Catalog, ids: Collection[str]) -> dict[int, Symbol]:
    numbers = catalog.numbers(ids)
    return catalog.numbered(numbers[each] for each in ids if each in numbers)


def _chance(signs: Signs) -> float:
    odds = _BIAS + sum(WEIGHTS[sign] * strength for sign, strength in signs.items())
    return 1 / (1 + math.exp(-odds))


def _why(habits: Habits, symbol: Symbol, case: _Case) -> tuple[str, ...]:
    """The signs that counted most, and at least one."""
    given, reasons = case.given, list[str]()
    name = given.file if given.kind == "module" else given.qualified_name
    weights = {s: WEIGHTS[s] * strength for s, strength in case.signs.items() if s != Sign.MODULE}
    for sign in sorted(weights, key=lambda sign: -weights[sign])[:3]:
        if reasons and weights[sign] < _LEAST_REASON:
            break
        if sign is Sign.TOGETHER:
            commits = habits.of_symbol[given.id]
            both = sum(symbol.id in commit.ids for commit in commits)
            reasons.append(f"changed with {name} in {both} of its {len(commits)} commits")
        else:
            reasons.append(_REASONS[sign].format(name=name, file=given.file))
    return tuple(reasons)
