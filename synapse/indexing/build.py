"""Deriving the next generation from the last one, or from nothing: the same steps either way."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from synapse.facts.packed import Packed
from synapse.indexing.writers import FirstWriter, NextWriter, Workshop, Writer
from synapse.model.settings import Settings
from synapse.model.versions import INDEX_FEATURE_VERSION
from synapse.scan.extraction import Extract
from synapse.scan.resolution import Context
from synapse.scan.run import Run
from synapse.scan.survey import Survey
from synapse.store.catalog.draft import Draft
from synapse.store.compatibility import installed_versions
from synapse.store.delta import Delta
from synapse.store.publish import Generation
from synapse.store.search import words
from synapse.store.snapshot import Snapshot
from synapse.store.state import State, Totals


def build(
    folder: str,
    settings: Settings,
    run: Run,
    base: Snapshot | None,
    changes: Survey,
    commit: str | None,
) -> tuple[State, Delta]:
    """Write and seal the files of a generation. On any error they are thrown away."""
    generation = Generation(folder)
    try:
        with ExitStack() as opened, ThreadPoolExecutor(4) as background:
            shop = Workshop(generation, settings.engine, opened, background)
            writer = NextWriter(shop, base) if base else FirstWriter(shop)
            draft = _parse(run, settings, changes, writer)
            _resolve(run, draft, writer)
            run.step("publishing")
            sealed = writer.seal(draft)
            totals = Totals(*draft.file_counts(), sealed.graph.symbols, sealed.graph.edges)
            run.step("publishing", 1, 1)
    except BaseException:
        generation.discard()
        raise
    state = State(
        index_feature_version=INDEX_FEATURE_VERSION,
        last_commit_hash=commit,
        phase="complete",
        engine=settings.engine,
        versions=installed_versions(settings.engine),
        limits=settings.limits,
        search_rules=words.SEARCH_RULES,
        totals=totals,
        wear=sealed.graph.wear,
        catalog=sealed.catalog,
        graph=sealed.graph.part,
        search=sealed.search,
    )
    return state, draft.delta


def _parse(run: Run, settings: Settings, changes: Survey, writer: Writer) -> Draft:
    readable = [source for source in changes.changed if not source.refusal]
    stamps = {source.path: source.state.stamp for source in readable}
    work = (Extract(s.path, s.state.language, s.data, settings.limits) for s in readable)
    with closing(run.workers.extract(work, run.jobs, run.executor)) as results:
        for done, file in enumerate(results, 1):
            writer.put(file, stamps[file.path])
            run.step("parsing", done, len(stamps))
    draft = writer.catalog.result()
    draft.restamp(changes.restamped)
    for path in changes.removed:
        draft.remove(path)
    for path, state, _, refusal in changes.changed:
        if refusal:
            writer.put(Packed(path, state.language, state.digest, [refusal]), state.stamp)
    return draft


def _resolve(run: Run, draft: Draft, writer: Writer) -> None:
    paths = draft.invalidated()
    writer.has_all_symbols(draft)
    with closing(run.workers.resolve(Context(draft.catalog.path), paths, run.jobs)) as results:
        for done, (file, resolution) in enumerate(results, 1):
            writer.link(file, resolution)
            run.step("resolving", done, len(paths))
    draft.settle()
