"""`show` and `recall`."""

import pytest

SHOP = """
--- shop.py
class Cart:
    def total(self):
        return price() + self.extra.fee()
def price(): ...
def checkout(cart: Cart):
    cart.total()
    log()
def refund(cart: Cart):
    cart.total()
def main():
    checkout(Cart())
def log(): ...
"""


@pytest.fixture
def shop(project):
    project.save(SHOP)
    return project


def recalled(project, subject, **options):
    return [(rune.text, rune.distance) for rune in project.index.recall(subject, **options).runes]


def test_show(shop):
    shown = shop.index.show("Cart.total")
    assert shown.source == "    def total(self):\n        return price() + self.extra.fee()"
    assert [caller.name for caller in shown.callers] == ["checkout", "refund"]
    assert [callee.name for callee in shown.callees] == ["price"]
    assert [(n.name, n.edge, n.direction) for n in shown.neighbours] == [
        ("Cart", "MEMBER_OF", "out")
    ]
    assert (shown.unresolved_callees, shown.runes, shown.heat) == (1, (), 0)


def test_show_has_runes_and_heat(shop):
    shop.commit()
    shop.index.runes.add("Cart.total", "Rounds \x1b[31mdown.")
    shown = shop.json("show", "Cart.total")
    assert (len(shown["runes"]), shown["edits"], shown["heat"] > 0) == (1, 1, True)
    out = shop.cli("show", "Cart.total", "--lines", 1).out
    assert "Rounds" in out and "\x1b" not in out and "and 1 more; --lines" in out


def test_queries_create_no_memory(shop):
    assert recalled(shop, "total") == recalled(shop, "no such thing") == []
    shop.index.show("price"), shop.index.impact("price"), shop.index.search("price")
    assert not (shop.root / ".synapse/memory.db").exists()


def test_recall_ranks_by_distance_and_then_heat(shop):
    shop.commit()
    shop.save(
        {"shop.py": shop.read("shop.py").replace("refund(cart: Cart", "refund(cart: Cart, n")}
    )
    shop.commit()
    shop.index.heat()
    for name in "main", "checkout", "refund", "log", "total":
        shop.index.runes.add(name, name)
    assert recalled(shop, "Cart.total") == [
        ("total", 0),
        ("refund", 1),
        ("checkout", 1),
        ("main", 2),
    ]
    assert recalled(shop, "Cart.total", depth=0) == [("total", 0)]
    cut = shop.index.recall("Cart.total", limit=1)
    assert (len(cut.runes), cut.total, cut.truncated) == (1, 4, True)


def test_recall_of_a_text_looks_in_runes_and_in_names(shop):
    shop.index.runes.add("log", "Rotated at midnight.")
    shop.index.runes.add("price", "In cents.")
    assert recalled(shop, "midnight") == [("Rotated at midnight.", 0)]
    assert recalled(shop, "cart total", depth=1)[0] == ("In cents.", 1)


def test_recall_gives_the_status(shop):
    shop.index.runes.add("price", "In cents.")
    shop.index.runes.add("log", "Rotated.")
    edited = shop.read("shop.py").replace("price(): ...", "price(): 1")
    shop.save({"shop.py": edited.replace("def log(): ...", "")})
    assert [rune.status for rune in shop.index.recall("price").runes] == ["stale"]
    assert [rune.status for rune in shop.index.recall("shop.py:log:function").runes] == ["orphaned"]
