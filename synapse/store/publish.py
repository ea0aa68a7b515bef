"""Making a generation. Published files are never modified: drafts are copies, and the switch is
one rename of the state file."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import msgspec

from synapse.model.errors import StorageError
from synapse.model.lock import locked
from synapse.store.state import (
    STATE_FILE,
    Part,
    PartName,
    State,
    checksum,
    generated_files,
    part_path,
    strays,
)


class BusyError(StorageError):
    """Another process is writing the index."""


@contextmanager
def writing(folder: str, waiting: Callable[[], None] | None) -> Iterator[None]:
    """Be the one writer. `waiting` is called while another is; without it that is `BusyError`.

    The lock's file is outside the folder, which users may delete at any time.
    """
    home = os.path.dirname(folder)
    os.makedirs(folder, exist_ok=True)
    if not os.path.lexists(ignore := os.path.join(home, ".gitignore")):
        with suppress(FileExistsError), open(ignore, "x", encoding="utf-8") as file:
            file.write("*\n")
    with locked(os.path.join(home, "write.lock"), waiting or _refuse):
        yield


class Generation:
    """The drafts of the next generation. Made under `writing`."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.number = max(generated_files(folder).values(), default=0) + 1

    def draft(self, name: PartName, copy_of: str | None = None) -> str:
        path = part_path(self.folder, name, self.number)
        with suppress(FileNotFoundError):
            os.unlink(path)
        if copy_of:
            shutil.copyfile(copy_of, path)
        return path

    def seal(self, name: PartName) -> Part:
        """Put a finished, closed draft on disk for good."""
        path = part_path(self.folder, name, self.number)
        with open(path, "rb+") as file:
            os.fsync(file.fileno())
        return Part(self.number, checksum(path))

    def discard(self) -> None:
        files = generated_files(self.folder)
        _delete(self.folder, (name for name in files if files[name] == self.number))


def switch(folder: str, state: State) -> None:
    """Publish `state`, at once or not at all."""
    path = os.path.join(folder, STATE_FILE)
    with suppress(FileNotFoundError):
        os.unlink(f"{path}.new")
    with open(f"{path}.new", "xb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(state)) + b"\n")
        file.flush()
        os.fsync(file.fileno())
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    os.replace(f"{path}.new", path)


def sweep(folder: str, state: State) -> None:
    """Delete other generations, and what killed writers left. Windows keeps those in use."""
    _delete(folder, strays(folder, state))


def _delete(folder: str, names: Iterable[str]) -> None:
    for name in names:
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))


def _refuse() -> None:
    raise BusyError("another process is updating the index")
