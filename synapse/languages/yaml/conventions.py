"""What queries need to know of YAML."""

from synapse.languages.conventions import Conventions

CONVENTIONS = {"yaml": Conventions()}
