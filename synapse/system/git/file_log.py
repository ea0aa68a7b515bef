"""The committed versions of one file."""

from typing import NamedTuple

from synapse.system.git.command import git


class FileVersion(NamedTuple):
    """The `blob` that a commit gave the file; `None` if it deleted it. `time` is the author's."""

    commit: str
    time: int
    blob: str | None


def file_versions(root: str, path: str) -> list[FileVersion]:
    """Those that lead to `HEAD`, the newest first."""
    layout = "--format=%x00%H %at", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature"
    log = git(root, "log", *layout, "HEAD", "--", f":(literal){path}").decode(errors="replace")
    versions = []
    for entry in log.split("\0")[1:]:
        commit, time, *raw = entry.split()
        if raw:  # a merge shows no file
            _old_mode, _new_mode, _old_blob, blob, *_ = raw
            versions.append(FileVersion(commit, int(time), blob if blob.strip("0") else None))
    return versions
