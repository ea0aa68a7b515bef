"""What Go's extractor tells its rules, beyond the shared expressions."""

from synapse.facts.expressions import Expr, Function
from synapse.facts.forms import Form, tags_of


class GoForm(Form, frozen=True, tag=tags_of("go")):
    """The base of Go's forms."""


class Package(GoForm, frozen=True):
    """A package of the project, as a file with these `builds` sees it.

    `inside` is that file's path if it belongs to the package, and "" if it imports it.
    """

    scope: str
    builds: str
    inside: str = ""


class StandardPackage(GoForm, frozen=True):
    """A package of the standard library that the stub describes."""

    name: str


class StandardMethods(GoForm, frozen=True):
    """In a lineage: the names that an embedded type of the standard library brings."""

    names: frozenset[str]


class ImportSpec(GoForm, frozen=True):
    """One import of a file."""

    path: str
    alias: str


class Directive(GoForm, frozen=True):
    """A line of `go.mod` or `go.work`: the module or folder that it names, and what replaces it."""

    subject: str
    replacement: str = ""


class Method(GoForm, frozen=True):
    """A method, with what it takes to hold it against an interface.

    `key` has its name and how many parameters and results it has. `spellings` has their types.
    """

    key: str
    spellings: tuple[str, ...]
    function: Function


class Candidate(GoForm, frozen=True):
    """An interface that a type may implement if it has methods with all of these `keys`."""

    keys: tuple[str, ...]
    interface: Expr


class Arithmetic(GoForm, frozen=True):
    """The result of an operator, which has the type of its first typed operand."""

    operands: tuple[Expr, ...]


class Question(GoForm, frozen=True):
    """The base of the forms that ask something about each possible value of a `subject`."""

    subject: Expr


class MemberInBuilds(Question, frozen=True):
    """A member as a file with a build constraint sees it. `viewer` is that file's `Package`."""

    name: str
    viewer: Expr

    def spelling(self) -> str:
        return self.name


class CompositeLiteral(Question, frozen=True):
    """What `T{...}` calls. `name` is "" where the literal leaves its type out."""

    name: str

    def spelling(self) -> str:
        return self.name


class LiteralKey(Question, frozen=True):
    """The `k` of `T{k: v}`, which means `constant` unless it is a field of the subject."""

    constant: Expr


class IfConcrete(Question, frozen=True):
    """The subject, unless it is an interface."""


class Implemented(Question, frozen=True):
    """The interfaces that the subject's type implements."""


class Overridden(Question, frozen=True):
    """The methods that the subject's method `name` implements or hides."""

    name: str
