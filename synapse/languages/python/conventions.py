"""What queries need to know of Python."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions, IndexedProject
from synapse.languages.python.fixtures import fixture_users
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader

_SPECIAL_METHOD = re.compile(r"\.__\w+__\Z")


class PythonConventions(Conventions):
    """Special methods run unnamed, and pytest hands out fixtures by name."""

    constructor_names = ("__init__", "__new__", "__post_init__")
    folder_module = "__init__"
    override_parameters = "at-least"

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return bool(_SPECIAL_METHOD.search(symbol.qualified_name))

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterable[Symbol]:
        return fixture_users(project, symbol)

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.python.signatures import PythonSignatures

        return PythonSignatures()


CONVENTIONS = {"python": PythonConventions()}
