"""`index_state.json`, which names the published generation, and the files that it names."""

import os
from typing import Annotated, Final, Literal

import msgspec
from blake3 import blake3
from msgspec import Meta, Struct

from synapse.model.errors import NotIndexedError, StorageError
from synapse.model.settings import Limits

HOME: Final = ".synapse"
STATE_FILE: Final = "index_state.json"
PartName = Literal["catalog", "graph", "search"]
PART_NAMES: Final[tuple[PartName, ...]] = ("catalog", "graph", "search")


class DamagedError(StorageError):
    """A derived file is not what was published."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is damaged; run `synapse reindex` to rebuild it")
        self.name = os.path.basename(path)


class Part(Struct, frozen=True):
    """A file is named after the generation that wrote it: no stored path is ever followed."""

    generation: Annotated[int, Meta(ge=1, le=2**53)]
    checksum: str


class Totals(Struct, frozen=True):
    files: int
    skipped: int
    symbols: int
    edges: int


class Wear(Struct, frozen=True):
    """What tells when to compact: the graph's size when it was loaded, and rows deleted since."""

    loaded_bytes: int
    dead_rows: int = 0


class State(Struct, frozen=True):
    index_feature_version: int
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


def db_folder(root: str) -> str:
    """Neither it nor `.synapse` may be a link: a cloned repository could aim one anywhere."""
    home = os.path.join(root, HOME)
    folder = os.path.join(home, "db")
    for path in home, folder:
        if os.path.islink(path):
            raise StorageError(f"{path} is a symbolic link, which is not followed; remove it")
    return folder


def part_path(folder: str, name: PartName, generation: int) -> str:
    return os.path.join(folder, f"{name}-{generation}.db")


def read_state(folder: str) -> State:
    path = os.path.join(folder, STATE_FILE)
    if not os.path.lexists(path):
        root = os.path.dirname(os.path.dirname(folder))
        raise NotIndexedError(f"{root} has no index; run `synapse reindex`")
    if os.path.islink(path) or not os.path.isfile(path):
        raise DamagedError(path)
    try:
        with open(path, "rb") as file:
            return msgspec.json.decode(file.read(), type=State)
    except (ValueError, RecursionError) as error:
        raise DamagedError(path) from error


def checksum(path: str) -> str:
    if os.path.islink(path) or not os.path.isfile(path):
        raise FileNotFoundError(path)
    return blake3().update_mmap(path).hexdigest(16)
