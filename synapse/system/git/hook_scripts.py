"""The shell text of our hooks. It names no path of this machine, so it is safe to commit."""

import os
import re
import shlex
import zlib
from typing import Final

from synapse.system.terminal import one_line

HOOKS: Final = ("post-commit", "post-checkout", "post-merge", "post-rewrite")
# Git runs this one whenever it writes its index, and no manager of hooks lays claim to it.
STAND_IN: Final = "post-index-change"
KEPT: Final = ".before-synapse"

MADE_FOLDER: Final = b"# Synapse made this folder too.\n"
WRAPPER: Final = f"""#!/bin/sh
# Made by `synapse hooks install`. It hands over to any hook that was here before.
here=$(dirname "$0") name=$(basename "$0" .legacy)
for kept in "$here/../$(basename "$here"){KEPT}/$name" "$here/$name{KEPT}"; do
    if [ -x "$kept" ] && [ -x "$here/$name{KEPT}" ]; then exec "$kept" "$@"; fi
done
""".encode()
_FIRST_WRAPPER = WRAPPER.replace(b" .legacy", b"")  # as the first release wrote it


def is_wrapper(script: bytes) -> bool:
    """Whether `script` holds nothing but what we put around a block."""
    return script.removesuffix(MADE_FOLDER) in (WRAPPER, _FIRST_WRAPPER)


class Block:
    """The marked lines that reindex one project, given by its path from the top of the work tree.

    `setting` is the key in git's configuration that names the Python to run.
    """

    def __init__(self, project: str) -> None:
        self._project, name = project, one_line(project)
        self.setting = f"synapse.{name}.python"
        self._begin = os.fsencode(f"# begin synapse: {name}\n")
        self._end = os.fsencode(f"# end synapse: {name}\n")
        marks = re.escape(self._begin), re.escape(self._end)
        self.pattern = re.compile(b"(?ms)^%b.*?^%b" % marks)

    def text(self, hook: str) -> bytes:
        """The block for a hook, which git starts at the top of the work tree that it concerns."""
        project = shlex.quote(f"./{self._project}")
        indexed = f"[ -d {project}/.synapse ]"
        # Other repositories may share the hook, and other people may get it with a checkout.
        steps = [f"python=$(git config {shlex.quote(self.setting)}) || {indexed} || exit"]
        if hook == "post-checkout":  # a worktree may be only a passing one
            steps.append(f"{indexed} || exit")
        elif hook == "post-commit":  # post-rewrite follows a rebase, once for all its commits
            steps.append('[ ! -d "$(git rev-parse --git-path rebase-merge)" ] || exit')
        elif hook == STAND_IN:  # once for each git command, when that has ended
            number = zlib.crc32(os.fsencode(self._project))
            steps += [
                f"{indexed} || [ -d .git ] || exit",
                f"turn=$(git rev-parse --git-path synapse-{number}-$PPID)",
                'mkdir "$turn" || exit',
                "while kill -0 $PPID; do sleep 0.2; done",
                'rmdir "$turn"',
            ]
        steps += [
            "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE",
            f'[ ! -x "$python" ] || exec "$python" -P -m synapse reindex {project}',
            f"exec synapse reindex {project}",
        ]
        body = "".join(f"    {step}\n" for step in steps)
        # The outer subshell hides the job from a `wait` further down.
        detached = f"( trap '' HUP; (\n{body}) </dev/null >/dev/null 2>&1 & )\n"
        return self._begin + os.fsencode(detached) + self._end
