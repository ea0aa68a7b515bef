"""How the files on disk differ from the files that were indexed."""

import os
import stat
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct

from synapse.facts.file import FileState
from synapse.facts.text import digest
from synapse.languages import SCRIPT_HEAD, Classifier, may_be_script
from synapse.model.records import Diagnostic
from synapse.model.settings import SETTINGS_FILE, Settings
from synapse.scan.bases import BASE_ENDINGS, find_bases, may_be_base
from synapse.scan.discovery import walk
from synapse.scan.rules import IGNORE_FILES, MARKS
from synapse.store.catalog.reader import Catalog
from synapse.system.files import changed_ns, describes_link, is_link
from synapse.system.git.lfs import is_pointer
from synapse.system.spelling import IGNORES_CASE, as_listed

# A file changed this recently could change again within the same tick of a coarse clock.
_SETTLED_NS = 2_000_000_000
_MANY_FILES = 20
_OPEN = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Source(NamedTuple):
    """A file as it was read, or the reason that it was not."""

    path: str
    state: FileState
    data: bytes = b""
    refusal: Diagnostic | None = None


class Survey(Struct):
    """`restamped` files were touched, but hold what they held.

    A survey of a part `touches_bases` if it has a file that may name a base or be one: then
    configuration elsewhere decides what counts in it, or the reverse. A survey of the whole project
    lists all the paths that it `walked`, be they source or not.
    """

    changed: list[Source] = []
    removed: list[str] = []
    restamped: dict[str, str] = {}
    touches_bases: bool = False
    walked: list[str] = []

    def __bool__(self) -> bool:
        return bool(self.changed or self.removed)


def survey_saved(root: str, settings: Settings, paths: Collection[str], catalog: Catalog) -> Survey:
    """Look at no more than the saving of `paths` can have changed. Without any, look at all."""
    only = [_to_survey(root, path, catalog.has_file) for path in paths]
    if "" in only or SETTINGS_FILE in only:
        only = []
    found = survey(root, settings, catalog.files(only), only, catalog)
    if not found.touches_bases:
        return found
    only += catalog.paths_ending(BASE_ENDINGS)
    return survey(root, settings, catalog.files(only), only, catalog, seeks_bases=True)


def survey(
    root: str,
    settings: Settings,
    known: Mapping[str, FileState],
    only: Collection[str] = (),
    catalog: Catalog | None = None,
    on_many: Callable[[], None] | None = None,
    *,
    seeks_bases: bool = False,
) -> Survey:
    """Compare with `known`, which covers the same part of the project as `only` does.

    A file is read unless its stamp is the known one. The stamp includes the inode's change time,
    which no tool can set back, so an edit that keeps size and mtime is found too.
    The `catalog` that `known` is from only saves time. `on_many` is called as soon as it is clear
    that the changed files are more than a handful. A part that `seeks_bases` has to hold all the
    configuration that may name one.
    """
    result, seen = Survey(), set()
    settled = time.time_ns() - _SETTLED_NS
    result.touches_bases = bool(only) and any(map(may_be_base, (*only, *known)))
    candidates = _candidates(root, settings, only, catalog, seeks_bases or not only)
    for path, entry, language in candidates:
        if only:
            result.touches_bases |= may_be_base(path)
        else:
            result.walked.append(path)
        if language is None and (entry.is_file(follow_symlinks=False) or not _is_folder(entry)):
            continue
        try:
            source = _examine(path, entry, language or "", settings, known.get(path), settled)
        except FileNotFoundError:
            continue
        except OSError as error:
            source = _refuse(path, language or "", "unreadable", error.strerror or str(error))
        seen.add(source.path)
        before = known.get(source.path)
        if before is None or before[:2] != source.state[:2]:
            result.changed.append(source)
            if on_many and len(result.changed) == _MANY_FILES:
                on_many()
        elif before.stamp != source.state.stamp:
            result.restamped[source.path] = source.state.stamp
    result.removed = sorted(known.keys() - seen)
    return result


def _candidates(
    root: str, settings: Settings, only: Collection[str], catalog: Catalog | None, seeks_bases: bool
) -> Iterator[tuple[str, os.DirEntry[str], str | None]]:
    """All that the walk finds, each with its language, and then the bases of configuration."""
    classify = Classifier(settings.extensions)
    configurations: dict[str, str] = {}
    for path, entry in walk(root, only):
        language = classify(path)
        if language is None and may_be_script(path) and entry.is_file(follow_symlinks=False):
            language = classify(path, _head(entry))
        if language and may_be_base(path) and entry.is_file(follow_symlinks=False):
            configurations[path] = language
        yield path, entry, language
    if seeks_bases:
        yield from find_bases(root, configurations, catalog)


def _to_survey(root: str, path: str, was_file: Callable[[str], bool]) -> str:
    """`path`, or a folder above it of which more than that path may have changed."""
    names = list(takewhile(_is_ordinary, path.split("/")))
    for depth in range(1, len(names)):
        above = "/".join(names[:depth])
        whole = os.path.join(root, above)
        if was_file(above) or is_link(whole) or not os.path.isdir(whole):
            del names[depth:]
            break
    while names and _may_be_misspelt(root, "/".join(names), was_file):
        names.pop()
    return "/".join(names)


def _may_be_misspelt(root: str, path: str, was_file: Callable[[str], bool]) -> bool:
    """Whether the disk or the index may have this path in another case or another Unicode form."""
    if as_listed(root, path) != path:
        return True
    return IGNORES_CASE and not was_file(path) and not os.path.lexists(os.path.join(root, path))


def _is_ordinary(name: str) -> bool:
    """Neither a name that decides about its neighbours, nor one with escapes for bad bytes."""
    return name not in IGNORE_FILES and name not in MARKS and "\\" not in name


def _examine(
    path: str,
    entry: os.DirEntry[str],
    language: str,
    settings: Settings,
    known: FileState | None,
    settled: int,
) -> Source:
    info = entry.stat(follow_symlinks=False)
    if not path.isascii() and _storable(path) != path:
        return _refuse(path, language, "bad-name", "the name is not valid UTF-8")
    if describes_link(info):
        return _refuse(path, language, "symbolic-link", "symbolic links are not followed")
    if stat.S_ISDIR(info.st_mode):
        return _refuse(path, language, "unreadable", "the folder cannot be listed")
    if not stat.S_ISREG(info.st_mode):
        return _refuse(path, language, "special-file", "not a regular file")
    limit = settings.limits.file_bytes
    too_large = f"larger than limits.file_bytes, which is {limit}"
    if info.st_size > limit:
        return _refuse(path, language, "too-large", too_large)
    stamp = ""
    if (changed := changed_ns(entry.path, info)) < settled:
        stamp = f"{info.st_size:x} {info.st_mtime_ns:x} {changed:x} {info.st_ino:x}"
        if known and known.stamp == stamp and known.language == language:
            return Source(path, known)
    with open(os.open(entry.path, _OPEN), "rb", buffering=0) as file:
        data = file.readall()
    if len(data) > limit:
        return _refuse(path, language, "too-large", too_large)
    if is_pointer(data):
        return _refuse(path, language, "lfs-pointer", "its content is not here; run `git lfs pull`")
    return Source(path, FileState(language, digest(data), stamp), data)


def _head(entry: os.DirEntry[str]) -> bytes:
    try:
        with open(os.open(entry.path, _OPEN), "rb", buffering=0) as file:
            return file.read(SCRIPT_HEAD)
    except OSError:
        return b""


def _refuse(path: str, language: str, code: str, message: str) -> Source:
    path = _storable(path)
    return Source(path, FileState(language, code, ""), refusal=Diagnostic(path, code, message))


def _storable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False
