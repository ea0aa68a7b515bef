"""Making a generation. Published files are never modified: drafts are new files, and the switch is
one rename of the state file."""

import os
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from typing import Literal

import msgspec

from synapse.model.errors import StorageError
from synapse.store.state import File, State, checksum, generated_files, strays
from synapse.system import files
from synapse.system.lock import locked
from synapse.system.paths import STATE_FILE, hide_from_git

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
    hide_from_git(home)
    with locked(os.path.join(home, "write.lock"), waiting or refuse):
        yield


def refuse() -> None:
    """What to do in place of waiting for a lock."""
    raise BusyError("another process is updating the index")


class Generation:
    """The drafts of the next generation. Made under `writing`."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.number = max(generated_files(folder).values(), default=0) + 1
        self._layers = count(1)

    def draft(self, name: Literal["catalog", "graph", "search"], copy_of: str = "") -> str:
        """The path for a whole file."""
        path = os.path.join(self.folder, f"{name}-{self.number}.db")
        if copy_of:
            shutil.copyfile(copy_of, path)
        return path

    def layer(self, name: Literal["catalog", "search"]) -> str:
        """The path for a further layer."""
        return os.path.join(self.folder, f"{name}-{self.number}.{next(self._layers)}.layer")

    def seal(self, file_name: str) -> File:
        """Take the checksum of a finished draft.

        Only the graph is synced. Waiting for the others would slow every save, and if a power cut
        catches them unwritten, their checksums have them rebuilt.
        """
        path = os.path.join(self.folder, file_name)
        if file_name.startswith("graph"):
            with open(path, "rb+") as file:
                os.fsync(file.fileno())
        return File(file_name, checksum(path))

    def discard(self) -> None:
        """Delete the drafts."""
        numbers = generated_files(self.folder)
        _delete(self.folder, (name for name in numbers if numbers[name] == self.number))


def switch(folder: str, state: State) -> None:
    """Publish `state`, at once or not at all."""
    path = os.path.join(folder, STATE_FILE)
    with suppress(FileNotFoundError):
        os.unlink(f"{path}.new")
    with open(f"{path}.new", "xb") as file:
        file.write(msgspec.json.format(msgspec.json.encode(state)) + b"\n")
        file.flush()
        os.fsync(file.fileno())
    if os.path.isdir(path) and not files.is_link(path):
        shutil.rmtree(path)
    files.replace(f"{path}.new", path)


def sweep(folder: str, state: State) -> None:
    """Delete other generations, and what killed writers left. Windows keeps those in use."""
    names = strays(folder, state)
    if whole := [os.path.join(folder, name) for name in names if name.endswith(".db")]:
        _free_later(whole)
    _delete(folder, names)


def _free_later(paths: Iterable[str]) -> None:
    """Whoever lets go of a deleted file last waits a millisecond for each of its megabytes.

    So a thread holds the files until the update has returned.
    """
    if files.OPENING_PREVENTS_DELETING:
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
