"""What coding agents did to symbols, for answers that go on without it if need be."""

import sqlite3
from collections.abc import Sequence

from msgspec.structs import replace

from synapse.memory import agents
from synapse.memory.store import peek
from synapse.model.agents import AgentEdit
from synapse.model.history import HeatRow
from synapse.model.ids import module_id

LATEST_FEW = 5


def agent_edits(root: str, symbol_id: str, most: int = -1) -> tuple[AgentEdit, ...]:
    """The edits of one symbol, the newest first."""
    return peek(root, lambda db: agents.edits_of(db, symbol_id, most)) or ()


def with_agents(root: str, rows: Sequence[HeatRow]) -> tuple[HeatRow, ...]:
    """The rows with their counts of reads and edits. To read a whole file is to read all in it."""

    def counted(db: sqlite3.Connection) -> tuple[HeatRow, ...]:
        ids = {row.id: {row.id, module_id(row.file)} for row in rows}
        reads = agents.counts(db, set().union(*ids.values()), "read")
        edits = agents.counts(db, ids, "edit")
        return tuple(
            replace(row, agent_reads=sum(reads[i] for i in ids[row.id]), agent_edits=edits[row.id])
            for row in rows
        )

    return peek(root, counted) or tuple(rows)
