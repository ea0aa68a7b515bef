"""From mounts and prefixes to all that stands before the routes of each router."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from synapse.model.ids import file_of
from synapse.routing import forms as f
from synapse.routing import urls
from synapse.routing.terms import Surroundings, key_of, reduce, text_of

_MOST_WAYS = 64
_MOST_DEPTH = 40


class Way(NamedTuple):
    """One way down to a router: the prefixes, the namespaces and the routers along it."""

    prefixes: tuple[str, ...] = ()
    namespaces: tuple[str, ...] = ()
    routers: tuple[str, ...] = ()

    def then(self, lower: "Way") -> "Way":
        """This way, continued by `lower`."""
        return Way(
            self.prefixes + lower.prefixes,
            self.namespaces + lower.namespaces,
            self.routers + lower.routers,
        )


class _Link(NamedTuple):
    parent: str
    step: Way
    replaces: bool


class Mounts:
    """Complete once it is made, so that no answer depends on what was asked before."""

    def __init__(self, stated: Iterable[tuple[f.Mount | f.Prefix, Surroundings]]) -> None:
        self._own: dict[str, list[Way]] = {}
        self._links: dict[str, list[_Link]] = {}
        for form, around in stated:
            self._add(form, around)
        self._ways: dict[str, list[Way]] = {}
        for router in sorted(self._own.keys() | self._links.keys()):
            self._find_ways(router, ())

    def ways_to(self, router: str) -> list[Way]:
        """A router that is mounted nowhere is taken to be served from the root."""
        return self._ways.get(router) or [Way(routers=(router,))]

    def ways_to_route(self, route: f.Route, router: str) -> list[Way]:
        """`ways_to`, after the prefixes of the whole application, if the route has any."""
        ways = self.ways_to(router)
        for application in reversed(route.applications):
            if tops := self._prefixes_of(application, route):
                ways = [top.then(way) for top in tops for way in ways]
        return ways

    def _prefixes_of(self, application: str, route: f.Route) -> list[Way]:
        folder = file_of(route.symbol)
        while folder:
            folder = posixpath.dirname(folder)
            if usual := self._own.get(application_key(application, folder)):
                own = (self._own.get(application_key(application, each)) for each in route.owners)
                return next(filter(None, own), usual)
        return []

    def _add(self, form: f.Mount | f.Prefix, around: Surroundings) -> None:
        router = key_of(reduce(form.child if isinstance(form, f.Mount) else form.router, around))
        if not router:
            return
        path, namespace = reduce(form.path, around), reduce(form.namespace, around)
        if isinstance(form, f.Mount) and form.doubtful and type(path) is not str:
            path = None
        step = Way(
            () if path is None else (text_of(path),), (namespace,) if type(namespace) is str else ()
        )
        if isinstance(form, f.Prefix):
            self._own.setdefault(router, []).append(step)
        else:
            parent = key_of(reduce(form.parent, around))
            replaces = form.replaces and path is not None
            self._links.setdefault(router, []).append(_Link(parent, step, replaces))

    def _find_ways(self, router: str, below: tuple[str, ...]) -> list[Way]:
        if router in self._ways:
            return self._ways[router]
        own = [way._replace(routers=(router,)) for way in self._own.get(router) or [Way()]]
        below = (*below, router)
        ways: dict[Way, None] = {}
        for link in self._links.get(router, ()) if len(below) < _MOST_DEPTH else ():
            if link.parent in below:
                continue
            lowest = [way._replace(prefixes=()) for way in own] if link.replaces else own
            for above in self._find_ways(link.parent, below):
                ways.update(dict.fromkeys(above.then(link.step).then(way) for way in lowest))
        self._ways[router] = _without_repeats(ways or own)
        return self._ways[router]


def url_of(route: f.Route, pieces: Iterable[str]) -> str:
    """A route's prefixes and its path as one."""
    url = urls.join(pieces, trailing_slash=route.trailing_slash)
    for token, text in route.tokens:
        url = url.replace(token, text)
    return url


def application_key(application: str, place: str) -> str:
    """The router that stands for an application's routes in a folder, or in a definition."""
    return f"{application}@{place}"


def _without_repeats(ways: Iterable[Way]) -> list[Way]:
    """Ways that spell the same become one, which passes through the routers of all."""
    routers: dict[Way, dict[str, None]] = {}
    for way in ways:
        spelled = Way(tuple(filter(None, way.prefixes)), way.namespaces)
        routers.setdefault(spelled, {}).update(dict.fromkeys(way.routers))
    return [way._replace(routers=tuple(found)) for way, found in routers.items()][:_MOST_WAYS]
