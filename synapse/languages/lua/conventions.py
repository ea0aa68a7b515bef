"""What queries need to know of Lua."""

import re
from collections.abc import Iterable

from synapse.languages.conventions import Conventions, IndexedProject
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
        group = symbol.qualified_name.removesuffix(symbol.name)
        tests = (each for each in project.symbols_in(symbol.file) if "test" in each.tags)
        return [test for test in tests if test.qualified_name.startswith(group)]


CONVENTIONS = {"lua": LuaConventions()}
