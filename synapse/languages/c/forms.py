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


class Copied(CForm, frozen=True):
    """`value` without its `const`, as a copy of it is."""

    value: Expr


class Const(CForm, frozen=True):
    """`const of`."""

    of: Expr


class Reference(CForm, frozen=True):
    """`of&` as a parameter or a result; with `movable`, `of&&`."""

    of: Expr
    movable: bool
    constant: bool = False


class Temporary(CForm, frozen=True):
    """As the type of a `Cast`: the value has no name. For a call, its `callee` has to tell."""

    is_call: bool = False
    callee: Expr = UNKNOWN


class Specialised(CForm, frozen=True):
    """The class of `instance`, or the specialisation that its arguments choose."""

    instance: Expr


class Specialisation(CForm, frozen=True):
    """`value` stands for the template `primary`, where that is given these `arguments`."""

    primary: Expr
    arguments: tuple[Expr, ...]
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
    mutable: bool = False  # a field that is not `const` where its object is


class Macro(CForm, frozen=True):
    """One `#define`."""

    path: str
    symbol: str
    function_like: bool
    conditional: bool


class Replacement(CForm, frozen=True):
    """What one `#define` stands for. `mentions` are the words in `body` that may be macros."""

    name: str
    path: str
    body: str
    conditions: tuple[str, ...]
    function_like: bool
    parameters: tuple[str, ...]
    variadic: bool  # the last parameter takes all further arguments
    mentions: tuple[str, ...]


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
