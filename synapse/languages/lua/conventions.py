"""What queries need to know of Lua."""

import re
from collections.abc import Iterable

from synapse.languages.conventions import Conventions, IndexedProject, tests_in
from synapse.model.records import Symbol

_AROUND_TESTS = re.compile(r"(?:before|after)_each|(?:lazy_|strict_)?(?:set[uU]p|tear[dD]own)")


class LuaConventions(Conventions):
    """No call fails for its number of arguments. Metamethods and set-ups run unnamed."""

    constructor_names = ("init", "_init", "__init", "initialize", "__call")
    folder_module = "init"

    def checks_arguments(self, project: IndexedProject, path: str) -> bool:
        return False

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.name.startswith("__")

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterable[Symbol]:
        if symbol.file not in project.test_files or not _AROUND_TESTS.fullmatch(symbol.name):
            return ()
        return tests_in(project, symbol.file, symbol.qualified_name.removesuffix(symbol.name))


CONVENTIONS = {"lua": LuaConventions()}
