"""All that is known of one file, which depends on that file alone, and on what it borrows.

Facts come in parts that change apart. A line shift changes the outline and the site offsets. An
edit inside a function changes the body. Only a change to the declarations can move edges elsewhere.
"""

from enum import IntEnum, StrEnum
from typing import Final, NamedTuple

from msgspec import Struct, field

from synapse.facts.expressions import Expr
from synapse.facts.forms import Aim
from synapse.model.records import Diagnostic, Symbol

# The folder of the stubs that describe standard libraries. No project path starts with it.
PRELUDE: Final = "/"


class EdgeKind(IntEnum):
    """The edges between symbols. The numbers are stored."""

    MEMBER_OF = 0
    CALLS = 1
    REFERENCES = 2
    IMPORTS = 3
    EXPORTS = 4
    EXTENDS = 5
    IMPLEMENTS = 6
    OVERRIDES = 7
    DATA_FLOWS = 8
    LINKS_TO = 9
    ROUTES_TO = 10
    INVOKES_COMMAND = 11
    REQUESTS = 12


class FileState(NamedTuple):
    """What tells whether a file changed. While its `stamp` from `stat` holds, so does `digest`."""

    language: str
    digest: str
    stamp: str


class Definition(Struct, array_like=True, gc=False):
    """A symbol as its file has it. Offsets count bytes of the normalised source.

    `parent` is the place in the outline of the definition whose text holds this one; the module
    comes first and has -1.
    """

    id: str
    name: str
    qualified_name: str
    kind: str
    parent: int
    start: int
    end: int
    name_start: int
    signature: str = ""
    doc: str = ""
    tags: tuple[str, ...] = ()
    start_line: int = 0
    end_line: int = 0
    content_hash: str = ""

    def symbol(self, file: str) -> Symbol:
        return Symbol(
            self.id,
            file,
            self.name,
            self.qualified_name,
            self.kind,
            self.start_line,
            self.end_line,
            self.content_hash,
            self.signature,
            self.doc,
            self.tags,
        )


class Declaration(Struct, frozen=True, array_like=True, gc=False):
    """`name` means `value` in `scope`.

    `symbol` is set for a variable or a constant, and for anything else that a call only refers to.
    """

    scope: str
    name: str
    value: Expr
    symbol: str = ""


class Body(Struct, array_like=True, gc=False):
    """The places where a file uses names, without their positions.

    A site is a kind of edge, its source and the slot of its target. The source is a place in
    `symbols`, or `~slot` where it has to be resolved too.
    """

    symbols: list[str] = []
    slots: list[Expr] = []
    sites: list[tuple[int, int, int]] = []


class Facts(Struct):
    """One file. `offsets` has the start of each site's name, or -1 for a site with no text."""

    outline: list[Definition] = []
    declarations: list[Declaration] = []
    body: Body = field(default_factory=Body)
    offsets: list[int] = []
    diagnostics: list[Diagnostic] = []


class Preface(Struct):
    """What is read of a file before it is parsed: what it lends to others, and what it `wants`."""

    declarations: list[Declaration]
    wants: bytes


class Link(Struct, array_like=True, gc=False):
    """An edge that a file gives rise to, with the sites behind it."""

    kind: int
    source: str
    target: str
    confidence: float
    sites: list[int]


class Role(StrEnum):
    """What an `Address` is: where a route is served, or a request by what became of it."""

    SERVED = "served"
    LINKED = "linked"
    FOREIGN = "foreign"  # it names another host
    TIE = "tie"  # several routes serve it equally well
    UNMATCHED = "unmatched"  # no route serves it
    UNKNOWN = "unknown"  # too little of its URL can be read


class Address(Struct, frozen=True, array_like=True, gc=False):
    """A method and a whole URL, as in `GET /api/items`, that a symbol serves or requests."""

    symbol: str
    role: Role
    text: str
    site: int


class UnboundCalls(Struct, array_like=True, gc=False):
    """The calls of `name` in `caller` that have no known target."""

    name: str
    caller: str
    aim: Aim
    sites: list[int]


class Resolution(Struct, array_like=True, gc=False):
    """What a file's body comes to in its project.

    `lookups` packs the keys of all that was looked up, found or not: while none changes, neither
    does the rest. `static_calls` are the callers and methods between which no call is dispatched.
    `missed_imports` lead to no file, and are not known to be of a dependency. `missed_places` are
    the files and folders that a language's rules suspect to be behind such imports.
    `bundles` has the keys that it shares with other files.
    """

    links: list[Link] = []
    unbound: list[UnboundCalls] = []
    lookups: bytes = b""
    failure: str = ""
    addresses: list[Address] = []
    static_calls: list[tuple[str, str]] = []
    missed_imports: list[str] = []
    missed_places: list[str] = []
    bundles: list[bytes] = []
