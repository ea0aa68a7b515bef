"""What a YAML file declares, for the languages that it may configure."""

from synapse.facts.forms import Form, tags_of


class Listed(Form, frozen=True, tag=tags_of("yaml")):
    """The plain texts in the list under a top-level key."""

    texts: tuple[str, ...]
