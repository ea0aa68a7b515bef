"""Finding the blind spots of a symbol, which may be one that a diff has just removed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Final

from synapse.facts.file import EdgeKind
from synapse.languages import platform
from synapse.languages.strings import naming_strings
from synapse.model.decoding import decode
from synapse.model.ids import FUNCTION_KINDS
from synapse.model.records import BlindSpot, Symbol
from synapse.queries.blind_spots.naming import Sought
from synapse.queries.blind_spots.unread import Kind, UnreadFile, unread_files
from synapse.store.catalog import mentions
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot

MOST_SPOTS: Final = 20
_MOST_IN_A_FILE = 3
_NEVER_NAMED = "module", "section", "key", "route"
_CONTEXT = 200  # characters on either side of a name
_OPEN_TAG = re.compile(r"(?:\{\{|\{%|<%|\$\{|=\"?\{|(?<!\w)@(?=\w))(?:(?!\}\}|%[}>]|</).)*\Z", re.S)
_BETWEEN_STATEMENTS = re.compile(r";|\n(?:\w|\s*(?:import|from)\b)")
_TAKES_ALL = re.compile(r"\*\s*(?:$|from\b)|^\s*#\s*include")
_DOTTED_PATH = re.compile(r"[\w$./:#-]*[.:#]\Z")


def blind_spots(
    snapshot: Snapshot, symbol: Symbol, users: Iterable[str] = ()
) -> tuple[BlindSpot, ...]:
    """At most `MOST_SPOTS`, by their places. `users` are further files that use or used it."""
    sought = _sought(snapshot.catalog, symbol, users)
    if sought is None:
        return ()
    found = chain(
        _in_strings(snapshot.catalog, sought),
        _behind_imports(snapshot, sought),
        _in_unread_files(snapshot, sought),
    )
    return tuple(sorted(set(islice(found, MOST_SPOTS))))


def _sought(catalog: Catalog, symbol: Symbol, users: Iterable[str]) -> Sought | None:
    """`None` for what nothing outside its file names."""
    if symbol.kind in _NEVER_NAMED or "test" in symbol.tags or symbol.name.startswith("__"):
        return None
    namesakes = {n: s for n, s in catalog.named(symbol.name).items() if s.kind not in _NEVER_NAMED}
    own = [number for number, namesake in namesakes.items() if namesake.id == symbol.id]
    holders = catalog.numbered(e.target for e in catalog.edges_out_of(own, [EdgeKind.MEMBER_OF]))
    if any(holder.kind in FUNCTION_KINDS for holder in holders.values()):
        return None
    around = symbol.qualified_name.removesuffix(symbol.name).rstrip(".")
    owner = next((holder.name for holder in holders.values()), around.rpartition(".")[2])
    return Sought(symbol, owner, len(namesakes) == len(own), {*users, *catalog.files_linking(own)})


def _in_strings(catalog: Catalog, sought: Sought) -> Iterator[BlindSpot]:
    name = sought.symbol.name
    for path, language in mentions.files_quoting(catalog, name):
        source = catalog.source(path)
        lines = (
            source.count(b"\n", 0, string.offset) + 1
            for string in naming_strings(language, source)
            if string.name == name
            and (sought.is_looked_up_in if string.reflective else sought.is_named_by_path)(
                string.context
            )
        )
        for line in islice(lines, _MOST_IN_A_FILE):
            yield BlindSpot(path, line, "string", name)


def _behind_imports(snapshot: Snapshot, sought: Sought) -> Iterator[BlindSpot]:
    """The first line with its name, in each file that may import it and has no edge to it."""
    catalog, symbol = snapshot.catalog, sought.symbol
    home = catalog.files([symbol.file]).get(symbol.file)
    for path, language, spec in _importers(snapshot, sought):
        is_kin = home is None or platform(language) == platform(home.language)
        if not is_kin or path == symbol.file or path in sought.users:
            continue
        text = catalog.source(path).decode()
        use = next(_occurrences(symbol.name, text), None)
        if use is None:
            continue
        outermost = _occurrences(sought.owner or symbol.name, text)
        if spec:
            is_likely = any(_may_come_from(spec, match) for match in outermost)
        else:  # an extension method is used without the name of its type
            is_likely = any(outermost) or sought.is_distinctive
        if is_likely:
            yield BlindSpot(path, _line(text, use), "unresolved-import", symbol.name)


def _importers(snapshot: Snapshot, sought: Sought) -> Iterator[mentions.MissedImport]:
    """The failed imports that may be of its file. Those that a language traced have no `spec`."""
    catalog = snapshot.catalog
    for spec, importers in snapshot.cached(mentions, lambda: _by_spec(catalog)).items():
        if sought.is_imported_by(spec):
            yield from importers
    for path, language in mentions.files_missing(catalog, sought.symbol.file):
        yield mentions.MissedImport(path, language, "")


def _may_come_from(spec: str, name: re.Match[str]) -> bool:
    """Whether a name is in the import of `spec`, or is a member, or that import takes all names."""
    text = name.string
    for at in (match.start() for match in re.finditer(re.escape(spec), text)):
        line = text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0]
        between = text[min(at, name.start()) : max(at, name.start())]
        if _TAKES_ALL.search(line) or not _BETWEEN_STATEMENTS.search(between):
            return True
    return text[name.start() - 1 : name.start()] == "."


def _by_spec(catalog: Catalog) -> dict[str, list[mentions.MissedImport]]:
    by_spec: dict[str, list[mentions.MissedImport]] = {}
    for missed in mentions.missed_imports(catalog):
        by_spec.setdefault(missed.spec, []).append(missed)
    return by_spec


def _in_unread_files(snapshot: Snapshot, sought: Sought) -> Iterator[BlindSpot]:
    name = sought.symbol.name
    narrow, wide = name.encode(), name.encode("utf-16-le").rstrip(b"\0")
    for file in unread_files(snapshot):
        if narrow in file.data or (b"\0" in file.data[:4] and wide in file.data):
            text = decode(file.data)
            uses = (match for match in _occurrences(name, text) if _is_use(sought, file, match))
            for match in islice(uses, _MOST_IN_A_FILE):
                line = _line(text, match)
                yield BlindSpot(
                    file.path, line, "string" if file.is_indexed else "unread-file", name
                )


def _is_use(sought: Sought, file: UnreadFile, match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - _CONTEXT, 0) : match.start()]
    after = match.string[match.end() : match.end() + _CONTEXT]
    if file.kind is Kind.DATA:
        path = _DOTTED_PATH.search(before.rpartition(" ")[2])
        return path is not None and sought.is_named_by_path(path[0])
    if file.kind is Kind.TEMPLATE and not (after.startswith("(") or _OPEN_TAG.search(before)):
        return False
    return sought.is_used_between(before, after)


def _occurrences(name: str, text: str) -> Iterator[re.Match[str]]:
    """Those as a whole word. The pattern starts with the name, which makes the search fast."""
    word = re.escape(name)
    return re.finditer(rf"{word}(?<![\w$-]{word})(?![\w$-])", text)


def _line(text: str, match: re.Match[str]) -> int:
    return text.count("\n", 0, match.start()) + 1
