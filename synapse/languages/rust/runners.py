"""How Rust's tests are run: by Cargo in their workspace, with the features that they need."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from synapse.languages.conventions import IndexedProject
from synapse.languages.paths import folders_above
from synapse.languages.testing import Runner, Words, batches, command, lines_by, path_argument
from synapse.model.changes import Command
from synapse.model.records import Symbol

_MANIFEST = "Cargo.toml"
_FENCED = re.compile(r"^\s*//[/!]\s*```(.*)\n((?:.*\n)*?)\s*//[/!]\s*```", re.MULTILINE)
_RUN_AS_RUST = re.compile(r"(?:rust|should_panic|no_run|compile_fail|edition\d+|[, ])*")
_FEATURE = re.compile(r'(?<!not\()\bfeature\s*=\s*"([\w-]+)"')
_ABOVE_AN_ITEM = "///", "#["


class _Package(NamedTuple):
    folder: str
    name: str
    workspace: str


class CargoTest(Runner):
    """Cargo runs the tests and the doctests whose path holds one of the filters."""

    def __init__(self, project: IndexedProject) -> None:
        super().__init__(project)
        self._manifest = cache(self._read_manifest)
        self._package = cache(self._find_package)
        self._lines = cache(lambda path: project.source(path).split("\n"))

    def helpers(self, tests: Sequence[Symbol]) -> Iterable[Symbol]:
        return (test for test in tests if "/benches/" in f"/{test.file}")

    def examples(self) -> Mapping[Symbol, Collection[str]]:
        found = {}
        for path in self.project.paths:
            if path.endswith(".rs") and self._is_in_library(path):
                has_any = "```" in self.project.source(path)
                for symbol in self.project.symbols_in(path) if has_any else ():
                    fenced = _FENCED.findall("".join(f"{line}\n" for line in self._above(symbol)))
                    if code := [text for info, text in fenced if _RUN_AS_RUST.fullmatch(info)]:
                        found[symbol] = set(re.findall(r"\w+", "".join(code)))
        return found

    def runs(self, test: Symbol) -> bool:
        return self._package(test.file) is not None

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        for package, own in self._by_package(tests).items():
            options = "--no-fail-fast", "-p", package.name, *self._features(own)
            for batch in batches(dict.fromkeys(map(_filter, own), ())):
                yield command(package.workspace, "cargo", "test", *options, "--", *batch)

    def arguments(self, tests: Sequence[Symbol]) -> Words:
        workspaces: dict[str, list[Symbol]] = {}
        for test in tests:
            package = self._package(test.file)
            workspaces.setdefault(package.workspace if package else "", []).append(test)
        words: list[str] = []
        for workspace, own in sorted(workspaces.items()):
            if workspace or len(workspaces) > 1:
                words += "--manifest-path", path_argument(posixpath.join(workspace, _MANIFEST))
            fitting = list(batches(dict.fromkeys(map(_filter, own), ())))
            filters = fitting[0] if len(fitting) == 1 else ()
            words += "--workspace", *self._features(own), "--", *filters
        return tuple(words)

    @staticmethod
    def lines(arguments: Words, way_to_root: str) -> list[Words]:
        return lines_by("--manifest-path", _MANIFEST, arguments, way_to_root)

    def _by_package(self, tests: Sequence[Symbol]) -> dict[_Package, list[Symbol]]:
        packages: dict[_Package, list[Symbol]] = {}
        for test in tests:
            if package := self._package(test.file):
                packages.setdefault(package, []).append(test)
        return dict(sorted(packages.items()))

    def _features(self, tests: Sequence[Symbol]) -> Words:
        """Without these, a test would not be compiled, and the run would pass without it."""
        features = set()
        for package, own in self._by_package(tests).items():
            manifest = self._manifest(package.folder)
            wanted = {name for test in own for name in _FEATURE.findall(self._conditions(test))}
            stems = {posixpath.basename(test.file).removesuffix(".rs") for test in own}
            for target in manifest.get("test", ()):
                if isinstance(target, dict) and target.get("name") in stems:
                    wanted.update(target.get("required-features", ()))
            features |= {f"{package.name}/{name}" for name in wanted}
        return ("--features", ",".join(sorted(features))) if features else ()

    def _conditions(self, test: Symbol) -> str:
        """The `cfg`s of a test, of the modules around it, of its file and of the file's `mod`."""
        around = [
            symbol
            for symbol in self.project.symbols_in(test.file)
            if symbol.start_line <= test.start_line and test.end_line <= symbol.end_line
        ]
        lines = [line for line in self._lines(test.file) if line.startswith("#![")]
        for symbol in around:
            own = self._lines(test.file)[symbol.start_line - 1 : symbol.end_line]
            heading = "\n".join(own).partition("{")[0] if symbol.kind != "module" else ""
            lines += [*self._above(symbol), *heading.split("\n")]
        return "\n".join(line for line in [*lines, *self._mounts(test.file)] if "[cfg(" in line)

    def _mounts(self, path: str) -> Iterator[str]:
        """The attributes of the `mod` items that lead to a file."""
        module = path.removesuffix(".rs").removesuffix("/mod")
        folder, name = posixpath.split(module)
        if name in ("lib", "main"):
            return
        item = re.compile(rf"((?:#\[.*\]\s*)+)(?:pub\S* )?mod {re.escape(name)};")
        for ending in ("/lib.rs", "/main.rs", "/mod.rs", ".rs") if folder else ():
            if (parent := folder + ending) != path and parent in self.project.paths:
                yield from item.findall(self.project.source(parent))
                yield from self._mounts(parent)

    def _above(self, symbol: Symbol) -> list[str]:
        """The doc comment and the attributes of an item, or the inner comment of a file."""
        lines = self._lines(symbol.file)
        if symbol.kind == "module":
            return [line for line in lines if line.startswith("//!")]
        first = end = symbol.start_line - 1
        while first and lines[first - 1].lstrip().startswith(_ABOVE_AN_ITEM):
            first -= 1
        while end < len(lines) and lines[end].lstrip().startswith(_ABOVE_AN_ITEM):
            end += 1
        return lines[first:end]

    def _is_in_library(self, path: str) -> bool:
        package = self._package(path)
        sources = posixpath.join(package.folder, "src/") if package else None
        if package is None or not path.startswith(sources or ""):
            return False
        return f"{sources}lib.rs" in self.project.paths or "lib" in self._manifest(package.folder)

    def _find_package(self, path: str) -> _Package | None:
        for folder in folders_above(path):
            package = self._manifest(folder).get("package")
            if isinstance(package, dict) and isinstance(name := package.get("name"), str):
                return _Package(folder, name, self._workspace(folder))
        return None

    def _workspace(self, package: str) -> str:
        for folder in folders_above(posixpath.join(package, _MANIFEST)):
            workspace = self._manifest(folder).get("workspace")
            if isinstance(workspace, dict):
                excluded = (
                    posixpath.join(folder, str(e), "") for e in workspace.get("exclude", ())
                )
                return package if f"{package}/".startswith(tuple(excluded)) else folder
        return package

    def _read_manifest(self, folder: str) -> dict[str, Any]:
        import tomli  # as in `configuration.py`

        with suppress(tomli.TOMLDecodeError):
            return tomli.loads(self.project.text(posixpath.join(folder, _MANIFEST)))
        return {}


def _filter(test: Symbol) -> str:
    """A doctest is named for its file and its item."""
    if "test" in test.tags:
        return test.qualified_name.replace(".", "::")
    return posixpath.basename(test.file) if test.kind == "module" else test.name


RUNNERS = {"cargo": CargoTest}
