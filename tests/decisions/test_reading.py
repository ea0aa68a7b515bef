import pytest

from synapse.decisions.reading import Reference, number_of, read_record


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# 2. Cents\n\n## Status\n\nAccepted\n\nSupersedes [1. Floats](0001-a.md)\n", "accepted"),
        ("# 2. Cents\n\n## Status\n\nAccepted\n\nSuperceded by [3](0003-b.md)\n", "superseded"),
        ("---\nstatus: superseded by ADR-0123\n---\n# Cents\n", "superseded"),
        ("---\ntitle: 'ADR002: Cents'\nstatus: \"draft\"\n---\nText\n", "proposed"),
        ("# Cents\n\n* Status: rejected\n* Date: 2020\n\nIt was accepted once.\n", "rejected"),
        ("# ADR-2 - Cents\n\n**Status:** ~~accepted~~ Deprecated\n", "deprecated"),
        ("Cents\n=====\n\nStatus\n------\n\nApproved\n\nContext\n-------\nDraft\n", "accepted"),
        ("# Cents\n\n| Status | In review |\n", "proposed"),
        ("# Cents\n\nWe accepted that the old way is deprecated.\n", "unknown"),
    ],
)
def test_each_convention_s_title_and_status(text, status):
    written = read_record("doc/adr/0002-cents.md", text)
    assert (written.title, written.status) == ("Cents", status)


def test_relations_and_lists():
    text = "---\nsupersedes: [ADR-1, 0004]\nsymbols:\n  - Cart.total\n  - `tax`\n---\n"
    written = read_record("adr/5-x.md", text + "Superseded by [six](../new/0006-y.md)\n")
    assert written.supersedes == [Reference(number=1), Reference(number=4)]
    assert written.superseded_by == [Reference("new/0006-y.md", 6)]
    assert written.listed == ["Cart.total", "tax"]


def test_a_date_is_no_number():
    names = "0012-a.md", "adr-012-a.md", "20200926-a.md", "2020-09-26-a.md"
    assert [number_of(f"adr/{name}") for name in names] == [12, 12, None, None]


def test_the_first_section_is_no_title():
    text = "## Context and Problem Statement\n\nSums were off.\n"
    assert read_record("adr/20200102-cents.md", text).title == "20200102-cents"
