"""The symbols on which an orphan might belong, at a cost that does not grow with their number."""

from collections.abc import Collection

from synapse.lineage.likeness import Profile, rank
from synapse.lineage.shortlist import Shortlist
from synapse.memory import bindings
from synapse.memory.rows import Binding
from synapse.notes.rekey.graph import LiveGraph

_MOST_COMPARED = 30


class Pool:
    """Symbols to choose among. Of many, only those that share something rare are compared."""

    def __init__(self, symbols: Collection[Profile]) -> None:
        self._few = list(symbols) if len(symbols) <= _MOST_COMPARED else []
        self._shortlist = Shortlist(() if self._few else symbols)

    def near(self, lost: Profile) -> list[Profile]:
        """Those that are worth ranking."""
        return self._few or self._shortlist.of(lost)


def candidates(orphans: Collection[Binding], live: LiveGraph) -> dict[str, tuple[str, ...]]:
    """For each row's id, the live symbols that its own most resembles, best first."""
    found: dict[str, tuple[str, ...]] = {}
    lost: dict[str, Profile] = {}
    named: dict[str, list[str]] = {}
    for binding in orphans:
        if last := bindings.last_seen(binding):
            lost[binding.id] = Profile(last.fingerprint)
            named[binding.id] = [*binding.hints, *live.namesakes(last.fingerprint.name)]
        else:
            found[binding.id] = tuple(hint for hint in binding.hints if live.definition(hint))
    fingerprints = live.fingerprints(i for ids in named.values() for i in ids)
    profiles = {symbol_id: Profile(fingerprint) for symbol_id, fingerprint in fingerprints.items()}
    pools = {path: Pool(live.profiles(path).values()) for path in {p.file for p in lost.values()}}
    for row_id, profile in lost.items():
        others = [profiles[symbol_id] for symbol_id in named[row_id] if symbol_id in profiles]
        found[row_id] = tuple(rank(profile, [*pools[profile.file].near(profile), *others]))
    return found
