"""Following the files, and telling subscribers what became of the symbols."""

from collections.abc import Callable, Collection
from functools import partial
from threading import Event
from typing import TYPE_CHECKING

from synapse.model.live import Update
from synapse.model.records import OnProgress, Report
from synapse.project.parts import Project
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from synapse.live.watch import Watch


def watch(
    project: Project,
    update: Callable[[Run, Collection[str]], Report],
    on_report: Callable[[Report], None] | None,
    progress: OnProgress,
    poll: bool,
) -> "Watch":
    """Start a thread that calls `update` with the paths that change."""
    from synapse.live.watch import Watch

    def look(paths: Collection[str], cancel: Event) -> Report:
        report = update(Run(project.workers, progress, cancel, graph_later=True), paths)
        if on_report:
            on_report(report)
        return report

    watcher = Watch(project.root, look, project.store.notify, poll=poll)
    project.background.keep(watcher)
    return watcher


def subscribe(project: Project, subscriber: Callable[[Update], None]) -> Callable[[], None]:
    """`Index.subscribe`."""
    from synapse.live.difference import difference
    from synapse.live.feed import Feed
    from synapse.notes.news import RuneNews
    from synapse.notes.rekey.graph import LiveGraph

    def newest() -> Snapshot:
        return project.read(lambda snapshot: snapshot)

    def compare(before: Snapshot | None, after: Snapshot) -> Update:
        known = before.catalog if before else None
        return difference(known, after.catalog, LiveGraph(after).is_copy)

    rune_news = RuneNews(project.unlogged_notebook).since_last
    feed = Feed(newest, compare, rune_news, subscriber, project.store.notify)
    project.background.subscribe(feed)
    return partial(project.background.unsubscribe, feed)
