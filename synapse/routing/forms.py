"""What a file states about routes and requests, and the terms in which it says so.

A term is a value as far as one file can tell: a text, a router, a client, or where to look for one.
`None` is a value that was left out, as an optional argument may be.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from synapse.facts.expressions import Expr
from synapse.facts.forms import ROUTING, Form, tags_of
from synapse.routing import SCOPES

# Scopes. In the first two, a declaration's name is that of the language that made it.
ROUTES: Final = SCOPES + "routes"
MOUNTS: Final = SCOPES + "mounts"  # and prefixes
HELD: Final = SCOPES + "held:"  # followed by a `Key`: what that variable, function or type holds

# Names in `HELD`, beside those of fields.
VALUE: Final = ""
RETURNED: Final = "()"
SENT: Final = "->"  # the requests that a function makes of its parameters


class RoutingForm(Form, frozen=True, tag=tags_of(ROUTING)):
    """The base of the terms and the statements."""


class Hole(RoutingForm, frozen=True):
    """A value that is only known when the program runs."""


HOLE: Final = Hole()


class Joined(RoutingForm, frozen=True):
    """Texts one after another: a template or a concatenation."""

    parts: tuple[Term, ...]


class Key(RoutingForm, frozen=True):
    """Something with an identity: a symbol by its id, a router, or a function without a name."""

    key: str


class Elsewhere(RoutingForm, frozen=True):
    """What a name means that the file does not define. Its language's rules will tell."""

    expr: Expr


class Parameter(RoutingForm, frozen=True):
    """Whatever is passed to `function` at a position, or by a name."""

    function: Term
    position: int
    name: str = ""
    default: str | None = None


class Record(RoutingForm, frozen=True):
    """Values by name, over those of `rest`. The arguments of a call go by "0", "1" and so on."""

    names: tuple[str, ...]
    values: tuple[Term, ...]
    rest: Term = None


class Field(RoutingForm, frozen=True):
    """`owner.name`. `written` is that whole expression, for an owner that is no record."""

    owner: Term
    name: str
    written: Elsewhere | None = None


class Result(RoutingForm, frozen=True):
    """What a call of one of the project's functions returns."""

    function: Term
    arguments: Record


class Fallback(RoutingForm, frozen=True):
    """`value`, or `default` where nothing is known of that."""

    value: Term
    default: Term


class Item(RoutingForm, frozen=True):
    """The variable of a loop over a list that the file writes out, by the number of that list."""

    loop: int


class Client(RoutingForm, frozen=True):
    """Something that sends requests to URLs under `base`.

    One that is `in_process` hands them straight to `application`, whatever host they name. With
    `open_base`, other code may have given it a base.
    """

    base: Term = None
    application: Term = None
    in_process: bool = False
    open_base: bool = False


class NamedUrl(RoutingForm, frozen=True):
    """The URL of the route that was registered under `name`, after its namespaces."""

    name: Term


Term: TypeAlias = (
    str
    | Hole
    | Joined
    | Key
    | Elsewhere
    | Parameter
    | Record
    | Field
    | Result
    | Fallback
    | Item
    | Client
    | NamedUrl
    | None
)


class Held(RoutingForm, frozen=True):
    """A term, as the value of a declaration."""

    term: Term


class Prefix(RoutingForm, frozen=True):
    """A router puts `path` before its routes, wherever it is mounted."""

    router: Term
    path: Term
    namespace: Term = None


class Mount(RoutingForm, frozen=True):
    """`parent` serves the routes of `child` under `path`.

    With `replaces`, a path takes the place of the child's own prefix. With `doubtful`, `path` may
    be something else, such as middleware, and counts only if it turns out to be text.
    """

    child: Term
    parent: Term
    path: Term = None
    namespace: Term = None
    replaces: bool = False
    doubtful: bool = False


class Route(RoutingForm, frozen=True):
    """The route with the id `symbol`.

    With `subtree`, a closing slash matches all below it. Without `trailing_slash`, the path "/"
    under a prefix is the prefix itself. `applications` name prefixes that the nearest folder above
    sets for all such routes, unless one of its `owners` does. A `private` route is a test's own,
    and only its file requests it.
    """

    symbol: str
    method: str
    router: Term
    path: Term
    name: Term = None
    subtree: bool = False
    trailing_slash: bool = True
    ignores_case: bool = False
    tokens: tuple[tuple[str, str], ...] = ()  # each with the text that it stands for in the URL
    applications: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    private: bool = False


class Handling(RoutingForm, frozen=True):
    """What a route leads to: the first function in each of `choices`, and what `calls` run.

    Where the choice is a class, it leads to those of its `members` too.
    """

    route: Route
    choices: tuple[tuple[Expr, ...], ...] = ()
    calls: tuple[Expr, ...] = ()
    members: tuple[str, ...] = ()


class Request(RoutingForm, frozen=True):
    """A request, sent by `client` if that turns out to be one, and else as `default_client` would.

    With no `default_client`, the call only looks like a request until `client` proves it. If it is
    of a function of the project that makes requests, `forwarded` counts in its place.
    """

    url: Term
    method: Term
    default_method: str
    client: Term
    default_client: Client | None
    language: str
    forwarded: Forwarded | None = None


class Forwarded(RoutingForm, frozen=True):
    """A call that hands a URL to a function, which may request it."""

    function: Term
    arguments: Record
