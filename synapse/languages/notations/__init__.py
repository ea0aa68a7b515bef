"""How each language is written, as far as telling one symbol from another needs to know.

Lineage compares the texts of symbols, old ones from `memory.db` included, in a process that runs no
grammar. So this is kept apart from the languages' own packages, whose readers load theirs. A module
here is named like a language, or like the package of a family, and provides a `NOTATION`.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from synapse.languages import ENTRIES, Classifier, family
from synapse.languages.notations.notation import Notation

_UNKNOWN = Notation()


@cache
def notation(language: str) -> Notation:
    """That of a language. One that has none is compared word for word."""
    if language not in ENTRIES:
        return _UNKNOWN
    for module in (f"{__name__}.{language}", f"{__name__}.{family(language)}"):
        if find_spec(module):
            found: Notation = import_module(module).NOTATION
            return found
    return _UNKNOWN


def usual_language(path: str) -> str:
    """The language of a path where no settings say otherwise; empty if it has none."""
    return _classifier()(path) or ""


@cache
def _classifier() -> Classifier:
    return Classifier({})
