"""The commits that lead to `HEAD`."""

from graphlib import TopologicalSorter
from typing import NamedTuple

from synapse.model.decoding import decode
from synapse.system.git.command import git
from synapse.system.git.layout import find_repository, shallow_ends


class Commit(NamedTuple):
    """`time` is the author's, which a rebase keeps, and `author` is as `.mailmap` has it.

    A shallow clone ends at `cut_off` commits.
    """

    id: str
    parents: tuple[str, ...]
    time: int
    author: str
    subject: str
    cut_off: bool = False


def newest_commits(root: str, head: str, count: int) -> list[Commit]:
    """The latest that touch `root`, each before its parents, whatever their clocks say."""
    repository = find_repository(root)
    if repository is None:
        return []
    below = () if root == repository.work_tree else (".",)
    layout = "--parents", "--encoding=UTF-8", "--format=%x00%at%x00%aN%x00%s%x00"
    fields = git(root, "rev-list", f"--max-count={count}", *layout, head, "--", *below).split(b"\0")
    ends, commits = shallow_ends(root), {}
    for header, time, author, subject in zip(*[iter(fields)] * 4, strict=False):
        _, name, *parents = header.decode().split()
        when = min(int(time), 2**35) if time.isdigit() else 0
        texts = decode(author), decode(subject)
        commits[name] = Commit(name, tuple(parents), when, *texts, name in ends)
    order = TopologicalSorter({name: commit.parents for name, commit in commits.items()})
    return [commits[name] for name in order.static_order() if name in commits][::-1]
