"""Which files a `source` means, and which files therefore share their names.

A path is mostly computed, as in `"$(dirname "$0")/lib.sh"`. The walker gives it as a pattern, in
which `*` is a part that it does not know. A pattern that starts so has its folder unknown.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial

from synapse.facts.expressions import Import
from synapse.facts.language import World
from synapse.languages.paths import folders_above

# How the scopes start that have the files, and the `source`s of them, each by a `key`.
FILES, SOURCED = "shell:files:", "shell:sourced:"
ANY_FILE = "*"  # the pattern, and the key, of a path of which nothing is known
# In a file's own scope: what it sources, and that it is run rather than sourced.
SOURCES, IS_PROGRAM = "<source>", "<program>"


def keys_of_file(path: str) -> tuple[str, str]:
    """A file is sought by its name, or else by that of its folder."""
    folder, name = posixpath.split(path)
    return name, posixpath.basename(folder) + "/"


def key_of_pattern(origin: str, pattern: str) -> str:
    """One of the `keys_of_file` of all that a pattern can mean."""
    name, folder = keys_of_file(pattern)
    if not pattern.strip("*/"):
        return ANY_FILE
    if "*" not in name:
        return name
    return keys_of_file(origin)[1] if folder in ("*/", "./", "/") else folder


def files_meant(world: World, origin: str, pattern: str) -> Sequence[str]:
    """The files from the nearest folder above `origin` that has any; else the only one anywhere."""
    tail = pattern
    while tail.startswith("*/"):
        tail = tail[2:]
    if tail.startswith("/") or not tail.strip("*"):
        return ()
    known = sorted(set(world.declared_in(FILES + key_of_pattern(origin, pattern))) - {origin})
    for folder in folders_above(origin):
        wanted = posixpath.normpath(posixpath.join(folder, tail))
        if found := [path for path in known if _matches(path, wanted)]:
            return found
    ending = "/" + posixpath.normpath(tail).replace("../", "")
    found = [path for path in known if fnmatchcase("/" + path, "*" + ending)]
    return found if len(set(map(posixpath.dirname, found))) == 1 and "/" in pattern else ()


def sourced(world: World, path: str) -> Sequence[str]:
    """A file, and all that it sources by any way."""
    return world.remember((SOURCES, path), lambda: _closure([path], partial(_sources, world)))


def companions(world: World, path: str) -> Sequence[str]:
    """The files that source a file by any way, and all else that they source."""

    def find() -> Sequence[str]:
        users = _closure([path], partial(_users, world))
        return _closure(users, partial(_sources, world))

    return world.remember((SOURCED, path), find)


def hosts(world: World, path: str) -> Sequence[str]:
    """For a file that no program is known to source, as a plug-in or a test: the companions of the
    files that source a path of which nothing is known."""

    def find() -> Sequence[str]:
        loaders = sorted(world.declared_in(SOURCED + ANY_FILE))
        return _closure(_closure(loaders, partial(_users, world)), partial(_sources, world))

    def is_in_a_program() -> bool:
        users = _closure([path], partial(_users, world))
        return any(world.declared(user, IS_PROGRAM) for user in users)

    return (
        () if world.remember((IS_PROGRAM, path), is_in_a_program) else world.remember(SOURCED, find)
    )


def _sources(world: World, path: str) -> Sequence[str]:
    def find() -> list[str]:
        patterns = (each.value for each in world.declared(path, SOURCES))
        specs = (each.spec for each in patterns if type(each) is Import)
        return [found for spec in specs for found in files_meant(world, path, spec)]

    return world.remember((FILES, path), find)


def _users(world: World, path: str) -> Iterator[str]:
    for key in keys_of_file(path):
        origins = sorted(world.declared_in(SOURCED + key))
        yield from (origin for origin in origins if path in _sources(world, origin))


def _closure(start: Iterable[str], onward: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(start)
    seen = set(found)
    for path in found:
        new = sorted(set(onward(path)) - seen)
        seen.update(new)
        found += new
    return found


def _matches(path: str, pattern: str) -> bool:
    return path.count("/") == pattern.count("/") and fnmatchcase(path, pattern)
