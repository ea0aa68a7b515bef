"""What queries need to know of Markdown."""

from synapse.languages.conventions import Conventions

CONVENTIONS = {"markdown": Conventions()}
