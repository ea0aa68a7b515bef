"""The symbols of a file's text at some moment, and those that a read or an edit concerns."""

from collections.abc import Sequence
from contextlib import closing

from synapse.facts.file import Definition
from synapse.facts.packed import Packed
from synapse.scan.extraction import Extract
from synapse.scan.loans import with_loans
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot

_MOST_SYMBOLS = 50  # a read of more is one of the whole file


def parsed(snapshot: Snapshot, workers: Workers, path: str, language: str, text: str) -> Packed:
    """The facts that the file would have with this text."""
    job = Extract(path, language, text.encode(), snapshot.state.limits)
    with closing(workers.extract(with_loans(workers, snapshot.catalog, [job]))) as files:
        return next(files)


def edited(before: Sequence[Definition], after: Sequence[Definition]) -> list[str]:
    """The ids of what is new or differs. The module stands only for what is in no other symbol."""
    known = {(each.qualified_name, each.content_hash) for each in before}
    found = [each for each in after if (each.qualified_name, each.content_hash) not in known]
    return [each.id for each in [d for d in found if d.parent >= 0] or after[:1]]


def within(outline: Sequence[Definition], lines: range | None) -> list[Definition]:
    """The symbols that these lines are in or have in them."""
    if lines is None:
        return list(outline)
    return [d for d in outline if d.start_line < lines.stop and d.end_line >= lines.start]


def read(outline: Sequence[Definition], lines: range | None) -> list[str]:
    """The ids under which a read is kept. The module stands for all of its file."""
    found = [each for each in within(outline, lines) if each.parent >= 0]
    is_whole = len(found) == len(outline) - 1 or len(found) > _MOST_SYMBOLS
    return [each.id for each in (outline[:1] if is_whole else found)]
