"""What a word of a script means."""

from collections.abc import Sequence

from synapse.facts.expressions import OUTSIDE, Scope
from synapse.facts.forms import AnyForm
from synapse.facts.language import World
from synapse.facts.values import Env, Value, several, symbol_of
from synapse.languages.declarative.rules import QueryRules
from synapse.languages.shell import sourcing
from synapse.languages.shell.forms import Word
from synapse.model.ids import module_id


class ShellRules(QueryRules):
    """A namesake in a script that is never sourced along with a file is no concern of that file."""

    def module(self, world: World, origin: str, spec: str) -> Value:
        modules = map(module_id, sourcing.files_meant(world, origin, spec))
        return several(Scope(module, module) for module in modules) or OUTSIDE

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        return spec.startswith("/")

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        if type(form) is not Word:
            return super().special(world, form, env)
        if form.given_to and not symbol_of(self._find(world, form.origin, form.given_to)):
            return None
        return self._find(world, form.origin, form.name)

    def _find(self, world: World, origin: str, name: str) -> Value:
        """In the file; else in what it sources; else among what is sourced along with it.

        A file that may only be sourced by a computed path gets the names that have no namesake.
        """
        homes = world.declared_in(self.dialect.named(name))
        if not homes:
            return OUTSIDE

        def among(paths: Sequence[str]) -> Value:
            return several(world.value_of(homes[path]) for path in paths if path in homes)

        found = (
            among([origin])
            or among(sourcing.sourced(world, origin))
            or among(sourcing.companions(world, origin))
        )
        return found or (among(sourcing.hosts(world, origin)) if len(homes) == 1 else None)
