"""Requests that have no edge, of which some may reach a route although that cannot be told."""

from collections import Counter
from collections.abc import Collection

from synapse.facts.file import Role
from synapse.languages import platform
from synapse.model.ids import file_of
from synapse.queries.project import ProjectView
from synapse.routing.urls import may_request
from synapse.store.catalog.reader import Catalog

_REQUESTS = tuple(role for role in Role if role is not Role.SERVED)


def request_counts(catalog: Catalog) -> dict[str, int]:
    """How many requests there are, by what became of them."""
    counts = Counter(each.role for each in catalog.addresses(*_REQUESTS))
    return {role.value: counts[role] for role in _REQUESTS if counts[role]}


def possible_requesters(
    catalog: Catalog, project: ProjectView, routes: Collection[str]
) -> set[str]:
    """The symbols with a request that has no edge, and may be for one of the `routes`.

    A request of which nothing can be read counts only in a test of a route's own language.
    """
    urls = {each.text for each in catalog.addresses(Role.SERVED) if each.symbol in routes}
    families = {platform(project.languages[file_of(route)]) for route in routes}
    found = {
        request.symbol
        for request in catalog.addresses(Role.TIE, Role.UNMATCHED)
        if any(may_request(request.text, url) for url in urls)
    }
    for request in catalog.addresses(Role.UNKNOWN):
        file = file_of(request.symbol)
        if file in project.test_files and platform(project.languages[file]) in families:
            found.add(request.symbol)
    return found
