"""Which files differ between two versions of a project, and what they held.

Paths are relative to the root, which may be a subfolder of the repository. Only regular files
count, and only those whose names are UTF-8: no others are indexed.
"""

import hashlib
import os
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from synapse.system.git import lfs
from synapse.system.git.command import ask, git

_RAW = "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=all"
_LARGEST_HASHED = 64_000_000
_SUBMODULE = b"160000"  # as a mode


class Difference(NamedTuple):
    """A file with its blob before and after. `None` stands where there is no such file."""

    path: str
    before: str | None
    after: str | None


class Uncommitted(NamedTuple):
    """A file with its blob in the commit, if it has one, and whether it is in the work tree."""

    path: str
    before: str | None
    exists: bool


def work_tree_differences(
    root: str, commit: str | None, wanted: Callable[[str], object] = bool
) -> list[Uncommitted]:
    """The `wanted` files that are not as in `commit`, be they staged, unstaged or untracked."""
    listing = "ls-files", "-z", "--others", "--exclude-standard", *(() if commit else ("--cached",))
    suspects = dict[str, str | None].fromkeys(_paths(git(root, *listing).split(b"\0")[:-1]))
    if commit:
        raw = git(root, "diff-index", *_RAW, commit, "--", settings=no_filters(root))
        suspects |= {found.path: found.before for _, found in _records(raw) if found}
    differing = []
    for path, blob in sorted(suspects.items()):
        if wanted(path):
            size = _size(file := os.path.join(root, path))
            if size is None:
                if blob:
                    differing.append(Uncommitted(path, blob, False))
            elif not (blob and size <= _LARGEST_HASHED and _holds(file, blob)):
                differing.append(Uncommitted(path, blob, True))
    same = _held_by_pointer(root, [file for file in differing if file.before and file.exists])
    return [file for file in differing if file.path not in same]


def commit_differences(
    root: str, pairs: Sequence[tuple[str, str | None]]
) -> list[list[Difference]]:
    """For each commit and parent, what differs. Without a parent, every file is new."""
    lines = "".join(f"{commit} {parent}\n" if parent else f"{commit}\n" for commit, parent in pairs)
    differences: list[list[Difference]] = []
    raw = git(root, "diff-tree", "--stdin", "--always", "--root", "-r", *_RAW, feed=lines)
    for begins, found in _records(raw):
        if begins:
            differences.append([])
        elif found and found.before != found.after:
            differences[-1].append(found)
    return differences


def committed_files(root: str, commit: str) -> dict[str, str]:
    """The blob of each file."""
    files = {}
    for entry in git(root, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        about, _, name = entry.partition(b"\t")
        mode, _, blob = about.decode().split()
        files.update({path: blob for path in _paths([name]) if _regular(mode, blob)})
    return files


def submodule_commit(root: str, commit: str, path: str) -> str | None:
    """The commit that `commit` records for a submodule at `path`, if it has one there."""
    entry = git(root, "--literal-pathspecs", "ls-tree", commit, "--", path).split()
    return entry[2].decode() if entry[:1] == [_SUBMODULE] else None


def is_submodule(root: str, path: str) -> bool:
    """Whether the index has a submodule at `path`."""
    entry = git(root, "--literal-pathspecs", "ls-files", "--stage", "--", path)
    return entry.startswith(_SUBMODULE)


def blob_sizes(root: str, blobs: Iterable[str]) -> dict[str, int]:
    """Those that a partial clone lacks are left out, and are not fetched."""
    wanted = set(blobs)
    if not wanted:
        return {}
    if ask(root, "config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"):
        # Asked for a promised blob by name, git dies. It can list what it has.
        listing = git(root, "cat-file", "--batch-check", "--batch-all-objects", "--unordered")
    else:
        listing = git(root, "cat-file", "--batch-check", "--buffer", feed=_lines(wanted))
    rows = map(str.split, listing.decode().splitlines())
    return {name: int(*size) for name, kind, *size in rows if kind == "blob" and name in wanted}


def read_blobs(root: str, blobs: Collection[str], limit: int = _LARGEST_HASHED) -> dict[str, bytes]:
    """The bytes of blobs that `blob_sizes` found, with one process for all.

    For a pointer of Git LFS they are its content, if that is here and within `limit`.
    """
    found = {name: lfs.content(root, data, limit) for name, data in _stored(root, blobs).items()}
    return {name: data for name, data in found.items() if data is not None}


def no_filters(root: str) -> dict[str, str]:
    """To tell whether a file changed, git would pipe it through its `clean` filter."""
    keys = ask(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
    drivers = {key.rpartition(".")[0] for key in keys.split("\0") if key}
    return {f"{d}.{key}": "" for d in drivers for key in ("clean", "process", "required")}


def _stored(root: str, blobs: Collection[str]) -> dict[str, bytes]:
    output = git(root, "cat-file", "--batch", "--buffer", feed=_lines(blobs)) if blobs else b""
    contents, at = {}, 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        name, *found = output[at:start].decode().split()
        at = start
        if len(found) == 2:
            contents[name] = output[start : start + int(found[1])]
            at += len(contents[name]) + 1
    return contents


def _records(raw: bytes) -> Iterator[tuple[bool, Difference | None]]:
    """Whether each record of a raw diff begins a commit, and else the file that it is about."""
    fields = iter(raw.split(b"\0")[:-1])
    for field in fields:
        if not field.startswith(b":"):
            yield True, None
            continue
        old_mode, new_mode, old, new, _ = field[1:].decode().split()
        for path in _paths([next(fields)]):
            yield False, Difference(path, _regular(old_mode, old), _regular(new_mode, new))


def _regular(mode: str, blob: str) -> str | None:
    return blob if stat.S_ISREG(int(mode, 8)) else None


def _paths(names: Iterable[bytes]) -> Iterator[str]:
    for name in names:
        with suppress(UnicodeDecodeError):
            yield name.decode()


def _lines(names: Iterable[str]) -> str:
    return "".join(f"{name}\n" for name in names)


def _size(file: str) -> int | None:
    try:
        info = os.lstat(file)
    except OSError:
        return None
    return info.st_size if stat.S_ISREG(info.st_mode) else None


def _holds(file: str, blob: str) -> bool:
    """Git lists a file that was merely touched, since it may not refresh its index here."""
    try:
        with open(file, "rb") as opened:
            data = opened.read()
    except OSError:
        return False
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == blob
        for form in {data, data.replace(b"\r\n", b"\n")}
    )


def _held_by_pointer(root: str, suspects: list[Uncommitted]) -> set[str]:
    """With its filter off, git takes any touched file of LFS to differ from its pointer."""
    if not suspects or not lfs.is_used(root):
        return set()
    sizes = blob_sizes(root, filter(None, (file.before for file in suspects)))
    blobs = _stored(root, [blob for blob, size in sizes.items() if size <= lfs.LONGEST_POINTER])
    return {
        file.path
        for file in suspects
        if lfs.points_to(blobs.get(file.before or "", b""), os.path.join(root, file.path))
    }
