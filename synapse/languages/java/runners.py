"""How Java's tests are run: by Maven or by Gradle, whichever builds their module."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from synapse.languages.paths import folders_above
from synapse.languages.testing import Runner, batches, command
from synapse.model.changes import Command
from synapse.model.records import Symbol

_GRADLE_FILES = "build.gradle", "build.gradle.kts"
_PACKAGE = re.compile(r"^\s*package\s+(?!object\b)([\w.]+)", re.MULTILINE)
_SOURCE_SET = re.compile(r"(?:^|/)src/(\w*[tT]est)/")


class BuildTool(Runner):
    """Selects tests by their classes. One that is no method has no name, and runs with them all."""

    def module_of(self, path: str) -> str | None:
        """The folder of the nearest build file."""
        return self.nearest(path, "pom.xml", *_GRADLE_FILES)

    def is_maven(self, module: str) -> bool:
        return self.project.exists(posixpath.join(module, "pom.xml"))

    def classes(self, tests: Sequence[Symbol]) -> Iterator[tuple[str, str, str]]:
        """The file and the binary name of each class in which a test runs, and the test's name."""
        owners = self.project.types_having(tests)
        for test in tests:
            for owner in owners.get(test.id, ()):
                if owner.kind == "class" and "abstract" not in owner.signature.split():
                    packages = _PACKAGE.findall(self.project.source(owner.file))
                    full_name = ".".join([*packages, owner.qualified_name.replace(".", "$")])
                    yield owner.file, full_name, test.name if test.kind == "method" else ""

    def program(self, folder: str, wrapper: str, installed: str) -> str:
        """The project's wrapper script as seen from `folder`, if it has one."""
        home = self.nearest(posixpath.join(folder, wrapper), wrapper)
        if home is None:
            return installed
        return f"{posixpath.relpath(home or '.', folder or '.')}/{wrapper}"


class Maven(BuildTool):
    """A module is built from the top of its reactor, which also builds what it depends on."""

    def runs(self, test: Symbol) -> bool:
        module = self.module_of(test.file)
        return module is not None and self.is_maven(module)

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        modules: dict[str, dict[str, set[str]]] = {}
        for file, owner, name in self.classes(tests):
            classes = modules.setdefault(self.module_of(file) or "", {})
            classes.setdefault(owner, set()).add(name)
        for module, classes in sorted(modules.items()):
            top = self._reactor(module)
            options = [self.program(top, "mvnw.cmd" if os.name == "nt" else "mvnw", "mvn"), "test"]
            if top != module:  # the modules that it depends on have none of these tests
                within = posixpath.relpath(module, top or ".")
                options += "-pl", within, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"
            for batch in batches(classes):
                chosen = (
                    f"{each}#{'+'.join(names)}" if names and all(names) else each
                    for each, names in batch.items()
                )
                yield command(top, *options, f"-Dtest={','.join(chosen)}")

    def _reactor(self, module: str) -> str:
        top = module
        for folder in folders_above(module):
            listed = f"<module>{posixpath.relpath(top, folder or '.')}</module>"
            if listed in self.project.text(posixpath.join(folder, "pom.xml")):
                top = folder
        return top


class Gradle(BuildTool):
    """It is started in the module's folder, with the task that is named as the source set."""

    def runs(self, test: Symbol) -> bool:
        module = self.module_of(test.file)
        return module is not None and not self.is_maven(module)

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        tasks: dict[tuple[str, str], dict[str, tuple[()]]] = {}
        for file, owner, name in self.classes(tests):
            folder, *below = re.split(r"(?:^|/)src/", file)
            module = folder if below else self.module_of(file)
            source_set = _SOURCE_SET.search(file)
            key = module or "", source_set[1] if source_set else "test"
            tasks.setdefault(key, {})[f"--tests={owner}.{name}".rstrip(".")] = ()
        for (module, task), filters in sorted(tasks.items()):
            program = self.program(
                module, "gradlew.bat" if os.name == "nt" else "gradlew", "gradle"
            )
            for batch in batches(filters):
                yield command(module, program, task, *batch)


RUNNERS = {"maven": Maven, "gradle": Gradle}
