"""The projects that hold the client's workspace folders. One server serves them all."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from synapse import Index, Sites, Watch
from synapse.lsp.places import Places
from synapse.model.changes import Changes
from synapse.model.errors import NotIndexedError, SynapseError
from synapse.model.notes import Rune
from synapse.model.records import Progress
from synapse.system.spelling import real

T = TypeVar("T")


class Project:
    """One project, and what the server last learned of it.

    What is only drawn on the screen is asked of `reader`, which logs no rune as read.
    That would be a write, after which the client would be told to draw again, without end.
    """

    def __init__(self, root: str, encoding: str, notify: Callable[[str], None]) -> None:
        self.index = Index.open(root, notify=notify)
        self.reader = Index.open(root, read_only=True)
        self.places = Places(root, self.index.serving, encoding)
        self.uri = self.places.uri("")
        self.watch: Watch | None = None
        self.refusal = ""  # why it is not watched
        self.step: Progress | None = None  # of the update that is under way
        self.is_ready = False  # until then, questions about it wait
        self.is_open = True
        self.changes: Changes | None = None  # of the work tree against HEAD
        self.orphans: tuple[Rune, ...] | None = None  # found when first needed
        self.moving: Rune | None = None  # picked up, to be put on another symbol

    @property
    def problem(self) -> str:
        """Why the index does not follow the files, if it does not."""
        return self.watch.problem if self.watch else self.refusal

    def ask(self, query: Callable[[Sites], T]) -> T | None:
        """`query`'s answer, or none while there is no index."""
        try:
            return self.index.serving.ask(query)
        except NotIndexedError:
            return None

    def reference(self, own_id: str) -> dict[str, str]:
        """A symbol or a rune as a command's argument. Another project may have the same id."""
        return {"uri": self.uri, "id": own_id}

    def close(self) -> None:
        """Stop its threads, and release its files."""
        self.is_open = False
        self.index.close()
        self.reader.close()


class Projects:
    """Two workspace folders in one repository share a project."""

    def __init__(self) -> None:
        self._by_root: dict[str, Project] = {}

    def __iter__(self) -> Iterator[Project]:
        return iter([*self._by_root.values()])

    def keep(self, roots: list[str], open_project: Callable[[str], Project]) -> list[SynapseError]:
        """Serve just the projects at `roots`. Gives the faults of those that cannot be opened."""
        spellings = {real(root): root for root in roots}
        for root in self._by_root.keys() - spellings.keys():
            self._by_root.pop(root).close()
        faults = []
        for root, spelling in spellings.items():
            try:
                self._by_root[root] = self._by_root.get(root) or open_project(spelling)
            except SynapseError as error:
                faults.append(error)
        return faults

    def close(self) -> None:
        """Serve none."""
        while self._by_root:
            self._by_root.popitem()[1].close()

    def holding(self, uri: str) -> Project | None:
        """The innermost project with this file or folder."""
        holders = (project for project in self if project.places.holds(uri))
        return max(holders, key=lambda project: len(project.index.root.parts), default=None)
