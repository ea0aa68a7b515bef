"""The selected tests, as the commands and the arguments that run them."""

from collections.abc import Sequence
from typing import NamedTuple

from synapse.model.changes import Command
from synapse.model.records import Diagnostic, Symbol
from synapse.queries.tests import Tests

_NO_RUNNER = "no command is known to run its selected tests here"


class Plan(NamedTuple):
    """A runner with nothing to run has no `arguments`: given none, it would run everything.
    `diagnostics` name the files whose tests no command runs."""

    commands: list[Command]
    arguments: dict[str, tuple[str, ...]]
    diagnostics: list[Diagnostic]


def plan(tests: Tests, selected: Sequence[Symbol]) -> Plan:
    """Each runner is asked for the tests of its own language."""
    commands: list[Command] = []
    arguments, left = {}, {test.file: test for test in selected}
    for name, runner, own in tests.by_runner(selected):
        files = {file for file, test in {t.file: t for t in own}.items() if runner.runs(test)}
        if files:
            commands += runner.commands([test for test in own if test.file in files])
            left = {file: test for file, test in left.items() if file not in files}
        if words := runner.arguments(own):
            arguments[name] = words
    return Plan(commands, arguments, [Diagnostic(file, "no-runner", _NO_RUNNER) for file in left])
