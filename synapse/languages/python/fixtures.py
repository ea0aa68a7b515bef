"""pytest's fixtures and hooks, which run for tests that never call them."""

import posixpath
import re
from collections.abc import Iterator

from synapse.languages.conventions import IndexedProject
from synapse.model.ids import FUNCTION_KINDS
from synapse.model.records import Symbol

_CONFTEST = "conftest.py"
_FIXTURE = re.compile(r"^\s*@[\w.]*fixture\b", re.MULTILINE)
_HOOK = re.compile(r"pytest_|(setup|teardown)_?(module|function)", re.IGNORECASE)
GIVEN_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")


def fixture_users(project: IndexedProject, symbol: Symbol) -> Iterator[Symbol]:
    """If `symbol` is a fixture, the functions that have a parameter of its name.

    A hook or an `autouse` fixture runs for every test that can see it.
    """
    if symbol.kind not in FUNCTION_KINDS or not _is_read_by_pytest(project, symbol.file):
        return
    decorators = _decorators(project, symbol)
    is_hook = bool(_HOOK.match(symbol.name))
    if not (is_hook or _FIXTURE.search(decorators)):
        return
    runs_for_all = is_hook or "autouse" in decorators
    given = GIVEN_NAME.search(decorators)
    name = given[1] if given else symbol.name
    parameter = re.compile(rf"[(,]\s*{re.escape(name)}\s*[,:)]")
    for path in _files_that_see(project, symbol.file):
        for user in project.symbols_in(path):
            if (runs_for_all and "test" in user.tags) or parameter.search(user.signature):
                yield user


def _is_read_by_pytest(project: IndexedProject, path: str) -> bool:
    return posixpath.basename(path) == _CONFTEST or path in project.test_files


def _decorators(project: IndexedProject, function: Symbol) -> str:
    lines = project.source(function.file).split("\n")
    return "\n".join(lines[function.start_line - 1 : function.end_line]).partition("def ")[0]


def _files_that_see(project: IndexedProject, path: str) -> list[str]:
    """The fixtures of a `conftest.py` serve its whole folder, and others their own file."""
    folder, name = posixpath.split(path)
    if name != _CONFTEST:
        return [path]
    below = posixpath.join(folder, "")
    return [p for p in project.paths if p.startswith(below) and _is_read_by_pytest(project, p)]
