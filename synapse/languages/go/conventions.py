"""What queries need to know of Go."""

from synapse.languages.conventions import Conventions

CONVENTIONS = {"go": Conventions()}
