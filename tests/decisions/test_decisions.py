import pytest

from synapse import InvalidInputError

CART = """class Cart:
    def total(self, items):
        return apply_tax(sum(item.price * item.count for item in items))


def apply_tax(amount):
    return round(amount * RATES.get("vat", 1.2), 2)


# Flat below two kilos: see ADR-3.
def ship(weight):
    return 5 if weight < 2 else 9 + weight * 0.4
"""
RECORDS = {
    "doc/adr/0001-floats.md": "# 1. Floats\n\n## Status\n\nAccepted\n\n## What\n\n`apply_tax`.\n",
    "doc/adr/0002-cents.md": "# 2. Cents\n\nStatus: accepted\n\nSupersedes ADR-1\n\n"
    "An okapi was overcharged, so `Cart.total` rounds. `Decimal` was slow.\n",
    "doc/adr/0003-shipping.md": "# Shipping\n\n* Status: accepted\n",
    "doc/adr/README.md": "# Our decisions\n",
}
TOTAL, OWED = "shop/cart.py:Cart.total:method", "shop/cart.py:Cart.owed:method"
SHIP = "shop/cart.py:ship:function"


@pytest.fixture
def shop(project):
    project.save({"shop/cart.py": CART} | RECORDS)
    project.commit()
    return project


def titles(decisions):
    return [each.title for each in decisions]


def test_records_have_their_ties_and_appear_where_they_bear(shop):
    index = shop.index
    floats, cents, shipping = index.decisions.list()
    assert (floats.status, floats.superseded_by) == ("superseded", (cents.id,))
    assert (cents.symbols, cents.unbound, shipping.symbols) == ((TOTAL,), 1, (SHIP,))
    assert titles(index.show("apply_tax").decisions) == ["Cents"]
    assert titles(index.recall("ship").decisions) == ["Shipping"]
    assert titles(index.decisions.search("OKAPI overcharge")) == ["Cents"]
    assert index.decisions.show("ADR-2") == index.decisions.show("doc/adr/0002-cents.md") == cents
    read = {"hook_event_name": "PostToolUse", "session_id": "one", "tool_use_id": "1"}
    read |= {"tool_name": "Read", "tool_input": {"file_path": str(shop.root / "shop/cart.py")}}
    assert "0003-shipping.md: Shipping" in str(index.agents.hook(read))

    shop.save({"shop/cart.py": CART.replace("def total", "def owed")})
    assert titles(index.changes().decisions) == ["Cents"]
    assert index.decisions.show("2").symbols == (OWED,)
    assert shop.git("status", "--porcelain") == " M shop/cart.py\n"


def test_history_tells_what_a_name_and_a_line_meant(project):
    linked = {"decisions/0004-weight.md": "# Weight\n\nSee [here](../shop/cart.py#L12).\n"}
    project.write({"shop/cart.py": CART} | RECORDS | linked)
    project.commit()
    project.write({"shop/cart.py": "\n" * 5 + CART.replace("def total", "def owed")})
    project.commit()
    project.index.reindex()
    assert [project.index.decisions.show(n).symbols for n in "24"] == [(OWED,), (SHIP,)]


def test_the_settings_name_the_folders_and_a_number_means_the_nearest_record(project):
    records = {"shop/why/3-near.md": "# Near\n", "web/why/3-far.md": "# Far\n"}
    settings = {"synapse.toml": 'decisions = ["shop/why", "./web/why/"]'}
    project.save({"shop/cart.py": CART} | RECORDS | records | settings)
    assert [(r.title, r.symbols) for r in project.index.decisions.list()] == [
        ("Near", (SHIP,)),
        ("Far", ()),
    ]
    with pytest.raises(InvalidInputError, match="ambiguous"):
        project.index.decisions.show("3")


def test_an_explicit_tie_is_shared_and_can_be_undone(shop):
    decisions = shop.index.decisions
    shop.index.memory.share()
    assert decisions.link("3", ["Cart.total"]).symbols == (TOTAL, SHIP)
    assert len(list((shop.root / ".runes").glob("*.md"))) == 1
    with pytest.raises(InvalidInputError, match="was not tied"):
        decisions.unlink("3", ["ship"])
    assert decisions.unlink("3", ["Cart.total"]).symbols == (SHIP,)
    assert list((shop.root / ".runes").glob("*.md")) == []


def test_records_travel_without_their_files_and_the_local_one_wins(shop, projects):
    export = "\n".join(shop.index.memory.export())
    assert export == "\n".join(shop.index.memory.export())
    other = projects("other")
    own = {path: text.replace("okapi", "ibex") for path, text in RECORDS.items() if "cents" in path}
    other.save({"shop/cart.py": CART, "all.jsonl": export} | own)
    (conflict,) = other.index.memory.import_(other.root / "all.jsonl").conflicts
    assert conflict.id == "doc/adr/0002-cents"

    decisions = other.index.decisions
    assert [(r.title, r.status, r.imported) for r in decisions.list()] == [
        ("Floats", "superseded", True),
        ("Cents", "accepted", False),
        ("Shipping", "accepted", True),
    ]
    assert (titles(decisions.search("ibex")), decisions.show("3").symbols) == (["Cents"], (SHIP,))
    with pytest.raises(InvalidInputError, match="has a file here"):
        decisions.forget("2")
    decisions.forget("3")
    other.index.memory.merge(shop.root / ".synapse/memory.db")
    other.save({"doc/adr/0002-cents.md": None})
    assert titles(decisions.list()) == ["Floats"]


def test_log4brains_names_a_record_by_its_file_and_a_fixture_is_none(project):
    project.save("""
        --- docs/adr/20200927-cents.md
        # Cents
        --- integration-tests/sample/docs/adr/20200101-first.md
        # First
        --- cart.py
        # @adr core/20200927-cents
        def total(): ...
    """)
    assert [each.symbols for each in project.index.decisions.list()] == [
        ("cart.py:total:function",)
    ]
