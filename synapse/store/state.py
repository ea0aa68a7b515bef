"""`index_state.json`, which names the published generation, and the files that it names."""

import os
import re
import stat
from functools import lru_cache
from typing import Annotated, Final, Literal

import msgspec
from blake3 import blake3
from msgspec import Meta, Struct

from synapse.model.errors import NotIndexedError, StorageError
from synapse.model.settings import Limits
from synapse.model.versions import INDEX_FEATURE_VERSION
from synapse.system.files import changed_ns, patiently
from synapse.system.paths import STATE_FILE, root_of

PartName = Literal["catalog", "search"]
GRAPH_DRAFTS: Final = "graph.new"  # the folder in which the graph is brought up to date

_GENERATED = re.compile(r"(?:catalog|graph|search)-([0-9]{1,15})\..*")
_PUBLISHED = r"\A(?:catalog|graph|search)-[0-9]{1,15}\.(?:db|[0-9]\.layer)\Z"


class DamagedError(StorageError):
    """A derived file is not what was published."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is damaged", remedy="run `synapse reindex` to rebuild it")
        self.name = os.path.basename(path)


class OtherVersionError(NotIndexedError):
    """The index was written by a release that derives other facts."""

    def __init__(self, version: int) -> None:
        self.reason = f"index feature version {version} is now {INDEX_FEATURE_VERSION}"
        super().__init__(self.reason, remedy="run `synapse reindex`")


class File(Struct, frozen=True):
    """It is named after the generation that wrote it, and no other name is ever followed."""

    name: Annotated[str, Meta(pattern=_PUBLISHED)]
    checksum: str


class Part(Struct, frozen=True):
    """A SQLite database: a whole file, then its layers from the lowest up."""

    files: Annotated[tuple[File, ...], Meta(min_length=1)]

    @property
    def checksum(self) -> str:
        """Of them all."""
        return " ".join(file.checksum for file in self.files)


class Totals(Struct, frozen=True):
    """How much a generation holds. `skipped` files are among `files`."""

    files: int
    skipped: int
    symbols: int
    edges: int


class Wear(Struct, frozen=True):
    """What tells when to compact: the graph's size when it was loaded, and rows deleted since."""

    loaded_bytes: int
    dead_rows: int = 0


class Graph(Struct, frozen=True):
    """The engine's file, and how many of the `saves` it has."""

    file: File
    saves: int
    wear: Wear


class _Versioned(Struct, frozen=True):
    """All that is certain of the state of another release."""

    index_feature_version: int


class State(_Versioned, frozen=True):
    """The published generation: what made it, and its files.

    `origin` tells one full index from another, and `saves` counts the updates since then that
    changed a symbol or an edge. The phase is complete when the graph has them all.
    """

    last_commit_hash: str | None
    phase: Literal["complete", "graph-behind"]
    engine: Literal["ladybug", "kuzu"]
    versions: dict[str, str]
    limits: Limits
    search_rules: int
    totals: Totals
    origin: str
    saves: Annotated[int, Meta(ge=0, le=2**53)]
    catalog: Part
    search: Part
    graph: Graph | None

    def __post_init__(self) -> None:
        is_current = self.graph is not None and self.graph.saves == self.saves
        if is_current != (self.phase == "complete"):
            raise ValueError("the phase is not that of the graph")

    @property
    def parser_versions(self) -> dict[str, str]:
        """The `versions` that the facts depend on, which are all but the engine's."""
        return {name: version for name, version in self.versions.items() if name != self.engine}

    def part(self, name: PartName) -> Part:
        """The catalog or the search index."""
        return self.catalog if name == "catalog" else self.search

    def files(self) -> list[File]:
        """All that it names."""
        graph = [self.graph.file] if self.graph else []
        return [*self.catalog.files, *self.search.files, *graph]


def stack_of(folder: str, part: Part) -> tuple[str, ...]:
    """The paths of a part's files."""
    return tuple(os.path.join(folder, file.name) for file in part.files)


def read_state(folder: str) -> State:
    """The state in `folder`. Raises `NotIndexedError` or `DamagedError` if there is none to use."""
    path = os.path.join(folder, STATE_FILE)
    try:
        data = patiently(lambda: _read_regular(path))
    except (FileNotFoundError, NotADirectoryError):
        remedy = "run `synapse reindex`"
        raise NotIndexedError(f"{root_of(folder)} has no index", remedy=remedy) from None
    try:
        version = msgspec.json.decode(data, type=_Versioned).index_feature_version
        if version != INDEX_FEATURE_VERSION:  # a downgrade counts too
            raise OtherVersionError(version)
        return msgspec.json.decode(data, type=State)
    except (ValueError, RecursionError) as error:
        raise DamagedError(path) from error


def generated_files(folder: str) -> dict[str, int]:
    """The names of all generations' files, drafts too, with the number of each."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return {name: int(match[1]) for name in names if (match := _GENERATED.fullmatch(name))}


def strays(folder: str, state: State) -> set[str]:
    """Files of other generations: a writer is at work, or one was killed."""
    return generated_files(folder).keys() - {file.name for file in state.files()}


def checksum(path: str) -> str:
    """Of a regular file; anything else at `path` counts as missing.

    The file is read again only if it was touched since this process last read it.
    """
    info = os.lstat(path)
    if not stat.S_ISREG(info.st_mode):
        raise FileNotFoundError(path)
    return _checksum(path, (info.st_ino, info.st_size, info.st_mtime_ns, changed_ns(path, info)))


def _read_regular(path: str) -> bytes:
    if not stat.S_ISREG(os.lstat(path).st_mode):
        raise DamagedError(path)
    with open(path, "rb") as file:
        return file.read()


@lru_cache(maxsize=1024)
def _checksum(path: str, _stamp: tuple[int, ...]) -> str:
    return blake3(max_threads=2).update_mmap(path).hexdigest(16)
