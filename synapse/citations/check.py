"""The citations that are out of date: by history, or by one diff."""

import re
from collections.abc import Callable, Iterator, Mapping

from synapse.citations import today
from synapse.citations.past import Past, Sequel, UnjudgedError
from synapse.citations.reading import Citation, citations
from synapse.languages.citing import TEST_PATH, last_name, meanings
from synapse.model.errors import InvalidInputError
from synapse.model.ids import file_of, module_id
from synapse.model.knowledge import DocsCheck, OutdatedCitation
from synapse.queries.standing import Standing, standing
from synapse.scan.run import Run
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import find_repository, head_commit

# The paths and the headings of prose that tells of the past.
_OF_THE_PAST = re.compile(
    r"(?:^|[/._ -])(?:change_?logs?|release.?notes?|what.?s.?new|upgrad(?:e|ing)|migrating"
    r"|migration.guide|breaking.changes|deprecat\w+|removed|blog|_posts|archived?|versioned_docs"
    r"|rfcs?|proposals?|plans?)(?:$|[/._ -])",
    re.IGNORECASE,
)
# The paths of what was written for one change: a dated note, a specification, a review.
_OF_ONE_CHANGE = re.compile(
    r"(?:^|/)(?:\d{4}-\d\d-\d\d|pr-?\d+\b|specs/)|[_-](?:spec|findings)\.\w+\Z", re.IGNORECASE
)
# A proposal, wherever it is kept, opens with its status.
_PROPOSAL = re.compile(
    rb"(?:.*\n){0,12}?[ >*_|-]*status[*_ ]*[:|][*_\"' ]*"
    rb"(?:draft|proposed|accepted|approved|implemented|final|rejected|withdrawn|superseded)",
    re.IGNORECASE,
)
_HISTORY_BYTES = 500_000_000

IsRecord = Callable[[str], bool]


def check(snapshot: Snapshot, run: Run, is_record: IsRecord) -> DocsCheck:
    """`Index.check_docs`."""
    if find_repository(snapshot.root) is None:
        raise InvalidInputError(
            f"{snapshot.root} is in no git repository, and only history tells what a name meant"
        )
    cited = [
        (path, citation)
        for path in _docs(snapshot.catalog, is_record)
        for citation in _in_force(snapshot.catalog, path)
    ]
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
    return DocsCheck(tuple(findings), len(cited), unjudged)


def outdated_by(
    snapshot: Snapshot, fates: Mapping[str, str | None], is_record: IsRecord
) -> tuple[OutdatedCitation, ...]:
    """The citations of the ids that a diff ends. `fates` has what each became, if anything."""
    catalog, findings = snapshot.catalog, list[OutdatedCitation]()
    named: dict[str, list[str]] = {}
    for former in fates:
        named.setdefault(former.split(":")[1].rpartition(".")[2], []).append(former)
    for path in _docs(catalog, is_record) if fates else ():
        for citation in _in_force(catalog, path):
            found = [module_id(each) for each in citation.paths if module_id(each) in fates]
            found = found or meanings(citation.name, named.get(last_name(citation.name), ()))
            if len(found) == 1 and today.is_absent(snapshot, citation):
                findings += _finding(catalog, path, citation, Sequel(found[0], fates[found[0]]))
    return tuple(findings)


def _docs(catalog: Catalog, is_record: IsRecord) -> Iterator[str]:
    """The Markdown files that speak of the project as it is."""
    for path, language in sorted(catalog.indexed_files()):
        is_past = _OF_THE_PAST.search(path) or _OF_ONE_CHANGE.search(path)
        if language == "markdown" and not (is_record(path) or is_past):
            outline = catalog.outline(path)
            is_prose = bool(outline) and standing(outline[0].symbol(path)) is Standing.PROSE
            is_fixture = TEST_PATH.search(path.rpartition("/")[0] + "/")
            if is_prose and not is_fixture and not _PROPOSAL.match(catalog.source(path)):
                yield path


def _in_force(catalog: Catalog, path: str) -> list[Citation]:
    bygone = [each for each in catalog.outline(path)[1:] if _OF_THE_PAST.search(each.name)]
    return [
        citation
        for citation in citations(path, catalog.source(path))
        if not any(each.start_line <= citation.line <= each.end_line for each in bygone)
    ]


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
