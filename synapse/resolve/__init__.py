"""Facts to edges: a pure function that is handed a language and names none."""

from synapse.resolve.edges import resolve
from synapse.resolve.project import FactSource, Overlay, Project

__all__ = ["FactSource", "Overlay", "Project", "resolve"]
