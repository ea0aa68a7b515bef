"""The files that may use a symbol although no extractor reads them.

They are no part of a generation, so they are read from the disk, and held for the next question.
"""

import os
import re
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from synapse.languages import Classifier, is_configuration
from synapse.languages.unread import UNREAD_LANGUAGES
from synapse.model.settings import load_settings
from synapse.scan.discovery import walk
from synapse.store.catalog.selection import languages_of
from synapse.store.snapshot import Snapshot


class Kind(Enum):
    """Where in a file a name counts."""

    CODE = auto()  # anywhere
    TEMPLATE = auto()  # inside its tags, or where it is called
    DATA = auto()  # at the end of a dotted path


class UnreadFile(NamedTuple):
    """`data` is not decoded yet. A configuration file `is_indexed`, but not for what it names."""

    path: str
    kind: Kind
    data: bytes
    is_indexed: bool


_TEMPLATES = (
    ".html .htm .jinja .jinja2 .j2 .twig .hbs .handlebars .mustache .ejs .erb .njk .liquid .mako"
    " .tmpl .tpl .gohtml .templ .tera .cshtml .razor .xaml .axaml .jsp .ftl .astro .mdx .pug"
)
_DATA = ".toml .cfg .ini .conf .xml .json .yml .yaml .properties .service .sh .bash .zsh .ps1 .tf"
_KINDS = {
    **{
        ending: Kind.CODE for ending, name in UNREAD_LANGUAGES.items() if name not in ("css", "sql")
    },
    **dict.fromkeys((".ipynb", ".pyx", ".qml"), Kind.CODE),
    **dict.fromkeys(_TEMPLATES.split(), Kind.TEMPLATE),
    **dict.fromkeys([*_DATA.split(), "dockerfile", "procfile", "makefile"], Kind.DATA),
}
_LARGEST = {Kind.CODE: 5_000_000, Kind.TEMPLATE: 500_000, Kind.DATA: 64_000}
_NEVER_NAMES_CODE = re.compile(r"(?:^|/)(?:locales?|i18n|lang|translations)/|[.-](?:min|lock)\.")
_LONGEST_HELD_SECONDS = 10  # a watcher is not told of these files


def unread_files(snapshot: Snapshot) -> list[UnreadFile]:
    """In path order. They are read again after each update, and when held for a while."""
    held = snapshot.cached(_Held, _Held)
    now = time.monotonic()
    if held.since <= max(snapshot.surveyed_at, now - _LONGEST_HELD_SECONDS):
        held.files, held.since = _read(snapshot, _paths(snapshot, now)), now
    return held.files


class _Held:
    def __init__(self) -> None:
        self.files: list[UnreadFile] = []
        self.since = float("-inf")


def _paths(snapshot: Snapshot, now: float) -> Iterable[str]:
    """A command has just walked the project, to refresh the index."""
    if snapshot.walked and now - snapshot.surveyed_at < _LONGEST_HELD_SECONDS:
        return snapshot.walked
    return (path for path, _ in walk(snapshot.root))


def _read(snapshot: Snapshot, paths: Iterable[str]) -> list[UnreadFile]:
    classify = Classifier(load_settings(snapshot.root).extensions)
    indexed, files = languages_of(snapshot.catalog), []
    for path in paths:
        kind = _kind(path, indexed.get(path), classify)
        if kind is None or _NEVER_NAMES_CODE.search(path) or not path.isprintable():
            continue
        with suppress(OSError):
            info = os.lstat(whole := os.path.join(snapshot.root, path))
            if stat.S_ISREG(info.st_mode) and info.st_size <= _LARGEST[kind]:
                with open(whole, "rb") as file:
                    is_indexed = path in indexed and kind is Kind.DATA
                    files.append(UnreadFile(path, kind, file.read(), is_indexed))
    return sorted(files, key=lambda file: file.path)


def _kind(path: str, indexed_as: str | None, classify: Classifier) -> Kind | None:
    stem, ending = os.path.splitext(os.path.basename(path).lower())
    kind = _KINDS.get(ending or stem)
    if stem.endswith(".blade"):  # it is indexed as PHP, to which its tags are mere text
        return Kind.TEMPLATE
    if indexed_as:
        return Kind.DATA if kind is Kind.DATA or is_configuration(indexed_as, path) else None
    if kind is None and "templates/" in path:
        return Kind.TEMPLATE
    return kind or (Kind.CODE if classify(path) else None)  # a source file that was skipped
