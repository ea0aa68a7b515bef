"""From the ways that people spell a symbol to the symbol."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from synapse.facts.file import Role
from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.ids import SymbolId, dotted_name
from synapse.model.records import Symbol
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot
from synapse.system.spelling import as_listed, composed, real
from synapse.system.terminal import one_line

_PLACE = re.compile(r"(?P<file>.+?):(?P<line>[0-9]{1,9})(?::[0-9]+)?", re.DOTALL)
_MOST_LISTED = 30


class Found(NamedTuple):
    """A symbol with its number in the generation's catalog."""

    number: int
    symbol: Symbol


def find(
    snapshot: Snapshot, spelling: str, successor: Callable[[str], str | None] = lambda _: None
) -> Found:
    """An id, `file:line`, a qualified name or a bare one. `successor` follows a former id."""
    spelling = storable(spelling)
    matches = _matches(snapshot, spelling, successor)
    if len(matches) == 1:
        return Found(*matches.popitem())
    if matches:
        ids = sorted(symbol.id for symbol in matches.values())
        raise SymbolLookupError(f"{spelling!r} is ambiguous; give one of{_listed(ids)}", ids)
    ids = _nearest(snapshot, spelling)
    advice = f"did you mean{_listed(ids)}" if ids else "`synapse search` finds one by its words"
    raise SymbolLookupError(f"there is no symbol {spelling!r}; {advice}", ids)


def in_file(snapshot: Snapshot, file: str | os.PathLike[str]) -> dict[int, Symbol]:
    """The symbols of a file in source order. A file that has none is an error that says why."""
    path = project_path(snapshot.root, file)
    if symbols := snapshot.catalog.in_file(path):
        return symbols
    reasons = [diagnostic.message for diagnostic in snapshot.catalog.diagnostics(path)]
    if not reasons and not os.path.lexists(os.path.join(snapshot.root, path)):
        reasons = ["there is no such file"]
    reason = reasons[0] if reasons else "it is ignored, new, or not in a language that is read"
    raise SymbolLookupError(f"{one_line(path)} is not indexed: {reason}")


def at_line(snapshot: Snapshot, file: str | os.PathLike[str], line: int) -> Found:
    """The innermost symbol on a line, which is the module if there is no other."""
    symbols = in_file(snapshot, file)
    around = [Found(n, s) for n, s in symbols.items() if s.start_line <= line <= s.end_line]
    if not around:
        module = next(iter(symbols.values()))
        raise SymbolLookupError(f"{module.file} has lines 1 to {module.end_line}, and no {line}")
    return min(reversed(around), key=lambda found: found.symbol.end_line - found.symbol.start_line)


def project_path(root: str, file: str | os.PathLike[str]) -> str:
    """An absolute path, or one relative to the root, as ids have it. The root itself is ""."""
    return as_listed(root, path_as_given(root, file))


def path_as_given(root: str, file: str | os.PathLike[str]) -> str:
    """`project_path`, with the names below the root in the case in which they were given."""
    whole = os.path.normpath(os.path.join(root, file))
    inside = os.path.join(root, "")
    if "\0" not in whole and not os.path.join(whole, "").startswith(inside):
        whole = real(whole)  # the root may have been reached through a link, or in another case
    if "\0" in whole or not os.path.join(whole, "").startswith(inside):
        raise InvalidInputError(f"{os.fspath(file)!r} is outside the project {root}")
    return storable(composed(whole[len(inside) :]).replace(os.sep, "/"))


def storable(text: str) -> str:
    """`text` without the lone surrogates that stand for undecodable bytes in arguments."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def _matches(
    snapshot: Snapshot, spelling: str, successor: Callable[[str], str | None]
) -> dict[int, Symbol]:
    catalog = snapshot.catalog
    try:
        symbol_id = SymbolId.parse(spelling)
    except InvalidInputError:
        named = _by_url(catalog, spelling) or _by_name(catalog, spelling)
        return named or _by_place(snapshot, spelling)
    live = catalog.find(symbol_id)
    if not live and (later := successor(str(symbol_id))):
        return catalog.find(SymbolId.parse(later))
    return live


def _by_url(catalog: Catalog, spelling: str) -> dict[int, Symbol]:
    """The routes whose method and whole URL these are."""
    if " /" not in spelling:
        return {}
    ids = {each.symbol for each in catalog.addresses(Role.SERVED) if each.text == spelling}
    return {n: s for each in ids for n, s in catalog.find(SymbolId.parse(each)).items()}


def _by_name(catalog: Catalog, spelling: str) -> dict[int, Symbol]:
    """A bare name, a qualified one, or one that starts with the modules around it."""
    # A name may hold dots and colons itself, as a route's does, so every tail is tried as one.
    dotted = spelling.replace("::", ".")
    tails = {spelling, dotted, *(dotted[dot.end() :] for dot in re.finditer(r"\.", dotted[:500]))}
    named = {number: symbol for tail in tails for number, symbol in catalog.named(tail).items()}
    if "." not in dotted:
        return named
    if qualified := {n: s for n, s in named.items() if s.qualified_name in (spelling, dotted)}:
        return qualified
    return {
        number: symbol
        for number, symbol in named.items()
        if f".{dotted_name(symbol.file, symbol.qualified_name)}".endswith(f".{dotted}")
    }


def _by_place(snapshot: Snapshot, spelling: str) -> dict[int, Symbol]:
    """`file:line`, or a file alone, which stands for its module."""
    if place := _PLACE.fullmatch(spelling):
        found = at_line(snapshot, place["file"], int(place["line"]))
        return {found.number: found.symbol}
    with suppress(InvalidInputError):
        symbols = snapshot.catalog.in_file(project_path(snapshot.root, spelling))
        return dict(islice(symbols.items(), 1))
    return {}


def _nearest(snapshot: Snapshot, spelling: str) -> list[str]:
    """The ids of a few symbols whose names are like a misspelt one."""
    from difflib import SequenceMatcher, get_close_matches

    parts = spelling[:300].split(":")
    name = (parts[1] if len(parts) > 2 and parts[1] else parts[-1]).rpartition(".")[2]
    names = get_close_matches(name, snapshot.catalog.names(), 5, 0.7)
    ranked = [
        (names.index(s.name), -SequenceMatcher(None, spelling[:300], s.id).ratio(), s.id)
        for near in names
        for s in list(snapshot.catalog.named(near).values())[:500]
    ]
    return [symbol_id for *_, symbol_id in sorted(ranked)[:5]]


def _listed(ids: list[str]) -> str:
    more = f"\n  and {len(ids) - _MOST_LISTED} more" if len(ids) > _MOST_LISTED else ""
    return ":" + "".join(f"\n  {one_line(i)}" for i in ids[:_MOST_LISTED]) + more
