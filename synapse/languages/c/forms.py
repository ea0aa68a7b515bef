"""What only C and C++ say: how a name is to be sought, and what is known of a declaration."""

from synapse.facts.expressions import UNKNOWN, Expr
from synapse.facts.forms import Form, tags_of


class CForm(Form, frozen=True, tag=tags_of("c")):
    """The base of this package's forms."""


class Lookup(CForm, frozen=True):
    """A bare name, sought in `places` and then outward from `namespace`, as the file `path` sees
    them. With `own_macros`, as if all the macros of that file were already defined."""

    mode: str
    path: str
    namespace: str
    name: str
    places: tuple[Expr, ...] = ()
    own_macros: bool = False

    def spelling(self) -> str:
        return self.name


class Within(CForm, frozen=True):
    """`owner::name`, where the owner is a namespace or a class."""

    owner: Expr
    mode: str
    path: str
    name: str

    def spelling(self) -> str:
        return self.name

    def is_static(self) -> bool:
        return True


class Under(CForm, frozen=True):
    """A lookup inside `#if`s, without the definitions that their `conditions` rule out."""

    conditions: tuple[str, ...]
    lookup: Lookup | Within

    def spelling(self) -> str:
        return self.lookup.name

    def is_static(self) -> bool:
        return self.lookup.is_static()


class Constructs(CForm, frozen=True):
    """The class of `instance`, as the callee of a construction."""

    instance: Expr


class Deduced(CForm, frozen=True):
    """What an `auto` variable holds: its first value, unless that is a named function."""

    value: Expr


class UnlessType(CForm, frozen=True):
    """The `f` of `(f)(x)`, which is a cast if `f` is a type."""

    value: Expr


class Overridden(CForm, frozen=True):
    """The virtual methods that a method of the class `owner` overrides."""

    owner: Expr
    signature: str
    name: str


class Entry(CForm, frozen=True):
    """One declaration or definition of a name. `owner` is its namespace or its class."""

    kind: str
    path: str
    value: Expr
    symbol: str = ""
    owner: Expr = UNKNOWN
    signature: str = ""  # tells a function from its overloads
    declared_only: bool = False  # its definition is elsewhere
    internal: bool = False  # `static`, or in an anonymous namespace


class Macro(CForm, frozen=True):
    """One `#define`."""

    path: str
    symbol: str
    function_like: bool
    conditional: bool


class Include(CForm, frozen=True):
    """An `#include`. `spec` starts with its `<` or `"`."""

    spec: str


class Opens(CForm, frozen=True):
    """The file has a block of this namespace."""

    namespace: str


class Uses(CForm, frozen=True):
    """`using namespace written;` in the namespace `around`."""

    around: str
    written: str


class Renames(CForm, frozen=True):
    """`namespace name = written;` in the namespace `around`."""

    around: str
    written: str
    name: str


class Compiled(CForm, frozen=True):
    """The `conditions` of the `#if`s around a definition."""

    conditions: tuple[str, ...]
