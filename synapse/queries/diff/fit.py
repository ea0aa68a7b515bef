"""Whether arguments fit a signature, and whether an edit to one can matter to a caller.

A reason is a phrase for the user, or the empty string if there is none.
"""

from typing import NamedTuple

from synapse.facts.signatures import Arguments, Parameter, Signature
from synapse.model.phrases import count


class Verdict(NamedTuple):
    """Why a use may be broken, and whether it surely is."""

    detail: str
    certain: bool


def misfit(signature: Signature, given: Arguments) -> str:
    """Why a call cannot be right, by the number and the names of its arguments."""
    positional = _positional(signature)
    if signature.packs_keywords and given.keywords:
        given = Arguments(given.count + 1, spread=given.spread)
    if given.count > len(positional) and not signature.more_by_position:
        return (
            f"it is given {count(given.count, 'argument')}, and takes {len(positional) or 'none'}"
        )
    filled = positional[: given.count]
    for keyword in given.keywords:
        named = [each for each in signature.parameters if each.by_name and each.name == keyword]
        if named and named[0] in filled:
            return f"it is given {keyword} twice"
        if not (named or signature.more_by_name):
            return f"it takes no argument named {keyword}"
    if given.spread:
        return ""
    left = [*positional[given.count :], *(p for p in signature.parameters if not p.by_position)]
    missing = [p for p in left if not (p.optional or (p.by_name and p.name in given.keywords))]
    if missing and all(each.name for each in missing):
        return f"it is not given {', '.join(each.name for each in missing)}"
    return f"it needs {count(len(missing), 'argument')} more" if missing else ""


def doubt(old: Signature, new: Signature, given: Arguments | None) -> str:
    """Why a call that may fit both signatures could be broken all the same.

    `given` is `None` if the call's arguments could not be read.
    """
    if given is None or given.spread:
        least, most = least_call(old), fullest_call(old)
        by_name = Arguments(keywords=tuple(p.name for p in old.parameters if p.by_name))
        faults = [misfit(new, least), misfit(new, most)]
        if by_name.keywords and not misfit(old, by_name):
            faults.append(misfit(new, by_name))
        if any(faults) or (old.more_by_name and not new.more_by_name):
            return "its parameters changed, and this call's arguments cannot be told"
        given = Arguments(most.count, most.keywords, result_used=not given or given.result_used)
    if old.is_async != new.is_async:
        return "it is now asynchronous" if new.is_async else "it is no longer asynchronous"
    is_used = given.result_used and old.result not in ("", "void")
    if is_used and new.result and not _within(new.result, old.result):
        return "the type of its result changed"
    return changed_meaning(old, new, given)


def changed_meaning(old: Signature, new: Signature, given: Arguments) -> str:
    """Why an argument that still has a parameter may not suit it."""
    before, after = {p.name: p for p in old.parameters}, {p.name: p for p in new.parameters}
    pairs = list(zip(_positional(old)[: given.count], _positional(new), strict=False))
    for was, now in pairs:
        if was.name != now.name and (was.name in after or now.name in before):
            return f"what was given for {was.name or 'a parameter'} now goes to {now.name}"
    pairs += [(before[k], after[k]) for k in given.keywords if k in before and k in after]
    for was, now in pairs:
        if was.type and now.type and not _within(was.type, now.type):
            return f"the type of {now.name or 'a parameter'} changed"
    return ""


def least_call(signature: Signature) -> Arguments:
    """A call with only what is required."""
    required = [each for each in signature.parameters if not each.optional]
    keywords = tuple(each.name for each in required if not each.by_position)
    return Arguments(len(required) - len(keywords), keywords)


def fullest_call(signature: Signature) -> Arguments:
    """A call with all that is taken, and one more argument if any number are."""
    count = len(_positional(signature))
    keywords = tuple(each.name for each in signature.parameters if not each.by_position)
    return Arguments(count + 1 if signature.more_by_position else count, keywords)


def _positional(signature: Signature) -> list[Parameter]:
    return [each for each in signature.parameters if each.by_position]


def _within(narrow: str, wide: str) -> bool:
    """Whether each side of one union is a side of the other."""
    return set(narrow.strip("|").split("|")) <= set(wide.split("|"))
