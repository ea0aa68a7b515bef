"""What TypeScript and JavaScript need to say beyond the shared expressions."""

from synapse.facts.expressions import Expr
from synapse.facts.forms import Aim, Form, tags_of


class ScriptForm(Form, frozen=True, tag=tags_of("typescript")):
    """The base of this language's forms. `rules.py` evaluates them."""


class Global(ScriptForm, frozen=True):
    """A name that its file does not declare. It is sought under each of the scope `prefixes`."""

    prefixes: tuple[str, ...]
    name: str
    origin: str

    def spelling(self) -> str:
        return self.name

    def aim(self) -> Aim:
        return Aim.FUNCTION


class Required(ScriptForm, frozen=True):
    """What `require` gives for a module."""

    module: Expr


class AllExports(ScriptForm, frozen=True):
    """Everything that `export * from` a module passes on."""

    module: Expr


class Record(ScriptForm, frozen=True):
    """An object literal of plain data. Its own `keys` win over what it `spreads`."""

    keys: tuple[str, ...]
    values: tuple[Expr, ...]
    spreads: tuple[Expr, ...] = ()


class Parameter(ScriptForm, frozen=True):
    """The type that a function expects at a position."""

    function: Expr
    position: int


class Defined(ScriptForm, frozen=True):
    """The definition that `value` names. An instance is none, so no edge goes to its type."""

    value: Expr


class Narrowed(ScriptForm, frozen=True):
    """`value` where a test has shown that it is of the type `tested`, or that it is not."""

    value: Expr
    tested: Expr
    holds: bool


class Literals(ScriptForm, frozen=True):
    """The spellings of the values that a field may hold, as in `kind: "circle" | "oval"`."""

    spellings: tuple[str, ...]


class Discriminated(ScriptForm, frozen=True):
    """`value` where a test has shown that its field `key` holds one of `spellings`, or none."""

    value: Expr
    key: str
    spellings: tuple[str, ...]
    holds: bool


class Augmentation(ScriptForm, frozen=True):
    """`declare module` gives the interface `target` the members of `addition`."""

    target: Expr
    addition: Expr


class HandedOut(ScriptForm, frozen=True):
    """A `callback` under the key `name`, somewhere in the value of the variable `holder`."""

    callback: Expr
    name: str
    holder: Expr


class Provider(ScriptForm, frozen=True):
    """`value` is what is injected for `token`."""

    token: Expr
    value: Expr


class Injected(ScriptForm, frozen=True):
    """A parameter or a field of the type `declared`, under `@decorator(token)`."""

    decorator: Expr
    spelling_of_token: str
    token: Expr
    declared: Expr


class GlobalComponent(ScriptForm, frozen=True):
    """A tag in the template of `origin` that the file does not import."""

    origin: str
    name: str


class Registered(ScriptForm, frozen=True):
    """A `value` that the file `origin` offers to all others: by a call, or by where it lies."""

    origin: str
    value: Expr
    by_convention: bool


class Setting(ScriptForm, frozen=True):
    """The texts under one key of a configuration file."""

    texts: tuple[str, ...]


class PathMapping(ScriptForm, frozen=True):
    """One entry of `paths`, `exports` or `imports`. A `*` in `pattern` is copied to `targets`.

    In a package's tables, `conditions` has the environment that each target is for, or "".
    """

    pattern: str
    targets: tuple[str, ...]
    conditions: tuple[str, ...] = ()
