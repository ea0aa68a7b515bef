import shutil

import networkx
import pytest

from synapse import Edge, Index
from synapse.queries import partition

APP = """
--- app.py
import click
class Store:
    def save(self): ...
class Disk(Store):
    def __init__(self): mount()
    def save(self): flush()
def mount(): ...
def flush(): ...
def keep(store: Store):
    store.save()
def main():
    keep(Disk())
@click.command()
def wipe(): flush()
def alone(): ...
--- test_app.py
from app import mount
def test_mount(): mount()
--- server.js
const app = require("express")();
function list() {}
app.get("/items", list);
"""


def clique(folder, size=6):
    """Files whose functions all call one another."""
    imports = "".join(f"from {folder}.m{n} import {folder}{n}\n" for n in range(size))
    calls = "; ".join(f"{folder}{n}()" for n in range(size))
    return {f"{folder}/m{n}.py": f"{imports}def {folder}{n}(): {calls}\n" for n in range(size)}


def grouping(project):
    return {m: (c.id, c.label) for c in project.index.communities().communities for m in c.members}


@pytest.fixture(params=[1500, 1], ids=["symbols", "files"])
def cliques(project, request, monkeypatch):
    monkeypatch.setattr(partition, "MOST_SYMBOL_UNITS", request.param)
    project.save(clique("mail") | clique("bill") | {"mail/__init__.py": ""})
    return project


def test_communities_cover_every_symbol_once_and_are_labelled(cliques):
    found = cliques.index.communities().communities
    assert [{file[:4] for file in c.files} for c in found] == [{"mail"}, {"bill"}]
    assert [c.label[:5] for c in found] == ["mail:", "bill:"]
    assert sum(c.size for c in found) == len(grouping(cliques)) == cliques.index.status().symbols
    assert "mail/m0.py:7" in cliques.cli("communities").out


def test_a_small_edit_regroups_nothing(cliques):
    before = {symbol: group for symbol, (group, _) in grouping(cliques).items()}
    cliques.save({"bill/new.py": "from mail.m0 import mail0\ndef notify(): mail0()\n"})
    after = {symbol: group for symbol, (group, _) in grouping(cliques).items()}
    assert before.items() <= after.items()
    assert after["bill/new.py:notify:function"] == after["mail/m0.py:mail0:function"]


def test_a_large_edit_regroups(cliques):
    grouping(cliques)
    cliques.save(clique("shop") | {"shop/__init__.py": ""})
    assert len(cliques.index.communities().communities) == 3


def test_the_cache_is_written_by_queries_alone_and_may_be_lost(cliques):
    cache = cliques.root / ".synapse/db/communities.cache"
    with Index.open(cliques.root, read_only=True) as reader:
        reader.impact("mail0")
    assert not cache.exists()
    first = grouping(cliques)
    cache.write_bytes(cache.read_bytes()[:40])
    cliques.index.close()
    assert grouping(cliques) == first
    cache.unlink()
    cache.mkdir()  # so that it cannot be written
    cliques.index.close()
    assert grouping(cliques) == first
    shutil.rmtree(cache)
    assert not list(cache.parent.glob("communities*"))


def test_impact_counts_crossings(cliques):
    assert cliques.index.impact("mail0").community_crossings == 0
    call = "from mail.m0 import mail0\n" + cliques.read("bill/m0.py").rstrip() + "; mail0()\n"
    cliques.save({"bill/m0.py": call})
    impact = cliques.index.impact("mail0")
    assert (impact.community_crossings, impact.communities[0][:4]) == (1, "bill")


def test_projects_without_edges_or_symbols(project):
    project.save({})
    assert project.index.communities().communities == ()
    assert "No main, route" in project.cli("flows").out
    project.save({"a.py": "", "b/c.py": "x = 1"})
    assert len(grouping(project)) == 3


def test_flows_start_at_each_kind_of_entry_point(indexed):
    project = indexed(APP)
    flows = project.index.flows().flows
    assert [(flow.kind, flow.entry.name) for flow in flows] == [
        ("main", "main"),
        ("route", "GET /items"),
        ("command", "wipe"),
        ("test", "test_mount"),
    ]
    steps = {step.qualified_name: step.parent for step in flows[0].steps}
    assert steps["mount"] == "app.py:Disk.__init__:method"
    assert steps["flush"] == "app.py:Disk.save:method"
    assert [flow.entry.name for flow in project.index.flows("flush").flows] == ["main", "wipe"]
    assert project.index.flows(kind="route").total == 1
    out = project.cli("flows", "--limit", 1, "--steps", 2).out
    assert "--steps shows them" in out and "and 3 more; --limit" in out


def test_path(indexed):
    project = indexed(APP)
    chain = project.index.path("keep", "flush")
    assert [(link.qualified_name, link.edge, link.line) for link in chain.path] == [
        ("keep", "CALLS", 10),
        ("Store.save", "DISPATCH", 3),
        ("Disk.save", "CALLS", 6),
        ("flush", None, 8),
    ]
    back = project.index.path("flush", "keep")
    assert (chain.reversed, back.reversed, back.path) == (False, True, chain.path)
    assert [link.name for link in project.index.path("keep", "keep").path] == ["keep"]
    assert project.json("path", "alone", "flush")["path"] == []
    assert "app.py:10" in project.cli("path", "keep", "flush").out


def test_networkx_has_the_exported_graph(indexed, tmp_path):
    project = indexed(APP)
    graph, rows = project.index.to_networkx(), list(project.index.export())
    edges = {(row.source, row.target, row.kind) for row in rows if isinstance(row, Edge)}
    assert set(graph.edges(keys=True)) == edges
    assert len(graph) == len(rows) - len(edges)
    assert graph.nodes["app.py:keep:function"]["start_line"] == 9
    networkx.write_graphml(graph, tmp_path / "graph.xml")


def test_a_flow_spends_its_steps_on_functions(project):
    project.save(
        {
            "app.py": "A = 1\nB = 2\ndef far(): ...\ndef near(): far()\n",
            "test_app.py": "from app import A, B, near\ndef test_it(): print(A, B, near())\n",
        }
    )

    def steps(most):
        (flow,) = project.index.flows(kind="test", steps=most).flows
        return {step.name for step in flow.steps}

    assert steps(2) == {"near", "far"} and steps(3) == {"near", "far", "A"}
