"""What a citation meant when its section was last edited, and what has become of that."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from synapse.citations.reading import Citation
from synapse.citations.today import on_line
from synapse.languages.citing import last_name, meanings
from synapse.model.ids import file_of, module_id
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.rekey.trail import Outcome, Trails
from synapse.notes.rekey.versions import Hop, OutOfReachError, Versions
from synapse.scan.extraction import Extract
from synapse.scan.loans import with_loans
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot
from synapse.system.git import files
from synapse.system.git.blame import Origin, line_origins
from synapse.system.git.command import GitError
from synapse.system.git.layout import shallow_ends

_WORD = re.compile(rb"[A-Za-z_]\w*")
_PROSE = frozenset({"markdown", "rst", "toml", "yaml"})
_BLOBS_AT_ONCE = 500

_Version = tuple[str, str]  # a path and a blob


class Sequel(NamedTuple):
    """The symbol that was meant, and its id today if it lives."""

    meant: str
    today: str | None


class _Words(NamedTuple):
    """The wanted names that a past file `has`, and those on lines that it has `lost` since."""

    has: set[bytes]
    lost: set[bytes]


class UnjudgedError(Exception):
    """The history that it takes is not in this clone, or is too much to read."""


class Past:
    """Judges citations by the history that leads to `head`. It parses at most `budget` bytes.

    `names` are the last names of all that will be asked about.
    """

    def __init__(
        self, snapshot: Snapshot, workers: Workers, head: str, names: Collection[str], budget: int
    ) -> None:
        self._root, self._head, self._live = snapshot.root, head, LiveGraph(snapshot)
        self._workers = workers
        self._versions = Versions(self._live, workers, head, budget)
        self._trails = Trails(self._root, head, self._versions)
        self._wanted = {name.encode() for name in names}
        self._limit = snapshot.state.limits.file_bytes
        self._words: dict[_Version, _Words] = {}
        self._ids: dict[_Version, list[str]] = {}
        self._shallow_ends = shallow_ends(self._root)
        self._origins, self._files_then = cache(self._blame), cache(self._differing)
        self._code_then = cache(self._code)

    def sequel(self, path: str, citation: Citation) -> Sequel | None:
        """`None` if the citation in the file `path` meant no one symbol then."""
        commit = self._last_edit(path, citation.line)
        if not commit:
            return None
        try:
            meant = self._meant(commit, citation)
            if meant is None:
                if commit in self._shallow_ends:
                    raise UnjudgedError
                return None
            file = file_of(meant)
            blob = self._files_then(commit)[file]
            symbol = self._versions.symbols(file, blob)[meant].fingerprint
        except (OutOfReachError, GitError) as error:
            raise UnjudgedError from error
        fate = self._trails.follow(symbol, [commit], far_back=True)
        return Sequel(meant, fate.last.id if fate.outcome is Outcome.FOUND else None)

    def _last_edit(self, path: str, line: int) -> str:
        """The commit that last changed the section's own lines; empty if none has them all."""
        outline, origins = self._live.outline(path), self._origins(path)
        starts = [each.start_line for each in outline]
        first = max((start for start in starts if start <= line), default=1)
        end = min((start for start in starts if start > line), default=len(origins) + 1)
        text = self._live.catalog.source(path).split(b"\n")
        own = [origins[n] for n in range(first, end) if n in origins and text[n - 1].strip()]
        return max(own).commit if own else ""

    def _meant(self, commit: str, citation: Citation) -> str | None:
        then = self._files_then(commit)
        for path in filter(then.__contains__, citation.paths):
            return self._on_line(path, then[path], citation.at)
        name = last_name(citation.name).encode()
        if not name:
            return None
        holders = [each for each in self._code_then(commit) if name in self._words[each].has]
        if name == citation.name.encode():  # a bare name goes only with the line that defines it
            holders = [version for version in holders if name in self._words[version].lost]
        unread = [version for version in holders if version not in self._ids]
        self._versions.load(unread)
        self._ids |= {version: list(self._versions.symbols(*version)) for version in unread}
        ids = [i for version in holders for i in self._ids[version] if name.decode() in i]
        found = meanings(citation.name, ids)
        return found[0] if len(found) == 1 else None

    def _on_line(self, path: str, blob: str, line: int) -> str | None:
        if not self._versions.symbols(path, blob):
            return None
        if not line:
            return module_id(path)
        data, language = files.read_blobs(self._root, [blob])[blob], self._versions.language(path)
        job = Extract(path, language, data, self._live.snapshot.state.limits)
        (file,) = self._workers.extract(with_loans(self._workers, self._live.catalog, [job]))
        return on_line(file.outline, line)

    def _differing(self, commit: str) -> dict[str, str]:
        """A commit's blobs of the files that differ today. No other can have lost a name."""
        hops: list[Hop] = [self._versions.uncommitted()]
        if commit != self._head:
            hops += self._versions.hops([commit, self._head])
        blobs = {path: each.before for hop in hops for path, each in hop.items()}
        return {path: blob for path, blob in blobs.items() if blob}

    def _code(self, commit: str) -> list[_Version]:
        """Those of a commit's differing files that are no prose. Their words are then known."""
        then = self._files_then(commit).items()
        code = [(path, blob) for path, blob in then if self._versions.language(path) not in _PROSE]
        self._read_words(code)
        return code

    def _read_words(self, versions: Collection[_Version]) -> None:
        unread = sorted(set(versions) - self._words.keys())
        for at in range(0, len(unread), _BLOBS_AT_ONCE):
            some = unread[at : at + _BLOBS_AT_ONCE]
            blobs = {blob for _, blob in some}
            sizes = files.blob_sizes(self._root, blobs)
            if len(sizes) < len(blobs):
                raise OutOfReachError
            small = [blob for blob in blobs if sizes[blob] <= self._limit]
            contents = files.read_blobs(self._root, small)
            for path, blob in some:
                then, now = contents.get(blob, b""), self._live.catalog.source(path)
                lost = b"\n".join(set(then.splitlines()).difference(now.splitlines()))
                self._words[path, blob] = _Words(self._wanted_in(then), self._wanted_in(lost))

    def _wanted_in(self, text: bytes) -> set[bytes]:
        return self._wanted.intersection(_WORD.findall(text))

    def _blame(self, path: str) -> dict[int, Origin]:
        with suppress(GitError):  # it is not tracked
            return line_origins(self._root, path)
        return {}
