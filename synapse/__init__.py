"""A code graph whose symbols keep their identity, and their notes, through edits.

Only the names in `__all__` are public. Each is imported when it is first used, so that the command
line and the worker processes load no more than they need.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from synapse.index import Index
    from synapse.model.changes import Changes
    from synapse.model.errors import (
        CancelledError,
        InvalidInputError,
        NotIndexedError,
        StorageError,
        SymbolLookupError,
        SynapseError,
    )
    from synapse.model.history import Cochange, Heat, SymbolHistory
    from synapse.model.ids import SymbolId
    from synapse.model.live import Update
    from synapse.model.migration import Adoption, Migration
    from synapse.model.notes import Rune, Sigil, Transfer
    from synapse.model.questions import Impact, Matches, Recall, Shown
    from synapse.model.records import Calls, Checkup, Edge, Progress, Report, Status, Symbol, Table
    from synapse.model.structure import Chain, Communities, Flows
    from synapse.model.versions import INDEX_FEATURE_VERSION

__all__ = [
    "INDEX_FEATURE_VERSION",
    "Adoption",
    "Calls",
    "CancelledError",
    "Chain",
    "Changes",
    "Checkup",
    "Cochange",
    "Communities",
    "Edge",
    "Flows",
    "Heat",
    "Impact",
    "Index",
    "InvalidInputError",
    "Matches",
    "Migration",
    "NotIndexedError",
    "Progress",
    "Recall",
    "Report",
    "Rune",
    "Shown",
    "Sigil",
    "Status",
    "StorageError",
    "Symbol",
    "SymbolHistory",
    "SymbolId",
    "SymbolLookupError",
    "SynapseError",
    "Table",
    "Transfer",
    "Update",
]

# Searched in this order, the cheapest and the most used first.
_HOMES = (
    "model.errors",
    "model.ids",
    "model.versions",
    "model.records",
    "index",
    "model.history",
    "model.live",
    "model.migration",
    "model.notes",
    "model.questions",
    "model.changes",
    "model.structure",
)


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
