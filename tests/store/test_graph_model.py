"""The graph store against a dict. `SYNAPSE_MODEL_ROUNDS=2000` makes this the long run."""

import os
import random

from msgspec.structs import replace

from synapse import Edge, Symbol
from synapse.facts.file import EdgeKind
from synapse.store.delta import Delta
from synapse.store.graph import store
from synapse.store.graph.database import Database
from tests.platforms import WINDOWS

TEXTS = ["", "plain", 'a "quoted", text', "back\\slash'", "é天😀", "NULL", "x" * 200, "two\nlines"]
KINDS = ["CALLS", "REFERENCES", "MEMBER_OF"]


def symbol(rng, number):
    file, name = f"f{number % 5}{TEXTS[number % 5]}.py", f"n{number}{rng.choice(TEXTS)}"
    blank = Symbol(f"{file}:{name}:function", file, name, name, "function", 1, 1, "", "", "", ())
    return edited(rng, replace(blank, content_hash=rng.randbytes(16).hex()))


def edited(rng, old):
    changes = {
        "start_line": rng.randrange(10 ** rng.randrange(1, 7)),
        "end_line": rng.randrange(1000),
        "content_hash": rng.randbytes(16).hex(),
        "signature": rng.choice(TEXTS),
        "doc": rng.choice(TEXTS),
        "tags": rng.choice([(), ("test",), ("entry", "exported")]),
    }
    return replace(old, **dict(rng.sample(sorted(changes.items()), rng.randrange(1, 5))))


def test_the_store_agrees_with_a_dict(engine, tmp_path):
    name = "graph.db" if WINDOWS else "it's [a] graph*.db"
    rng, path = random.Random(7), str(tmp_path / name)
    symbols, edges = {number: symbol(rng, number) for number in range(40)}, {}
    files = sorted({(s.file, "python") for s in symbols.values()})
    with Database(engine, path) as graph:
        loader = store.Loader(path)
        loader.add_files(files)
        loader.add_symbols(symbols)
        loader.copy_nodes(graph)
    for _ in range(int(os.environ.get("SYNAPSE_MODEL_ROUNDS", 40))):
        delta = Delta()
        for number in rng.sample(range(60), 8):
            if number not in symbols:
                symbols[number] = delta.added[number] = symbol(rng, number)
            elif rng.random() < 0.3:
                delta.removed[number] = symbols.pop(number)
            else:
                delta.update(number, symbols[number], new := edited(rng, symbols[number]))
                symbols[number] = new
        ids = [s.id for s in symbols.values()]
        for key in list(edges):
            if key[1] not in ids or key[2] not in ids or rng.random() < 0.05:
                delta.edges_removed.append(edges.pop(key))
        for _ in range(8):
            key = rng.choice(KINDS), rng.choice(ids), rng.choice(ids)
            if key not in edges:
                edges[key] = Edge(*key, rng.choice([0.7, 1.0]))
                delta.edges_added.append(edges[key])
        with Database(engine, path) as graph:
            store.apply(graph, delta)
        with Database(engine, path, read_only=True) as graph:
            assert store.read_symbols(graph) == sorted(symbols.values(), key=lambda s: s.id)
            assert store.read_edges(graph) == sorted(edges.values())
            defined = graph.rows("MATCH (f:File)-[:DEFINES]->(s) RETURN f.path, s.id")
            assert sorted(defined) == sorted((s.file, s.id) for s in symbols.values())


def test_a_bulk_load_keeps_the_surest_of_repeated_edges(engine, tmp_path):
    rng, path = random.Random(1), str(tmp_path / "graph.db")
    a, b = symbols = symbol(rng, 1), symbol(rng, 2)
    loader = store.Loader(path)
    loader.add_files({(s.file, "python") for s in symbols})
    loader.add_symbols({1: a, 2: b})
    for confidence in 0.5, 1.0, 0.7, 1.0:
        loader.add_edges([(EdgeKind.CALLS, 1, 2, confidence)])
    for confidence in 0.7, 0.5:
        loader.add_edges([(EdgeKind.CALLS, 2, 1, confidence)])
    with Database(engine, path) as graph:
        loader.copy_nodes(graph)
        loader.copy_edges(graph)
        found = set(store.read_edges(graph))
    assert found == {Edge("CALLS", a.id, b.id, 1.0), Edge("CALLS", b.id, a.id, 0.7)}
    assert loader.edges == 2
