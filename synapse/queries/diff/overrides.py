"""The overrides that no longer match the method that they overrode."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind, Resolution
from synapse.facts.signatures import Signature
from synapse.languages.conventions import Conventions, conventions
from synapse.model.changes import Broken
from synapse.model.ids import SymbolId, qualified_name_of
from synapse.model.records import Symbol
from synapse.queries.diff.callables import Callable, Signatures
from synapse.queries.diff.fit import Verdict, changed_meaning, fullest_call, least_call, misfit

_MATCHES = Verdict("", False)


class _Pair(NamedTuple):
    """An override and its base method today, and their ids before the diff."""

    override: Symbol
    base: Symbol
    old_override: str
    old_base: str


def broken_overrides(
    reader: Signatures, callables: list[Callable], before: Mapping[str, Resolution]
) -> Iterator[Broken]:
    """A row for each override that matched `before` the diff, and now does not."""
    pairs = list(_pairs(reader, callables, before))
    old = reader.before(each for pair in pairs for each in (pair.old_override, pair.old_base))
    new = reader.now(each.id for pair in pairs for each in (pair.override, pair.base))
    edited = {symbol.id for symbol in reader.diff.edited}
    for override, base, old_override, old_base in pairs:
        habits = conventions(reader.project.languages[override.file])
        if _overrides_only_another(reader, override, base):
            continue
        if override.name != base.name:
            yield from _left_behind(reader, override, old_base, habits)
            continue
        versions = old[old_override], old[old_base], new[override.id], new[base.id]
        if override.name in habits.constructor_names or any(len(v) != 1 for v in versions):
            continue
        (was,), (base_was,), (now,), (base_now,) = versions
        detail, certain = _mismatch(habits, now, base_now)
        if detail and _mismatch(habits, was, base_was).detail:
            continue
        if not detail and override.id not in edited:
            detail = changed_meaning(base_was, base_now, fullest_call(now))
        if detail:
            is_checked = habits.checks_arguments(reader.project, override.file)
            is_plain = not (now.wrapped or base_now.wrapped or habits.implements_unsaid)
            row = _row(override, base.id, None, certain and is_checked and is_plain)
            yield Broken(**row, reason="signature", detail=detail)


def _pairs(
    reader: Signatures, callables: list[Callable], before: Mapping[str, Resolution]
) -> Iterator[_Pair]:
    catalog, diff = reader.snapshot.catalog, reader.diff
    suspects = {each for callee in callables for each in callee.members}
    suspects.update(symbol.id for symbol in diff.renamed)
    for link in (link for resolution in before.values() for link in resolution.links):
        if link.kind != EdgeKind.OVERRIDES:
            continue
        override, base = diff.today(link.source), diff.today(link.target)
        if override and base and not suspects.isdisjoint((override, base)):
            ends = [
                *catalog.find(SymbolId.parse(override)).values(),
                *catalog.find(SymbolId.parse(base)).values(),
            ]
            if len(ends) == 2:
                yield _Pair(ends[0], ends[1], link.source, link.target)


def _overrides_only_another(reader: Signatures, override: Symbol, base: Symbol) -> bool:
    """Whether it has a base method still, such as another overload of the one that it had."""
    own, former = reader.project.numbers([override, base])
    targets = {e.target for e in reader.snapshot.catalog.edges_out_of([own], [EdgeKind.OVERRIDES])}
    return bool(targets) and former not in targets


def _left_behind(
    reader: Signatures, override: Symbol, old_base: str, habits: Conventions
) -> Iterator[Broken]:
    """An override that kept its name while the base method got another, and now overrides none."""
    if qualified_name_of(old_base).endswith(f".{override.name}"):
        became = reader.diff.became[old_base]
        yield Broken(**_row(override, old_base, became, not habits.implements_unsaid))


def _mismatch(habits: Conventions, override: Signature, base: Signature) -> Verdict:
    own, due = fullest_call(override).count, fullest_call(base).count
    counts = f"the base method takes {due} by position, and this one {own}"
    if habits.override_parameters == "same":
        return _MATCHES if own == due else Verdict(counts, True)
    if habits.override_parameters == "at-most":
        fits = base.more_by_position or least_call(override).count <= due
        return _MATCHES if fits else Verdict(counts, True)
    if fault := misfit(override, least_call(base)):
        # A base that takes anything leaves it to each override to say what it needs.
        return Verdict(f"called as the base method is, {fault}", not base.more_by_name)
    fault = misfit(override, fullest_call(base))
    return Verdict(f"called as the base method may be, {fault}", False) if fault else _MATCHES


def _row(override: Symbol, target: str, became: str | None, certain: bool) -> dict[str, Any]:
    place = {"line": override.start_line, "edge": "OVERRIDES", "target": target, "became": became}
    return {**asdict(override), **place, "certain": certain}
