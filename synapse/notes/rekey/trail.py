"""Following one symbol through git's history, from where it was last seen to the files of today.

Two checkouts that look alike need not be related, and a symbol that was renamed and rewritten
over many commits is nothing like its former self. Git knows the steps in between. Few of them
matter to one symbol: a bisection finds the next in which it is not simply where it was, and
lineage is asked about that one alone.
"""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from synapse.lineage.fingerprint import Fingerprint
from synapse.lineage.likeness import Profile
from synapse.lineage.matching import Lineage, trace
from synapse.model.ids import file_of
from synapse.notes.rekey.sameness import is_akin, is_still_there, is_unchanged
from synapse.notes.rekey.versions import LIVE, Hop, OutOfReachError, Symbols, Versions
from synapse.system.git.ancestry import Way, way
from synapse.system.git.command import GitError

# How many later versions of its file are searched for a symbol that is not there.
_MOST_SEARCHED = 4
_FAR_BACK = 20  # commits


class Outcome(Enum):
    """How a trail ends."""

    FOUND = auto()
    DELETED = auto()  # by a commit that leads here
    ELSEWHERE = auto()  # it was written on a line of commits that does not lead here
    UNCOMMITTED = auto()  # no commit on the way has it
    UNKNOWN = auto()  # git cannot tell, or not in time


class _Route:
    """The `hops` from one commit to the indexed files. The first `backward` undo commits."""

    def __init__(self, versions: Versions, commits: Way) -> None:
        self.versions, self.backward = versions, len(commits.back) - 1
        self.hops = [*versions.hops([*commits.back, *commits.on[1:]]), versions.uncommitted()]
        self._changing: dict[str, list[int]] = {}
        for number, hop in enumerate(self.hops):
            for path in hop:
                self._changing.setdefault(path, []).append(number)

    def changing(self, path: str, position: int) -> list[int]:
        """The hops that change a file, from the one that starts at `position` on."""
        numbers = self._changing.get(path, [])
        return numbers[bisect_left(numbers, position) :]

    def symbols(self, path: str, position: int) -> Symbols:
        """Those of a file, once `position` hops are taken."""
        if later := self.changing(path, position):
            return self.versions.symbols(path, self.hops[later[0]][path].before)
        return self.versions.symbols(path, LIVE)


class Fate(NamedTuple):
    """`last` is the symbol where the trail ends. It is `thin` if any step was taken on little."""

    outcome: Outcome
    last: Fingerprint
    thin: bool = False
    route: _Route | None = None
    position: int = 0

    def stood_beside(self, other: Fingerprint) -> bool:
        """Whether `other` was there already, where the trail ends, and so cannot be its sequel."""
        if self.route and other.id != self.last.id:
            with suppress(OutOfReachError, GitError):
                return other.id in self.route.symbols(file_of(other.id), self.position)
        return False


class Trails:
    """For one rekey, during which it keeps what it has read."""

    def __init__(self, root: str, head: str, versions: Versions) -> None:
        self._root, self._head, self._versions = root, head, versions
        self._routes: dict[str, _Route | None] = {}
        self._lineages: dict[tuple[object, ...], Lineage] = {}

    def follow(self, symbol: Fingerprint, starts: Iterable[str], far_back: bool) -> Fate:
        """What became of a symbol that one of the commits `starts` may have had.

        Unless it may go `far_back`, it does not look for what a symbol was long ago.
        """
        with suppress(OutOfReachError, GitError):
            route = self._best_route(symbol, starts)
            if route and (far_back or route.backward <= _FAR_BACK):
                return self._walk(symbol, route)
        return Fate(Outcome.UNKNOWN, symbol)

    def _best_route(self, symbol: Fingerprint, starts: Iterable[str]) -> _Route | None:
        routes = []
        for route in filter(None, map(self._route, starts)):
            file = route.symbols(file_of(symbol.id), 0)
            if is_unchanged(symbol, file):
                return route
            routes.append((is_still_there(symbol, file), route))
        akin = (route for is_there, route in routes if is_there)
        return next(akin, next((route for _, route in routes), None))

    def _route(self, start: str) -> _Route | None:
        if start not in self._routes:
            commits = way(self._root, start, self._head)
            self._routes[start] = _Route(self._versions, commits) if commits else None
        return self._routes[start]

    def _walk(self, symbol: Fingerprint, route: _Route) -> Fate:
        position, thin = 0, False
        is_at_start = is_still_there(symbol, route.symbols(file_of(symbol.id), 0))
        if not (is_at_start or (position := _next_sighting(symbol, route, 0))):
            return Fate(Outcome.UNCOMMITTED, symbol)
        while (event := _next_event(symbol, route, position)) is not None:
            symbol = route.symbols(file_of(symbol.id), event)[symbol.id].fingerprint
            lineage = self._across(symbol, route.hops[event])
            if successor := lineage.became.get(symbol.id):
                thin, position = thin or symbol.id in lineage.thin, event + 1
                symbol = route.symbols(file_of(successor), position)[successor].fingerprint
            elif not (position := _next_sighting(symbol, route, event)):
                outcome = Outcome.ELSEWHERE if event < route.backward else Outcome.DELETED
                return Fate(outcome, symbol, thin, route, event)
        return Fate(Outcome.FOUND, symbol, thin)

    def _across(self, symbol: Fingerprint, hop: Hop) -> Lineage:
        """The lineage of one hop. Most often the symbol's file and its new self tell enough."""
        own = hop[file_of(symbol.id)]
        near = [own.path]
        if own.after is None:
            name = posixpath.basename(own.path)
            added = [d for d in hop.values() if d.before is None]
            near += [
                d.path for d in added if d.after == own.before or posixpath.basename(d.path) == name
            ]
        lineage = self._lineage(hop, near)
        if successor := lineage.became.get(symbol.id):
            there = self._versions.symbols(file_of(successor), hop[file_of(successor)].after)
            if symbol.id not in lineage.thin and is_akin(Profile(symbol), there[successor]):
                return lineage
        suffix = posixpath.splitext(own.path)[1]
        kindred = [path for path in hop if path.endswith(suffix) or hop[path].before is None]
        return self._lineage(hop, kindred)

    def _lineage(self, hop: Hop, paths: Sequence[str]) -> Lineage:
        differences = tuple(hop[path] for path in sorted(paths))
        if differences not in self._lineages:
            olds = [(d.path, d.before) for d in differences]
            news = [(d.path, d.after) for d in differences]
            self._versions.load([*olds, *news])
            self._lineages[differences] = trace(self._fingerprints(olds), self._fingerprints(news))
        return self._lineages[differences]

    def _fingerprints(self, versions: Iterable[tuple[str, str | None]]) -> list[Fingerprint]:
        files = (self._versions.symbols(path, blob) for path, blob in versions)
        return [profile.fingerprint for file in files for profile in file.values()]


def _next_event(symbol: Fingerprint, route: _Route, position: int) -> int | None:
    """A hop before which the symbol is still there, and after which it is not."""
    path = file_of(symbol.id)
    changing = route.changing(path, position)

    def is_lost_after(hop: int) -> bool:
        return not is_still_there(symbol, route.symbols(path, hop + 1))

    # Two lines of commits may each have such a symbol, so the place where they part is asked too.
    for hops in [hop for hop in changing if hop < route.backward], changing:
        if hops and is_lost_after(hops[-1]):
            return hops[bisect_left(hops, True, hi=len(hops) - 1, key=is_lost_after)]
    return None


def _next_sighting(symbol: Fingerprint, route: _Route, position: int) -> int:
    """Where it is under its id again, as after a revert or a cherry-pick; 0 if nowhere."""
    path = file_of(symbol.id)
    ahead = route.changing(path, max(position, route.backward))
    for hop in dict.fromkeys([*ahead[:_MOST_SEARCHED], *ahead[-2:]]):
        if is_still_there(symbol, route.symbols(path, hop + 1)):
            return hop + 1
    return 0
