"""How Python's tests are run: by pytest, or by `manage.py` where a Django project has no pytest.

pytest aborts the whole run for one node id that it cannot collect, and whether it can is known only
at run time. So commands name files, and choose among their tests by `-k`, which never fails.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from synapse.languages.conventions import IndexedProject
from synapse.languages.python.collection import Collection, collection_in
from synapse.languages.testing import Runner, Words, batches, command, names_in, path_argument
from synapse.model.changes import Command
from synapse.model.ids import FUNCTION_KINDS
from synapse.model.records import Symbol

_PROJECT_FILES = "pyproject.toml", "setup.py", "setup.cfg"
_MAY_HIDE_TESTS = re.compile(
    r"importorskip|allow_module_level|SkipTest|__test__|^del |@(?:parameterized|ddt|expand)", re.M
)
_TURNED_OFF = re.compile(r"^\s+__test__\s*=\s*False", re.M)
_BASE = re.compile(r"[(,]\s*(?:\w+\.)*(\w+)\s*(?=[,)\[])")
_NO_TEST_CASES = re.compile(r"object|ABC|Generic|Protocol|\w*(?:Mixin|View|Model|Form|Exception)")


class _Item(NamedTuple):
    """A test in the `file` and under the class `owner` in which it runs. If it `is_sure`, pytest
    is known to take that class."""

    test: Symbol
    file: str
    owner: Symbol | None
    is_sure: bool


class Pytest(Runner):
    """A method runs in its class and in each heir, but not in a mere mixin."""

    def __init__(self, project: IndexedProject) -> None:
        super().__init__(project)
        self._collection = cache(self._find_collection)
        self._takes_class = cache(self._judge_class)
        self._source = cache(project.source)
        self._may_hide_tests = cache(self._judge_file)

    def untagged_tests(self) -> Iterator[Symbol]:
        for path in self.project.paths:
            rules = self.collection(path) if path.endswith(".py") else Collection()
            if rules != Collection(rules.folder) and rules.takes_file(path):
                yield from filter(self._is_named_as_test, self.project.symbols_in(path))

    def helpers(self, tests: Sequence[Symbol]) -> Iterable[Symbol]:
        return set(tests) - {item.test for item in self.items(tests)}

    def runs(self, test: Symbol) -> bool:
        return self.django_folder(test.file) is None

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        for folder, files in self.by_folder(tests).items():
            for batch in batches(files):
                selection = ("-k", " or ".join(names)) if (names := names_in(batch)) else ()
                paths = (path_argument(path, folder) for path in batch)
                yield command(
                    folder, "pytest", "--continue-on-collection-errors", *selection, *paths
                )

    def arguments(self, tests: Sequence[Symbol]) -> Words:
        """Node ids, or the whole file where one of its ids might not be collected."""
        items = list(self.items(tests))
        whole = {item.file for item in items if not self._is_surely_collected(item)}
        words = set(map(path_argument, whole))
        for test, file, owner, _ in items:
            if file not in whole:
                nesting = owner.qualified_name.split(".") if owner else []
                words.add("::".join([path_argument(file), *nesting, test.name]))
        return tuple(sorted(words))

    def collection(self, path: str) -> Collection:
        """The configuration that holds for a file."""
        return self._collection(posixpath.dirname(path))

    def django_folder(self, path: str) -> str | None:
        """Where the `manage.py` is that runs a file's tests, if nothing there speaks of pytest."""
        folder = self.nearest(path, "manage.py")
        uses_pytest = (
            self.collection(path).folder is not None
            or self.nearest(path, "conftest.py") is not None
            or "pytest" in self._source(path)
        )
        return None if uses_pytest else folder

    def folder_of(self, path: str) -> str:
        """Where the runner starts for a file."""
        configured = self.collection(path).folder
        return (self.nearest(path, *_PROJECT_FILES) or "") if configured is None else configured

    def by_folder(self, tests: Sequence[Symbol]) -> dict[str, dict[str, set[str]]]:
        """The names to run in each file, by the folder where the runner starts."""
        folders: dict[str, dict[str, set[str]]] = {}
        for item in self.items(tests):
            files = folders.setdefault(self.folder_of(item.file), {})
            files.setdefault(item.file, set()).add(item.test.name)
        return dict(sorted(folders.items()))

    def items(self, tests: Sequence[Symbol]) -> Iterator[_Item]:
        """Each place where one of the tests may be collected."""
        classes = self.project.types_having(tests)
        for test in tests:
            if test.id not in classes:
                rules = self.collection(test.file)
                if rules.takes_file(test.file) and rules.takes_function(test.name):
                    yield _Item(test, test.file, None, True)
            for owner in classes.get(test.id, ()):
                rules = self.collection(owner.file)
                taken = rules.takes_file(owner.file) and self._takes_class(owner)
                if taken is not False:
                    is_named = rules.takes_function(test.name)
                    yield _Item(test, owner.file, owner, taken is True and is_named)

    def _find_collection(self, folder: str) -> Collection:
        own = collection_in(self.project, folder)
        return own or (self._collection(posixpath.dirname(folder)) if folder else Collection())

    def _is_named_as_test(self, symbol: Symbol) -> bool:
        rules = self.collection(symbol.file)
        if symbol.kind not in FUNCTION_KINDS or not rules.takes_function(symbol.name):
            return False
        is_local = symbol.kind == "function" and "." in symbol.qualified_name
        return not is_local and "fixture" not in self._text(symbol).partition("def ")[0]

    def _judge_class(self, owner: Symbol) -> bool | None:
        """Whether pytest collects a class; `None` if that depends on a base that is not here."""
        if _TURNED_OFF.search(self._text(owner)):
            return False
        ancestors = self.project.ancestors(owner)
        bases = {
            self._imported_as(a.file, b) for a in ancestors for b in _BASE.findall(a.signature)
        }
        if any("TestCase" in base for base in bases):
            return True
        if self.collection(owner.file).takes_class(owner.name):
            return None if any("def __init__" in self._text(a) for a in ancestors) else True
        outside = bases - {ancestor.name for ancestor in ancestors}
        return False if all(map(_NO_TEST_CASES.fullmatch, outside)) else None

    def _imported_as(self, path: str, name: str) -> str:
        """The name that an alias stands for."""
        alias = re.search(
            rf"(\w+) +as +{name}\b|^{name} *= *[\w.]*?(\w+)$", self._source(path), re.M
        )
        return (alias[1] or alias[2]) if alias else name

    def _is_surely_collected(self, item: _Item) -> bool:
        """Whether it is defined whatever happens, in a file that nothing can skip."""
        return (
            item.is_sure
            and all(map(self._is_unconditional, filter(None, (item.test, item.owner))))
            and not any(map(self._may_hide_tests, (item.file, item.test.file)))
        )

    def _judge_file(self, path: str) -> bool:
        imported = map(self._source, self.project.imported_by(path))
        is_skipped = any(
            "importorskip" in text or "allow_module_level" in text for text in imported
        )
        return is_skipped or bool(_MAY_HIDE_TESTS.search(self._source(path)))

    def _is_unconditional(self, symbol: Symbol) -> bool:
        """Whether only classes lie around it, going by the lines above that are indented less."""
        lines = self._source(symbol.file).split("\n")[: symbol.start_line]
        depth = len(lines[-1]) - len(lines[-1].lstrip())
        for line in reversed(lines):
            code = line.lstrip()
            if code[:1].isalpha() and len(line) - len(code) < depth:
                if not code.startswith("class "):
                    return False
                depth = len(line) - len(code)
        return True

    def _text(self, symbol: Symbol) -> str:
        lines = self._source(symbol.file).split("\n")
        return "\n".join(lines[symbol.start_line - 1 : symbol.end_line])


class Django(Pytest):
    """Its runner takes modules, and `-k` once for each name."""

    def untagged_tests(self) -> Iterator[Symbol]:
        return iter(())

    def helpers(self, tests: Sequence[Symbol]) -> Iterable[Symbol]:
        return ()

    def runs(self, test: Symbol) -> bool:
        return not super().runs(test)

    def folder_of(self, path: str) -> str:
        return self.nearest(path, "manage.py") or ""

    def arguments(self, tests: Sequence[Symbol]) -> Words:
        return ()

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        for folder, files in self.by_folder(tests).items():
            for batch in batches(files):
                paths = (path_argument(path, folder) for path in batch)
                modules = (path.removesuffix(".py").replace("/", ".") for path in paths)
                selection = (f"-k{name}" for name in names_in(batch))
                yield command(folder, "python", "manage.py", "test", *modules, *selection)


RUNNERS = {"pytest": Pytest, "django": Django}
