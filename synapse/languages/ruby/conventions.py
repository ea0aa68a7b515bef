"""What queries need to know of Ruby."""

import re
from collections.abc import Iterator

from synapse.languages.conventions import IndexedProject, tests_in
from synapse.languages.declarative.conventions import QueryConventions
from synapse.model.records import Symbol

_UNNAMED = re.compile(r"\W+@?|to_\w+|each|hash|eql\?|inspect|coerce|call|method_missing")
_HOOK = re.compile(r"(?:def )?(?:before|after|around|setup|teardown|let|subject)\b")


class RubyConventions(QueryConventions):
    """Operators and conversions run unnamed, and a test's hooks run for all of their group."""

    signatures = "ruby.signatures:RubySignatures"
    constructor_names = ("initialize",)
    override_parameters = "at-least"

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return bool(_UNNAMED.fullmatch(symbol.name))

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterator[Symbol]:
        """A controller's filters run for its actions. A `let` is a hook too, since it may replace
        one that an outer group's code calls."""
        if symbol.kind == "class" and symbol.name.endswith("Controller"):
            start = f"{symbol.qualified_name}."
            members = project.symbols_in(symbol.file)
            yield from (each for each in members if each.qualified_name.startswith(start))
        if symbol.file in project.test_files and _HOOK.match(symbol.signature):
            group = symbol.qualified_name.removesuffix(symbol.name)
            yield from tests_in(project, symbol.file, group)


CONVENTIONS = {"ruby": RubyConventions("ruby")}
