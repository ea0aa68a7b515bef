"""Git hooks that reindex a project in the background, beside whichever hooks are there.

A shell script gains a marked block below its first line, where no `exit` can skip it. Any other
hook is renamed, and a script with that block takes its place and then hands over to it.
"""

import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Final, Literal

from msgspec import Struct

from synapse.model.errors import InvalidInputError, StorageError
from synapse.system.git.command import git
from synapse.system.git.layout import find_repository
from synapse.system.terminal import one_line

HOOKS: Final = ("post-commit", "post-checkout", "post-merge", "post-rewrite")

_KEPT = ".before-synapse"
_SHELL = re.compile(rb"#![ \t]*\S*/(?:env[ \t]+)?(?:ba|da|k|z)?sh(?:[ \t][^\r\n]*)?\n")
_MADE_FOLDER = b"# Synapse made this folder too.\n"
_WRAPPER = f"""#!/bin/sh
# Made by `synapse hooks install`. It hands over to any hook that was here before.
here=$(dirname "$0") name=$(basename "$0")
for kept in "$here/../$(basename "$here"){_KEPT}/$name" "$here/$name{_KEPT}"; do
    if [ -x "$kept" ] && [ -x "$here/$name{_KEPT}" ]; then exec "$kept" "$@"; fi
done
""".encode()

Action = Literal["installed", "updated", "removed", "unchanged"]


class Hook(Struct, frozen=True):
    """`kept` is where the hook that was at `path` now is, if it had to move."""

    name: str
    path: str
    action: Action
    kept: str | None = None


class Hooks:
    """Those of the repository that holds `root`. Several projects can share them."""

    def __init__(self, root: str) -> None:
        repository = find_repository(root)
        if repository is None:
            raise InvalidInputError(f"{root} is in no git repository, so it has no hooks")
        named = git(repository.work_tree, "rev-parse", "--git-path", "hooks").removesuffix(b"\n")
        self._folder = Path(repository.work_tree, os.fsdecode(named)).resolve()
        self._mirror = Path(f"{self._folder}{_KEPT}")
        self._project = Path(root).relative_to(repository.work_tree).as_posix()
        homes = Path(repository.work_tree).resolve(), Path(repository.common).resolve()
        self._shared = not any(map(self._folder.is_relative_to, homes))
        marks = (f"# {end} synapse: {one_line(self._project)}\n" for end in ("begin", "end"))
        self._begin, self._end = map(os.fsencode, marks)
        self._ours = re.compile(b"(?ms)^%b.*?^%b" % (re.escape(self._begin), re.escape(self._end)))

    def install(self) -> list[Hook]:
        paths = [self._folder / name for name in HOOKS]
        for path in paths:
            if os.path.lexists(path) and _script(path) is None and os.path.lexists(_kept(path)):
                raise InvalidInputError(
                    f"{path} cannot be set aside, since {_kept(path)} exists; remove one of them"
                )
        try:
            wrapper = _WRAPPER if self._folder.exists() else _WRAPPER + _MADE_FOLDER
            self._folder.mkdir(parents=True, exist_ok=True)
            hooks = [self._install(path, wrapper) for path in paths]
            self._reflect()
        except OSError as error:
            raise self._fault(error) from error
        return hooks

    def uninstall(self) -> list[Hook]:
        paths = [self._folder / name for name in HOOKS]
        try:
            made_folder = any(_MADE_FOLDER in (_read(path) or b"") for path in paths)
            hooks = [self._uninstall(path) for path in paths]
            self._reflect()
        except OSError as error:
            raise self._fault(error) from error
        if made_folder:
            with suppress(OSError):
                self._folder.rmdir()
        return hooks

    def _install(self, path: Path, wrapper: bytes) -> Hook:
        script, block = _script(path), self._block(path.name)
        action: Action = "installed"
        if script is None:
            if os.path.lexists(path):
                path.rename(_kept(path))
        elif present := self._ours.search(script):
            action = "unchanged" if present[0] == block else "updated"
        if action != "unchanged":
            first, rest = self._ours.sub(b"", script or wrapper).split(b"\n", 1)
            _write(path, b"%b\n%b%b" % (first, block, rest))
        kept = str(_kept(path)) if os.path.lexists(_kept(path)) else None
        return Hook(path.name, str(path), action, kept)

    def _uninstall(self, path: Path) -> Hook:
        script, found = self._ours.subn(b"", _read(path) or b"")
        if not found:
            return Hook(path.name, str(path), "unchanged")
        if script.removesuffix(_MADE_FOLDER) != _WRAPPER:
            _write(path, script)
        elif os.path.lexists(_kept(path)):
            _kept(path).replace(path)
        else:
            path.unlink()
        return Hook(path.name, str(path), "removed")

    def _block(self, name: str) -> bytes:
        """Git starts a hook at the top of the work tree that it concerns."""
        project, python = shlex.quote(f"./{self._project}"), shlex.quote(sys.executable)
        steps = []
        if self._shared or name == "post-checkout":  # another repository, or a passing worktree
            steps.append(f"[ -d {project}/.synapse ] || exit")
        if name == "post-commit":  # post-rewrite follows a rebase, once for all its commits
            steps.append('[ ! -d "$(git rev-parse --git-path rebase-merge)" ] || exit')
        steps += [
            "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE",
            "trap '' HUP",
            f"[ ! -x {python} ] || exec {python} -P -m synapse reindex {project}",
            f"exec synapse reindex {project}",
        ]
        body = "".join(f"    {step}\n" for step in steps)
        # The outer subshell hides the job from a `wait` further down.
        detached = f"( (\n{body}) </dev/null >/dev/null 2>&1 & )\n"
        return self._begin + os.fsencode(detached) + self._end

    def _reflect(self) -> None:
        """Link to the kept hooks under their old names, from a folder beside theirs.

        Hooks tell the event from their own name, and find their parts from their own folder.
        """
        if self._mirror.is_dir() and not self._mirror.is_symlink():
            for link in filter(Path.is_symlink, list(self._mirror.iterdir())):
                link.unlink()
            with suppress(OSError):
                self._mirror.rmdir()
        if any(os.path.lexists(_kept(self._folder / name)) for name in HOOKS):
            with suppress(OSError):  # without links, a kept hook is run under its new name
                self._mirror.mkdir()
                targets = {n.removesuffix(_KEPT): n for n in sorted(os.listdir(self._folder))}
                for name, target in targets.items():
                    (self._mirror / name).symlink_to(Path("..", self._folder.name, target))

    def _fault(self, error: OSError) -> StorageError:
        return StorageError(
            f"cannot change the hooks in {self._folder}: {error.strerror};"
            " `git config core.hooksPath` says if that folder was chosen"
        )


def _kept(path: Path) -> Path:
    return path.with_name(path.name + _KEPT)


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def _script(path: Path) -> bytes | None:
    """The text of a hook that can take a block: a shell script that git would run."""
    text = _read(path) if os.access(path, os.R_OK | os.X_OK) else None
    return text if text and _SHELL.match(text) else None


def _write(path: Path, text: bytes) -> None:
    """By a rename, since a shell that is running the hook reads on in the file."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("xb") as file:
            file.write(text)
        draft.chmod(path.stat().st_mode if path.exists() else 0o755)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
