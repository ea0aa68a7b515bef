"""Making a generation. Published files are never modified: drafts are copies, and the switch is
one rename of the state file."""

import os
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import msgspec

from synapse.model.errors import StorageError
from synapse.store.state import (
    Part,
    PartName,
    State,
    checksum,
    generated_files,
    part_path,
    strays,
)
from synapse.system.lock import locked
from synapse.system.paths import STATE_FILE

_RELEASE_SECONDS = 0.1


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

    def sync(self, name: PartName) -> None:
        with open(part_path(self.folder, name, self.number), "rb+") as file:
            os.fsync(file.fileno())

    def seal(self, name: PartName) -> Part:
        """Take the checksum of a finished, closed draft.

        Only the graph is synced. Waiting for the others would double the time of a large project's
        update, and if a power cut catches them unwritten, their checksums have them rebuilt.
        """
        if name == "graph":
            self.sync(name)
        return Part(self.number, checksum(part_path(self.folder, name, self.number)))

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
    names = strays(folder, state)
    _free_later(os.path.join(folder, name) for name in names)
    _delete(folder, names)


def _free_later(paths: Iterable[str]) -> None:
    """Whoever lets go of a deleted file last waits a millisecond for each of its megabytes.

    So a thread holds the files until the update has returned.
    """
    if os.name == "nt":
        return
    held = ExitStack()
    for path in paths:
        with suppress(OSError):
            held.callback(os.close, os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK))
    timer = threading.Timer(_RELEASE_SECONDS, held.close)
    timer.daemon = True
    timer.start()


def _delete(folder: str, names: Iterable[str]) -> None:
    for name in names:
        with suppress(OSError):
            os.unlink(os.path.join(folder, name))


def _refuse() -> None:
    raise BusyError("another process is updating the index")
