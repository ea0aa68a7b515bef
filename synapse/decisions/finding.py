"""Which files are decision records."""

import os
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress

from synapse.model.decoding import decode
from synapse.model.settings import load_settings
from synapse.store.snapshot import Snapshot

_USUAL = re.compile(
    r"(?:^|/)(?:adrs?|decisions|decision[-_]records|architecture[-_]decision\w*(?:-records)?)/"
    r"|(?:^|/)adr[-_]?\d[^/]*\Z",
    re.IGNORECASE,
)
_FIXTURES = re.compile(r"(?:^|[/_-])(?:tests?|testdata|fixtures?)_*/")
_NO_RECORD = re.compile(r"(?:^|/)(?:readme|_?index|toc|[^/]*template[^/]*)\.\w+\Z", re.IGNORECASE)
_LOG4BRAINS_FOLDER = re.compile(r"""^\s*adrFolder:\s*["']?([^"'#\n]+)""", re.MULTILINE)


def recogniser(root: str) -> Callable[[str], bool]:
    """Tells whether a Markdown file is a record. The settings' folders replace the usual ones."""
    configured = load_settings(root).decisions
    named = configured
    if named is None:
        named = (
            *_text(root, ".adr-dir").splitlines(),
            *_LOG4BRAINS_FOLDER.findall(_text(root, ".log4brains.yml")),
        )
    spelled = (
        posixpath.normpath(each.strip().replace("\\", "/")) for each in named if each.strip()
    )
    folders = tuple("" if folder == "." else folder + "/" for folder in spelled)

    def is_record(path: str) -> bool:
        usual = _USUAL.search(path) if configured is None else None
        is_usual = usual is not None and not _FIXTURES.search(path[: usual.start() + 1])
        return (is_usual or path.startswith(folders)) and not _NO_RECORD.search(path)

    return is_record


def record_files(snapshot: Snapshot) -> list[str]:
    """The paths of the project's own records, in order."""

    def list_docs() -> list[str]:
        return sorted(path for path, kind in snapshot.catalog.indexed_files() if kind == "markdown")

    return list(filter(recogniser(snapshot.root), snapshot.cached("markdown files", list_docs)))


def _text(root: str, name: str) -> str:
    path = os.path.join(root, name)
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return decode(file.read())
    return ""
