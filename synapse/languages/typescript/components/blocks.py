"""The parts of a component file."""

from dataclasses import dataclass, field
from typing import NamedTuple

from synapse.languages.typescript.components.markup import End, Span, Tag


class Script(NamedTuple):
    """A `<script>` element."""

    tag: Tag
    code: Span


@dataclass
class Blocks:
    """`foreign` is a template in a language that is not read, such as Pug."""

    scripts: list[Script] = field(default_factory=list)
    template: list[Tag | End | Span] = field(default_factory=list)
    foreign: str = ""


def attribute_text(source: bytes, tag: Tag, name: str) -> str:
    """The value of an attribute, or "" for none."""
    attribute = tag.get(name)
    if attribute is None or attribute.value is None:
        return ""
    return source[attribute.value.start : attribute.value.end].decode(errors="replace")
