"""Which documents and sections speak of the project as it is, and not of its past or future."""

import re
from collections.abc import Callable, Iterator, Sequence

from synapse.citations.reading import Citation, citations
from synapse.languages.citing import TEST_PATH
from synapse.queries.standing import Standing, standing
from synapse.store.catalog.reader import Catalog

# The paths and the headings of prose that tells of the past.
_OF_THE_PAST = re.compile(
    r"(?:^|[/._ -])(?:change_?logs?|release.?notes?|what.?s.?new|upgrad(?:e|ing)|migrating"
    r"|migration.guide|breaking.changes|deprecat\w+|removed|blog|_posts|archived?|versioned_docs"
    r"|announcements?|historical|journal|reviews|rfcs?|proposals?|plans?)(?:$|[/._ -])",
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
_VERSIONED = re.compile(r"(.*/)(?:v|(?=\d+\.))(\d+(?:\.\d+)*)(?:\.x)?/")

IsRecord = Callable[[str], bool]


def current_citations(catalog: Catalog, is_record: IsRecord) -> Iterator[tuple[str, Citation]]:
    """Each with the path of its document."""
    paths = sorted(path for path, language in catalog.indexed_files() if language == "markdown")
    for path in _of_newest_versions(paths):
        if not is_record(path) and _is_current(catalog, path):
            yield from ((path, citation) for citation in _in_force(catalog, path))


def _of_newest_versions(paths: Sequence[str]) -> list[str]:
    """Without `docs/1.x/` where there is also `docs/2.0/`."""
    versions = {
        path: (found[1], tuple(map(int, found[2].split("."))))
        for path in paths
        if (found := _VERSIONED.match(f"/{path}"))
    }
    newest = dict(sorted(versions.values()))
    older = {path for path, (folder, version) in versions.items() if version < newest[folder]}
    return [path for path in paths if path not in older]


def _is_current(catalog: Catalog, path: str) -> bool:
    if _OF_THE_PAST.search(path) or _OF_ONE_CHANGE.search(path):
        return False
    outline = catalog.outline(path)
    is_prose = bool(outline) and standing(outline[0].symbol(path)) is Standing.PROSE
    is_fixture = TEST_PATH.search(path.rpartition("/")[0] + "/")
    return is_prose and not is_fixture and not _PROPOSAL.match(catalog.source(path))


def _in_force(catalog: Catalog, path: str) -> list[Citation]:
    bygone = [each for each in catalog.outline(path)[1:] if _OF_THE_PAST.search(each.name)]
    return [
        citation
        for citation in citations(path, catalog.source(path))
        if not any(each.start_line <= citation.line <= each.end_line for each in bygone)
    ]
