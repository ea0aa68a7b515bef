"""The files of `.runes/`. They come from other people, so no link is followed."""

import os
import re
import stat
import time
import zlib
from contextlib import suppress
from typing import Final, NamedTuple

from synapse.model.errors import InvalidInputError, StorageError
from synapse.system import files
from synapse.system.paths import SHARED, refuse_link, shared_folder

SUFFIX: Final = ".md"
# The stamp of a file that must be read to know whether it changed.
UNSURE: Final = ""

_LARGEST = 4_000_000
# A file changed this recently could change again within the same tick of a coarse clock.
_SETTLED_NS = 2_000_000_000
_PORTABLE_ID = re.compile(r"(?!(?:con|prn|aux|nul|com.|lpt.|readme)\Z)[0-9a-z][0-9a-z_-]{0,99}")
_ATTRIBUTES = b"""\
# Runes and sigils: notes on this project's symbols, kept by Synapse. See `synapse rune --help`.
*.md text
"""


def exists(root: str) -> bool:
    """Whether this project shares its runes."""
    path = shared_folder(root)
    return os.path.isdir(path) and not files.is_link(path)


def create(root: str) -> None:
    """Make the folder, with one file that keeps it in git while it holds no rune."""
    refuse_link(path := shared_folder(root))
    try:
        os.makedirs(path, exist_ok=True)
        with suppress(FileExistsError), open(os.path.join(path, ".gitattributes"), "xb") as file:
            file.write(_ATTRIBUTES)
    except OSError as error:
        raise StorageError(f"cannot make {path}: {error.strerror}") from error


def name_of(record_id: str) -> str:
    """The name of a rune's or a sigil's file."""
    return record_id + SUFFIX


def id_of(name: str) -> str:
    """The inverse of `name_of`."""
    return name.removesuffix(SUFFIX)


def path_of(name: str) -> str:
    """A file as git and the user know it, from the project's root."""
    return f"{SHARED}/{name}"


def is_portable(record_id: str) -> bool:
    """Whether an id makes a file name that every system takes, and tells from all others."""
    return _PORTABLE_ID.fullmatch(record_id) is not None


class Signature(NamedTuple):
    """A `text` that changes with any file. Until it `is_settled`, a change might not show."""

    text: str
    is_settled: bool


def signature(root: str) -> Signature:
    """Of all the files at once, which costs half as much as their `stamps`."""
    listing = _listing(root)
    times = [entry.changed for entry in listing]
    sizes = sum(entry.size for entry in listing)
    names = zlib.crc32(os.fsencode("/".join(entry.name for entry in listing)))
    is_settled = time.time_ns() - max(times, default=0) >= _SETTLED_NS
    return Signature(f"{names} {sizes} {sum(times)}", is_settled)


def stamps(root: str) -> dict[str, str]:
    """For each file's name, a text that changes whenever the file does, or else `UNSURE`."""
    settled, found = time.time_ns() - _SETTLED_NS, {}
    for name, size, changed in _listing(root):
        if not name.endswith(SUFFIX) or name.startswith(".") or name == "README.md":
            continue
        storable = os.fsencode(name).decode("utf-8", "backslashreplace")
        found[storable] = UNSURE if changed > settled else f"{size} {changed}"
    return found


def read(root: str, name: str) -> bytes:
    """A file's bytes. `InvalidInputError` says why there are none to take."""
    if not is_portable(id_of(name)):
        raise InvalidInputError("its name may hold only a to z, 0 to 9, - and _")
    path = os.path.join(shared_folder(root), name)
    try:
        info = os.lstat(path)
        if not stat.S_ISREG(info.st_mode):
            raise InvalidInputError("it is not a regular file")
        if info.st_size > _LARGEST:
            raise InvalidInputError(f"it is larger than {_LARGEST:,} bytes")
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise InvalidInputError(f"it cannot be read ({error.strerror})") from error


def check_size(content: bytes) -> None:
    """Refuse to write what `read` would refuse."""
    if len(content) > _LARGEST:
        raise InvalidInputError(f"a file in {SHARED}/ holds at most {_LARGEST:,} bytes")


def write(root: str, name: str, content: bytes | None) -> None:
    """Replace a file at once, or delete it if there is no `content`."""
    path = os.path.join(shared_folder(root), name)
    try:
        if content is None:
            os.unlink(path)
        else:
            files.write_whole(path, content)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from error


class _Entry(NamedTuple):
    name: str
    size: int
    changed: int


def _described(entry: os.DirEntry[str]) -> _Entry:
    info = entry.stat(follow_symlinks=False)
    return _Entry(entry.name, info.st_size, files.changed_ns(entry.path, info))


def _listing(root: str) -> list[_Entry]:
    while exists(root):
        # If a file goes meanwhile, git is at work, and a second look is the truer one.
        with suppress(FileNotFoundError), os.scandir(shared_folder(root)) as entries:
            return list(map(_described, entries))
    return []
