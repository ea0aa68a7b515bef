"""A code graph whose symbols keep their identity, and their notes, through edits.

Only the names in `__all__` are public. Each is imported when it is first used, so that the command
line and the worker processes load no more than they need.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from synapse.agents.api import Agents
    from synapse.decisions.api import Decisions
    from synapse.facts.file import Definition
    from synapse.index import Index
    from synapse.live.document import Document, Span
    from synapse.live.sites import Located, Mention, Sites, Use
    from synapse.live.watch import Watch
    from synapse.model.agents import (
        AgentEdit,
        AgentImport,
        AgentRun,
        AgentSetup,
        LeftOut,
        SettingsFile,
    )
    from synapse.model.changes import (
        Broken,
        Changed,
        Changes,
        Command,
        Partner,
        Renamed,
        SelectedTest,
    )
    from synapse.model.errors import (
        CancelledError,
        InvalidInputError,
        NotIndexedError,
        StorageError,
        SymbolLookupError,
        SynapseError,
    )
    from synapse.model.history import (
        Cochange,
        CochangeRow,
        Coverage,
        Heat,
        HeatRow,
        HistoryEvent,
        SymbolHistory,
        Warmth,
    )
    from synapse.model.ids import SymbolId
    from synapse.model.knowledge import (
        Backtest,
        Decision,
        DocsCheck,
        Forecast,
        ForecastRow,
        OutdatedCitation,
        Wiki,
    )
    from synapse.model.live import Update
    from synapse.model.migration import Adoption, MergedRow, MigratedStore, Migration, StoredKey
    from synapse.model.notes import (
        Conflict,
        MemoryProblem,
        Rune,
        RuneCheck,
        Sharing,
        Sigil,
        Step,
        TableCounts,
        Transfer,
        UnreadFile,
    )
    from synapse.model.questions import (
        Impact,
        ImpactRow,
        Match,
        Matches,
        Neighbour,
        Recall,
        Recalled,
        Shown,
    )
    from synapse.model.records import (
        BlindSpot,
        CallRow,
        Calls,
        Checkup,
        Diagnostic,
        Edge,
        EdgeCounts,
        FileCounts,
        Finding,
        Progress,
        Report,
        Status,
        Symbol,
        SymbolCounts,
        Table,
        UnresolvedSite,
    )
    from synapse.model.structure import Chain, Communities, Community, Flow, Flows, FlowStep, Link
    from synapse.model.versions import INDEX_FEATURE_VERSION
    from synapse.notes.portability import Portability
    from synapse.notes.runes import Runes
    from synapse.notes.sigils import Sigils
    from synapse.project.serving import Serving

__all__ = [
    "INDEX_FEATURE_VERSION",
    "Adoption",
    "AgentEdit",
    "AgentImport",
    "AgentRun",
    "AgentSetup",
    "Agents",
    "Backtest",
    "BlindSpot",
    "Broken",
    "CallRow",
    "Calls",
    "CancelledError",
    "Chain",
    "Changed",
    "Changes",
    "Checkup",
    "Cochange",
    "CochangeRow",
    "Command",
    "Communities",
    "Community",
    "Conflict",
    "Coverage",
    "Decision",
    "Decisions",
    "Definition",
    "Diagnostic",
    "DocsCheck",
    "Document",
    "Edge",
    "EdgeCounts",
    "FileCounts",
    "Finding",
    "Flow",
    "FlowStep",
    "Flows",
    "Forecast",
    "ForecastRow",
    "Heat",
    "HeatRow",
    "HistoryEvent",
    "Impact",
    "ImpactRow",
    "Index",
    "InvalidInputError",
    "LeftOut",
    "Link",
    "Located",
    "Match",
    "Matches",
    "MemoryProblem",
    "Mention",
    "MergedRow",
    "MigratedStore",
    "Migration",
    "Neighbour",
    "NotIndexedError",
    "OutdatedCitation",
    "Partner",
    "Portability",
    "Progress",
    "Recall",
    "Recalled",
    "Renamed",
    "Report",
    "Rune",
    "RuneCheck",
    "Runes",
    "SelectedTest",
    "Serving",
    "SettingsFile",
    "Sharing",
    "Shown",
    "Sigil",
    "Sigils",
    "Sites",
    "Span",
    "Status",
    "Step",
    "StorageError",
    "StoredKey",
    "Symbol",
    "SymbolCounts",
    "SymbolHistory",
    "SymbolId",
    "SymbolLookupError",
    "SynapseError",
    "Table",
    "TableCounts",
    "Transfer",
    "UnreadFile",
    "UnresolvedSite",
    "Update",
    "Use",
    "Warmth",
    "Watch",
    "Wiki",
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
    "notes.runes",
    "notes.sigils",
    "notes.portability",
    "facts.file",
    "live.document",
    "live.sites",
    "live.watch",
    "project.serving",
    "model.agents",
    "agents.api",
    "model.knowledge",
    "decisions.api",
)


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
