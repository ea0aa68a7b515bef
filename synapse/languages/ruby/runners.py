"""How Ruby's tests are run: by RSpec, or as minitest's, which Rails starts with its own command."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from synapse.languages.testing import Runner, batches, command, path_argument
from synapse.model.changes import Command
from synapse.model.records import Symbol

_SHARED = re.compile(r"shared_(?:examples|examples_for|context) (.*?)(?:\.[a-z_]+\b(?: |\.|$)|$)")


class _RubyRunner(Runner):
    def home(self, path: str) -> str:
        """The folder of the gem or the application."""
        return self.nearest(path, "Gemfile", "Rakefile", ".rspec") or ""

    def has(self, home: str, name: str) -> bool:
        return self.project.exists(posixpath.join(home, name))

    def bundled(self, home: str) -> tuple[str, ...]:
        return ("bundle", "exec") if self.has(home, "Gemfile") else ()

    def is_rspec(self, path: str) -> bool:
        """minitest has specs too, and a project that uses those says so."""
        home = self.home(path)
        if not re.search(r"(?:^|/)spec/|_spec\.rb$", path):
            return False
        helper = self.project.text(posixpath.join(home, "spec/spec_helper.rb"))
        return self.has(home, ".rspec") or "minitest/" not in helper + self.project.source(path)


class RSpec(_RubyRunner):
    """An example is named by its line. A shared one runs with all of each file that names it."""

    def runs(self, test: Symbol) -> bool:
        return self.is_rspec(test.file)

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        lines: dict[str, set[str]] = {}
        titles = {found[1] for test in tests if (found := _SHARED.search(test.qualified_name))}
        for test in tests:
            if not _SHARED.search(test.qualified_name):
                lines.setdefault(test.file, set()).add(f":{test.start_line}")
        for path in self.project.paths if titles else ():
            if path.endswith("_spec.rb") and any(t in self.project.source(path) for t in titles):
                lines[path] = set()
        for home in sorted(set(map(self.home, lines))):
            own = {path_argument(p, home): lines[p] for p in lines if self.home(p) == home}
            for batch in batches(own):
                places = (path + "".join(numbers) for path, numbers in batch.items())
                yield command(home, *self.bundled(home), "rspec", *places)


class Minitest(_RubyRunner):
    """Each file is run with a pattern for the names of its tests. test-unit takes that too."""

    def runs(self, test: Symbol) -> bool:
        return not self.is_rspec(test.file)

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        patterns: dict[str, set[str]] = {}
        heirs = self.project.types_having([test for test in tests if test.kind == "method"])
        for test in tests:
            for each in heirs.get(test.id) or [test]:
                patterns.setdefault(each.file, set()).add(_pattern(test))
        for path, wanted in sorted(patterns.items()):
            home = self.home(path)
            program = (*self.bundled(home), "ruby", "-Ilib", "-Itest", "-Ispec")
            if self.has(home, "bin/rails"):
                program = "ruby", "bin/rails", "test"
            for batch in batches({path: wanted}):
                chosen = ("-n", f"/{'|'.join(batch[path])}/") if batch[path] else ()
                yield command(home, *program, path_argument(path, home), *chosen)


def _pattern(test: Symbol) -> str:
    """A method is made of a block's title, with spaces or underscores, and `…` is any text."""
    if test.kind == "method":
        return f"{re.escape(test.name)}$"
    return ".*".join(re.findall(r"[A-Za-z0-9]+", test.name.partition(" ")[2])) or "test_"


RUNNERS = {"rspec": RSpec, "minitest": Minitest}
