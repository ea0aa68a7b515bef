"""Running git so that it only reads: no lock, no network, no program that a repository names."""

import os
import subprocess
from collections.abc import Mapping

from synapse.model.errors import SynapseError
from synapse.system import programs

# A hook sets these for its own repository, which need not be the one that is asked about.
_INHERITED = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG"}
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}


class GitError(SynapseError):
    """Git is missing, or it refused."""


def git(
    folder: str, *arguments: str, feed: str = "", settings: Mapping[str, str] | None = None
) -> bytes:
    """What git prints. `feed` is all that it can read, and `settings` outrank its configuration."""
    done = _run(folder, arguments, feed, settings or {})
    if done.returncode:
        raise _refusal(folder, done)
    return done.stdout


def ask(folder: str, *arguments: str) -> str | None:
    """The answer of a command that says "there is none" by exiting with 1."""
    done = _run(folder, arguments, "", {})
    if done.returncode not in (0, 1):
        raise _refusal(folder, done)
    return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")


def _run(
    folder: str, arguments: tuple[str, ...], feed: str, settings: Mapping[str, str]
) -> "subprocess.CompletedProcess[bytes]":
    environment = {k: v for k, v in os.environ.items() if k not in _INHERITED} | _ENVIRONMENT
    if os.path.join(".git", "") in folder and os.path.isfile(os.path.join(folder, "HEAD")):
        # A removed submodule's git folder still names its work tree, which git would try to enter.
        environment |= {"GIT_DIR": ".", "GIT_WORK_TREE": "."}
    # Unlike `-c`, these variables take any key, and a filter's name may hold a `=`.
    given = environment.get("GIT_CONFIG_COUNT", "")
    place = int(given) if given.isdecimal() else 0
    for key, value in {"core.fsmonitor": "", **settings}.items():
        environment |= {f"GIT_CONFIG_KEY_{place}": key, f"GIT_CONFIG_VALUE_{place}": value}
        place += 1
    environment["GIT_CONFIG_COUNT"] = str(place)
    if (program := programs.find("git", scripts=False)) is None:
        raise GitError("cannot run git: it is not on the PATH", remedy="is it installed?")
    try:
        return subprocess.run(
            [program, *arguments],
            cwd=folder,
            env=environment,
            input=feed.encode(),
            capture_output=True,
            creationflags=programs.NO_WINDOW,
        )
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}", remedy="is it installed?") from error


def _refusal(folder: str, done: "subprocess.CompletedProcess[bytes]") -> GitError:
    said = done.stderr.decode("utf-8", "replace").strip() or f"status {done.returncode}"
    return GitError(f"git {done.args[1]} failed in {folder}: {said}")
