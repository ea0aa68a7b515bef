"""The two ways in which prose points at something. `MarkdownRules.special` follows them."""

from synapse.facts.forms import Form, tags_of


class MarkdownForm(Form, frozen=True, tag=tags_of("markdown")):
    """The base of Markdown's forms."""


class Link(MarkdownForm, frozen=True):
    """A link in the file `origin`, to a path, an anchor or both."""

    origin: str
    destination: str


class Mention(MarkdownForm, frozen=True):
    """A name in backticks in the file `origin`, which may be a path or a symbol."""

    origin: str
    name: str
