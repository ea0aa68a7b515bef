"""What one edit did: the symbols that it changed, the uses that it broke, the runes that it aged.

It is compared with the text just before it, not with a commit, so earlier damage is not told again.
"""

from collections.abc import Mapping, Sequence

from synapse.agents import telling, texts
from synapse.agents.hunks import applied, undone
from synapse.agents.telling import Fact
from synapse.agents.touches import Touch
from synapse.facts.packed import Packed, unpack_source
from synapse.languages import Classifier, is_configuration
from synapse.lineage.fingerprint import fingerprints, same_code
from synapse.memory import bindings, records
from synapse.model.changes import Broken
from synapse.model.ids import module_id
from synapse.model.settings import load_settings
from synapse.notes.notebook import Page
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.runes import described
from synapse.project.parts import Project
from synapse.queries.diff.breakage import breakage
from synapse.queries.diff.difference import Difference, difference
from synapse.store.snapshot import Snapshot

_BROKEN = "This edit broke these uses:"
_AGED = "This edit changed code that has notes (Synapse runes), which are now marked as stale:"
_ORPHANED = "This edit removed code that had notes (Synapse runes):"


class Edit:
    """One call's edits, once they are indexed. `indexed` has the files' texts from before that."""

    def __init__(
        self,
        project: Project,
        snapshot: Snapshot,
        touches: Sequence[Touch],
        indexed: Mapping[str, str],
    ) -> None:
        self._live, self._base = LiveGraph(snapshot), dict[str, Packed | None]()
        self.symbols: dict[Touch, list[str]] = {}
        classify = Classifier(load_settings(project.root).extensions)
        for touch in touches:
            origin = touch.moved_from or touch.path
            language = classify(origin) or self._live.language(origin)
            if not language or is_configuration(language, origin):
                continue
            now = snapshot.catalog.source(touch.path).decode()
            before, old = _text_before(touch, indexed[origin], now), None
            self.symbols[touch] = [module_id(touch.path)]
            if before is None:
                continue
            if before:
                old = texts.parsed(snapshot, project.workers, origin, language, before)
            if outline := self._live.outline(touch.path):
                self.symbols[touch] = texts.edited(old.outline if old else (), outline)
            if not (old and old.skipped) and not self._live.errors(touch.path):
                self._base |= {touch.path: None, origin: old}
        self.edited = [symbol_id for ids in self.symbols.values() for symbol_id in ids]
        self._diff = difference(snapshot.catalog, self._base, self._live.is_copy)
        self._broken = breakage(snapshot, project.workers, self._diff).broken

    def facts(self, page: Page) -> list[Fact]:
        """The damage, then the other runes there: the agent may have read through the shell."""
        broken = [_broken(row) for row in self._broken if row.certain]
        aged = self._aged(page, self._diff)
        told = {fact.key[0] for fact in aged}
        return (
            broken + aged + [f for f in telling.notes_on(page, self.edited) if f.key[0] not in told]
        )

    def _aged(self, page: Page, diff: Difference) -> list[Fact]:
        """The runes that were current before the edit, and are no longer."""
        former = {today: old for old, today in diff.became.items()}
        ids = [each.id for each in (*diff.edited, *diff.removed)]
        rows = records.runes_keyed(page.db, ids)
        wanted = {former.get(row.symbol, row.symbol) for row in rows} | {r.symbol for r in rows}
        prints = {
            each.id: each
            for file in self._base.values()
            if file and rows
            for each in fingerprints(
                file.outline, unpack_source(file.source), wanted, file.language
            )
        }
        facts = []
        for row, rune in zip(rows, described(page, rows), strict=True):
            anchor = bindings.confirmed(row)
            was = prints.get(former.get(row.symbol, row.symbol))
            if rune.status == "orphaned" and was:
                facts.append(Fact(_ORPHANED, (rune.id, "gone"), telling.rune_line(rune)))
            elif rune.status == "stale" and anchor and was and same_code(anchor.fingerprint, was):
                facts.append(Fact(_AGED, (rune.id, rune.updated), telling.rune_line(rune)))
        return sorted(facts, key=lambda fact: fact.heading)


def _text_before(touch: Touch, indexed: str, now: str) -> str | None:
    """A watcher may have indexed the edit already, and other edits may have come before it."""
    if touch.before is not None:
        return touch.before
    if touch.hunks and applied(indexed, touch.hunks) != now:
        earlier = undone(now, touch.hunks)
        if earlier is not None:
            return earlier
    return indexed if indexed != now or touch.moved_from else None


def _broken(row: Broken) -> Fact:
    if row.reason == "signature":
        why = f"no longer fits {row.target}: {row.detail}"
    elif row.edge == "REQUESTS":
        why = f"requests {row.target}; no route serves that URL now"
    elif row.became:
        why = f"uses {row.target}, which is now {row.became}"
    else:
        why = f"uses {row.target}, which is gone"
    line = f"{row.file}:{row.line} in {row.qualified_name} {why}"
    return Fact(_BROKEN, (row.id, line), line)
