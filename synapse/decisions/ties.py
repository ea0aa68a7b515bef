"""The symbols that a record is about, by what it cites and by the comments that name it."""

import re
import time
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from synapse.citations import today
from synapse.citations.past import Past, UnjudgedError
from synapse.citations.reading import Citation
from synapse.facts.file import Definition
from synapse.facts.text import line_starts
from synapse.languages.citing import RECORD, last_name
from synapse.model.ids import SymbolId
from synapse.scan.workers import Workers
from synapse.store.catalog.mentions import files_quoting
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import head_commit

_COMMENT = re.compile(rb"\s*(?:#|//|/\*|\*|--)")
_HISTORY_BYTES = 100_000_000

Memo = dict[tuple[str, str], str]  # for a record and a citation, the id that it was found to mean


class Cited(NamedTuple):
    """A citation in a record. `path` is empty if the record has no file here."""

    record: str
    path: str
    citation: Citation

    @property
    def key(self) -> tuple[str, str]:
        """Its place in a `Memo`."""
        return self.record, self.citation.text


def bound(
    snapshot: Snapshot, workers: Workers, cited: Sequence[Cited], memo: Memo, seconds: float
) -> Memo:
    """`memo`, for these citations alone and brought up to date.

    What was found before holds while its symbol lives, whatever the name means by now. History is
    asked about the rest, for some `seconds`; what is left over is asked again next time.
    """
    catalog = snapshot.catalog
    alive = catalog.numbers(filter(None, memo.values()))
    found: Memo = {}
    open_questions = []
    for each in cited:
        known = memo.get(each.key)
        now = [] if known in alive else _candidates(catalog, each.citation)
        is_by_line = each.citation.at > 0 and bool(each.path)  # lines have moved since
        if len(now) == 1 and (known is None or not is_by_line):
            if is_by_line:
                open_questions.append(each)
            else:
                found[each.key] = now[0]
        elif known is not None:
            found[each.key] = known
        elif not now and each.path:
            open_questions.append(each)
    return found | _from_history(snapshot, workers, open_questions, seconds)


def commented(catalog: Catalog, name: str) -> list[str]:
    """The ids of the symbols whose comments name a record by this number, or this file's stem."""
    ids = []
    for path, language in files_quoting(catalog, f"ADR-{name}"):
        source, outline = catalog.source(path), catalog.outline(path)
        starts = line_starts(source)
        for match in RECORD.finditer(source) if language != "markdown" and outline else ():
            if (match[1] or match[2]).decode() == name:
                line = bisect_right(starts, match.start())
                ids.append(_commented(outline, source.split(b"\n"), line))
    return ids


def _commented(outline: Sequence[Definition], lines: list[bytes], line: int) -> str:
    """A comment is of the symbol that starts right below it, or else of the one around it."""
    below = line
    while below <= len(lines) and _COMMENT.match(lines[below - 1]):
        below += 1
    around = today.on_line(outline, line)
    starting = (each for each in outline[1:] if each.start_line == below > line)
    return next((each.id for each in starting if outline[each.parent].id == around), around)


def _candidates(catalog: Catalog, citation: Citation) -> list[str]:
    if citation.name or citation.paths:
        return today.candidates(catalog, citation)
    with suppress(ValueError):  # a whole id
        return [symbol.id for symbol in catalog.find(SymbolId.parse(citation.text)).values()]
    return []


def _from_history(
    snapshot: Snapshot, workers: Workers, cited: Sequence[Cited], seconds: float
) -> Memo:
    """A symbol that has gone keeps its last id, so that a diff that removes it finds the tie."""
    head, deadline = head_commit(snapshot.root), time.monotonic() + seconds
    names = {last_name(each.citation.name) for each in cited}
    is_asked = bool(cited) and seconds > 0
    past = Past(snapshot, workers, head, names, _HISTORY_BYTES) if head and is_asked else None
    found: Memo = {}
    for each in cited:
        if head and time.monotonic() >= deadline:
            break
        sequel = None
        with suppress(UnjudgedError):
            sequel = past.sequel(each.path, each.citation) if past else None
        if sequel and not today.still_holds(snapshot.catalog, each.citation, sequel.meant):
            found[each.key] = sequel.today or sequel.meant
        else:  # a link into a file that has not changed since means the line as it is
            found[each.key] = next(iter(_candidates(snapshot.catalog, each.citation)), "")
    return found
