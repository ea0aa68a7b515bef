"""The tools. Each is the record of its arguments, and its docstring is what the agent reads."""

import shlex
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Final, Literal

import msgspec
from msgspec import Meta, Struct

from synapse import Index
from synapse.mcp.answer import DEFAULT_BYTES, LEAST_BYTES, Section, listing
from synapse.model.agents import edit_text
from synapse.model.errors import InvalidInputError
from synapse.model.history import heat_text
from synapse.model.knowledge import Decision
from synapse.model.notes import Rune
from synapse.model.questions import ImpactRow
from synapse.model.records import BlindSpot, CallRow, Symbol
from synapse.system.terminal import one_line

Spelling = Annotated[str, Meta(description="id, file:line or name")]
Depth = Annotated[int, Meta(ge=1, le=20)]
_AUTHOR = "agent"


class Tool(Struct, forbid_unknown_fields=True, kw_only=True):
    """One call of a tool. A subclass's docstring and fields are what the agent is shown."""

    writes: ClassVar[bool] = False
    destroys: ClassVar[bool] = False

    @classmethod
    def summary(cls) -> str:
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def schema(cls) -> dict[str, Any]:
        own = msgspec.json.schema(cls)["$defs"][cls.__name__]
        for field in own["properties"].values():
            if "enum" in field:  # some models refuse a schema without a type
                field["type"] = "string"
            if not field.get("default", True):
                del field["default"]
        return {key: own[key] for key in ("type", "properties", "required")}

    def budget(self) -> int:
        return DEFAULT_BYTES

    def run(self, index: Index) -> list[Section]:
        raise NotImplementedError


class Question(Tool, kw_only=True):
    """A tool that only reads, and whose answer is cut to a size."""

    max_bytes: int = DEFAULT_BYTES

    def budget(self) -> int:
        return min(max(self.max_bytes, LEAST_BYTES), 1_000_000)


class Search(Question):
    """Find symbols by words of their names, paths, signatures and docs, best first. kind is
    function, method, class and so on; path is a folder or file."""

    query: str
    kind: str = ""
    path: str = ""
    limit: Annotated[int, Meta(ge=1, le=1000)] = 15

    def run(self, index: Index) -> list[Section]:
        found = index.search(self.query, kind=self.kind or (), path=self.path, limit=self.limit)
        if not found.symbols:
            return [Section("No symbol matches; try fewer or other words.")]
        more = "More match than these; raise limit, or narrow the search." * found.truncated
        return [listing("matches", [_signed(symbol) for symbol in found.symbols]), Section(more)]


class Outline(Question):
    """List the symbols of a file with their lines and signatures, without reading it."""

    file: str

    def run(self, index: Index) -> list[Section]:
        return [listing("symbols", [_signed(symbol) for symbol in index.symbols(self.file)])]


class Show(Question):
    """A symbol's source, callers, callees, other neighbours, runes and heat in one answer."""

    symbol: Spelling

    def run(self, index: Index) -> list[Section]:
        shown = index.show(self.symbol)
        heat = f", heat {heat_text(shown.heat)} from {shown.edits} commits" if shown.heat else ""
        tags = "".join(f" #{tag}" for tag in shown.symbol.tags)
        others = [
            f"{'<-' if n.direction == 'in' else '->'}{n.edge} {n.id}" for n in shown.neighbours
        ]
        return [
            Section(f"{_placed(shown.symbol)}{heat}{tags}"),
            _pending(shown.pending_commits, "heat"),
            _runes("runes", shown.runes),
            Section("source:", shown.source.split("\n"), weight=5, prose=True),
            _decisions(shown.decisions),
            listing("edited by", [one_line(edit_text(edit)) for edit in shown.agent_edits]),
            listing("callers", _calls(shown.callers)),
            _unbound(shown.unresolved_callers, "elsewhere have this name"),
            _blind_spots(shown.blind_spots),
            listing("callees", _calls(shown.callees)),
            _unbound(shown.unresolved_callees, "are made here"),
            listing("neighbours", list(map(one_line, others))),
        ]


class Impact(Question):
    """What could break if a symbol changes: its dependants by depth, the tests that reach it, its
    risk, and the runes on the way. direction out gives what it depends on."""

    symbol: Spelling
    depth: Depth = 2
    direction: Literal["in", "out", "both"] = "in"

    def run(self, index: Index) -> list[Section]:
        found = index.impact(self.symbol, self.depth, self.direction, self.budget() // 20)
        rows = [
            one_line(f"{row.depth} {row.edge} {row.id} L{row.line}{_doubt(row)}")
            for row in found.symbols
        ]
        return [
            Section(f"{_placed(found.symbol)}: risk {found.risk}, {found.risk_reason}"),
            _runes("runes", found.runes),
            listing("reached, by depth", rows, sum(found.reached), weight=4),
            listing("tests", _ids(found.tests), found.test_count),
            listing("entry points", _ids(found.flows), found.flow_count),
            _unbound(found.unresolved, "might also lead here"),
            _blind_spots(found.blind_spots),
        ]


class Changes(Question):
    """The work tree against a git revision (main... for a branch): changed symbols, uses that now
    break, tests to run, and runes to review. partners false reads no history."""

    revision: str = "HEAD"
    partners: bool = True

    def run(self, index: Index) -> list[Section]:
        found = index.changes(self.revision, partners=self.partners)
        broken = [
            f"{b.id} L{b.line} uses {b.target}"
            + (f": {b.detail}" if b.detail else f", now {b.became or 'gone'}")
            + ("" if b.certain else " (uncertain)")
            for b in found.broken
        ]
        changed = [
            s.id + (f" (was {s.former_signature})" if s.former_signature else "")
            for s in found.changed
        ]
        renamed = [f"{s.former_id} -> {s.id}{' (edited)' * s.edited}" for s in found.renamed]
        partners = [f"{p.id} with {p.partner_of} in {p.count} commits" for p in found.partners]
        outdated = [
            f"{c.file}:{c.line} {c.text}, now {c.became or 'gone'}" for c in found.outdated_docs
        ]
        advice = [f"{row.id} {row.score:.0%}: {row.reasons[0]}" for row in found.forecast]
        unread = [f"{d.path}: {d.message}" for d in found.diagnostics]
        commands = [f"in {each.cwd}: {shlex.join(each.argv)}" for each in found.commands]
        sections = [
            listing("broken", list(map(one_line, broken)), weight=3),
            _blind_spots(found.blind_spots),
            listing("changed", list(map(one_line, changed)), weight=2),
            listing("renamed", list(map(one_line, renamed))),
            listing("added", _ids(found.added)),
            listing("removed", _ids(found.removed)),
            listing("tests to run", _ids(found.tests), weight=2),
            listing("commands that run them", list(map(one_line, commands))),
            listing("reached by no test", _ids(found.untested) if found.test_total else []),
            _runes("runes to review", found.runes),
            _decisions(found.decisions),
            listing("docs that are now out of date", list(map(one_line, outdated))),
            listing("untouched, but usually changed too", list(map(one_line, partners))),
            listing("may have to change too (advice)", list(map(one_line, advice))),
            _pending(found.pending_commits, "partners"),
            listing("not fully read, so tests may be missing", list(map(one_line, unread))),
        ]
        nothing = Section(one_line(f"No symbol differs from {self.revision}."))
        return sections if any(section.heading for section in sections) else [nothing]


class Cypher(Question):
    """One read-only Cypher statement. Nodes: File(path), Symbol(id, file, name, qualified_name,
    kind, start_line, end_line). Edges: DEFINES from File; CALLS, REFERENCES, IMPORTS, EXPORTS,
    MEMBER_OF, EXTENDS, IMPLEMENTS, OVERRIDES, DATA_FLOWS, LINKS_TO, ROUTES_TO, REQUESTS,
    INVOKES_COMMAND."""

    query: str

    def run(self, index: Index) -> list[Section]:
        table = index.cypher(self.query)
        rows = [msgspec.json.encode(row).decode() for row in table.rows]
        more = f"The query was stopped at {len(rows)} rows." if table.truncated else ""
        heading = one_line(f"{len(rows)} rows of {', '.join(table.columns)}:")
        return [Section(heading, rows, prose=True), Section(more)]


class Recall(Question):
    """The runes (notes) on a symbol and its neighbours, nearest and hottest first. Give a symbol
    or any text. A stale rune's code has changed since; an orphaned one's is gone."""

    symbol: Annotated[str, Meta(description="id, file:line, name, or any text")]
    depth: Annotated[int, Meta(ge=0, le=20)] = 2

    def run(self, index: Index) -> list[Section]:
        found = index.recall(self.symbol, depth=self.depth, limit=self.budget() // 40)
        rows = [_rune(rune, f", distance {rune.distance}") for rune in found.runes]
        runes = listing("runes", rows, found.total, weight=8, prose=True)
        return [
            runes if rows else Section("No rune."),
            _decisions(found.decisions),
            listing("taken to mean", _ids(found.about)),
        ]


class Remember(Tool):
    """Attach a rune to a symbol: a lasting note on what the code cannot say, such as a reason or a
    trap. It follows renames and moves."""

    writes: ClassVar[bool] = True
    symbol: Spelling
    text: str
    tags: list[str] = []

    def run(self, index: Index) -> list[Section]:
        rune = index.runes.add(self.symbol, self.text, self.tags, _AUTHOR)
        return [Section(one_line(f"Rune {rune.id} is on {rune.symbol}."))]


class Revise(Tool):
    """Tend a rune by its id: confirm that a stale one still holds, edit its text, move it to a
    symbol, or remove it."""

    writes: ClassVar[bool] = True
    destroys: ClassVar[bool] = True
    rune: str
    action: Literal["confirm", "edit", "move", "remove"]
    text: str = ""
    symbol: str = ""

    def run(self, index: Index) -> list[Section]:
        if self.action == "edit" and self.text:
            rune = index.runes.edit(self.rune, self.text)
        elif self.action == "move" and self.symbol:
            rune = index.runes.move(self.rune, self.symbol)
        elif self.action == "confirm":
            rune = index.runes.confirm(self.rune)
        elif self.action == "remove":
            return [_runes("removed", [index.runes.remove(self.rune)])]
        else:
            raise InvalidInputError("edit needs a text, and move a symbol")
        return [_runes("revised", [rune])]


TOOLS: Final[dict[str, type[Tool]]] = {
    f"synapse_{tool.__name__.lower()}": tool
    for tool in (Search, Outline, Show, Impact, Changes, Cypher, Recall, Remember, Revise)
}


def _placed(symbol: Symbol) -> str:
    return one_line(f"{symbol.id} L{symbol.start_line}-{symbol.end_line}")


def _signed(symbol: Symbol) -> str:
    signature = symbol.signature if len(symbol.signature) < 120 else f"{symbol.signature[:119]}…"
    return f"{_placed(symbol)} {one_line(signature)}".rstrip()


def _ids(symbols: Iterable[Symbol | str]) -> list[str]:
    return [one_line(each if isinstance(each, str) else each.id) for each in symbols]


def _calls(rows: Iterable[CallRow]) -> list[str]:
    return [one_line(f"{row.id} L{','.join(map(str, row.lines))}{_doubt(row)}") for row in rows]


def _doubt(row: CallRow | ImpactRow) -> str:
    if row.inferred:
        return " (inferred)"
    return " (uncertain)" if row.confidence < 1 else ""


def _pending(commits: int, what: str) -> Section:
    return Section(f"{commits} commits are not yet read for {what}" if commits else "")


def _unbound(count: int, what: str) -> Section:
    return Section(f"Calls with no known target that {what}: {count}." if count else "")


def _blind_spots(spots: Iterable[BlindSpot]) -> Section:
    rows = [one_line(f"{spot.file}:{spot.line} {spot.name} ({spot.reason})") for spot in spots]
    return listing("blind spots, which name it without an edge", rows, weight=2)


def _decisions(decisions: Iterable[Decision]) -> Section:
    return listing("decisions", [one_line(f"{each.title} ({each.path})") for each in decisions])


def _runes(title: str, runes: Iterable[Rune]) -> Section:
    return listing(title, [_rune(rune) for rune in runes], weight=3, prose=True)


def _rune(rune: Rune, note: str = "") -> str:
    """On one line, so that no text can pass for another part of the answer."""
    heirs = f" (perhaps now {', '.join(rune.candidates[:3])})" if rune.candidates else ""
    tags = "".join(f" #{tag}" for tag in rune.tags)
    return one_line(f"[{rune.id}, {rune.status}{note}] {rune.symbol}{heirs}{tags}: {rune.text}")
