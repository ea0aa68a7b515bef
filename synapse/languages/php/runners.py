"""How PHP's tests are run: by Pest where Composer installs it, and else by PHPUnit."""

import posixpath
from collections.abc import Iterator, Sequence

from synapse.languages.testing import Runner, batches, command, path_argument
from synapse.model.changes import Command
from synapse.model.records import Symbol

_SETTINGS = "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"


class _Runner(Runner):
    def home(self, path: str) -> str:
        """The folder from which a test file is run."""
        return self.nearest(path, *_SETTINGS, "composer.json") or ""

    def has_pest(self, path: str) -> bool:
        manifest = self.project.text(posixpath.join(self.home(path), "composer.json"))
        return '"pestphp/pest"' in manifest


class PhpUnit(_Runner):
    """Older versions take only one path, so tests are chosen by a filter."""

    def runs(self, test: Symbol) -> bool:
        return test.kind == "method" and not self.has_pest(test.file)

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        owners = self.project.types_having(tests)
        homes: dict[tuple[str, str], dict[str, set[str]]] = {}
        for test in tests:
            for owner in owners.get(test.id, ()):
                if owner.kind == "class" and "abstract" not in owner.signature.split():
                    classes = homes.setdefault(self._place(owner.file), {})
                    classes.setdefault(owner.name, set()).add(test.name)
        for (home, folder), classes in sorted(homes.items()):
            is_installed = self.project.exists(posixpath.join(home, "vendor/bin/phpunit"))
            program = ("php", "vendor/bin/phpunit") if is_installed else ("phpunit",)
            for batch in batches(classes):
                chosen = (rf"{name}::(?:{'|'.join(own) or '.+'})" for name, own in batch.items())
                pattern = rf"/\b(?:{'|'.join(chosen)})\b/"
                yield command(home, *program, "--filter", pattern, *filter(None, [folder]))

    def _place(self, path: str) -> tuple[str, str]:
        """Where to start, and the folder to name if no settings say where the tests are."""
        home = self.home(path)
        if any(self.project.exists(posixpath.join(home, name)) for name in _SETTINGS):
            return home, ""
        return home, posixpath.dirname(path_argument(path, home)) or "."


class Pest(_Runner):
    """It is given whole files, and also runs those that are written for PHPUnit."""

    def runs(self, test: Symbol) -> bool:
        return test.kind == "function" or self.has_pest(test.file)

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        owners = self.project.types_having([test for test in tests if test.kind == "method"])
        homes: dict[str, dict[str, tuple[()]]] = {}
        for test in tests:
            for each in owners.get(test.id) or [test]:
                if "abstract" not in each.signature.split():
                    home = self.home(each.file)
                    homes.setdefault(home, {})[path_argument(each.file, home)] = ()
        for home, files in sorted(homes.items()):
            for batch in batches(files):
                yield command(home, "php", "vendor/bin/pest", *batch)


RUNNERS = {"phpunit": PhpUnit, "pest": Pest}
