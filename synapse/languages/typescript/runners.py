"""How tests in TypeScript and JavaScript are run: whole files, by the runner of their package."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from synapse.languages.paths import folders_above
from synapse.languages.testing import Runner, Words, batches, command, path_argument
from synapse.model.changes import Command
from synapse.model.records import Symbol

_NAMED_AS_TEST = re.compile(r"[.-](?:test|spec)\.\w+\Z")
_DECLARES_A_TEST = re.compile(r"(?<![\w.])(?:it|test|describe|suite)(?:\.\w+)*\s*[(`<]")
_IMPORTED_RUNNER = re.compile(r"""["'](vitest|@jest/globals|node:test|@playwright/test)["']""")
_PACKAGES = {"@jest/globals": "jest", "node:test": "node", "@playwright/test": "playwright"}
_ENDINGS = "ts", "js", "mts", "mjs", "cjs", "json"


class _ScriptRunner(Runner):
    """`package` is the runner's name in a `package.json`, and `start` what comes before files."""

    package: ClassVar[str]
    start: ClassVar[Words]

    def runs(self, test: Symbol) -> bool:
        return self._runner_of(test.file) == self.package

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        folders: dict[str, dict[str, Words]] = {}
        for test in tests:
            folders.setdefault(self._folder_of(test.file), {})[test.file] = ()
        for folder, files in sorted(folders.items()):
            for batch in batches(files):
                yield command(folder, *self.start, *(path_argument(p, folder) for p in batch))

    def files(self, tests: Sequence[Symbol]) -> Words:
        """Those of the tests that do not import another runner."""
        own = (test for test in tests if self._imported(test.file) in (None, self.package))
        return tuple(sorted({path_argument(test.file) for test in own}))

    def _imported(self, path: str) -> str | None:
        imported = _IMPORTED_RUNNER.search(self.project.source(path))
        return _PACKAGES.get(imported[1], imported[1]) if imported else None

    def _runner_of(self, path: str) -> str | None:
        """The one that the file imports, or else the first that a package around it names."""
        manifests = (posixpath.join(folder, "package.json") for folder in folders_above(path))
        named = (
            runner
            for text in map(self.project.text, manifests)
            for runner in ("vitest", "jest", "mocha")
            if re.search(rf'"{runner}[" ]', text)
        )
        return self._imported(path) or next(named, None)

    def _folder_of(self, path: str) -> str:
        """That of its configuration, or else of its package."""
        folder = self.nearest(path, *(f"{self.package}.config.{ending}" for ending in _ENDINGS))
        return (self.nearest(path, "package.json") or "") if folder is None else folder


class Vitest(_ScriptRunner):
    """It also tells the helpers from the tests, for all runners."""

    package, start = "vitest", ("npx", "--no", "--", "vitest", "run")

    def helpers(self, tests: Sequence[Symbol]) -> Iterable[Symbol]:
        unnamed = (test for test in tests if not _NAMED_AS_TEST.search(test.file))
        return (t for t in unnamed if not _DECLARES_A_TEST.search(self.project.source(t.file)))

    def arguments(self, tests: Sequence[Symbol]) -> Words:
        return self.files(tests)


class Jest(_ScriptRunner):
    """Without its flag, it would take the files for patterns."""

    package, start = "jest", ("npx", "--no", "--", "jest", "--runTestsByPath")

    def arguments(self, tests: Sequence[Symbol]) -> Words:
        return ("--runTestsByPath", *files) if (files := self.files(tests)) else ()


class Mocha(_ScriptRunner):
    """Files that its configuration names run too."""

    package, start = "mocha", ("npx", "--no", "--", "mocha")


class Playwright(_ScriptRunner):
    """Its tests drive a browser, and no other runner can load them."""

    package, start = "playwright", ("npx", "--no", "--", "playwright", "test")


class NodeTest(_ScriptRunner):
    """Node's own runner."""

    package, start = "node", ("node", "--test")


RUNNERS = {runner.package: runner for runner in (Vitest, Jest, Mocha, Playwright, NodeTest)}
