"""Where a project's root is, and where Synapse keeps things under it."""

import os
from contextlib import suppress
from typing import Final

from synapse.model.errors import StorageError
from synapse.system.files import is_link

StrPath = str | os.PathLike[str]

HOME: Final = ".synapse"
SHARED: Final = ".runes"
MEMORY_FILE: Final = "memory.db"
STATE_FILE: Final = "index_state.json"


def find_root(start: str) -> str | None:
    """The nearest folder, from `start` upward, that has an index or is a git repository."""
    folder = os.path.abspath(start)
    while not any(os.path.lexists(os.path.join(folder, mark)) for mark in (HOME, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def home(root: str) -> str:
    """The folder of all that Synapse keeps in a project and git does not track."""
    return os.path.join(root, HOME)


def db_folder(root: str) -> str:
    """The folder of all that is derived from the sources, and safe to delete.

    Neither it nor `.synapse` may be a link: a cloned repository could aim one anywhere.
    """
    folder = os.path.join(root, HOME, "db")
    for path in home(root), folder:
        refuse_link(path)
    return folder


def root_of(db: str) -> str:
    """The inverse of `db_folder`."""
    return os.path.dirname(os.path.dirname(db))


def state_file(root: str) -> str:
    """The file that names the published generation."""
    return os.path.join(root, HOME, "db", STATE_FILE)


def memory_file(root: str) -> str:
    """The store of runes, sigils and heat."""
    return os.path.join(root, HOME, MEMORY_FILE)


def shared_folder(root: str) -> str:
    """The folder of the runes and sigils that git tracks."""
    return os.path.join(root, SHARED)


def view_file(root: str) -> str:
    """Where the map is written unless another file is named."""
    return os.path.join(root, HOME, "view.html")


def sqlite_uri(path: str, mode: str) -> str:
    """A file as SQLite takes it. A server's name belongs to the path: it allows no host."""
    escaped = os.path.abspath(path).replace("%", "%25").replace("?", "%3F").replace("#", "%23")
    return f"file:///{escaped.replace(os.sep, '/').removeprefix('/')}?mode={mode}"


def immutable_uri(path: str) -> str:
    """How SQLite is told to read a file without locking it, or making any file beside it."""
    return sqlite_uri(path, "ro") + "&immutable=1"


def refuse_link(path: str) -> None:
    """Raise `StorageError` if `path` is a symbolic link or a junction."""
    if is_link(path):
        raise StorageError(f"{path} is a symbolic link, which is not followed", remedy="remove it")


def hide_from_git(home: str) -> None:
    """Make `.synapse/`, with a `.gitignore` for all of it unless there is one."""
    os.makedirs(home, exist_ok=True)
    if not os.path.lexists(ignore := os.path.join(home, ".gitignore")):
        with suppress(FileExistsError), open(ignore, "xb") as file:
            file.write(b"*\n")
