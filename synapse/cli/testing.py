"""The tests that `changes` selected: printed as a runner's arguments, or run."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from synapse.cli.output import print_text, warn
from synapse.languages import PRINTED_RUNNERS
from synapse.languages.testing import runners
from synapse.model.changes import Changes, Command
from synapse.model.phrases import count
from synapse.system import programs


def caveat(changes: Changes) -> str:
    """What the selection cannot vouch for, if anything."""
    paths = sorted({each.path for each in changes.diagnostics if each.code != "no-runner"})
    if not paths:
        return ""
    which = paths[0] if len(paths) == 1 else f"{count(len(paths), 'file')}, such as {paths[0]}"
    return f"the selection cannot vouch for {which}: tests may be missing"


def print_arguments(changes: Changes, runner: str, root: Path) -> None:
    """Print them for the current folder if that is in the project, and else for its root."""
    if text := caveat(changes):
        warn(text)
    arguments, here = changes.test_arguments.get(runner), Path.cwd().resolve()
    if not arguments:
        warn(f"no test for {runner} reaches the changes")
        return
    way_to_root = Path(os.path.relpath(root, here)).as_posix() if root in here.parents else ""
    lines = runners(PRINTED_RUNNERS[runner])[runner].lines(arguments, way_to_root)
    if len(lines) > 1:
        warn(f"{runner} must start once for each of {len(lines)} lines: use `xargs -L1`, or --run")
    print_text("".join(f"{shlex.join(line)}\n" for line in lines))


def run_tests(changes: Changes, root: Path, *, keep_output: bool) -> bool:
    """Run every command. Tells whether all passed, and no selected test was left without one.

    With `keep_output`, standard output holds a document, so the runners write to standard error.
    """
    passed = [_run(command, root, keep_output) for command in changes.commands]
    unrun = [each.path for each in changes.diagnostics if each.code == "no-runner"]
    if unrun:
        warn(f"the tests of {count(len(unrun), 'file')} were not run, such as {unrun[0]}")
    elif not passed:
        warn("no test reaches the changes, so none was run")
    if text := caveat(changes):
        warn(text)
    return all(passed) and not unrun


def _run(command: Command, root: Path, keep_output: bool) -> bool:
    sys.stdout.flush()
    warn(f"in {command.cwd}: {shlex.join(command.argv)}")
    folder, (name, *arguments) = root / command.cwd, command.argv
    program = programs.find(str(folder / name) if "/" in name else name)
    if program is None:
        warn(f"cannot run {name}: it is not on the PATH, or is not executable")
        return False
    output = sys.stderr if keep_output else None
    invocation = programs.invocation(program, arguments)
    return subprocess.run(invocation, cwd=folder, stdout=output).returncode == 0
