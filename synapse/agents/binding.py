"""Which of today's symbols a past read or edit was of.

An edit is made again on the text as it was then, which shows its symbols of that time. Lineage
carries those to today. Where no such text is to be had, the edit is the file's alone.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from synapse.agents import texts
from synapse.agents.hunks import applied, undone
from synapse.agents.touches import Deed, Touch
from synapse.facts.file import Definition
from synapse.facts.packed import unpack_source
from synapse.languages import Classifier
from synapse.lineage.fingerprint import Fingerprint, fingerprints
from synapse.lineage.matching import Lineage, trace
from synapse.model.decoding import decode
from synapse.model.ids import module_id
from synapse.model.settings import load_settings
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.rekey.trail import Outcome, Trails
from synapse.notes.rekey.versions import Versions
from synapse.project.parts import Project
from synapse.store.snapshot import Snapshot
from synapse.system.git.command import GitError
from synapse.system.git.file_log import FileVersion, file_versions
from synapse.system.git.files import blob_sizes, read_blobs
from synapse.system.git.layout import head_commit

_MOST_KEPT = 16  # texts of each kind
_HISTORY_BYTES = 200_000_000


class Bound(NamedTuple):
    """Today's symbols. They are not `exact` if the file had to stand in for them."""

    symbols: list[str]
    exact: bool = True


class _Version(NamedTuple):
    outline: list[Definition]
    prints: dict[str, Fingerprint]


class Binder:
    """Binds the deeds of one import, in their order, to the symbols of one generation."""

    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self.snapshot, self._project, self._root = snapshot, project, project.root
        self._live, self._head = LiveGraph(snapshot), head_commit(project.root) or ""
        self._classify = Classifier(load_settings(project.root).extensions)
        versions = Versions(self._live, project.workers, self._head, _HISTORY_BYTES)
        self._trails = Trails(project.root, self._head, versions)
        self._left: dict[tuple[str, str], str] = {}  # what the latest edits of a run left in files
        self._version = lru_cache(_MOST_KEPT)(self._parse)
        self._blob = lru_cache(_MOST_KEPT)(self._read_blob)
        self._lineage = lru_cache(_MOST_KEPT)(self._trace)
        self._history = lru_cache(None)(self._read_history)

    def language(self, path: str) -> str:
        """Empty for a file that has no symbols."""
        return self._classify(path) or self._live.language(path) or ""

    def bind(self, deed: Deed) -> Bound:
        """`deed` is of a file that has a `language`."""
        touch, path = deed.touch, deed.touch.path
        if touch.action == "read":
            text = next(self._earlier_texts(deed), None) if touch.lines else None
            if text is None:
                return Bound(self._file(deed), exact=touch.lines is None)
            then = texts.read(self._version(path, text).outline, touch.lines)
        else:
            self._left = dict(list(self._left.items())[-_MOST_KEPT:])
            change = self._change(deed)
            self._left.pop((deed.run, path), None)
            if change is None:
                return Bound(self._file(deed), exact=False)
            before, text = change
            self._left[deed.run, path] = text
            then = texts.edited(*(self._version(path, each).outline for each in (before, text)))
        today = [found for symbol_id in then if (found := self._today(deed, text, symbol_id))]
        return Bound(today) if today or not then else Bound(self._file(deed), exact=False)

    def _change(self, deed: Deed) -> tuple[str, str] | None:
        """The text before an edit and after it."""
        touch = deed.touch
        for before in self._earlier_texts(deed):
            if (after := _after(before, touch)) is not None:
                return before, after
        for text in self._later_texts(deed) if touch.hunks else ():
            if (earlier := undone(text, touch.hunks)) is not None:
                return earlier, text
        live = self._live_text(touch.path)
        if touch.hunks and (after := applied(live, touch.hunks)) is not None:
            return live, after
        is_new_file = touch.content is not None and bool(self._head)
        return ("", touch.content or "") if is_new_file else None

    def _earlier_texts(self, deed: Deed) -> Iterator[str]:
        """What the file may have been just before, the surest first."""
        path = deed.touch.moved_from or deed.touch.path
        if deed.touch.before is not None:
            yield deed.touch.before
        if (deed.run, path) in self._left:
            yield self._left[deed.run, path]
        then = self._around(path, deed.time)[0]
        if then and (text := self._blob(then.blob)) is not None:
            yield text

    def _later_texts(self, deed: Deed) -> Iterator[str]:
        later = self._around(deed.touch.path, deed.time)[1]
        if later and (text := self._blob(later.blob)) is not None:
            yield text
        yield self._live_text(deed.touch.path)

    def _today(self, deed: Deed, text: str, symbol_id: str) -> str | None:
        """What a symbol of `text` is now. Git is asked only about one that is not where it was."""
        path = deed.touch.path
        lineage = self._lineage(path, text)
        successor = lineage.became.get(symbol_id)
        if successor == symbol_id:
            return successor
        starts = [each.commit for each in reversed(self._around(path, deed.time)) if each]
        fate = self._trails.follow(
            self._version(path, text).prints[symbol_id], starts, far_back=True
        )
        if fate.outcome is Outcome.FOUND and not fate.thin:
            return fate.last.id
        if fate.outcome is Outcome.DELETED:
            return None
        if successor and symbol_id not in lineage.thin:
            return successor
        saved = self._project.successor(symbol_id)  # as the work tree's saves had it
        return saved if saved and self._live.definition(saved) else None

    def _file(self, deed: Deed) -> list[str]:
        own = module_id(deed.touch.path)
        if self._live.definition(own):
            return [own]
        text = next(self._earlier_texts(deed), None)
        is_known = text is not None and own in self._version(deed.touch.path, text).prints
        moved = self._today(deed, text or "", own) if is_known else None
        return [moved or own]

    def _around(self, path: str, time: int) -> tuple[FileVersion | None, FileVersion | None]:
        """The last committed version by `time`, and the first after it."""
        versions = self._history(path)
        earlier = max((v for v in versions if v.time <= time), key=_time, default=None)
        return earlier, min((v for v in versions if v.time > time), key=_time, default=None)

    def _live_text(self, path: str) -> str:
        return self._live.catalog.source(path).decode()

    def _parse(self, path: str, text: str) -> _Version:
        language = self.language(path)
        file = texts.parsed(self.snapshot, self._project.workers, path, language, text)
        source = unpack_source(file.source) if file.outline else b""
        taken = fingerprints(file.outline, source, language=language)
        return _Version(file.outline, {each.id: each for each in taken})

    def _trace(self, path: str, text: str) -> Lineage:
        today = [profile.fingerprint for profile in self._live.profiles(path).values()]
        return trace(list(self._version(path, text).prints.values()), today)

    def _read_history(self, path: str) -> list[FileVersion]:
        with suppress(GitError):
            return file_versions(self._root, path) if self._head else []
        return []

    def _read_blob(self, blob: str | None) -> str | None:
        limit = self.snapshot.state.limits.file_bytes
        if blob is None or blob_sizes(self._root, [blob]).get(blob, limit + 1) > limit:
            return None
        return decode(read_blobs(self._root, [blob], limit).get(blob, b""))


def _after(before: str, touch: Touch) -> str | None:
    if touch.content is not None:
        return touch.content
    return applied(before, touch.hunks) if touch.hunks or touch.moved_from else None


def _time(version: FileVersion) -> int:
    return version.time
