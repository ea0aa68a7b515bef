"""`index_state.json`, which names the published generation, and the files that it names."""

import os
import re
from typing import Annotated, Final, Literal

import msgspec
from blake3 import blake3
from msgspec import Meta, Struct

from synapse.model.errors import NotIndexedError, StorageError
from synapse.model.settings import Limits
from synapse.model.versions import INDEX_FEATURE_VERSION
from synapse.system.paths import STATE_FILE, root_of

PartName = Literal["catalog", "graph", "search"]
PART_NAMES: Final[tuple[PartName, ...]] = ("catalog", "graph", "search")

_GENERATED = re.compile(r"(?:catalog|graph|search)-([0-9]{1,15})\.db.*")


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


class Part(Struct, frozen=True):
    """A file is named after the generation that wrote it: no stored path is ever followed."""

    generation: Annotated[int, Meta(ge=1, le=2**53)]
    checksum: str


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


class _Versioned(Struct, frozen=True):
    """All that is certain of the state of another release."""

    index_feature_version: int


class State(_Versioned, frozen=True):
    """The published generation: what made it, and its files."""

    last_commit_hash: str | None
    phase: Literal["complete"]
    engine: Literal["ladybug", "kuzu"]
    versions: dict[str, str]
    limits: Limits
    search_rules: int
    totals: Totals
    wear: Wear
    catalog: Part
    graph: Part
    search: Part

    def part(self, name: PartName) -> Part:
        return {"catalog": self.catalog, "graph": self.graph, "search": self.search}[name]


def part_path(folder: str, name: PartName, generation: int) -> str:
    """The file of a part, as the numbered generation wrote it."""
    return os.path.join(folder, f"{name}-{generation}.db")


def read_state(folder: str) -> State:
    """The state in `folder`. Raises `NotIndexedError` or `DamagedError` if there is none to use."""
    path = os.path.join(folder, STATE_FILE)
    if not os.path.lexists(path):
        raise NotIndexedError(f"{root_of(folder)} has no index", remedy="run `synapse reindex`")
    if os.path.islink(path) or not os.path.isfile(path):
        raise DamagedError(path)
    try:
        with open(path, "rb") as file:
            data = file.read()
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
    own = {part_path("", name, state.part(name).generation) for name in PART_NAMES}
    return generated_files(folder).keys() - own


def checksum(path: str) -> str:
    """Of a regular file. Anything else at `path` counts as missing."""
    if os.path.islink(path) or not os.path.isfile(path):
        raise FileNotFoundError(path)
    return blake3(max_threads=2).update_mmap(path).hexdigest(16)
