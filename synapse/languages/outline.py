"""A language of which only the symbols are read, and no uses."""

from collections.abc import Callable, Sequence

from synapse.facts.file import Declaration, Facts
from synapse.facts.language import Rules
from synapse.model.settings import Limits


class Outline:
    """The `Language` that is made of one function."""

    rules = Rules()

    def __init__(self, extract: Callable[[str, bytes, Limits], Facts]) -> None:
        self.extract = extract

    def prelude(self) -> Sequence[Declaration]:
        """There is no standard library."""
        return ()
