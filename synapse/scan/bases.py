"""Configuration files that count because another one names them, as a `tsconfig.json` its base.

Such a file may have any name, and is often generated and ignored, so no walk would find it.
"""

import os
import posixpath
from collections.abc import Iterator, Mapping
from importlib import import_module

from synapse.facts.text import digest
from synapse.languages import ENTRIES, family
from synapse.model.decoding import decode
from synapse.store.catalog.reader import Catalog

BASE_ENDINGS = tuple(entry.base_ending for entry in ENTRIES.values() if entry.base_ending)
_INSTALLED = frozenset({"node_modules", ".git", ".synapse", ".."})
_MOST_BYTES = 1_000_000


def may_be_base(path: str) -> bool:
    """Whether a file could be a base, or name one."""
    return path.endswith(BASE_ENDINGS)


def find_bases(
    root: str, found: Mapping[str, str], catalog: Catalog | None
) -> Iterator[tuple[str, os.DirEntry[str], str]]:
    """The path, entry and language of each further file that those `found` lead to.

    `found` has the language of each configuration file that the walk gave.
    """
    pending, tried = list(found.items()), set(found)
    for path, language in pending:
        reader = import_module(f"synapse.languages.{family(language)}.bases")
        if not reader.may_name_bases(path):
            continue
        for base in reader.bases(path, _text(root, path, catalog), found.keys()):
            if base not in tried and (entry := _entry(root, base)):
                pending.append((base, language))
                yield base, entry, language
            tried.add(base)


def _entry(root: str, path: str) -> os.DirEntry[str] | None:
    """A regular file of the project, reached through no symbolic link."""
    whole = os.path.join(root, path)
    if posixpath.isabs(path) or not _INSTALLED.isdisjoint(path.split("/")):
        return None
    if not os.path.isfile(whole):
        return None
    if os.path.realpath(whole) != os.path.normpath(os.path.join(os.path.realpath(root), path)):
        return None
    try:
        with os.scandir(os.path.dirname(whole)) as listing:
            return next((entry for entry in listing if entry.name == os.path.basename(path)), None)
    except OSError:
        return None


def _text(root: str, path: str, catalog: Catalog | None) -> str:
    """The catalog has the text of a file that is as it was, which spares loading the decoder."""
    try:
        with open(os.path.join(root, path), "rb") as file:
            data = file.read(_MOST_BYTES)
    except OSError:
        return ""  # the survey reports it
    indexed = catalog.files([path]).get(path) if catalog else None
    if catalog and indexed and indexed.digest == digest(data) and catalog.has_file(path):
        return catalog.source(path).decode()
    return decode(data)
