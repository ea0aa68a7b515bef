"""Questions about history. Each first reads the commits that are new."""

from msgspec.structs import replace

from synapse.history.budget import Budget
from synapse.history.catch_up import catch_up
from synapse.memory.steps import leading_to
from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.history import Cochange, Heat, Past, SymbolHistory
from synapse.model.records import Symbol
from synapse.project.parts import Project
from synapse.queries import heat as queries
from synapse.queries.agents import agent_edits, with_agents
from synapse.queries.search import Filters, check
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot


def heat(project: Project, filters: Filters, limit: int | None, depth: int, run: Run) -> Heat:
    """`Index.heat`."""
    _check_positive(limit=limit, depth=depth)
    check(filters, limit or 1)

    def query(snapshot: Snapshot) -> Heat:
        past = read_past(project, snapshot, depth, run)
        found = queries.heat(snapshot, past, filters, limit)
        return replace(found, symbols=with_agents(project.root, found.symbols))

    return project.read(query)


def cochange(project: Project, spelling: str, limit: int | None, depth: int, run: Run) -> Cochange:
    """`Index.cochange`."""
    _check_positive(limit=limit, depth=depth)

    def query(snapshot: Snapshot) -> Cochange:
        past, symbol = _past_of(project, snapshot, spelling, depth, run)
        return queries.cochange(snapshot, past, symbol, limit)

    return project.read(query)


def history(project: Project, spelling: str, depth: int, run: Run) -> SymbolHistory:
    """`Index.history`."""
    _check_positive(depth=depth)

    def query(snapshot: Snapshot) -> SymbolHistory:
        past, symbol = _past_of(project, snapshot, spelling, depth, run)
        with project.notebook.reading(snapshot) as page:
            found = queries.history(past, symbol, leading_to(page.db, symbol.id))
        return replace(found, agent_edits=agent_edits(project.root, symbol.id))

    return project.read(query)


def read_past(project: Project, snapshot: Snapshot, depth: int, run: Run) -> Past:
    """The last `depth` commits, bound to the symbols of `snapshot`.

    A `run` that does not `wait` reads for a second at most.
    """
    # Opening the notebook runs any pending rekey, which would move what is bound here once more.
    with project.notebook.reading(snapshot):
        pass
    past = catch_up(snapshot, project.store, run, depth, Budget(brief=not run.wait))
    project.pending_commits = past.coverage.pending
    return past


def _past_of(
    project: Project, snapshot: Snapshot, spelling: str, depth: int, run: Run
) -> tuple[Past, Symbol]:
    try:
        found = project.find(snapshot, spelling)
    except SymbolLookupError:
        if ":" not in str(spelling):
            raise
        found = None  # a former id may be known only from commits that are still to be read
    past = read_past(project, snapshot, depth, run)
    return past, (found or project.find(snapshot, spelling)).symbol


def _check_positive(**numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and not 0 < number < 2**31:
            raise InvalidInputError(f"{name} must be a whole number above 0, not {number}")
