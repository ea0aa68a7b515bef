"""What queries need to know of C and C++."""

import re
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions, IndexedProject
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader

_BODY = re.compile(r"\)[\w\s]*[{:]")  # what follows the parameters of a definition


class CConventions(Conventions):
    """C has no habits that the edges do not show."""

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.c.signatures import CSignatures

        return CSignatures(is_cpp=False)


class CppConventions(Conventions):
    """A constructor is named as its class, and defaults are written in prototypes."""

    constructors_take_type_name = True

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.c.signatures import CSignatures

        return CSignatures(is_cpp=True)

    def defaults_elsewhere(self, project: IndexedProject, function: Symbol) -> int:
        """The most that a prototype of its name has, in its file or one that this includes."""
        prototype = re.compile(rf"\b{re.escape(function.name)}\s*\(([^;]*)\)[^;()]*;")
        paths = function.file, *project.imported_by(function.file)
        lists = (found for path in paths for found in prototype.findall(project.source(path)))
        return max((found.count("=") for found in lists if not _BODY.search(found)), default=0)


CONVENTIONS = {"c": CConventions(), "cpp": CppConventions()}
