"""All the routes of a project by their whole URLs, and which of them serves a request."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from synapse.facts.file import Role
from synapse.model.ids import SymbolId, file_of
from synapse.routing import forms as f
from synapse.routing import urls
from synapse.routing.mounts import Mounts, Way, url_of
from synapse.routing.terms import Surroundings, key_of, reduce, text_of
from synapse.routing.urls import GAP, Kind, Segment, Target

_NAMESPACE_MARK = re.compile(r"[:.]")


class Served(NamedTuple):
    """A route at one of its whole URLs."""

    route: f.Route
    language: str
    url: str
    segments: tuple[Segment, ...]
    literals: tuple[str, ...]  # its literal segments, in lower case
    name: str
    way: Way

    def fit(self, target: Target, start: int = 0) -> tuple[Kind, ...] | None:
        """`urls.fit`, from one of the route's segments on."""
        given = [s.lower() for s in target.segments] if self.route.ignores_case else target.segments
        return urls.fit(self.segments[start:], given)


class Sent(NamedTuple):
    """A request, reduced. Its `method` is "" if that is not known."""

    method: str
    url: str | f.NamedUrl
    client: f.Client
    caller: str
    language: str

    @property
    def is_readable(self) -> bool:
        """Whether any of its path is known."""
        if isinstance(self.url, f.NamedUrl):
            return GAP not in text_of(self.url.name)
        target = urls.read_request(self.url)
        return GAP not in self.url or any(map(urls.literal_of, target.segments))


class Answer(NamedTuple):
    """`route` is an id if the request is linked. It is not `certain` if the URL's start is not."""

    outcome: Role
    route: str = ""
    certain: bool = True


def served(route: f.Route, language: str, mounts: Mounts, around: Surroundings) -> list[Served]:
    """A route at each URL that it is mounted under."""
    path, name = text_of(reduce(route.path, around)), reduce(route.name, around)
    if path == GAP:
        return []
    found = []
    for way in mounts.ways_to_route(route, key_of(reduce(route.router, around))):
        url = url_of(route, (*way.prefixes, path))
        segments = urls.read_route(
            url.lower() if route.ignores_case else url, subtree=route.subtree
        )
        label = _label(name, way) if type(name) is str else ""
        literals = tuple(s.text.lower() for s in segments if s.kind is Kind.LITERAL)
        found.append(Served(route, language, urls.rooted(url), segments, literals, label, way))
    return found


class Directory:
    """Routes are filed under their last literal segment, which a request must spell out."""

    def __init__(self, routes: Iterable[Served]) -> None:
        self._by_literal: dict[str, list[Served]] = {}
        self._by_name: dict[str, list[Served]] = {}
        for each in routes:
            self._by_literal.setdefault(each.literals[-1] if each.literals else "", []).append(each)
            if each.name:
                self._by_name.setdefault(each.name, []).append(each)

    def answer(self, sent: Sent) -> Answer:
        """The one route that serves a request, or why there is none."""
        if isinstance(sent.url, f.NamedUrl):
            name = text_of(sent.url.name)
            return Answer(Role.UNKNOWN) if GAP in name else _choose(self._named(sent, name), sent)
        target = urls.read_request(sent.url)
        if target.is_foreign and not sent.client.in_process:
            return Answer(Role.FOREIGN)
        if not sent.is_readable:
            return Answer(Role.UNKNOWN)
        literals = dict.fromkeys(["", *(urls.literal_of(s).lower() for s in target.segments)])
        filed = (each for literal in literals for each in self._by_literal.get(literal, ()))
        candidates = [each for each in filed if _is_open_to(each, sent)]
        if fitting := _best_fits(candidates, target, sent):
            return _choose(fitting, sent)._replace(certain=not target.unknown_start)
        if target.segments[-1:] == (GAP,):  # which may be only a query
            shorter = target._replace(segments=target.segments[:-1], trailing_slash=True)
            if fitting := [
                each for each in _best_fits(candidates, shorter, sent) if each.url[-1] == "/"
            ]:
                return _choose(fitting, sent)._replace(certain=False)
        if target.unknown_start or (sent.client.open_base and not target.host):
            return _choose(_fits_under_a_base(candidates, target), sent)._replace(certain=False)
        if sent.client.in_process:  # a test may start the application without its prefix
            prefixed = [each for each in candidates if each.route.applications]
            return _choose(_fits_under_a_base(prefixed, target), sent)
        return Answer(Role.UNMATCHED)

    def _named(self, sent: Sent, name: str) -> list[Served]:
        *namespaces, last = [name] if name in self._by_name else _NAMESPACE_MARK.split(name)
        named = [each for each in self._by_name.get(last, ()) if each.language == sent.language]
        found = [
            each
            for each in named
            if _is_open_to(each, sent) and set(filter(None, namespaces)) <= set(each.way.namespaces)
        ]
        if not namespaces:
            found = _preferring(
                found, lambda each: all(n.endswith("-") for n in each.way.namespaces)
            )
        return _preferring(found, lambda each: each.route.method == sent.method)


def _label(name: str, way: Way) -> str:
    """A namespace that ends in a dash starts the names in it, which have dashes throughout."""
    start = "".join(each for each in way.namespaces if each.endswith("-"))
    return start + name.replace("_", "-") if start else name


def _is_open_to(each: Served, sent: Sent) -> bool:
    method = each.route.method
    if sent.method and method != sent.method and method not in urls.EVERY_METHOD:
        return False
    if sent.client.in_process and each.language != sent.language:
        return False
    return not each.route.private or file_of(each.route.symbol) == file_of(sent.caller)


def _best_fits(candidates: list[Served], target: Target, sent: Sent) -> list[Served]:
    """Of the routes that take a URL, those that say most about it."""
    ranks: dict[int, tuple[object, ...]] = {}
    spelled = {urls.literal_of(segment).lower() for segment in target.segments}
    is_partly_spelled = any(GAP in s and not s.startswith(GAP) for s in target.segments)
    for place, each in enumerate(candidates):
        if not (is_partly_spelled or spelled.issuperset(each.literals)):
            continue  # which is much quicker to see than that it does not fit
        kinds = each.fit(target)
        if kinds is None:
            continue
        is_open_ended = any(segment.kind is Kind.REST for segment in each.segments)
        if kinds and max(kinds) < Kind.MIXED and (is_open_ended or target.unknown_start):
            continue  # a route that takes anything says nothing of this request
        same_ending = each.url.endswith("/") == target.trailing_slash
        own_method = each.route.method == sent.method
        nearness = _nearness(each, sent)
        ranks[place] = nearness, kinds, not is_open_ended, own_method, same_ending
    best = max(ranks.values(), default=None)
    return [candidates[place] for place, rank in ranks.items() if rank == best]


def _nearness(each: Served, sent: Sent) -> tuple[bool, bool]:
    """Whether the route is of the client's own application, and whether the caller registers it."""
    application = key_of(sent.client.application)
    route, caller = SymbolId.parse(each.route.symbol), SymbolId.parse(sent.caller)
    registers = route.file == caller.file and route.qualified_name.startswith(
        caller.qualified_name + "."
    )
    return bool(application) and application in each.way.routers, registers


def _fits_under_a_base(candidates: list[Served], target: Target) -> list[Served]:
    """The routes that take a URL once an unknown base has supplied their first segments."""

    def fits() -> Iterator[tuple[tuple[Kind, ...], Served]]:
        for each in candidates:
            for start in range(1, len(each.segments)):
                kinds = each.fit(target, start)
                if kinds and kinds[0] is Kind.LITERAL:
                    yield kinds, each

    found = list(fits())
    best = max((kinds for kinds, _ in found), default=None)
    return [each for kinds, each in found if kinds == best]


def _choose(fitting: list[Served], sent: Sent) -> Answer:
    if not fitting:
        return Answer(Role.UNMATCHED)
    file = file_of(sent.caller)
    fitting = _preferring(fitting, lambda each: file_of(each.route.symbol) == file)
    if sent.client.in_process:  # a test runs the application that it lies in
        nearest = max(_shared_folders(file, each) for each in fitting)
        fitting = [each for each in fitting if _shared_folders(file, each) == nearest]
    routes = {each.route.symbol for each in fitting}
    return Answer(Role.LINKED, routes.pop()) if len(routes) == 1 else Answer(Role.TIE)


def _preferring(routes: list[Served], is_better: Callable[[Served], bool]) -> list[Served]:
    return list(filter(is_better, routes)) or routes


def _shared_folders(file: str, each: Served) -> int:
    return len(posixpath.commonpath([file, file_of(each.route.symbol)]))
