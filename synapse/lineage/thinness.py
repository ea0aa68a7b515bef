"""Whether a pair rests on so little that a person should look at it.

A stub, a one-line key and boilerplate are alike by chance. The best guess is still worth following,
but nobody should be told that it is sure.
"""

from collections import Counter

from synapse.lineage.likeness import Profile, evidence
from synapse.lineage.pairing import Pairing

_LEAST_EVIDENCE = 2
_LEAST_EVIDENCE_OF_A_KEY = 4  # its value is data, and many keys have the same
_LEAST_EVIDENCE_OF_BOILERPLATE = 12


def thin_pairs(pairing: Pairing) -> set[Profile]:
    """The old symbols that were followed to another id on thin evidence."""
    moved = {old: new for old, new in pairing.pairs.items() if old.id != new.id}
    if not moved:
        return set()
    code_count = Counter(symbol.fingerprint.code for symbol in pairing.old.by_id.values())
    thin: set[Profile] = set()
    for old in pairing.old.by_id.values():  # containers come before their members
        if not (new := moved.get(old)):
            continue
        carried = old.name == new.name and old.kind != "module" and pairing.is_near(old, new)
        if carried and pairing.old.owners.get(old.container) not in thin:
            continue
        if _weight(old, new) < _needed(old, new, code_count[old.fingerprint.code] > 1):
            thin.add(old)
    return thin


def _weight(old: Profile, new: Profile) -> float:
    """What their code shares, and a name of its own that went along."""
    weight = evidence(old, new)
    if old.name_words == new.name_words and not old.has_conventional_name:
        weight += len(old.name_words)
    return weight


def _needed(old: Profile, new: Profile, has_twin: bool) -> float:
    if has_twin and old.name != new.name:
        return _LEAST_EVIDENCE_OF_BOILERPLATE
    if old.has_conventional_name and old.container.qualified_name != new.container.qualified_name:
        return _LEAST_EVIDENCE_OF_BOILERPLATE
    return _LEAST_EVIDENCE_OF_A_KEY if old.kind == "key" else _LEAST_EVIDENCE
