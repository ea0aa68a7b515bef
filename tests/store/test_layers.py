"""A stack of layers against one plain SQLite database."""

import os
import random
from contextlib import closing

import apsw

from synapse.store import part
from synapse.store.part import PartDraft
from synapse.store.publish import Generation
from synapse.store.sqlite import open_published
from synapse.store.state import stack_of

TABLE = "CREATE TABLE t (key INTEGER PRIMARY KEY, data BLOB); CREATE INDEX i ON t (length(data))"
ALL = "SELECT * FROM t ORDER BY key"


def publish(folder, base, *statements):
    with closing(PartDraft(Generation(folder), "catalog", base)) as draft:
        for statement in statements:
            draft.db.execute(*statement)
            draft.share()
        sealed = draft.seal()
    for name in set(os.listdir(folder)) - {file.name for file in sealed.files}:
        os.unlink(os.path.join(folder, name))
    return sealed


def put(rng, key, size):
    return "INSERT OR REPLACE INTO t VALUES (?, ?)", (key, rng.randbytes(size))


def test_every_generation_reads_as_a_plain_database_does(tmp_path, monkeypatch):
    monkeypatch.setattr(part, "MOST_LAYERS", 4)
    monkeypatch.setattr(part, "LEAST_LAYERED_PAGES", 80)
    rng, folder, plain = random.Random(1), str(tmp_path), apsw.Connection(":memory:")
    plain.execute(TABLE)
    sealed, held, wholes, sizes = publish(folder, None, (TABLE,)), [], set(), []
    for turn in range(150):
        statements = [put(rng, rng.randrange(300), rng.choice([9, 900, 20_000])) for _ in range(2)]
        if turn == 120:
            statements.append(("DELETE FROM t WHERE key > 20",))
        for statement in statements:
            plain.execute(*statement)
        sealed = publish(folder, sealed, *statements)
        assert len(sealed.files) <= 5
        held.append((open_published(stack_of(folder, sealed)), plain.execute(ALL).fetchall()))
        wholes.add(sealed.files[0])
        sizes.append(sum(map(os.path.getsize, stack_of(folder, sealed))))
        reader, rows = held.pop(0) if len(held) > 8 else held[-1]  # its files are long deleted
        assert reader.execute(ALL).fetchall() == rows
        assert reader.pragma("integrity_check") == "ok"
    assert 2 < len(wholes) < 20
    assert sizes[120] < sizes[119] / 3


def test_a_small_change_leaves_the_whole_file_alone(tmp_path):
    rng, folder = random.Random(1), str(tmp_path)
    first = sealed = publish(folder, None, (TABLE,), *(put(rng, n, 9000) for n in range(200)))
    for _ in range(30):
        sealed = publish(folder, sealed, put(rng, 7, 9000))
    whole, *layers = stack_of(folder, sealed)
    assert sealed.files[0] == first.files[0]
    assert sum(map(os.path.getsize, layers)) < os.path.getsize(whole) / 20
