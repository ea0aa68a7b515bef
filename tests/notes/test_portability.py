"""Export, import and merge."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synapse import InvalidInputError
from synapse.memory import rows, schema, tables, transfer
from synapse.memory.lines import read_lines
from tests.notes.shop import module, places

# Frozen: every later release must open these whole. Never write them again.
FROZEN = Path(__file__).parents[1] / "memory" / "format1"
LINES = (FROZEN / "export.jsonl").read_text("utf-8").split("\n")[:-1]


def exported(project):
    return "".join(f"{line}\n" for line in project.index.memory.export())


@pytest.fixture(params=["import", "merge"])
def carry(request, tmp_path):
    """Takes one project's records into another, by either route."""

    def carry(source, target):
        if request.param == "merge":
            return target.index.memory.merge(source.root / ".synapse/memory.db")
        (dump := tmp_path / "dump.jsonl").write_text(exported(source), "utf-8")
        return target.index.memory.import_(dump)

    return carry


def test_records_arrive_without_sources_and_find_their_symbols_later(shop, projects, carry):
    shop.index.sigils.add("Both", ["a", "b"])
    other = projects("other")
    done = carry(shop, other)
    added = {table: counts.added for table, counts in done.tables.items() if counts.added}
    assert added == {"runes": 2, "sigils": 1, "sigil_members": 2}
    assert exported(other) == exported(shop)
    other.save({"m.py": module("c")})
    assert places(other) == {"parses": "c", "averages": "b"}
    assert len(other.index.runes.search("parse")) == 1
    assert other.index.sigils.list()[0].members == ("m.py:c:function", "m.py:b:function")


def test_the_present_row_wins_and_the_deleted_stay_deleted(shop, projects, carry):
    other = projects("other")
    other.save({"m.py": module()})
    carry(shop, other)
    parses, averages = other.index.runes.list()
    other.index.runes.edit(parses.id, "mine")
    other.index.runes.remove(averages.id)
    done = carry(shop, other)
    assert [(c.id, c.fields) for c in done.conflicts] == [(parses.id, ("text",))]
    assert (done.tables["runes"].conflicting, done.tables["runes"].deleted) == (1, 1)
    assert places(other) == {"mine": "a"}
    assert (averages.id, ("deleted",)) in [(c.id, c.fields) for c in carry(other, shop).conflicts]
    assert places(shop) == {"parses": "a", "averages": "b"}


def test_an_export_is_sorted_and_unmoved_by_reads_and_shifts(shop):
    before = shop.cli("memory", "export").out
    shop.index.runes.list()
    shop.save({"m.py": "\n" + module()})
    assert before == exported(shop) == "".join(sorted(before.splitlines(True)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(encoding, end):
    expected = read_lines("\n".join(LINES).encode(), "x")
    assert read_lines((end.join(LINES) + end * 2).encode(encoding), "x") == expected


@pytest.mark.parametrize(
    "bad",
    ["{", "[]", "<<<<<<< HEAD", '{"format": 2}', '{"format": 1, "table": "x"}', "[" * 100_000],
    ids=range(6),
)
def test_a_malformed_line_is_named_and_nothing_is_imported(project, bad):
    project.write({"dump.jsonl": "\n".join([*LINES[:3], bad, *LINES[3:]])})
    done = project.cli("memory", "import", "dump.jsonl")
    assert done.status == 1 and "dump.jsonl, line 4" in done.err
    assert exported(project) == ""


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@settings(max_examples=100)
@given(st.sampled_from(LINES), st.data())
def test_the_reader_refuses_a_line_or_gives_one_that_can_be_stored_and_exported(line, data):
    record = json.loads(line)
    part = data.draw(st.sampled_from([record, record.get("binding", record)]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(VALUES)
    at = data.draw(st.integers(0, len(line)))
    spliced = line[:at].encode() + data.draw(st.binary(max_size=4)) + line[at + 1 :].encode()
    for mutant in json.dumps(record).encode(), spliced:
        with closing(schema.in_memory()) as db:
            stored = False
            with suppress(InvalidInputError):
                stored = transfer.receive(db, read_lines(mutant, "x"))
            assert len(transfer.export(db)) == bool(stored)


def test_every_table_travels_or_is_opted_out():
    with closing(schema.in_memory()) as db:
        names = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        assert tables.unknown_tables(db) == []
    assert {*(kind.table for kind in rows.TRAVELLING), *tables.STAYING} <= names


def test_a_merge_refuses_tables_that_it_does_not_know(shop, projects):
    with closing(sqlite3.connect(store := shop.root / ".synapse/memory.db")) as db:
        db.execute("CREATE TABLE spells (id)")
    with pytest.raises(InvalidInputError, match="spells"):
        projects("other").index.memory.merge(store)
