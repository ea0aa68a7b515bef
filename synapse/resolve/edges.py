"""From a file's sites to its edges."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synapse.facts.expressions import (
    Attr,
    Call,
    Cast,
    Either,
    Expr,
    Import,
    Item,
    Local,
    Outside,
    Scope,
    Step,
    form_of,
)
from synapse.facts.file import PRELUDE, Body, EdgeKind, Link, Resolution, UnboundCalls
from synapse.facts.forms import Aim
from synapse.facts.language import Language
from synapse.facts.values import Class, Closure, Instance, Named, Several, Value, options, symbol_of
from synapse.model.ids import FUNCTION_KINDS, file_of, kind_of, module_id
from synapse.model.records import INFERRED
from synapse.resolve import members, spelling
from synapse.resolve.evaluator import MOST_STEPS, Evaluator
from synapse.resolve.http import HttpLinker
from synapse.resolve.project import Project
from synapse.resolve.untyped import UntypedCalls
from synapse.routing.forms import RoutingForm

CERTAIN = 1.0
ONE_OF_SEVERAL = 0.7  # twins under `if` and `else`, a union's sides, overloads that all fit
MOST_CALL_TARGETS = 4  # more than that is no answer, and the site counts as unbound

_NO_SITE = -1  # for an edge that stands at no one place in the text
_CALLS, _REFERENCES, _IMPORTS = map(int, (EdgeKind.CALLS, EdgeKind.REFERENCES, EdgeKind.IMPORTS))


def resolve(project: Project, language: Language, body: Body) -> Resolution:
    """The edges that one file gives rise to."""
    world = Evaluator(project, language, body.slots)
    untyped, inference = language.rules.untyped, None
    if untyped and body.symbols and untyped.files.search(path := file_of(body.symbols[0])):
        inference = UntypedCalls(world, untyped, path)
    return _Linker(world, inference, body).run()


class _OpenCall(NamedTuple):
    """A call with no certain target. One that `is_counted` is unbound unless one is inferred."""

    site: int
    caller: str
    slot: int
    is_counted: bool


class _Linker:
    def __init__(self, world: Evaluator, inference: UntypedCalls | None, body: Body) -> None:
        self.world, self.inference, self.body = world, inference, body
        self.links: dict[tuple[int, str, str], Link] = {}
        self.unbound: dict[tuple[str, str, Aim], list[int]] = {}
        self.static: set[int] = set()  # the slots of calls such as `Base.run(self)`
        self.missed_imports: set[str] = set()
        self.open: list[_OpenCall] = []
        self.called: dict[int, list[str]] = {}  # by slot
        self.named: dict[int, list[str]] = {}
        self.http = HttpLinker(world)

    def run(self) -> Resolution:
        world, symbols = self.world, self.body.symbols
        for site, (kind, owner, slot) in enumerate(self.body.sites):
            world.steps = MOST_STEPS
            if kind == _CALLS:
                self.call(site, symbols[owner], slot)
            elif kind == _REFERENCES:
                if (targets := self.named.get(slot)) is None:
                    targets = self.named[slot] = _referred(world.slot(slot))
                if targets:
                    self.add(kind, symbols[owner], targets, site, _confidence(targets))
            elif owner >= 0 and kind != _IMPORTS and type(known := world.slots[slot]) is Scope:
                self.add(kind, symbols[owner], _symbols_in(known), site, CERTAIN)
            else:
                for source in self.sources(owner):
                    self.relate(kind, source, slot, site)
        for call in self.open:
            self.close(call)
        self.data_flows()
        self.implied_imports()
        unbound = [UnboundCalls(*key, sites) for key, sites in self.unbound.items()]
        return Resolution(
            list(self.links.values()),
            unbound,
            world.packed_lookups(),
            addresses=self.http.addresses,
            static_calls=self.static_calls() if self.static else [],
            missed_imports=sorted(self.missed_imports),
            missed_places=sorted(
                place for origin, place in world.suspected if origin == file_of(symbols[0])
            ),
            bundles=world.bundles(),
        )

    def sources(self, owner: int) -> list[str]:
        """The source of a site is a symbol of the file, or what the slot `~owner` comes to."""
        return [self.body.symbols[owner]] if owner >= 0 else _definitions(self.world.slot(~owner))

    def static_calls(self) -> list[tuple[str, str]]:
        """The callers and methods between which every call is static."""
        static = {n for n, (_, _, slot) in enumerate(self.body.sites) if slot in self.static}
        return [
            (link.source, link.target)
            for link in self.links.values()
            if link.kind == _CALLS
            and static.issuperset(link.sites)
            and kind_of(link.target) == "method"
        ]

    def add(self, kind: int, source: str, targets: list[str], site: int, confidence: float) -> None:
        for target in targets:
            if target == source and kind != _CALLS:
                continue
            link = self.links.get((kind, source, target))
            if link is None:
                link = self.links[kind, source, target] = Link(kind, source, target, confidence, [])
            elif confidence > link.confidence:
                link.confidence = confidence
            if site != _NO_SITE:
                link.sites.append(site)

    def call(self, site: int, caller: str, slot: int) -> None:
        if known := self.called.get(slot):
            self.add(_CALLS, caller, known, site, _confidence(known))
            return
        world = self.world
        call = world.slots[slot]
        assert type(call) is Call
        callee = world.callee(slot)
        targets = _symbols_in(callee)
        if not targets:
            holders = _symbols([v for v in options(world.locate(call.callee)) if type(v) is Named])
            if holders and world.rules.calls_variables:
                targets = holders
            elif holders:
                self.add(_REFERENCES, caller, holders, site, _confidence(holders))
                self.open.append(_OpenCall(site, caller, slot, is_counted=False))
                return
        if targets and (len(targets) <= MOST_CALL_TARGETS or world.rules.are_twins(world, targets)):
            self.called[slot] = targets
            self.add(_CALLS, caller, targets, site, _confidence(targets))
            if spelling.is_static(world, call.callee, callee):
                self.static.add(slot)
        elif targets or _may_be_any(callee):
            is_counted = bool(targets) or not callee or world.rules.is_undecided(callee)
            self.open.append(_OpenCall(site, caller, slot, is_counted))

    def close(self, call: _OpenCall) -> None:
        """Infer the targets of a call that has none, or count it as unbound.

        This comes last, so that an edge that is certain holds no site that is not.
        """
        site, caller, slot, is_counted = call
        inferred = self.inference.targets(slot) if self.inference else []
        links = (self.links.get((_CALLS, caller, target)) for target in inferred)
        new = [
            t
            for t, link in zip(inferred, links, strict=True)
            if not link or link.confidence == INFERRED
        ]
        self.add(_CALLS, caller, new, site, INFERRED)
        world, written = self.world, self.world.slots[slot]
        assert type(written) is Call
        if is_counted and not new and (name := spelling.spelling(world, written.callee)):
            world.steps = MOST_STEPS
            is_crowded = bool(_symbols_in(world.callee(slot)))
            aim = Aim.ANYTHING if is_crowded else spelling.aim(world, written.callee)
            self.unbound.setdefault((name, caller, aim), []).append(site)

    def relate(self, kind: int, source: str, slot: int, site: int) -> None:
        expr = self.world.slots[slot]
        if form := form_of(expr, RoutingForm):
            for symbol, certain in self.http.targets(form, source, site):
                self.add(kind, source, [symbol], site, CERTAIN if certain else ONE_OF_SEVERAL)
            return
        if kind == EdgeKind.OVERRIDES and type(expr) is Attr:
            targets = _symbols(self.overridden(expr))
        else:
            targets = _definitions(self.world.slot(slot))
        if kind == _IMPORTS:
            targets = [module_id(file_of(target)) for target in targets]
            if type(expr) is Import and self.is_missed(expr, self.world.slot(slot)):
                self.missed_imports.add(expr.spec)
        for target in targets:
            self.add(_inheritance(kind, source, target), source, [target], site, CERTAIN)

    def is_missed(self, imported: Import, found: Value) -> bool:
        """Whether an import leads nowhere, and yet may be of a file of the project."""
        if found is not None and type(found) is not Outside:
            return False
        return not self.world.rules.is_foreign(self.world, imported.origin, imported.spec)

    def overridden(self, expr: Attr) -> list[Value]:
        """The nearest method of the same name along each direct base."""
        world = self.world
        owner = world.evaluate(expr.base)
        if type(owner) is not Instance:
            return []
        found: list[Value] = []
        for base in members.bases(world, owner):
            if type(base) is not Outside:
                found += options(world.member(base, expr.name))
        return [value for value in found if type(value) is Closure]

    def data_flows(self) -> None:
        for slot, targets in self.called.items():
            call = self.world.slots[slot]
            assert type(call) is Call
            for argument in call.args + call.keywords:
                for origin in self.origins(argument, 8):
                    sources = _functions(self.called[origin])
                    confidence = min(_confidence(sources), _confidence(targets))
                    for source in sources:
                        self.add(
                            EdgeKind.DATA_FLOWS, source, _functions(targets), _NO_SITE, confidence
                        )

    def origins(self, expr: Expr, depth: int) -> Iterator[int]:
        """The slots of the bound calls whose result `expr` is."""
        if depth == 0:
            return
        if type(expr) is Local:
            if expr.index in self.called:
                yield expr.index
            else:
                yield from self.origins(self.world.slots[expr.index], depth - 1)
        elif type(expr) is Step or type(expr) is Item:
            yield from self.origins(expr.base, depth - 1)
        elif type(expr) is Cast:
            yield from self.origins(expr.value, depth - 1)
        elif type(expr) is Either:
            for option in expr.options:
                yield from self.origins(option, depth - 1)

    def implied_imports(self) -> None:
        if not self.body.symbols:
            return
        module = self.body.symbols[0]
        origin = file_of(module)
        uses = _CALLS, _REFERENCES, EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS
        used = set(map(file_of, {target for kind, _, target in self.links if kind in uses}))
        files = [file for file in sorted(used) if self.world.rules.implies_import(origin, file)]
        self.add(_IMPORTS, module, [module_id(file) for file in files], _NO_SITE, CERTAIN)


def _symbols(values: Sequence[Value]) -> list[str]:
    """The project's own symbols among `values`, each once."""
    ids = [symbol for symbol in map(symbol_of, values) if symbol and symbol[0] != PRELUDE]
    return list(dict.fromkeys(ids)) if len(ids) > 1 else ids


def _symbols_in(value: Value) -> list[str]:
    if type(value) is Several:
        return _symbols(value.options)
    symbol = "" if value is None else symbol_of(value)
    return [symbol] if symbol and symbol[0] != PRELUDE else []


def _may_be_any(callee: Value) -> bool:
    """Whether a callee is unknown, or known only to be some function."""
    return all(type(each) is Closure and not each.function.symbol for each in options(callee))


def _referred(value: Value) -> list[str]:
    """`_symbols_in`, without modules: their use is an import."""
    if type(value) is Several:
        return _symbols([option for option in value.options if type(option) is not Scope])
    return [] if type(value) is Scope else _symbols_in(value)


def _definitions(value: Value) -> list[str]:
    """`_symbols`, where an instance stands for its type."""
    return _symbols([Class(v.type) if type(v) is Instance else v for v in options(value)])


def _functions(symbols: list[str]) -> list[str]:
    return [symbol for symbol in symbols if kind_of(symbol) in FUNCTION_KINDS]


def _confidence(targets: list[str]) -> float:
    return CERTAIN if len(targets) == 1 else ONE_OF_SEVERAL


def _inheritance(kind: int, source: str, target: str) -> int:
    """A type that names an interface among its bases implements it; an interface extends it."""
    abstract = "interface", "trait"
    if kind == EdgeKind.EXTENDS and kind_of(target) in abstract and kind_of(source) not in abstract:
        return EdgeKind.IMPLEMENTS
    return kind
