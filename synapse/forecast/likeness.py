"""Which symbols are worded alike.

Code that names the same rare things tends to change together, whether or not an edge joins it: a
function and the page that documents it, or two copies of one routine.
"""

import math
import re
from collections import Counter
from collections.abc import Set

from synapse.forecast.texts import Text

_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")
_LEAST_TELLING = 2.5  # the weight of a word that a fifth of the texts have
_FEW_WORDS = 50  # is added to each text's weight, so that two stubs are not much alike


class Comparison:
    """Compares sets of words with a `given` one. A word weighs more the fewer `others` have it."""

    def __init__(self, given: Set[str], others: list[frozenset[str]]) -> None:
        counts = Counter(given)
        for other in others:
            counts.update(other)
        # Whole hundredths, since their sum does not depend on the order of a set.
        by_count = [
            round(100 * math.log((len(others) + 2) / n) ** 2) for n in range(1, len(others) + 2)
        ]
        self._weights = {word: by_count[count - 1] for word, count in counts.items()}
        self.given, self._own = given, self.weight(given) + _FEW_WORDS

    def cosine(self, other: Set[str]) -> float:
        """From 0 to 1, for one of the others."""
        shared = self.weight(self.given & other)
        return shared / math.sqrt(self._own * (self.weight(other) + _FEW_WORDS))

    def weight(self, words: Set[str]) -> float:
        """Of words that the given set or any of the others has."""
        return sum(map(self._weights.__getitem__, words)) / 100


class Likeness:
    """Compares texts with a `given` one, by whole `terms` and by the `stems` in them."""

    def __init__(self, given: Text, others: list[Text]) -> None:
        self.terms = Comparison(given.terms, [other.terms for other in others])
        self.stems = Comparison(given.stems, [other.stems for other in others])

    def rarest_shared(self, other: Text) -> list[str]:
        """The names of several words that both have and few others do, the rarest first."""
        shared = filter(_COMPOUND.search, self.terms.given & other.terms)
        weights = {term: self.terms.weight({term}) for term in shared}
        rare = [term for term, weight in weights.items() if weight >= _LEAST_TELLING]
        return sorted(rare, key=lambda term: (-weights[term], -len(term), term))
