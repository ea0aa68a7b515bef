"""The faults that Synapse expects. Each message names the cause and any remedy."""

from collections.abc import Sequence


class SynapseError(Exception):
    """Base of every expected fault. Its message is its `cause`, then its `remedy` if it has one."""

    def __init__(self, cause: str = "", *, remedy: str = "") -> None:
        super().__init__(f"{cause}; {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


class InvalidInputError(SynapseError, ValueError):
    """An argument, a setting or an input file cannot be used as given."""


class NotIndexedError(SynapseError):
    """The project has no index that this release can read; `reindex` makes one."""


class StorageError(SynapseError):
    """Something under `.synapse/` cannot be read or written."""


class CancelledError(SynapseError):
    """The caller cancelled an update. The last published index is untouched."""


class SymbolLookupError(SynapseError, LookupError):
    """A spelling names no symbol, or several. `candidates` holds the nearest or matching ids."""

    def __init__(self, message: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)
