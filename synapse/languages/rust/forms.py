"""What only Rust can say. The walker and the manifest reader write these; the rules read them.

A `scope` is that of the module or block in which the thing is written. A `reference` is `&`, `&mut`
or nothing. `segments` are the names of a path; a leading `::` is an empty one.
"""

from synapse.facts.expressions import Expr, Special
from synapse.facts.forms import Aim, Form, tags_of


class RustForm(Form, frozen=True, tag=tags_of("rust")):
    """The base of all of them."""


class Path(RustForm, frozen=True):
    """`a::b::c` in code. Its last segment is sought in the namespace `space`."""

    scope: str
    space: str
    segments: tuple[str, ...]

    def spelling(self) -> str:
        return self.segments[-1]

    def aim(self) -> Aim:
        return Aim.FUNCTION if len(self.segments) == 1 else Aim.ANYTHING


class Foreign(RustForm, frozen=True):
    """A path that has left the project. It starts with the name of a crate."""

    segments: tuple[str, ...]


class Use(RustForm, frozen=True):
    """What `use a::b::c` brings in, in every namespace that has it."""

    scope: str
    segments: tuple[str, ...]

    def spelling(self) -> str:
        return self.segments[-1]


class Crate(RustForm, frozen=True):
    """`extern crate name`."""

    scope: str
    name: str


class ModuleFile(RustForm, frozen=True):
    """`mod name;`, which means the first of the `candidates` that exists."""

    scope: str
    candidates: tuple[str, ...]


class Private(RustForm, frozen=True):
    """An item that only its module, and those inside that, can import by a glob."""

    item: Expr

    def spelling(self) -> str:
        return self.item.form.spelling() if type(self.item) is Special else ""


class LastModule(RustForm, frozen=True):
    """The last module on the path of an import: where its `IMPORTS` edge ends."""

    use: Use


class PublicItems(RustForm, frozen=True):
    """All that `pub use module::*` exports."""

    module: Use


class ImplBlock(RustForm, frozen=True):
    """`impl<generics> trait for self_type`. Its items are declared in the scope `members`."""

    members: str
    reference: str
    generics: tuple[str, ...]
    self_type: Expr
    trait: Expr


class Site(RustForm, frozen=True):
    """Where and how a method is called, which decides what traits may supply it."""

    scope: str
    trait: str  # whose `impl` or declaration is around the call, if any
    reference: str | None = None  # that a receiver is, or `?` if that is not evident


class Takes(RustForm, frozen=True):
    """How a method takes `self`."""

    reference: str


class Method(RustForm, frozen=True):
    """`receiver.name`, as the callee of a call."""

    receiver: Expr
    name: str
    site: Site

    def spelling(self) -> str:
        return self.name

    def aim(self) -> Aim:
        return Aim.MEMBER


class Associated(RustForm, frozen=True):
    """`Owner::name`. Where `owner` is a trait, a call's first argument tells which `impl` runs."""

    owner: Expr
    name: str
    first_argument: Expr
    site: Site

    def spelling(self) -> str:
        return self.name


class Qualified(RustForm, frozen=True):
    """`<Owner as Trait>::name`."""

    owner: Expr
    trait: Expr
    name: str

    def spelling(self) -> str:
        return self.name


class Bound(RustForm, frozen=True):
    """A trait whose associated types are given, as in `Iterator<Item = Row>`."""

    trait: Expr
    names: tuple[str, ...]
    values: tuple[Expr, ...]


class Part(RustForm, frozen=True):
    """The `field` of `matched` that a pattern binds. The pattern starts with `constructor`."""

    constructor: Expr
    variant: str
    field: str
    matched: Expr

    def spelling(self) -> str:
        return self.field


class Completed(RustForm, frozen=True):
    """A type with holes, such as `Vec<_>`, and a value whose type fills them."""

    written: Expr
    inferred: Expr


class Package(RustForm, frozen=True):
    """A manifest's `[package]`: the name and root file of its library, and its edition."""

    library: str
    root: str
    edition: str  # empty if it is the workspace's


class Workspace(RustForm, frozen=True):
    """A manifest's `[workspace]`."""

    edition: str


class Dependency(RustForm, frozen=True):
    """An entry of `[dependencies]` or a table like it."""

    manifest: str = ""  # if it has a `path`
    package: str = ""  # the real name, if the entry's key is another
    inherited: bool = False  # from the workspace
