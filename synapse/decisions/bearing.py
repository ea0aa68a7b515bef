"""The decisions that bear on some symbols, for answers that are mainly about something else."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Final

from synapse.decisions.finding import record_files
from synapse.memory import decisions
from synapse.memory.store import peek
from synapse.model.errors import StorageError
from synapse.model.ids import file_of
from synapse.model.knowledge import Decision
from synapse.notes.notebook import Notebook
from synapse.store.snapshot import Snapshot

BRIEFLY: Final = 1.0  # seconds for history


def decisions_on(
    notebook: Notebook, snapshot: Snapshot, ids: Iterable[str], seconds: float = 0
) -> tuple[Decision, ...]:
    """The accepted ones on these symbols and on the types around them.

    A project without records pays next to nothing.
    """
    if not record_files(snapshot) and not peek(snapshot.root, decisions.imported):
        return ()
    from synapse.decisions.register import Register

    wanted = set(ids)
    for path in set(map(file_of, wanted)):
        outline = snapshot.catalog.outline(path)
        for each in reversed(outline):
            if each.id in wanted and each.parent > 0:
                wanted.add(outline[each.parent].id)
    with suppress(StorageError):
        return Register(notebook, snapshot, seconds).in_force(wanted)
    return ()
