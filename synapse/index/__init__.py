"""The public `Index`. Its methods are spread over this package by subject."""

from synapse.index.doctor import Doctor
from synapse.index.live import Live


class Index(Live, Doctor):
    """The index of one project. Threads may share it, and it may stay open for days.

    It prints nothing, and raises only `SynapseError`s for expected faults. Each call reads the
    newest published generation, whichever process wrote it; only `reindex`, `update`, `refresh`
    and `watch` look at the sources. Wherever a symbol is asked for, give an id, `file:line`, a
    qualified name or a bare name.
    """
