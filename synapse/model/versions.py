"""Counters that say when what is stored under `.synapse/db/` must be derived again."""

from typing import Final

# Raise this when the facts of a file, the edges that they resolve to, or a schema changes.
INDEX_FEATURE_VERSION: Final = 3
