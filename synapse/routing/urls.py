"""URLs as routes and requests write them, and when the two match.

One reader takes every framework's spelling of a parameter, since they do not clash: `{id}`,
`{id:int}`, `:id`, `<int:id>`, `[id]`, a group of a regular expression, and the forms of each that
take the rest of the path.
"""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Final, NamedTuple

GAP: Final = "{*}"  # a piece of text that is not known; in a route, any number of segments
EVERY_METHOD: Final = frozenset({"ANY", "ALL"})

_BRACKETED = r"\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>|\((?:[^()]|\([^()]*\))*\)|\[+[^\[\]]*\]+"
_SEGMENT = re.compile(rf"(?:{_BRACKETED}|[^/])+")
_PARAMETER = re.compile(rf"(?:(?::\w+)?(?:{_BRACKETED})|:\w+|\\[dw]|\.(?=[*+])|\*\w*)[?*+]?")
_REST = re.compile(r"^\{?\*|\.\.\.|:path\}|^<path:|\.[*+]|^:\w+[*+]$")
_OPTIONAL = re.compile(r"\?\}?$")
_NUMBER = re.compile(r"^<int:|:(?:int|long)\b|[:(>{](?:\\+d|\[0-9\])\+[)}]")
_ORIGIN = re.compile(rf"(?:[a-zA-Z]+:|{re.escape(GAP)}:)?//([^/]*)")
_GAPS = re.compile(rf"(?:{re.escape(GAP)})+")
_OWN_HOST = re.compile(r"[^.]*|127\.[\d.]+|0\.0\.0\.0|.*\.localhost|host\.docker\.internal")
_MOST_SEGMENTS = 40


class Kind(IntEnum):
    """What a segment of a route takes. The higher one wins where two routes match."""

    REST = 0
    PARAMETER = 1
    NUMBER = 2
    MIXED = 3
    LITERAL = 4


class Segment(NamedTuple):
    """A mixed one, such as `{name}.json`, has `GAP` in its text for each parameter."""

    kind: Kind
    text: str = ""
    optional: bool = False


class Target(NamedTuple):
    """Where a request goes. With `unknown_start`, a host and some of the path may be missing."""

    segments: tuple[str, ...]
    host: str
    unknown_start: bool
    trailing_slash: bool

    @property
    def is_foreign(self) -> bool:
        """A name without a dot is this machine, or a service beside it."""
        return not _OWN_HOST.fullmatch(self.host.rpartition("@")[2].partition(":")[0])


def join(pieces: Iterable[str], *, trailing_slash: bool = True) -> str:
    """Prefixes and a path as one, with one slash at each joint."""
    whole = ""
    for piece in filter(None, pieces):
        if not whole:
            whole = piece
        elif piece != "/" or trailing_slash:
            whole = f"{whole.rstrip('/')}/{piece.removeprefix('^').lstrip('/')}"
    return whole


def rooted(path: str) -> str:
    """`path` with a leading slash, and without the anchors of a regular expression."""
    return "/" + path.removeprefix("^").removesuffix("$").lstrip("/")


def read_route(url: str, *, subtree: bool = False) -> tuple[Segment, ...]:
    """The segments of a route's whole URL."""
    texts = _SEGMENT.findall(rooted(url).removesuffix("{$}").removesuffix("/?"))[:_MOST_SEGMENTS]
    segments = tuple(map(_segment, texts))
    return (*segments, Segment(Kind.REST)) if subtree and url.endswith("/") else segments


def read_request(url: str) -> Target:
    """A request's URL, without its query."""
    path, host = _GAPS.sub(GAP, re.split(r"[?#]", url, maxsplit=1)[0]), ""
    unknown_start = path.startswith(GAP)
    if origin := _ORIGIN.match(path):
        host, path = origin[1], path[origin.end() :]
        unknown_start = host == GAP
    else:
        path = path.removeprefix(GAP)
    segments = tuple(segment for segment in path.split("/") if segment not in ("", "."))
    return Target(segments[:_MOST_SEGMENTS], host, unknown_start, path.endswith("/"))


def is_absolute(url: str) -> bool:
    """Whether a URL names its host, so that no base goes before it."""
    return bool(_ORIGIN.match(url))


def fit(route: Sequence[Segment], request: Sequence[str]) -> tuple[Kind, ...] | None:
    """How each segment of a request is matched, or `None` if the route does not take it."""
    # For each number of the request's segments that the route's so far can take, the best way.
    ways: dict[int, tuple[Kind, ...]] = {0: ()}
    for segment in route:
        further = dict(ways) if segment.optional or segment.kind is Kind.REST else {}
        for taken, way in ways.items():
            if segment.kind is Kind.REST:
                steps = [(Kind.REST,) * count for count in range(1, len(request) - taken + 1)]
            elif taken < len(request) and (kind := _takes(segment, request, taken)):
                steps = [(kind,)]
            else:
                continue
            for step in steps:
                end = taken + len(step)
                further[end] = max(further.get(end, ()), way + step)
        if not further:
            return None
        ways = further
    return ways.get(len(request))


def may_request(request: str, route: str) -> bool:
    """Whether a route could serve a request, whatever its gaps hold. Each has its method first."""
    (method, _, url), (own_method, _, own_url) = request.partition(" "), route.partition(" ")
    if method != own_method and EVERY_METHOD.isdisjoint((method, own_method)):
        return False
    target, segments = read_request(url), read_route(own_url)
    if fit(segments, target.segments) is not None:
        return True
    spelled = {segment.text for segment in segments}
    literals = [literal_of(each) for each in target.segments if not each.startswith(GAP)]
    return GAP in url.partition("?")[0] and all(each in spelled or "{" in each for each in literals)


def literal_of(request_segment: str) -> str:
    """The literal that a request's last segment may be: what follows it is often a query."""
    return request_segment.removesuffix(GAP)


@lru_cache(maxsize=4096)
def _segment(text: str) -> Segment:
    if _PARAMETER.fullmatch(text):
        if _REST.search(text):
            return Segment(Kind.REST)
        kind = Kind.NUMBER if _NUMBER.search(text) else Kind.PARAMETER
        return Segment(kind, optional=bool(_OPTIONAL.search(text)))
    plain = _PARAMETER.sub(GAP, text).replace("\\", "")
    return Segment(Kind.MIXED if GAP in plain else Kind.LITERAL, plain)


def _takes(segment: Segment, request: Sequence[str], place: int) -> Kind | None:
    given = request[place]
    if segment.kind is Kind.LITERAL:
        literal = literal_of(given) if place == len(request) - 1 else given
        if literal == segment.text:
            return Kind.LITERAL
        start, gap, end = given.partition(GAP)  # as `v{*}` may be `v2`
        may_be = gap and start and segment.text.startswith(start) and segment.text.endswith(end)
        return Kind.PARAMETER if may_be else None
    if segment.kind is Kind.MIXED:
        first, *_, last = segment.text.split(GAP)
        fits = given.startswith(first) and given.endswith(last) and given != first + last
        return Kind.MIXED if fits else None
    if segment.kind is Kind.NUMBER and "{" not in given:
        return Kind.NUMBER if given.isdigit() else None
    return Kind.PARAMETER
