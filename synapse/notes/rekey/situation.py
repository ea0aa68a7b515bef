"""What a rekey goes by besides the files: the commit, and the rules that made the graph."""

import sqlite3
from collections.abc import Collection
from contextlib import suppress

from msgspec import json

from synapse.memory import seen
from synapse.memory.seen import Circumstances
from synapse.model.errors import SynapseError
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import Checkout, checked_out, shallow_ends


class Situation:
    """The circumstances `now`, held against those `before`, at the last rekey."""

    def __init__(self, db: sqlite3.Connection, snapshot: Snapshot) -> None:
        self._root = snapshot.root
        state, self._known = snapshot.state, seen.circumstances(db)
        self.before, self.now = Checkout.parse(self._known.checkout), checked_out(snapshot.root)
        # While the graph lags behind git, the next update is still a part of the same checkout.
        self.graph_lags = self.now.commit != (state.last_commit_hash or "")
        rules = [state.index_feature_version, state.parser_versions]
        self._current = Circumstances(
            checkout=str(self.before if self.graph_lags else self.now),
            rules=json.encode(rules, order="sorted").decode(),
            shallow=" ".join(sorted(shallow_ends(snapshot.root))),
        )

    @property
    def is_checkout(self) -> bool:
        """Whether git, and not only the user, may have changed the files."""
        return bool(self.before.commit) and self.before.commit != self.now.commit

    @property
    def has_new_rules(self) -> bool:
        """Whether the same bytes may give other symbols than they did."""
        return self._known.rules != self._current.rules

    @property
    def is_shallow(self) -> bool:
        """Whether the clone lacks its older commits."""
        return bool(self._current.shallow)

    @property
    def has_more_history(self) -> bool:
        """Whether a shallow clone has fetched since."""
        return bool(self._known.shallow) and self._known.shallow != self._current.shallow

    @property
    def is_news(self) -> bool:
        """Whether there is anything to `record`."""
        return self._known != self._current

    def committed(self, paths: Collection[str]) -> set[str]:
        """Those of these files that are as the last commit has them."""
        if not (paths and self.now.commit):
            return set()
        from synapse.system.git.files import work_tree_differences

        with suppress(SynapseError):
            edited = work_tree_differences(self._root, self.now.commit, paths.__contains__)
            return set(paths) - {file.path for file in edited}
        return set()

    def record(self, db: sqlite3.Connection) -> None:
        """Make these the circumstances of the last rekey."""
        if self.is_news:
            seen.set_circumstances(db, self._current)
