import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from synapse import InvalidInputError
from synapse.store.search import words

SHOP = '''
--- shop/cart.py
class ShoppingCart:
    def total(self, currency):
        """What the customer owes, taxes included."""
    def total_weight(self): ...
    def subtotal(self): ...
    def grand_total(self): ...
def parseHTTPResponse(): ...
def größe(): ...
def report():
    """Prints the total, the total and again the total."""
--- shopping/test_cart.py
def test_total(): ...
--- web/cart.ts
export function totalPrice() {}
'''


@pytest.fixture
def shop(indexed):
    return indexed(SHOP)


@pytest.fixture
def own_shop(project):
    project.save(SHOP)
    return project


def found(project, text, **options):
    return [symbol.name for symbol in project.index.search(text, **options).symbols]


def test_exact_then_prefix_then_name_then_the_rest(shop):
    matches = shop.index.search("total").symbols
    assert [m.match for m in matches] == ["exact"] + ["prefix"] * 2 + ["name"] * 2 + ["words"] * 2
    assert [m.name for m in matches if m.match == "name"] == ["grand_total", "test_total"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("shopping cart", "ShoppingCart"),
        ("shopping_cart", "ShoppingCart"),
        ("ShoppingCart.total", "total"),
        ("shop/cart.py:ShoppingCart.subtotal:method", "subtotal"),
        ("http response", "parseHTTPResponse"),
        ("parsehttpresp", "parseHTTPResponse"),
        ("totalWeight", "total_weight"),
        ("currency", "total"),
        ("customers owe", "total"),
        ("what are the taxes of a zebra", "total"),
        ("GRÖßE", "größe"),
    ],
)
def test_the_first_match(shop, text, name):
    assert found(shop, text)[0] == name


def test_filters(shop):
    assert found(shop, "total", language="typescript") == ["totalPrice"]
    assert found(shop, "total", path="shopping") == ["test_total"]
    assert found(shop, "total", path="*/test_*") == ["test_total"]
    assert "test_total" not in found(shop, "total", path="shop")
    assert found(shop, "cart", kind="class") == ["ShoppingCart"]
    assert found(shop, "", tag="test") == ["test_total"]
    assert "test_total" not in found(shop, "total", tag="not-test")
    with pytest.raises(InvalidInputError, match="'fn' is no kind"):
        found(shop, "total", kind="fn")


def test_a_filter_finds_what_better_matches_would_crowd_out(project):
    crowd = "".join(f"def item{n}(): ...\n" for n in range(400))
    project.save({"a.py": crowd + "class LastOfAllTheItems: ...\n"})
    assert found(project, "item", kind="class") == ["LastOfAllTheItems"]
    assert project.index.search("item", limit=5).truncated


def test_runes_add_and_remove_tags(own_shop):
    own_shop.index.runes.add("report", "Use the dashboard.", tags=["deprecated", "not-exported"])
    assert found(own_shop, "", tag="deprecated") == ["report"]
    assert "report" not in found(own_shop, "", tag="exported")
    assert own_shop.index.show("report").symbol.tags == ("deprecated",)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*"\"'*%_\\():^-\0\udc80 é", "NEAR", "AND", "total"])) | st.text())
def test_any_text_is_a_query(shop, pieces):
    ids = [symbol.id for symbol in shop.index.search("".join(pieces), limit=3).symbols]
    assert len(set(ids)) == len(ids) <= 3


def test_updates_leave_what_a_rebuild_would(own_shop):
    def answers():
        return [own_shop.index.search(text) for text in ("total", "cart", "owes", "pays", "price")]

    edited = own_shop.read("shop/cart.py").replace("owes", "pays").replace("subtotal", "net")
    own_shop.save({"shop/cart.py": edited, "web/cart.ts": None})
    assert (found(own_shop, "owes"), found(own_shop, "pays"), found(own_shop, "price")) == (
        [],
        ["total"],
        [],
    )
    assert own_shop.index.doctor().healthy
    updated = answers()
    own_shop.index.reindex(full=True)
    assert answers() == updated


def test_other_rules_derive_the_words_again_without_parsing(own_shop, monkeypatch):
    monkeypatch.setattr(words, "SEARCH_RULES", 10)
    monkeypatch.setattr(sys.modules["synapse.indexing.plan"], "SEARCH_RULES", 10)
    report = own_shop.index.reindex()
    assert (report.reason, report.files.parsed) == ("the search rules changed", 0)
    assert own_shop.index.reindex().mode == "unchanged"
    assert found(own_shop, "taxes") == ["total"]


def test_the_terminal_form(shop):
    assert shop.cli("search", "shopping", "cart").out.startswith("shop/cart.py:1")
    assert "No symbol matches" in shop.cli("search", "zebra").out


def test_code_comes_first_however_many_keys_match_better(project):
    locales = {f"locales/de{n:03}/de.yml": "system_proxy: Proxy\n" for n in range(130)}
    project.save(
        locales
        | {
            "proxy.py": "def enable_system_proxy(): ...\ndef other(x: SystemProxy): ...",
            "api_pb2.py": "class SystemProxy: ...",
            "app.yml": "system_proxy: true\n",
        }
    )

    def names(text):
        return [row.name for row in project.index.search(text, limit=3).symbols]

    files = [row.file for row in project.index.search("system proxy", limit=200).symbols]
    assert files[:-1] == ["proxy.py", "proxy.py", "app.yml", *locales, "api_pb2.py"]
    assert names("system proxy") == ["enable_system_proxy", "other", "system_proxy"]
    assert names("SystemProxy") == ["enable_system_proxy", "SystemProxy", "other"]
    assert project.index.search("app.yml:system_proxy:key").symbols[0].file == "app.yml"


def test_a_section_is_found_by_its_whole_text_as_that_changes(project, monkeypatch):
    def sections(text):
        return [row.name for row in project.index.search(text).symbols]

    text = "# Zoo\n\nFirst.\n\nAn okapi.\n\n## Pond\n\nFirst.\n\n```\nnewts\n```\n"
    project.save({"a.md": text})
    assert (sections("okapis"), sections("newt")) == (["zoo"], ["pond"])
    project.save({"a.md": text.replace("okapi", "ibex").replace("Pond", "Lake")})
    assert (sections("okapi"), sections("ibex"), sections("newt")) == ([], ["zoo"], ["lake"])
    monkeypatch.setattr(words, "SEARCH_RULES", words.SEARCH_RULES + 1)
    project.save({"b.md": "# Farm\n\nFirst.\n\nAn ibex.\n"})
    assert sorted(sections("ibex")) == ["farm", "zoo"]
    monkeypatch.undo()
    project.save({"a.md": None})
    project.save({"b.md": None})
    assert not sections("ibex")
