"""The repositories of one project as if they were one: its own, its submodules, and clones in it.

Paths are from the project's root. Each belongs to the innermost repository that holds it.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from synapse.model.errors import InvalidInputError
from synapse.system.git import files
from synapse.system.git.files import Difference, Uncommitted
from synapse.system.git.layout import find_repository, repository_at
from synapse.system.git.revisions import resolve
from synapse.system.git.submodules import removed_submodules

# A version of the project: for the place of each repository a commit, or `None` for no files.
Commits = Mapping[str, str | None]


class Revision(NamedTuple):
    """What a revision means in each repository. `gaps` say where it could not be followed."""

    repositories: "Repositories"
    commits: Commits
    gaps: Mapping[str, str]


class Repositories:
    """A repository's *place* is what its paths begin with: `libs/parser/`, or nothing at the root.

    Blobs can be read once a method here has named them, which tells where they are kept.
    """

    def __init__(self, root: str, folders: Iterable[str] = ()) -> None:
        self.root = root
        self._removed: dict[str, str] = {}  # the git folders of submodules that are gone, by place
        self.places = [""] if find_repository(root) else []  # each after those that hold it
        self.places += sorted(f"{f}/" for f in folders if f and repository_at(self.folder(f)))
        self._homes: dict[str, set[str]] = {}

    def folder(self, place: str) -> str:
        """Where git is run for `place`."""
        return self._removed.get(place) or os.path.normpath(os.path.join(self.root, place))

    def place_of(self, path: str) -> str | None:
        """The repository that a file belongs to, if any does."""
        return next((place for place in reversed(self.places) if path.startswith(place)), None)

    def resolve(self, revision: str) -> Revision:
        """The project at `revision`, with each submodule at the commit that is recorded for it.

        In a folder of clones, each is asked for `revision`. A repository that lacks the commit
        stands at its `HEAD`.
        """
        if not self.places:
            raise InvalidInputError(f"{self.root} is in no git repository")
        commits: dict[str, str | None] = {}
        gaps = {}
        may_have_it = {place for place in self.places if self._outer(place) is None}
        for place in self.places:
            outer = self._outer(place)
            wanted = revision if outer is None else self._recorded(place, outer, commits[outer])
            try:
                commits[place] = None if wanted is None else resolve(self.folder(place), wanted)
            except InvalidInputError:
                may_have_it.discard(place)
                if not may_have_it:
                    raise
                commits[place] = resolve(self.folder(place), "HEAD")
                gaps[place] = f"this repository lacks {wanted}, so its HEAD stands in"
        for outer, commit in list(commits.items()):
            for gone in removed_submodules(self.folder(outer), commit) if commit else ():
                place = f"{outer}{gone.path}/"
                if gone.store:
                    commits[place], self._removed[place] = gone.commit, gone.store
                else:
                    gaps[place] = "this submodule was removed, and its files are not in this clone"
        return Revision(self, commits, gaps)

    def work_tree_differences(
        self, commits: Commits, wanted: Callable[[str], object] = bool
    ) -> list[Uncommitted]:
        """The `wanted` files that are not as in `commits`: staged, unstaged or untracked."""
        differing: dict[str, Uncommitted] = {}
        for place, commit in commits.items():
            if place in self._removed:  # it comes last, as plain files may have taken its place
                for path, blob in self.committed_files({place: commit}).items():
                    exists = os.path.isfile(os.path.join(self.root, path))
                    differing |= {path: Uncommitted(path, blob, exists)} if wanted(path) else {}
                continue

            def is_wanted(path: str, place: str = place) -> bool:
                return self.place_of(place + path) == place and bool(wanted(place + path))

            for file in files.work_tree_differences(self.folder(place), commit, is_wanted):
                differing[place + file.path] = file._replace(path=place + file.path)
                self._note(place, file.before)
        return sorted(differing.values())

    def differences(self, before: Commits, after: Commits) -> list[Difference]:
        """The files that differ between two versions of the project."""
        old, new = self.committed_files(before), self.committed_files(after)
        paths = sorted({path for path, _ in old.items() ^ new.items()})
        return [Difference(path, old.get(path), new.get(path)) for path in paths]

    def commit_differences(
        self, place: str, pairs: Sequence[tuple[str, str | None]]
    ) -> list[list[Difference]]:
        """For each commit of one repository and its parent, what differs."""
        found = files.commit_differences(self.folder(place), pairs) if pairs else []
        for file in (file for differences in found for file in differences):
            self._note(place, file.before, file.after)
        return [[file._replace(path=place + file.path) for file in each] for each in found]

    def committed_files(self, commits: Commits) -> dict[str, str]:
        """The blob of each file."""
        blobs: dict[str, str] = {}
        for place, commit in commits.items():
            held = files.committed_files(self.folder(place), commit) if commit else {}
            self._note(place, *held.values())
            blobs |= {place + path: blob for path, blob in held.items()}
        return blobs

    def blob_sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        """Those that a partial clone lacks are left out, and are not fetched."""
        sizes: dict[str, int] = {}
        for folder, held in self._by_home(blobs):
            sizes |= files.blob_sizes(folder, held)
        return sizes

    def read_blobs(self, blobs: Collection[str], limit: int) -> dict[str, bytes]:
        """The bytes of blobs that `blob_sizes` found.

        For a pointer of Git LFS they are its content, if that is here and within `limit`.
        """
        contents: dict[str, bytes] = {}
        for folder, held in self._by_home(blobs):
            contents |= files.read_blobs(folder, held, limit)
        return contents

    def _outer(self, place: str) -> str | None:
        return self.place_of(place[:-1]) if place else None

    def _recorded(self, place: str, outer: str, commit: str | None) -> str | None:
        """Where a commit has a repository that lies in its own. A mere clone is in no commit."""
        folder, path = self.folder(outer), place.removeprefix(outer).removesuffix("/")
        if commit and (linked := files.submodule_commit(folder, commit, path)):
            return linked
        return None if files.is_submodule(folder, path) else "HEAD"

    def _note(self, place: str, *blobs: str | None) -> None:
        self._homes.setdefault(place, set()).update(filter(None, blobs))

    def _by_home(self, blobs: Iterable[str]) -> Iterator[tuple[str, set[str]]]:
        left = set(blobs)
        for place, held in self._homes.items():
            yield self.folder(place), left & held
            left -= held
