"""The citations that are out of date: by history, or by one diff."""

from collections.abc import Container, Mapping, Sequence

from synapse.citations import today
from synapse.citations.documents import IsRecord, current_citations
from synapse.citations.past import Past, Sequel, UnjudgedError
from synapse.citations.reading import Citation
from synapse.languages.citing import TEST_PATH, last_name, meanings
from synapse.model.errors import InvalidInputError
from synapse.model.ids import file_of, last_name_of, module_id
from synapse.model.knowledge import DocsCheck, OutdatedCitation
from synapse.scan.run import Run
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import find_repository, head_commit

_HISTORY_BYTES = 500_000_000


def check(snapshot: Snapshot, run: Run, is_record: IsRecord) -> DocsCheck:
    """`Index.check_docs`."""
    if find_repository(snapshot.root) is None:
        raise InvalidInputError(
            f"{snapshot.root} is in no git repository, and only history tells what a name meant"
        )
    cited = list(current_citations(snapshot.catalog, is_record))
    absent = [(path, citation) for path, citation in cited if today.is_absent(snapshot, citation)]
    head = head_commit(snapshot.root)
    if not head:
        return DocsCheck((), len(cited), 0)
    names = {last_name(citation.name) for _, citation in absent}
    past, findings, unjudged = Past(snapshot, run.workers, head, names, _HISTORY_BYTES), [], 0
    for number, (path, citation) in enumerate(absent):
        run.step("checking", number, len(absent))
        try:
            findings += _finding(snapshot.catalog, path, citation, past.sequel(path, citation))
        except UnjudgedError:
            unjudged += 1
    return DocsCheck(_beyond_doubt(snapshot.catalog, findings), len(cited), unjudged)


def outdated_by(
    snapshot: Snapshot, fates: Mapping[str, str | None], broken: Container[str], is_record: IsRecord
) -> tuple[OutdatedCitation, ...]:
    """The citations of the ids that a diff ends. `fates` has what each became, if anything.

    The `broken` files still use such an id, which says nothing for a citation of it.
    """
    catalog, findings = snapshot.catalog, list[OutdatedCitation]()
    named: dict[str, list[str]] = {}
    for former in fates:
        named.setdefault(last_name_of(former), []).append(former)
    for path, citation in current_citations(catalog, is_record) if fates else ():
        found = [module_id(each) for each in citation.paths if module_id(each) in fates]
        found = found or meanings(citation.name, named.get(last_name(citation.name), ()))
        if len(found) == 1 and today.is_absent(snapshot, citation):
            findings += _finding(catalog, path, citation, Sequel(found[0], fates[found[0]]))
    return _beyond_doubt(catalog, findings, broken)


def _finding(
    catalog: Catalog, path: str, citation: Citation, sequel: Sequel | None
) -> list[OutdatedCitation]:
    """One, unless there is a doubt."""
    if sequel is None or today.still_holds(catalog, citation, sequel.meant):
        return []
    is_by_path = file_of(sequel.meant) in citation.paths
    if not is_by_path and TEST_PATH.search(file_of(sequel.meant)):  # docs seldom mean a test's own
        return []
    meant, became = sequel
    line, text = citation.line, citation.text
    return [OutdatedCitation(path, line, text, meant, "renamed" if became else "gone", became)]


def _beyond_doubt(
    catalog: Catalog, findings: Sequence[OutdatedCitation], broken: Container[str] = ()
) -> tuple[OutdatedCitation, ...]:
    """What the code still spells may be a field, a dependency's name or a file that it writes."""
    names = [each.text.partition("(")[0] for each in findings]
    spelled = today.still_spelled(catalog, set(names), broken)
    return tuple(each for each, name in zip(findings, names, strict=True) if name not in spelled)
