"""What Ruby's walker leaves for its rules."""

from synapse.facts.forms import tags_of
from synapse.languages.declarative.forms import DeclarativeForm


class Constant(DeclarativeForm, frozen=True, tag=tags_of("ruby")):
    """`A::B`, inside the classes and modules with the full names of `nesting`, innermost first.

    Where it names a base, what the innermost one `inherits` cannot be asked yet.
    """

    nesting: tuple[str, ...]
    parts: tuple[str, ...]
    inherits: bool = False

    def spelling(self) -> str:
        return self.parts[-1]
