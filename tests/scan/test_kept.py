"""A worker keeps what it worked out from one save to the next, for just as long as it is true."""

from threading import Event

import pytest

from synapse import CancelledError, Edge, Index
from synapse.model.settings import Limits
from synapse.scan.extraction import Extract, extract
from synapse.scan.resolution import Context, Resolver
from synapse.store.catalog import revisions
from synapse.store.snapshot import newest
from synapse.system.paths import db_folder

PLANT = """
    --- tools.py
    class Pump:
        def start(self): ...
    class Fan:
        def start(self): ...
    --- panel.py
    def switch_on(device):
        device.start()
    --- other.py
    def idle(): ...
"""
PUMP, FAN = "tools.py:Pump.start:method", "tools.py:Fan.start:method"


def passing(device):
    text = f"import panel, tools\ndef run():\n    panel.switch_on(tools.{device}())\n"
    return {"main.py": text}


def resolve(project, kept, overlay=None):
    """What `switch_on` calls, and what the resolver keeps."""
    stack = newest(db_folder(str(project.root)), None).stack("catalog")
    resolver = Resolver(Context(stack, overlay or {}), kept)
    links = resolver.resolve("panel.py").links
    return [link.target for link in links if link.target in (PUMP, FAN)], resolver.close()


@pytest.fixture
def kept(project):
    project.write(PLANT)
    project.save(passing("Pump"))
    called, kept = resolve(project, None)
    assert called == [PUMP]
    return kept


def test_an_edit_elsewhere_costs_nothing_that_was_worked_out(project, kept):
    before = dict(kept.project.remembered)
    project.save({"other.py": "def busy(): ...\n"})
    called, after = resolve(project, kept)
    assert called == [PUMP]
    assert before and all(after.project.remembered[key] is before[key] for key in before)


@pytest.mark.parametrize("later_saves", [0, 3, 6])
def test_a_change_is_seen_however_many_saves_ago_it_was(project, kept, later_saves, monkeypatch):
    monkeypatch.setattr(revisions, "_MOST_REVISIONS", 5)
    project.save(passing("Fan"))
    for number in range(later_saves):
        project.write({"other.py": f"def idle{number}(): ...\n"})
        project.index.update(["other.py"])
    assert resolve(project, kept)[0] == [FAN]


def test_a_change_too_large_to_list_is_seen(project, kept):
    many = "".join(f"def f{number}(): ...\n" for number in range(1000))
    project.save(passing("Fan") | {"other.py": many})
    assert resolve(project, kept)[0] == [FAN]


def test_an_unsaved_buffer_leaves_no_trace(project, kept):
    buffer = extract(Extract("main.py", "python", passing("Fan")["main.py"].encode(), Limits()))
    called, kept = resolve(project, kept, {"main.py": buffer})
    assert called == [FAN]
    assert resolve(project, kept)[0] == [PUMP]


def test_a_cancelled_update_leaves_no_trace(project, kept):
    cancel = Event()
    project.write(passing("Fan"))
    with pytest.raises(CancelledError):
        project.index.reindex(
            progress=lambda step: step.phase == "publishing" and cancel.set(), cancel=cancel
        )
    project.write(passing("Pump"))
    with Index.open(project.root) as another:
        project.write({"other.py": "def busy(): ...\n"})
        another.reindex()
    project.save({"panel.py": "def switch_on(device):\n    print(device.start())\n"})
    edges = (record for record in project.index.export() if isinstance(record, Edge))
    assert [edge.target for edge in edges if edge.source.startswith("panel.py:switch")] == [PUMP]
