"""From the ways that people spell a revision to a commit."""

from synapse.model.errors import InvalidInputError
from synapse.system.git.command import GitError, ask
from synapse.system.git.layout import find_repository


def resolve(root: str, revision: str) -> str | None:
    """The commit that `revision` names; `None` for `HEAD` where nothing is committed yet.

    `A...` is the commit at which `HEAD` left `A`, and `A...B` that at which `B` did.
    """
    if find_repository(root) is None:
        raise InvalidInputError(f"{root} is in no git repository")
    left, dots, right = revision.partition("...")
    if dots and not revision.startswith(":/"):
        ends = [_required(root, end or "HEAD") for end in (left, right)]
        if base := ask(root, "merge-base", *ends):
            return base
        raise InvalidInputError(
            f"{revision!r} has no common ancestor; in a shallow clone, fetch more history"
        )
    return _commit(root, revision) if revision == "HEAD" else _required(root, revision)


def split_range(revision: str) -> tuple[str, str] | None:
    """The two ends of `A..B`. One that is left out is `HEAD`."""
    start, dots, end = revision.partition("..")
    is_range = dots and not end.startswith(".") and not revision.startswith(":/")
    return (start or "HEAD", end or "HEAD") if is_range else None


def _required(root: str, revision: str) -> str:
    try:
        commit = _commit(root, revision)
    except GitError as error:
        raise InvalidInputError(f"{revision!r} names no commit: {error}") from error
    if commit is None:
        raise InvalidInputError(
            f"{revision!r} names no commit; give a branch, a tag, a hash, or the like of HEAD~2"
        )
    return commit


def _commit(root: str, revision: str) -> str | None:
    if not revision or revision[0] in "-^" or not revision.isprintable():
        return None
    verify = "rev-parse", "--verify", "--quiet", "--end-of-options"
    named = ask(root, *verify, revision)
    return named and ask(root, *verify, f"{named}^{{commit}}")
