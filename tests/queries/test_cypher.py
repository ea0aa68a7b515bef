import pytest

from synapse import InvalidInputError
from synapse.store.graph.guard import check


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (s:Symbol) DETACH DELETE s",
        "match (s) set s.name = 'x'",
        "MATCH (s) WITH s CREATE (:File {path: 'x'})",
        "RETURN 1; COPY (RETURN 1) TO 'out.csv'",
        "PROFILE COPY (RETURN 1) TO 'out.csv'",
        "UNWIND [1] AS x LOAD FROM 'a.csv' RETURN *",
        "WITH 1 AS x /* ' */ LOAD /* ' */ FROM 'a.csv' RETURN *",
        "WITH 1 AS x // '\rLOAD FROM 'a.csv' RETURN *",
        "WITH 1 AS x CALL read_csv_serial('a.csv') RETURN *",
        "CALL `read_csv_serial`('a.csv') RETURN *",
        "CALL threads = 9",
        "EXPORT DATABASE 'out'",
        "INSTALL json",
        "CHECKPOINT",
        "RETURN 'never closed",
        " ; ",
    ],
)
def test_what_could_do_more_than_read_is_refused(query):
    with pytest.raises(InvalidInputError):
        check(query)


def test_words_are_judged_as_tokens(project, engine):
    project.save({"a.py": "def delete(): ..."})
    query = "// CREATE;\nMATCH (s:Symbol) WHERE s.name IN ['delete', 'a; \\'COPY']"
    query += " RETURN s.id AS `SET`;"
    answer = project.index.cypher(query)
    assert (answer.columns, answer.rows) == (("SET",), (("a.py:delete:function",),))


def test_rows_and_time_are_bounded_and_errors_are_the_engines(project):
    project.save({"a.py": ""})
    answer = project.index.cypher("UNWIND range(1, 9) AS n RETURN n", limit=2)
    assert (answer.rows, answer.truncated) == (((1,), (2,)), True)
    endless = " ".join(f"UNWIND range(1, 9999) AS {n}" for n in "abc") + " RETURN sum(a * b + c)"
    with pytest.raises(InvalidInputError, match="took over 1 s"):
        project.index.cypher(endless, timeout=1)
    with pytest.raises(InvalidInputError, match="Nothing"):
        project.index.cypher("MATCH (n:Nothing) RETURN n")
