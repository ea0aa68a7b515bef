"""Weighing the signs."""

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Final, NamedTuple

from msgspec.structs import asdict

from synapse.forecast.habits import Habits, strongest
from synapse.forecast.likeness import Likeness
from synapse.forecast.reasons import reasons
from synapse.forecast.signs import Sign, Signs, signs_for, signs_in_text
from synapse.forecast.texts import Text, Texts
from synapse.model.ids import file_of
from synapse.model.knowledge import ForecastRow
from synapse.model.records import Symbol

# What each sign adds, at full strength, to the logarithm of the odds. See `benchmarks/forecast.py`.
WEIGHTS: Final = {
    Sign.TOGETHER: 1.4,
    Sign.WITH_FILE: 1.0,
    Sign.FILES_TOGETHER: 1.5,
    Sign.WRITTEN_ALONG: 3.5,
    Sign.LATELY: 1.3,
    Sign.HEAT: 0.3,
    Sign.USES: 0.7,
    Sign.USED: 0.5,
    Sign.SAME_USES: 0.7,
    Sign.LINKED_FILE: 0.5,
    Sign.NEAR: 0.8,
    Sign.SAME_FILE: 2.0,
    Sign.AROUND: 1.3,
    Sign.INSIDE: 0.9,
    Sign.KIN_FILE: 0.7,
    Sign.KIN_MODULE: 0.6,
    Sign.SAME_NAME: 0.4,
    Sign.BOTH_MODULES: -0.2,
    Sign.TEST: -0.3,
    Sign.OTHER_LANGUAGE: -0.3,
    Sign.SAME_TERMS: 2.0,
    Sign.SAME_STEMS: 4.0,
    Sign.NAMES_IT: 1.0,
    Sign.SIZE: 0.2,
    Sign.CROWDED_FILE: -1.8,
}
_BIAS = -5.5

_MOST_GIVEN = 40
_SHORTLIST = 100  # symbols whose text is read, for each given one


class Case(NamedTuple):
    """What one `given` symbol says of another, whose `text` was read."""

    given: Symbol
    text: Text
    signs: Signs
    likeness: Likeness

    @property
    def chance(self) -> float:
        """That the other changes too."""
        return 1 / (1 + math.exp(-_BIAS - _weight(self.signs)))


def predict(
    texts: Texts, habits: Habits, given: Iterable[str], limit: int, changed: Collection[str] = ()
) -> tuple[ForecastRow, ...]:
    """The likeliest symbols to change with the `given` ones, but for the `changed`."""
    ids = list(given)
    known = {*ids, *changed}
    misses: dict[str, float] = {}  # the chance that none of the given ones leads to it
    best: dict[str, Case] = {}
    for case in cases(texts, habits, ids[:_MOST_GIVEN], known, max(limit, _SHORTLIST)):
        other, chance = case.text.definition.id, case.chance
        misses[other] = misses.get(other, 1) * (1 - chance)
        if other not in best or chance > best[other].chance:
            best[other] = case
    # The given symbols are seldom independent, so the sum of their chances overstates.
    scores = {other: (1 - misses[other] + case.chance) / 2 for other, case in best.items()}
    return tuple(_row(habits, best[other], scores[other]) for other in strongest(scores, limit))


def cases(
    texts: Texts, habits: Habits, given: list[str], known: Collection[str], most: int = _SHORTLIST
) -> Iterator[Case]:
    """For each given symbol, the `most` that are likeliest before any text is read."""
    numbers = texts.catalog.numbers(given)
    symbols = texts.catalog.numbered(numbers[each] for each in given if each in numbers)
    for number, symbol in sorted(symbols.items(), key=lambda item: item[1].id):
        signs = signs_for(texts, habits, number, symbol)
        weights = {other: _weight(its) for other, its in signs.items() if other not in known}
        living = filter(None, map(texts.of, strongest(weights, len(weights))))
        shortlist = list(islice((t for t in living if "generated" not in t.definition.tags), most))
        own = texts.of(symbol.id)
        assert own is not None
        likeness = Likeness(own, shortlist)
        for text in shortlist:
            all_signs = signs[text.definition.id] | signs_in_text(symbol, likeness, text)
            yield Case(symbol, text, all_signs, likeness)


def _weight(signs: Signs) -> float:
    return sum([WEIGHTS[sign] * strength for sign, strength in signs.items()])


def _row(habits: Habits, case: Case, score: float) -> ForecastRow:
    definition = case.text.definition
    fields = asdict(definition.symbol(file_of(definition.id)))
    weights = {sign: WEIGHTS[sign] * strength for sign, strength in case.signs.items()}
    terms = case.likeness.rarest_shared(case.text)
    why = reasons(habits, case.given, definition.id, weights, terms)
    return ForecastRow(**fields, score=round(score, 3), reasons=why)
