"""A code graph whose symbols keep their identity, and their notes, through edits.

Only the names in `__all__` are public. Each is imported when it is first used, so that the command
line and the worker processes load no more than they need.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from synapse.index import Index
    from synapse.model.errors import (
        CancelledError,
        InvalidInputError,
        NotIndexedError,
        StorageError,
        SymbolLookupError,
        SynapseError,
    )
    from synapse.model.ids import SymbolId
    from synapse.model.records import Calls, Edge, Progress, Report, Status, Symbol, Table
    from synapse.model.versions import INDEX_FEATURE_VERSION

__all__ = [
    "INDEX_FEATURE_VERSION",
    "Calls",
    "CancelledError",
    "Edge",
    "Index",
    "InvalidInputError",
    "NotIndexedError",
    "Progress",
    "Report",
    "Status",
    "StorageError",
    "Symbol",
    "SymbolId",
    "SymbolLookupError",
    "SynapseError",
    "Table",
]

_HOMES = ("model.errors", "model.ids", "model.versions", "model.records", "index")


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
