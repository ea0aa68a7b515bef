"""What the walker of the declarative languages leaves for their rules to work out."""

from synapse.facts.expressions import Expr, Function
from synapse.facts.forms import Form, tags_of


class DeclarativeForm(Form, frozen=True, tag=tags_of("declarative")):
    """The base of the forms below."""


class Package(DeclarativeForm, frozen=True):
    """A package, by its name with dots. It stands for itself; its definitions are its members."""

    name: str


class FullName(DeclarativeForm, frozen=True):
    """What a name means that starts at the root: a package, a definition in it, then members."""

    parts: tuple[str, ...]

    def spelling(self) -> str:
        return self.parts[-1]


class TypeName(DeclarativeForm, frozen=True):
    """The type that `meaning` is. If the project has none, the type `name` from outside."""

    meaning: Expr
    name: str

    def spelling(self) -> str:
        return self.name


class First(DeclarativeForm, frozen=True):
    """The first of the meanings of `name` that the project has."""

    meanings: tuple[Expr, ...]
    name: str

    def spelling(self) -> str:
        return self.name


class Added(DeclarativeForm, frozen=True):
    """A member that the file `origin` adds to the type of `owner`."""

    owner: Expr
    value: Expr
    origin: str


class Overridden(DeclarativeForm, frozen=True):
    """The methods that `method` overrides among the ancestors of `owner`."""

    owner: Expr
    name: str
    method: Function


class Narrowed(DeclarativeForm, frozen=True):
    """A `value` that was tested for a type. It is of that, unless its own type says as much."""

    value: Expr
    tested: Expr
