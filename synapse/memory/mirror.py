"""The copy of the private runes and sigils in git's common folder.

It is a store like any other. `git clean -x` does not reach it, and all the work trees of a
repository meet there: each takes in the others' changes before a piece of work, and sends its own
after. `exchange` has the rules for that, and this module has the file.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

from synapse.memory import exchange, schema
from synapse.memory.exchange import News, Party
from synapse.model.errors import StorageError
from synapse.system.git.layout import find_repository
from synapse.system.lock import locked
from synapse.system.paths import MEMORY_FILE


class Mirror(NamedTuple):
    """Where a project's copy is or would be, and who we are to it."""

    path: str
    party: Party

    def exists(self) -> bool:
        """Whether any work tree has made it."""
        return os.path.isfile(self.path)


def of(root: str) -> Mirror | None:
    """None outside a repository. A project in a subfolder of a work tree has a copy of its own."""
    if not (repository := find_repository(root)):
        return None
    inside = os.path.relpath(root, repository.work_tree)
    folder = "" if inside == "." else os.path.join("projects", inside)
    work_tree = os.path.relpath(repository.own, repository.common)
    party = Party(repository.common, _storable(inside), _storable(work_tree))
    return Mirror(os.path.join(repository.common, "synapse", folder, MEMORY_FILE), party)


def existing(root: str) -> str | None:
    """Where the copy is, if there is one."""
    mirror = of(root)
    return mirror.path if mirror and mirror.exists() else None


@contextmanager
def turn(root: str) -> Iterator[None]:
    """Keep other work trees from editing, so that no edit starts from a row that is out of date."""
    with ExitStack() as held:
        if mirror := of(root):
            with suppress(OSError):  # `keep_up` tells of a folder that cannot be written
                os.makedirs(folder := os.path.dirname(mirror.path), exist_ok=True)
                held.enter_context(locked(os.path.join(folder, "edit.lock")))
        yield


def news(db: sqlite3.Connection, root: str) -> News | None:
    """What the copy has that the store lacks, if anything. The copy is only read."""
    mirror = of(root)
    if not (mirror and mirror.exists()):
        return None
    with closing(schema.connect(mirror.path)) as copy:
        if schema.is_current(copy, mirror.path):
            return exchange.news(db, copy, mirror.party)
        with closing(schema.in_memory(copy)) as upgraded:
            return exchange.news(db, upgraded, mirror.party)


def keep_up(db: sqlite3.Connection, root: str, notify: Callable[[str], None]) -> None:
    """Send what has not been sent yet. A failure costs a notice, and is made up for next time."""
    if not (mirror := of(root)) or not exchange.revision(db):
        return
    path = mirror.path
    try:
        try:
            _send(db, mirror)
        except sqlite3.DatabaseError as error:
            if not schema.is_damage(error) or schema.first_fault(db):
                raise
            os.replace(path, aside := f"{path}.{time.time_ns()}.damaged")
            _send(db, mirror)
            notify(f"the copy of the runes was damaged and is made again; the old one is {aside}")
    except (OSError, sqlite3.Error, StorageError) as error:
        notify(f"cannot keep the copy of the runes in {path} up to date: {error}")


def left_behind(root: str) -> Iterator[str]:
    """A notice for each copy that this project may have had before its folder was moved."""
    if not (repository := find_repository(root)):
        return
    top = os.path.join(repository.common, "synapse")
    for folder, _, names in sorted(os.walk(top)):
        if MEMORY_FILE not in names:
            continue
        path = os.path.join(folder, MEMORY_FILE)
        inside = "." if folder == top else os.path.relpath(folder, os.path.join(top, "projects"))
        former = os.path.join(repository.work_tree, inside)
        files = _noted_files(path)
        here, there = (
            sum(os.path.exists(os.path.join(r, f)) for f in files) for r in (root, former)
        )
        if files and (here > there or not os.path.isdir(former)):
            yield (
                f"the project that was in the folder {inside} of this repository has runes; if it"
                f' is this one, `synapse memory merge "{path}"` brings them back'
            )


def _noted_files(path: str) -> set[str]:
    with suppress(sqlite3.Error, StorageError), closing(schema.connect(path)) as copy:
        schema.is_current(copy, path)
        with closing(schema.in_memory(copy)) as upgraded:
            return exchange.noted_files(upgraded)
    return set()


def _send(db: sqlite3.Connection, mirror: Mirror) -> None:
    if not os.path.exists(mirror.path):
        with closing(schema.in_memory()) as empty:
            schema.create(empty, mirror.path)
    with closing(schema.connect(mirror.path)) as copy:
        if not schema.is_current(copy, mirror.path):
            schema.upgrade(copy, mirror.path)
        exchange.send(db, copy, mirror.party)


def _storable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace").replace(os.sep, "/")
