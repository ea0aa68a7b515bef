"""The tables that describe libraries: `<package>/libraries/<name>.toml`, named as stubs are.

A table counts in the files that import its library; `any.toml` counts in all. Each entry describes
calls or decorators, and says where their arguments are by *selectors*:

    "0", "-1"      an argument by position        "prefix"     by keyword
    "1.method"     a field of an argument         "receiver"   what the call is made on
    "0|path"       the first that is there        "*"          all arguments, for a `child`
    "@Route"       the argument of the decorator of that name beside it
    "$options"     the variable of that name
    "extension"    the receiver, as an extension method with the call's name gets it
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import Final, Literal

from msgspec import Struct, field, toml

from synapse.languages.libraries import libraries_folder, library_files, names_around

EVERY_FILE: Final = "any"
ANY_NAME: Final = "*"
ITSELF: Final = "()"  # the name of a call of the receiver itself

# The kinds of value that `on` can name, beside those that entries give.
LIBRARY: Final = "library"  # imported from the table's library
DERIVED: Final = "derived"  # anything else that came from a library with a table
GLOBAL: Final = "global"  # no receiver, and a name that the file neither defines nor imports
TEXT: Final = "text"
OWN: Final = "own"
UNKNOWN: Final = "unknown"
ROUTER: Final = "router"
CLIENT: Final = "client"


class Entry(Struct, kw_only=True, forbid_unknown_fields=True):
    """The calls that are named one of `names`, made `on` a value of one of those kinds.

    A receiver of unknown kind will do if its text matches the pattern `receiver`. An entry
    that `decorates` is for decorators alone. The selectors in `needs` must all find something,
    and those in `when` an argument, or nothing, whose text matches that pattern. `header` and
    `owner` are patterns for the start of the decorated definition and of its class.
    """

    names: list[str]
    on: tuple[str, ...] = (LIBRARY,)
    receiver: str = ""
    decorates: Literal["", "class", "function"] = ""
    needs: list[str] = []
    when: dict[str, str] = field(default_factory=dict)
    header: str = ""
    owner: str = ""


class TextEntry(Entry, kw_only=True):
    """Makes a URL of `text` and the arguments after it.

    `printf` and `braces` fill in a template, `path` puts slashes between them all, `same` changes
    nothing, and `route` looks up a route by its name. `separator` puts `text` between the items
    of a list.
    """

    style: Literal["printf", "braces", "path", "same", "route", "separator"]
    text: str = "0"


class RouterEntry(Entry, kw_only=True):
    """Makes a router with a `prefix`, inside the receiver if that is a router.

    It is handed to the function `callback`, and serves what `child` does.
    """

    prefix: str = ""
    namespace: str = ""
    callback: str = ""
    child: str = ""
    gives: str = ROUTER


class PrefixEntry(Entry, kw_only=True):
    """Gives a prefix, which is `start` and what `prefix` finds, to the receiver or the class.

    With `application`, it is for the routes that name this among their `applications`: all those in
    and below the file's folder, or as a decorator only its own. One that `continues` lets the next
    entry fit too. With `covers_bases`, it is also for the routes that the class inherits.
    """

    prefix: str = ""
    start: str = ""
    application: str = ""
    continues: bool = False
    covers_bases: bool = False


class MountEntry(Entry, kw_only=True):
    """Serves the router `child`, or the one that the function `callback` is given, under `prefix`.

    With `certain`, the file must show that the child is a router. See `forms.Mount` for the rest.
    """

    child: str = ""
    callback: str = ""
    prefix: str = ""
    namespace: str = ""
    certain: bool = False
    replaces: bool = False
    doubtful: bool = False


class HandlerEntry(Entry, kw_only=True):
    """Pairs `handler` with the method in its name, for a route to take as its own handler."""

    handler: str = "0"


class RouteEntry(Entry, kw_only=True):
    """Registers a route for each of `path` and of `method`. A decorator's handler is its function.

    Where `method` finds nothing, it is `default_method`, or else the one in the call's name. `name`
    is what `route` texts look up; with `named_after_handler` it has a default. A path that matches
    `absolute` takes no prefix, and loses what matched. With `path_after_handler` the path has a
    default too, and `path_around` goes before and after it. With `inherits_prefix`, a class that
    has no prefix takes that of its base. Unless a name `is_distinct`, a call on an unknown receiver
    needs a path that starts with a slash.
    """

    path: str = ""
    handler: str = ""
    method: str = ""
    default_method: str = ""
    name: str = ""
    named_after_handler: bool = False
    path_after_handler: bool = False
    path_around: tuple[str, str] = ("", "")
    absolute: str = ""
    applications: tuple[str, ...] = ()
    subtree: bool = False
    inherits_prefix: bool = False
    is_distinct: bool = False


class ResourceRoute(Struct, forbid_unknown_fields=True):
    """One route of a resource, which those `members` of its class serve."""

    path: str
    name: str
    members: list[str]


class ResourceEntry(Entry, kw_only=True):
    """Serves the class `child` under `prefix`: by the usual `routes`, and by those of its methods.

    The names of them all start with `name` and a dash.
    """

    prefix: str
    child: str
    name: str
    routes: list[ResourceRoute]


class ClientEntry(Entry, kw_only=True):
    """Makes a client. See `forms.Client`."""

    base: str = ""
    application: str = ""
    in_process: bool = False
    open_base: bool = False
    gives: str = CLIENT


class RequestEntry(Entry, kw_only=True):
    """Sends a request. On an `unknown` receiver it counts only if that proves to be a client."""

    url: str = "0"
    method: str = ""
    default_method: str = ""
    in_process: bool = False
    open_base: bool = False


class FileEntry(Struct, forbid_unknown_fields=True):
    """Each of the `exports` of a file whose path matches `pattern` is a route.

    Its URL is the group that matched, without what matches `unspelled`.
    """

    pattern: str
    exports: list[str]
    unspelled: str = "$^"


class Table(Struct, kw_only=True, forbid_unknown_fields=True, dict=True, eq=False):
    """One library. Its entries are tried in the order of the lists here, and the first fit wins."""

    like: str = ""  # another table, which stands for this one
    includes: list[str] = []  # other tables, whose entries and types are this one's too
    mentions: list[str] = []  # patterns for more places to read; a literal start makes one fast
    types: dict[str, str] = field(default_factory=dict)  # the kind of a value of each type
    leading_slash: bool = True  # whether the name of a route is given one
    trailing_slash: bool = True  # see `forms.Route`
    ignores_case: bool = False
    # What stands in a path for the name of the class or the function, and what the name loses.
    class_token: tuple[str, str] | None = None
    function_token: tuple[str, str] | None = None
    handler_method: str = ""  # the method that serves, where a handler is an object
    handler_adapters: list[str] = []  # methods that make a handler of their receiver
    handler_members: list[str] = []  # the methods that serve, where a handler is a class
    router_member: str = ""  # the member of a router that stands for it
    routes_variable: str = ""  # the variable in which a module lists its routes
    namespace_variable: str = ""  # the variable by which a module names its routes' namespace
    files: list[FileEntry] = []
    texts: list[TextEntry] = []
    routers: list[RouterEntry] = []
    prefixes: list[PrefixEntry] = []
    mounts: list[MountEntry] = []
    handlers: list[HandlerEntry] = []
    resources: list[ResourceEntry] = []
    routes: list[RouteEntry] = []
    clients: list[ClientEntry] = []
    requests: list[RequestEntry] = []

    def entries_named(self, name: str) -> list[Entry]:
        """Those that may describe a call of `name`, in order."""
        return self._by_name.get(name, []) + self._by_name.get(ANY_NAME, [])

    @cached_property
    def words(self) -> re.Pattern[bytes] | None:
        """Finds the names that the table has a use for. A text alone is of no use."""
        names = {n for e in self._entries() if type(e) is not TextEntry for n in e.names}
        names |= {*self.types, self.routes_variable, self.namespace_variable}
        spelled = "|".join(sorted(filter(str.isidentifier, names)))
        return re.compile(rf"\b(?:{spelled})\b".encode()) if spelled else None

    @cached_property
    def routing_words(self) -> set[str]:
        """The names by which a call or a variable has a part in a route, decorators aside."""
        calls = (e for e in self._entries() if not e.decorates)
        names = {n for e in calls if type(e) not in _REQUESTING for n in e.names}
        return names | {*self.types, self.routes_variable, self.namespace_variable}

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self._entries():
            for name in entry.names:
                found.setdefault(name, []).append(entry)
        return found

    def _entries(self) -> Iterator[Entry]:
        for section in _SECTIONS:
            yield from getattr(self, section)


_REQUESTING = (TextEntry, ClientEntry, RequestEntry)
_SECTIONS = (
    "texts",
    "routers",
    "prefixes",
    "mounts",
    "handlers",
    "resources",
    "routes",
    "clients",
    "requests",
)


@lru_cache(maxsize=4096)
def table_for(language: str, origin: str) -> Table | None:
    """The table of the library that `origin` is, or is a part of."""
    return next(
        (table(language, n) for n in names_around(origin) if n in table_names(language)), None
    )


@cache
def table_names(language: str) -> frozenset[str]:
    """The libraries that a language has tables for."""
    return frozenset(library_files(libraries_folder(language), ".toml"))


@cache
def table(language: str, name: str) -> Table:
    """One of `table_names`, read when it is first needed."""
    read = toml.decode((libraries_folder(language) / f"{name}.toml").read_bytes(), type=Table)
    if read.like:
        return table(language, read.like)
    for included in (table(language, other) for other in read.includes):
        read.types = included.types | read.types
        for section in _SECTIONS:
            setattr(read, section, getattr(read, section) + getattr(included, section))
    return read
