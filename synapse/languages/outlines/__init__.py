"""Formats that are read only for their outline, so that their parts can carry runes and heat.

Nothing in them calls or is called, so there are no rules. Each module reads one format. Only TOML
takes a grammar: the others' outlines follow from their tokens or their lines.
"""

from collections.abc import Callable, Sequence

from synapse.facts.file import Declaration, Facts
from synapse.facts.language import Rules
from synapse.languages.outlines import protobuf, rst, sql, toml
from synapse.model.settings import Limits


class Outline:
    """The `Language` that is made of one function."""

    rules = Rules()

    def __init__(self, extract: Callable[[str, bytes, Limits], Facts]) -> None:
        self.extract = extract

    def prelude(self) -> Sequence[Declaration]:
        """There is no standard library."""
        return ()


LANGUAGES = {
    "protobuf": Outline(protobuf.extract),
    "rst": Outline(rst.extract),
    "sql": Outline(sql.extract),
    "toml": Outline(toml.extract),
}
