"""What a link, or a name in backticks, leads to."""

import posixpath
from typing import Final
from urllib.parse import unquote

from synapse.facts.expressions import Scope
from synapse.facts.forms import AnyForm
from synapse.facts.language import Rules, World
from synapse.facts.values import Env, Value
from synapse.languages import ENTRIES, is_configuration
from synapse.languages.citing import last_name, linked_path, meanings
from synapse.languages.markdown.forms import Link, Mention
from synapse.model.ids import module_id

ANCHORS: Final = "markdown:anchors:"  # + a file: the scope that declares its anchors


class MarkdownRules(Rules):
    """Markdown's answers to the resolver."""

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        """A mention is tried as a path from its file, as one from the root, and as a symbol."""
        if isinstance(form, Link):
            path, _, anchor = map(unquote, form.destination.partition("#"))
            return _file(world, form.origin, path.partition("?")[0], anchor)
        assert isinstance(form, Mention)
        file = _file(world, form.origin, form.name) or _file(world, form.origin, f"/{form.name}")
        return file or _symbol(world, form.name)


def _file(world: World, origin: str, path: str, anchor: str = "") -> Value:
    whole = linked_path(origin, path)
    for file in (whole, posixpath.join(whole, "README.md")) if path else (origin,):
        if world.has_file(file) and not any(is_configuration(name, file) for name in ENTRIES):
            section = world.value_of(world.declared(ANCHORS + file, anchor.lower()))
            return section or (Scope("", module_id(file)) if path else None)
    return None


def _symbol(world: World, text: str) -> Value:
    """The one definition that a dotted name can mean."""
    found = meanings(text, world.symbols_named(last_name(text)))
    return Scope("", found[0]) if len(found) == 1 else None
