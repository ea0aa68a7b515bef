"""Deriving the next generation from the last one, or from nothing: the same steps either way."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from synapse.facts.packed import Packed
from synapse.indexing.loans import jobs_with_loans
from synapse.indexing.writers import FirstWriter, LoadingWriter, NextWriter, Workshop, Writer
from synapse.model.settings import Settings
from synapse.model.versions import INDEX_FEATURE_VERSION
from synapse.scan.resolution import Context
from synapse.scan.run import Run
from synapse.scan.survey import Survey
from synapse.store.compatibility import installed_versions
from synapse.store.delta import Delta
from synapse.store.publish import Generation
from synapse.store.search import words
from synapse.store.snapshot import Snapshot
from synapse.store.state import State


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
            writer = _writer(shop, run, base)
            _parse(run, settings, changes, writer)
            _resolve(run, settings, writer)
            run.step("publishing")
            sealed = writer.seal()
            run.step("publishing", 1, 1)
    except BaseException:
        generation.discard()
        raise
    is_complete = sealed.graph is not None and sealed.graph.saves == sealed.saves
    state = State(
        index_feature_version=INDEX_FEATURE_VERSION,
        last_commit_hash=commit,
        phase="complete" if is_complete else "graph-behind",
        engine=settings.engine,
        versions=installed_versions(settings.engine),
        limits=settings.limits,
        search_rules=words.SEARCH_RULES,
        totals=sealed.totals,
        origin=base.state.origin if base else os.urandom(8).hex(),
        saves=sealed.saves,
        catalog=sealed.catalog,
        search=sealed.search,
        graph=sealed.graph,
    )
    return state, writer.draft.delta


def _writer(shop: Workshop, run: Run, base: Snapshot | None) -> Writer:
    if base:
        return NextWriter(shop, base.state)
    return FirstWriter(shop) if run.graph_later else LoadingWriter(shop)


def _parse(run: Run, settings: Settings, changes: Survey, writer: Writer) -> None:
    draft = writer.draft
    states = {source.path: source.state for source in changes.changed}
    work = jobs_with_loans(run, settings.limits, changes, draft)
    with closing(run.workers.extract(work, run.jobs, run.executor)) as results:
        for done, file in enumerate(results, 1):
            # A file whose loan alone changed was parsed from its stored text, not from its bytes.
            state = states.get(file.path) or draft.catalog.files([file.path])[file.path]
            file.digest = state.digest
            writer.put(file, state.stamp)
            run.step("parsing", done, len(work))
    draft.restamp(changes.restamped)
    for path in changes.removed:
        draft.remove(path)
    for path, state, _, refusal in changes.changed:
        if refusal:
            writer.put(Packed(path, state.language, state.digest, [refusal]), state.stamp)


def _resolve(run: Run, settings: Settings, writer: Writer) -> None:
    draft = writer.draft
    paths = draft.invalidated()
    context = Context(draft.share() if paths else (), limits=settings.limits)
    writer.has_all_symbols()
    with closing(run.workers.resolve(context, paths, run.jobs)) as results:
        for done, (file, resolution) in enumerate(results, 1):
            writer.link(file, resolution)
            run.step("resolving", done, len(paths))
    draft.settle()
