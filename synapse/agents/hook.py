"""Answering one event of an agent: record what it did, and find what is news to it."""

from collections.abc import Callable, Collection
from typing import Any

from synapse.agents import ledger, telling, texts
from synapse.agents.events import Event
from synapse.agents.telling import Fact
from synapse.agents.touches import Touch, in_project
from synapse.decisions.bearing import decisions_on
from synapse.memory import agents
from synapse.model.settings import load_settings
from synapse.notes.notebook import Page
from synapse.project.parts import Project
from synapse.store.compatibility import outdated
from synapse.store.snapshot import Snapshot

Update = Callable[[Collection[str]], object]


def answer(project: Project, update: Update, event: Event) -> dict[str, Any] | None:
    """`Agents.hook`. It never starts what would be a first index."""
    settings = load_settings(project.root)
    if project.read(lambda snapshot: outdated(snapshot.state, settings)):
        return None
    if event.prompt is not None:
        _keep_request(project, event, event.prompt)
        return None
    touches = [t for each in event.touches if (t := in_project(each, project.root))]
    if not touches:
        return None
    paths = [path for touch in touches for path in (touch.path, touch.moved_from) if path]
    edited = paths if touches[0].action == "edit" else ()
    indexed = project.read(lambda s: {path: s.catalog.source(path).decode() for path in edited})
    update(paths)

    def respond(snapshot: Snapshot) -> str:
        if edited:
            from synapse.agents.damage import Edit

            edit = Edit(project, snapshot, touches, indexed)
            return _say(project, snapshot, event, edit.symbols, edit.edited, edit.facts)
        return _after_reading(project, snapshot, event, touches[0])

    said = project.read(respond)
    return event.answer(said) if said else None


def _keep_request(project: Project, event: Event, prompt: str) -> None:
    from synapse.agents.requests import request_line

    with project.store.writing() as memory, memory.transaction() as db:
        agents.set_request(db, event.agent, event.run, request_line(prompt))


def _after_reading(project: Project, snapshot: Snapshot, event: Event, touch: Touch) -> str:
    outline = snapshot.catalog.outline(touch.path)
    if not outline:
        return ""
    seen = [each.id for each in texts.within(outline, touch.lines)]
    symbols = {touch: texts.read(outline, touch.lines)}
    return _say(project, snapshot, event, symbols, seen, lambda page: telling.notes_on(page, seen))


def _say(
    project: Project,
    snapshot: Snapshot,
    event: Event,
    symbols: dict[Touch, list[str]],
    seen: list[str],
    facts: Callable[[Page], list[Fact]],
) -> str:
    """In one transaction, so that of hooks that run at once only one tells each fact."""
    decided = telling.decided(decisions_on(project.notebook, snapshot, seen))
    with project.notebook.recording(snapshot) as page:
        for touch, ids in symbols.items():
            if not ledger.is_recorded(page.db, deed := event.deed(touch), imported=False):
                ledger.record(page.db, deed, ids, imported=False)
        if not event.listens:
            return ""
        told = agents.told(page.db, event.agent, event.run)
        keyed = {ledger.digest(event.listener, fact.key): fact for fact in facts(page) + decided}
        text, said = telling.message({key: f for key, f in keyed.items() if key not in told})
        agents.tell(page.db, event.agent, event.run, said)
        return text
