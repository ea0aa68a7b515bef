"""Facts to edges: a pure function that is handed a language and names none.

`edges.py` goes through the sites of one file, and `evaluator.py` works out what each one means.
Every lookup is recorded, misses too, so that an edit resolves again just the files that asked for
what it changed.
"""

from synapse.resolve.edges import resolve
from synapse.resolve.project import FactSource, Overlay, Project

__all__ = ["FactSource", "Overlay", "Project", "resolve"]
