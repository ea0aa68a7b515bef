"""What queries need to know of PHP."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions, IndexedProject
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader

_AROUND_EACH_TEST = re.compile(r"(?:setUp|tearDown)(?:(?:Before|After)Class)?")
_RUN_BY_SYNTAX = re.compile(
    r"__\w+|offset(?:Get|Set|Exists|Unset)|getIterator|jsonSerialize|scope[A-Z]\w*|[gs]et\w+Attribute"
)


class PhpConventions(Conventions):
    """Magic methods run unnamed, and PHPUnit runs set-ups and data providers for its tests."""

    constructor_names = ("__construct",)
    override_parameters = "at-least"

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.kind == "method" and bool(_RUN_BY_SYNTAX.fullmatch(symbol.name))

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterable[Symbol]:
        if symbol.kind != "method":
            return
        if _AROUND_EACH_TEST.fullmatch(symbol.name):
            for owner in project.types_having([symbol]).get(symbol.id, ()):
                yield from (each for each in project.symbols_in(owner.file) if "test" in each.tags)
        elif symbol.file in project.test_files:
            yield from _provided_for(project, symbol)

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.php.signatures import PhpSignatures

        return PhpSignatures("php")


def _provided_for(project: IndexedProject, provider: Symbol) -> Iterable[Symbol]:
    """The first test after each place that names `provider` as a source of data."""
    source = project.source(provider.file)
    tests = [each for each in project.symbols_in(provider.file) if "test" in each.tags]
    for named in re.finditer(rf"[dD]ataProvider\W+{re.escape(provider.name)}\b", source):
        line = source.count("\n", 0, named.start()) + 1
        yield from [test for test in tests if test.end_line >= line][:1]


CONVENTIONS = {"php": PhpConventions()}
