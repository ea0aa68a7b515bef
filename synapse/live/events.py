"""The operating system's news of a project's folders: of those that are indexed, and no others."""

import os
import re
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from synapse.languages import Classifier, may_be_script
from synapse.model.errors import InvalidInputError
from synapse.model.settings import SETTINGS_FILE, load_settings
from synapse.scan.discovery import walk
from synapse.scan.rules import IGNORE_FILES, MARKS
from synapse.system.files import is_link
from synapse.system.git.layout import find_repository
from synapse.system.spelling import composed

_QUIET_MS = 15  # a batch ends after this long without news
_LONGEST_BATCH_MS = 1000
_SERVED_SECONDS = 1
_FLUSH_SECONDS = 0.1
_UNDECODED = re.compile("[\udc80-\udcff]")  # nothing below such a name is indexed
# Linux needs a watch for each folder. Elsewhere one covers a tree, and many would cost more.
_BY_FOLDER = sys.platform == "linux"


class News(NamedTuple):
    """Files that may have changed. If it is `structural`, so may the set of folders to watch."""

    paths: Collection[str] = ()
    structural: bool = False


class Listener:
    """Passes on news from a thread of its own. It listens by the time that it is made.

    `failure` is why the system would not tell of changes, as when it is out of watches.
    """

    def __init__(self, root: str, tell: Callable[[News], None]) -> None:
        self.failure = ""
        self._root, self._tell = root, tell
        self._classify = Classifier({})
        with suppress(InvalidInputError):  # the update reports it
            self._classify = Classifier(load_settings(root).extensions)
        repository = find_repository(root)
        self._excludes = os.path.join(repository.common, "info", "exclude") if repository else ""
        self._folders = _folders(root)
        self._mark = _mark_for(root, self._folders)
        self._listening, self._stopped = threading.Event(), False
        self._thread = threading.Thread(target=self._listen, name="synapse-events", daemon=True)
        self._thread.start()
        self._listening.wait()
        if _folders(root) != self._folders:  # one came while the watches were being set
            tell(News(structural=True))

    def stop(self) -> None:
        self._stopped = True
        self._thread.join()
        if self._mark:
            self._mark.close()

    def flush(self) -> bool:
        """Wait until every change before this call has been told. `False` if that is uncertain."""
        return self._mark is not None and self._mark.passes(_FLUSH_SECONDS)

    def is_set(self) -> bool:
        """watchfiles asks whether to stop, the first time once its watches are in place."""
        self._listening.set()
        return self._stopped

    def _listen(self) -> None:
        began = time.monotonic()
        try:
            from watchfiles import Change, watch

            watched = [os.path.join(self._root, f) for f in (self._folders if _BY_FOLDER else [""])]
            watched += filter(os.path.isdir, [os.path.dirname(self._excludes)])
            watched += [self._mark.path] if self._mark else []
            for batch in watch(
                *watched,
                watch_filter=None,
                debounce=_LONGEST_BATCH_MS,
                step=_QUIET_MS,
                stop_event=self,
                rust_timeout=0,
                debug=False,
                recursive=not _BY_FOLDER,
                ignore_permission_denied=False,
            ):
                news = self._sift((path, change != Change.modified) for change, path in batch)
                if news.paths or news.structural:
                    self._tell(news)
                if self._mark and any(path == self._mark.path for _, path in batch):
                    self._mark.heard.set()
        except Exception as error:
            gone = isinstance(error, FileNotFoundError) and _folders(self._root) != self._folders
            # Watches that have served can be set again: one odd file name is enough to end them.
            served = self._listening.is_set() and time.monotonic() - began > _SERVED_SECONDS
            self.failure = "" if gone or served else str(error) or type(error).__name__
            self._tell(News(structural=not self.failure))
        finally:
            self._listening.set()

    def _sift(self, events: Iterable[tuple[str, bool]]) -> News:
        paths, new_folders, inside = set(), set(), os.path.join(self._root, "")
        for whole, came_or_went in events:
            path = os.path.join(composed(whole), "").removeprefix(inside)[:-1].replace(os.sep, "/")
            folder, _, name = path.rpartition("/")
            if whole == self._excludes or (came_or_went and path in self._folders):
                return News(structural=True)
            if folder not in self._folders:
                continue
            if name in IGNORE_FILES or path == SETTINGS_FILE or (came_or_went and name in MARKS):
                return News(structural=True)
            if came_or_went and os.path.isdir(whole) and not is_link(whole):
                new_folders.add(path)
            elif self._classify(path) or may_be_script(path):
                paths.add(path)
        entered = _folders(self._root, new_folders) if new_folders else set()
        return News(paths, not entered.isdisjoint(new_folders))


class _Mark:
    """A file without a name, watched with the project. Linux tells of changes in their order, so
    once a write to it is heard of, so are all that came before."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.path = f"/proc/self/fd/{self._file.fileno()}"
        self.heard = threading.Event()
        self.heard.set()

    def passes(self, seconds: float) -> bool:
        if not self.heard.is_set():  # the last write would be taken for the next
            return False
        self.heard.clear()
        self._file.seek(0)
        self._file.write(b".")
        return self.heard.wait(seconds)

    def close(self) -> None:
        self._file.close()


def _mark_for(root: str, folders: Iterable[str]) -> _Mark | None:
    """Only for a local disk. Network drives and containers' shared folders may tell of nothing."""
    with suppress(OSError):
        devices = {os.stat(os.path.join(root, folder)).st_dev for folder in folders}
        if sys.platform == "linux" and all(map(os.major, devices)) and os.path.isdir("/proc/self"):
            return _Mark()
    return None


def _folders(root: str, only: Collection[str] = ()) -> set[str]:
    entered: set[str] = set()
    with suppress(OSError):  # the update reports a root that cannot be listed
        deque(walk(root, only, entered.add), maxlen=0)
    return {path for path in entered if not _UNDECODED.search(path)}
