"""Which commit last changed each line of a file."""

import re
from typing import NamedTuple

from synapse.system.git.command import git
from synapse.system.git.files import no_filters

_ENTRY = re.compile(rb"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)\n((?s:.*?))^filename ", re.MULTILINE)
_TIME = re.compile(rb"^committer-time (\d+)", re.MULTILINE)
_NEVER = 2**62


class Origin(NamedTuple):
    """`commit` is empty for a line that is not committed, which counts as the latest."""

    time: int
    recency: int  # orders the commits of one second
    commit: str


def line_origins(root: str, path: str) -> dict[int, Origin]:
    """For each line of a tracked file as it is now. Changes of spacing alone do not count."""
    settings = {"blame.ignoreRevsFile": ""}  # one that is missing would be an error
    options = "--incremental", "-w", "--no-textconv", "--ignore-revs-file="
    output = git(root, "blame", *options, "--", path, settings=settings | no_filters(root))
    commits: dict[bytes, Origin] = {}
    lines: dict[int, Origin] = {}
    for commit, first, count, details in _ENTRY.findall(output):
        if commit not in commits:  # they come newest first, each with its details only once
            time = _TIME.search(details)
            commits[commit] = Origin(int(time[1]) if time else 0, -len(commits), commit.decode())
            if not commit.strip(b"0"):
                commits[commit] = Origin(_NEVER, 0, "")
        lines |= dict.fromkeys(range(int(first), int(first) + int(count)), commits[commit])
    return lines
