"""Whether the symbol under an id is the one that was there before, judged by that file alone."""

from collections.abc import Iterable, Mapping

from synapse.lineage.fingerprint import Fingerprint, same_code
from synapse.lineage.likeness import Profile, code_likeness, identical

_LEAST_LIKENESS = 0.6


def is_unchanged(was: Fingerprint, file: Mapping[str, Profile]) -> bool:
    """Whether its id has its own code. Its members may have been edited."""
    there = file.get(was.id)
    return there is not None and same_code(was, there.fingerprint) and is_still_there(was, file)


def is_still_there(was: Fingerprint, file: Mapping[str, Profile]) -> bool:
    """Whether its id has its code, or an edit of it that nothing else could be."""
    if not (there := file.get(was.id)):
        return False
    old = Profile(was)
    if old.kind == "module" or identical(old, there):
        return True
    if not old.members and same_code(was, there.fingerprint):
        return True
    rivals = (other for other in file.values() if other is not there)
    if any(other.inside == old.inside or identical(old, other) for other in rivals):
        return False
    return is_akin(old, there)


def is_akin(old: Profile, new: Profile) -> bool:
    """Whether one could well be an edit of the other."""
    return code_likeness(old, new) >= _LEAST_LIKENESS


def likeliest(was: Fingerprint, namesakes: Iterable[Profile]) -> Profile | None:
    """The one among overloads that it is, if any is like it. Its own id decides a tie."""
    old = Profile(was)

    def merit(new: Profile) -> tuple[bool, float, bool]:
        return same_code(was, new.fingerprint), code_likeness(old, new), new.id == was.id

    best = max(namesakes, key=merit, default=None)
    return best if best and (same_code(was, best.fingerprint) or is_akin(old, best)) else None
