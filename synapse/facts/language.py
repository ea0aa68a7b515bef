"""The seam between a language (`Language`, `Rules`) and the resolver (`World`)."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Protocol, TypeVar, runtime_checkable

from synapse.facts.expressions import OUTSIDE, STAR, Call, Expr
from synapse.facts.file import Declaration, Facts, Preface
from synapse.facts.forms import AnyForm
from synapse.facts.untyped import Untyped
from synapse.facts.values import Env, Instance, Value
from synapse.model.settings import Limits

T = TypeVar("T")


class World(Protocol):
    """The project, as the rules of a language may ask about it.

    Every answer is recorded, misses too, so that a file is resolved again when one changes. Rules
    must therefore keep nothing between calls, except through `remember`.
    """

    def declared(self, scope: str, name: str) -> Sequence[Declaration]:
        """The declarations of `name` in `scope` itself, by path and then in source order."""

    def declared_in(self, scope: str) -> Mapping[str, Sequence[Declaration]]:
        """All declarations of `scope`. The file then depends on every one."""

    def declaring(self, scopes: frozenset[str], name: str) -> Sequence[str]:
        """Those of many `scopes` that declare `name`, sorted. It takes one step if the same set is
        given each time. The file then depends on that name in every scope."""

    def has_file(self, path: str) -> bool:
        """Whether `path` is an indexed source or configuration file."""

    def symbols_named(self, name: str) -> Sequence[str]:
        """The sorted ids of the symbols with this bare name, in any language."""

    def remember(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T:
        """`compute(*args)`, once for all files. It may use the lookups above and nothing below."""

    def once(self, key: Hashable, compute: Callable[..., T], *args: Any) -> T | None:
        """`compute(*args)`, once for the file being resolved; `None` if it comes to need itself."""

    def suspect(self, origin: str, place: str) -> None:
        """Note that an import of the file `origin` did not resolve, but seems to be of `place`: a
        file of the project, or a folder. Answers then say that the graph may be blind there."""

    def evaluate(self, expr: Expr, env: Env | None = None) -> Value:
        """The value of `expr`, with the type parameters of `env` bound."""

    def locate(self, expr: Expr, env: Env | None = None) -> Value:
        """`evaluate`, but a variable stays `Named` and a getter stays a function."""

    def value_of(self, declarations: Sequence[Declaration], env: Env | None = None) -> Value:
        """What `declarations` declare, as `locate` would give it."""

    def member(self, value: Value, name: str) -> Value:
        """`Rules.member` for each option of `value`."""

    def plain_member(self, value: Value, name: str) -> Value:
        """A member by the shared rules: a scope's declarations and stars, a type's ancestors."""

    def ancestors(self, instance: Instance) -> Sequence[Value]:
        """`instance`, then itself as each of its bases, in lookup order."""

    def instance(self, of: Value, args: tuple[Value, ...] = (), env: Env | None = None) -> Value:
        """An instance of a type or an alias."""

    def result(self, callee: Value, call: Call | None = None, env: Env | None = None) -> Value:
        """What calling `callee` gives, with the arguments of `call`."""

    def choose(self, callee: Value, call: Call, env: Env | None = None) -> Value:
        """The overloads among `callee` that fit `call` best, by count and by evident types."""

    def infer(self, pattern: Expr, value: Value, bindings: dict[str, Value]) -> None:
        """Fill the `None`s of `bindings` with what those `Var`s of `pattern` are in `value`."""


class Stubs(Protocol):
    """What is known of a language's libraries. See `languages/libraries.py`."""

    def names_in(self, scope: str) -> dict[str, list[Declaration]] | None:
        """The declarations of a scope that belongs to a library; `None` for any other scope."""


class Rules:
    """How one language binds names. The defaults suit most; a language overrides what differs."""

    prelude: str = ""
    """The scope where a `Name` is sought last."""

    libraries: Stubs | None = None
    """The stubs whose scopes `World.declared` finds beside the project's."""

    untyped: Untyped | None = None
    """Set where calls on values without a type are to be inferred."""

    builtins: frozenset[str] = frozenset()
    """Further global names, which are outside the project."""

    constructors: tuple[str, ...] = ()
    """Members whose parameters a construction takes, for inferring type arguments."""

    element_step: ClassVar[str] = ""
    """The `Step` that takes an item from what is no tuple."""

    breadth_first: ClassVar[bool] = False
    """Seek members level by level through the bases, not in C3 order."""

    calls_variables: ClassVar[bool] = False
    """A call of a variable that holds no named function is a call to that variable."""

    def module(self, world: World, origin: str, spec: str) -> Value:
        """What an `Import` means: usually a `Scope`, or `OUTSIDE` for a dependency."""
        return OUTSIDE

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        """Whether an `Import` that leads to no file is known to be of a dependency or of the
        standard library. Answers name the others as places where the graph may be blind."""
        return False

    def member(self, world: World, value: Value, name: str) -> Value:
        """The member `name` of a single, known value."""
        return world.plain_member(value, name)

    def stars(self, world: World, scope: str, name: str) -> Iterable[Declaration]:
        """Those `STAR`s of `scope` that may bring `name`, in their order."""
        return world.declared(scope, STAR)

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        """What `call` runs, given what its callee evaluates to. The edge goes to its symbol."""
        return world.choose(callee, call, env)

    def are_twins(self, world: World, symbols: Sequence[str]) -> bool:
        """Whether each is what a call runs in some build. Twins all get an edge, however many."""
        return False

    def is_undecided(self, callee: Value) -> bool:
        """Whether `select` found only what a call gives, so that the call counts as not bound."""
        return False

    def step(self, world: World, value: Value, name: str) -> Value:
        """What a `Step` makes of a single, known value: the result of its method `name`."""
        return world.result(world.member(value, name))

    def guess_step(self, world: World, value: Value, name: str) -> Value:
        """`step` for inference, where an index that is not known may pick any member."""
        return self.step(world, value, name)

    def accepts(self, world: World, parameter: Value, argument: Value) -> int | None:
        """How well an argument fits, from 3 (exactly) to 0 (not at all); `None` leaves it to
        the shared rule, which knows only of inheritance."""
        return None

    def special(self, world: World, form: AnyForm, env: Env | None) -> Value:
        """The value of the form in a `Special`. By default it is data, and stands for itself."""
        return form

    def implies_import(self, origin: str, used: str) -> bool:
        """Whether using a symbol of the file `used` imports it, where imports name no file."""
        return False


class Language(Protocol):
    """What each package under `synapse.languages` provides."""

    rules: Rules

    def extract(self, path: str, source: bytes, limits: Limits) -> Facts:
        """The facts of a source or configuration file, from its normalised bytes."""

    def prelude(self) -> Sequence[Declaration]:
        """As much of the standard library as it takes to follow values through it."""


@runtime_checkable
class Borrower(Protocol):
    """A `Language` that needs something of other files to read one, as C needs their macros."""

    def preface(self, path: str, source: bytes) -> Preface:
        """What a file lends and wants, as far as that shows without a grammar."""

    def borrow(self, world: World, path: str, wants: bytes) -> bytes:
        """The loan of a file, with no more in it than the file uses. `world` has only prefaces."""

    def extract(self, path: str, source: bytes, limits: Limits, loan: bytes = b"") -> Facts:
        """`Language.extract`, with a loan."""
