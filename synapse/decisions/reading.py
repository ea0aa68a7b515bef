"""What a record says of itself, in the conventions of adr-tools, MADR and log4brains."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from blake3 import blake3

from synapse.languages.citing import linked_path
from synapse.model.knowledge import DecisionStatus

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^#{1,2}[ \t]+(.+?)[ \t#]*$|^(\S.*)\n={3,}[ \t]*$", re.MULTILINE)
_FIRST_SECTION = re.compile(r"status|context(?: and problem statement)?", re.IGNORECASE)
_NUMBERING = re.compile(r"\[?(?:ADR[- _#]?\d+\]?[\s:.–—-]*|\d+(?:[.:]|\s[–—-])\s+)", re.IGNORECASE)
_NUMBER = re.compile(r"(?:adr[-_]?)?0*(\d{1,6})(?!\d|-\d\d-\d\d)", re.IGNORECASE)
_STATUS_LINE = re.compile(r"^[\s>*_|-]*status[*_]*\s*[:|](.*)", re.IGNORECASE | re.MULTILINE)
_STATUS_SECTION = re.compile(
    r"^(?:#+\s*status\W*|status\n[-=]+)\n((?s:.*?))(?=^#|^.+\n[-=]{3}|\Z)",
    re.IGNORECASE | re.MULTILINE,
)
_REPLACED = re.compile(r"(?:super[sc]eded|replaced)[\s_-]by\b(.*)", re.IGNORECASE)
_REPLACES = re.compile(
    r"^[\s>*_|-]*(?:status\W*\w+\W+)?(?:super[sc]edes|replaces)\b(.*)", re.I | re.M
)
_STATUSES: dict[DecisionStatus, str] = {
    "superseded": r"super[sc]eded|replaced",
    "deprecated": r"deprecated|obsoleted?|retired",
    "rejected": r"rejected|declined|withdrawn|abandoned|not accepted",
    "proposed": r"proposed|proposal|draft|pending|(?:in|under) (?:review|discussion)",
    "accepted": r"accepted|approved|adopted|agreed|decided|implemented|active|final|amended",
}
_STATUS = re.compile("|".join(rf"\b(?P<{k}>{words})\b" for k, words in _STATUSES.items()), re.I)
_LINK = re.compile(r"\[[^\]]*\]\(<?([^)#>\s]+)[^)]*\)|([\w./-]+\.md)\b")
_LONGEST_ID = 200


class Reference(NamedTuple):
    """How one record names another: by its `path`, or else by its `number`."""

    path: str = ""
    number: int | None = None


class Written(NamedTuple):
    """What a record's file says. `listed` has the entries of its `symbols:` list."""

    title: str
    status: DecisionStatus
    supersedes: list[Reference]
    superseded_by: list[Reference]
    listed: list[str]


def read_record(path: str, text: str) -> Written:
    """Any Markdown will do: what it does not say is unknown."""
    matter = _FRONT_MATTER.match(text)
    front, body = (matter[1], text[matter.end() :]) if matter else ("", text)
    heading = _HEADING.search(body)
    title = " ".join(_values(front, "title", split=False)) or (
        heading and (heading[1] or heading[2])
    )
    if not title or _FIRST_SECTION.fullmatch(title):
        title = posixpath.splitext(posixpath.basename(path))[0]
    stated = _STATUS_LINE.search(front) or _STATUS_SECTION.search(body) or _STATUS_LINE.search(body)
    status = re.sub(r"<!--.*?-->|~~.*?~~", "", stated[1] if stated else "", flags=re.DOTALL)
    later = [*_REPLACED.findall(status), *_values(front, "super[sc]eded[_ -]?by")]
    earlier = [*_REPLACES.findall(body), *_values(front, "super[sc]edes")]
    later += re.findall(rf"(?im)^[\s>*_|-]*{_REPLACED.pattern}", body)
    successors = _references(path, later)
    is_replaced = bool(successors) or _REPLACED.search(status) is not None
    numbering = _NUMBERING.match(title)
    return Written(
        title[numbering.end() :] or title if numbering else title,
        "superseded" if is_replaced else _status(status),
        _references(path, earlier),
        successors,
        _values(front, "symbols") or _values(body, r"[*_ -]*symbols[*_]*"),
    )


def record_id(path: str) -> str:
    """Its path without the extension, in the characters that an id may have."""
    whole = quote(posixpath.splitext(path)[0])
    if len(whole) <= _LONGEST_ID:
        return whole
    return f"{whole[: _LONGEST_ID - 17]}-{blake3(path.encode()).hexdigest(8)}"


def number_of(path: str) -> int | None:
    """The number that a record's file name starts with. A date is none."""
    found = _NUMBER.match(posixpath.basename(path))
    return int(found[1]) if found else None


def _status(text: str) -> DecisionStatus:
    found = _STATUS.search(text)
    return next((status for status in _STATUSES if found and found[status]), "unknown")


def _values(text: str, key: str, split: bool = True) -> list[str]:
    """The value of a key, or the items of its list, in either of YAML's styles."""
    found = re.search(rf"(?im)^{key}:[*_]*(.*)((?:\n[ \t]*[-*] .*)*)", text)
    if found is None:
        return []
    inline = found[1].strip()
    items = re.findall(r"[-*] (.*)", found[2])
    if inline:
        is_list = split and "](" not in inline
        items = inline.strip("[]").split(",") if is_list else [inline]
    return [value for item in items if (value := item.strip().strip("`\"'"))]


def _references(origin: str, texts: list[str]) -> list[Reference]:
    found = []
    for text in texts:
        paths = [linked_path(origin, unquote(link or bare)) for link, bare in _LINK.findall(text)]
        numbers = re.findall(r"(?i)(?:ADR[- _#]?|^\W*|,\s*|and )(\d{1,6})\b(?!-\d)", text)
        found += [Reference(path, number_of(path)) for path in paths]
        found += [] if paths else [Reference(number=int(number)) for number in numbers]
    return found
