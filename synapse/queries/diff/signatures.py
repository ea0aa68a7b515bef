"""The calls that no longer fit an edited signature.

Where overloads are chosen by their arguments, a call that does not fit has no edge today. So the
calls are those that are bound now, and those that were bound before the diff.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import asdict, replace

from synapse.facts import lookups
from synapse.facts.file import EdgeKind, Link, Resolution
from synapse.facts.packed import unpack_declarations, unpack_numbers
from synapse.facts.signatures import Arguments, Signature
from synapse.languages.conventions import conventions
from synapse.model.changes import Broken
from synapse.model.ids import SymbolId
from synapse.model.records import INFERRED, Symbol
from synapse.queries.diff.callables import Callable, Signatures
from synapse.queries.diff.difference import Difference
from synapse.queries.diff.fit import Verdict, doubt, misfit
from synapse.queries.diff.gone import resolve_with
from synapse.queries.diff.overrides import broken_overrides
from synapse.queries.dispatch import dispatch
from synapse.scan.shapes import ReadShapes
from synapse.scan.workers import Workers
from synapse.store.catalog import dependents
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot


class _Site(NamedTuple):
    """A call in today's `caller`. It `is_sure` if it can be of nothing but `callee`."""

    caller: Symbol
    callee: Callable
    number: int
    is_sure: bool
    is_static: bool = False
    is_bound: bool = True


def misfits(snapshot: Snapshot, workers: Workers, diff: Difference) -> list[Broken]:
    """The calls and overrides that an edited signature breaks, or may."""
    reader = Signatures(snapshot, workers, diff)
    callables = reader.edited_callables()
    renamed = [each for each in diff.renamed if each.kind == "method"]
    if not (callables or renamed):
        return []
    catalog, paths = snapshot.catalog, _may_see_a_difference(snapshot.catalog, diff)
    before = resolve_with(snapshot, workers, dict(diff.base), paths)
    # Today's code of the differing files, among the declarations of before.
    living = {path: file for path, file in diff.base.items() if file and catalog.has_file(path)}
    mixed = {path: replace(file, body=catalog.part(path, "body")) for path, file in living.items()}
    as_before = {path: each for path, each in before.items() if path not in diff.base}
    as_before |= resolve_with(snapshot, workers, {**diff.base, **mixed}, sorted(mixed))
    calls = _Calls(reader, callables, as_before)
    return [*calls.broken(), *broken_overrides(reader, callables, before)]


def _may_see_a_difference(catalog: Catalog, diff: Difference) -> list[str]:
    """Of the files from before the diff, those that differ or look up a declaration that does."""
    changed: set[lookups.Lookup] = set()
    for path, file in diff.base.items():
        then = unpack_declarations(file.declarations) if file else []
        changed.update(lookups.changed_declarations(then, catalog.declarations(path)))
    paths = {*dependents.files_looking_up(catalog, changed), *diff.base}
    return sorted(path for path in paths if path not in diff.base or diff.base[path])


class _Calls:
    def __init__(
        self, reader: Signatures, callables: list[Callable], as_before: Mapping[str, Resolution]
    ) -> None:
        self.snapshot, self.catalog = reader.snapshot, reader.snapshot.catalog
        self.workers, self.project, self.diff = reader.workers, reader.project, reader.diff
        self.as_before = as_before
        self.callees = {i: each for each in callables for i in each.members | each.heirs}
        self.edited = {symbol.id for symbol in self.diff.edited}

    def broken(self) -> Iterator[Broken]:
        by_file: dict[str, dict[int, _Site]] = {}
        for site in (*self.lost_sites(), *self.bound_sites()):
            by_file.setdefault(site.caller.file, {})[site.number] = site
        offsets = {path: unpack_numbers(self.catalog.part(path, "offsets")) for path in by_file}
        jobs = [
            ReadShapes(
                self.project.languages[path],
                self.catalog.source(path),
                self.snapshot.state.limits,
                calls=[offsets[path][number] for number in sites if offsets[path][number] >= 0],
            )
            for path, sites in by_file.items()
        ]
        for path, shapes in zip(by_file, self.workers.read_shapes(jobs), strict=True):
            lines = unpack_numbers(self.catalog.part(path, "lines"))
            for number, site in by_file[path].items():
                verdict = self.judge(site, shapes.arguments.get(offsets[path][number]))
                if verdict.detail and lines[number]:
                    yield Broken(
                        **asdict(site.caller),
                        line=lines[number],
                        edge="CALLS",
                        target=site.callee.symbol.id,
                        became=None,
                        certain=verdict.certain,
                        reason="signature",
                        detail=verdict.detail,
                    )

    def bound_sites(self) -> Iterator[_Site]:
        numbers = self.catalog.numbers(self.callees)
        targets = {numbers[symbol_id]: symbol_id for symbol_id in self.callees}
        edges = self.catalog.edges_into(targets, [EdgeKind.CALLS])
        callers, table = self.catalog.numbered({e.source for e in edges}), dispatch(self.snapshot)
        rivals = {
            (edge.file, site)
            for edge in self.catalog.edges_out_of(callers, [EdgeKind.CALLS])
            if edge.target not in targets
            for site in unpack_numbers(edge.sites)
        }
        for edge in edges:
            callee = self.callees[targets[edge.target]]
            # Of an heir with several bases, another may have the constructor that counts.
            is_mixed = targets[edge.target] in callee.heirs and len(table.bases[edge.target]) > 1
            is_sure = edge.confidence > INFERRED and not is_mixed
            for site in unpack_numbers(edge.sites):
                alone = (edge.file, site) not in rivals
                yield _Site(
                    callers[edge.source], callee, site, is_sure and alone, table.is_static(edge)
                )

    def lost_sites(self) -> Iterator[_Site]:
        """The calls that were of an edited callable, and that are now bound to nothing."""
        overloads = {
            (each.symbol.file, each.symbol.qualified_name): each for each in self.callees.values()
        }
        for link in (link for each in self.as_before.values() for link in each.links):
            if link.kind != EdgeKind.CALLS:
                continue
            callee = self.callees.get(self.diff.today(link.target) or "")
            if callee is None and (removed := self.diff.old.get(link.target)):
                callee = overloads.get((removed.file, removed.qualified_name))
            if callee:
                yield from self.unbound_now(link, callee)

    def unbound_now(self, link: Link, callee: Callable) -> Iterator[_Site]:
        for number, caller in self.catalog.find(SymbolId.parse(link.source)).items():
            edges = self.catalog.edges_out_of([number], [EdgeKind.CALLS])
            sites = set(link.sites) - {site for e in edges for site in unpack_numbers(e.sites)}
            is_sure = link.confidence > INFERRED
            yield from (_Site(caller, callee, site, is_sure, is_bound=False) for site in sites)

    def judge(self, site: _Site, given: Arguments | None) -> Verdict:
        old, new = site.callee.old, site.callee.new
        is_untouched = site.caller.id not in self.edited
        if not new:
            return Verdict("its signature changed, and is not read" if is_untouched else "", False)
        faults_before, faults = _faults(old, site, given), _faults(new, site, given)
        if all(faults):
            fitted = not old or not all(faults_before)
            if not fitted and is_untouched and faults[0] in faults_before:
                return Verdict("", False)  # it gets its arguments in a way that is not seen here
            habits = conventions(self.project.languages[site.caller.file])
            is_checked = habits.checks_arguments(self.project, site.caller.file)
            is_plain = not any(signature.wrapped for signature in new)
            return Verdict(faults[0], fitted and site.is_sure and is_checked and is_plain)
        if not is_untouched:
            return Verdict("", False)
        fitting = [each for each, fault in zip(new, faults, strict=True) if not fault]
        if site.is_bound and not set(fitting).isdisjoint(old):
            return Verdict("", False)  # an overload that takes it is as it was
        for was, fault in zip(old, faults_before, strict=True):
            doubts = [doubt(was, now, given and _own(was, site, given)) for now in fitting]
            if not fault and all(doubts):
                return Verdict(doubts[0], False)
        return Verdict("", False)


def _faults(signatures: list[Signature], site: _Site, given: Arguments | None) -> list[str]:
    return [misfit(each, _own(each, site, given)) if given else "" for each in signatures]


def _own(signature: Signature, site: _Site, given: Arguments) -> Arguments:
    """The arguments without the receiver, which a call through the type gives first."""
    types = site.callee.symbol.qualified_name.split(".")[-2:]
    through_type = given.through_type or given.qualifier in types[:1]
    if signature.has_receiver and (through_type or (site.is_static and given.qualifier)):
        return replace(given, count=max(given.count - 1, 0))
    return given
