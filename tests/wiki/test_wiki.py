import re

import pytest

SHOP = '''
    --- README.md
    # Shop

    [![badge](x.svg)](y)

    It sells things over the web. And more.
    --- shop/__init__.py
    """Baskets and their sums."""
    --- shop/cart.py
    class Cart:
        def total(self):
            """What the *buyer* owes <b>now</b>."""
    --- web/my views.py
    from flask import Flask
    from shop.cart import Cart
    app = Flask(__name__)
    @app.get("/pay")
    def checkout():
        return Cart().total()
    --- tests/test_cart.py
    def test_nothing(): ...
    --- doc/adr/0001-cents.md
    # Count in cents

    Status: accepted

    `Cart.total` rounds.
'''


@pytest.fixture
def shop(project):
    project.save(SHOP)
    return project


def test_the_pages_cite_their_sources_and_notes_stay_text(shop):
    shop.index.runes.add("Cart.total", "# Rounds\n<b>down</b>, see [x](http://example.com) `a<b`")
    assert shop.index.wiki("docs/wiki").pages == ("README.md", "shop.md", "web.md")
    overview, cart, web = (shop.read(f"docs/wiki/{n}.md") for n in ("README", "shop", "web"))
    assert "It sells things over the web. ([source](../../README.md))" in overview
    assert "Baskets and their sums." in overview and "n1 --> n0" in overview
    assert r"owes \<b\>now" in cart and "[Count in cents](../../doc/adr/0001-cents.md)" in cart
    assert r": \# Rounds \<b\>down\</b\>, see \[x\](http:\//example.com) `a<b`" in cart
    assert "[`GET /pay`](../../web/my%20views.py)" in web
    assert not re.search(r"#L\d", overview + cart + web)


def test_a_rune_on_a_file_is_labelled_with_the_file(shop):
    shop.index.runes.add("shop/cart.py:<module>:module", "Old.")
    shop.index.wiki("docs/wiki")
    assert "[`shop/cart.py`](../../shop/cart.py): Old." in shop.read("docs/wiki/shop.md")


def test_only_what_the_pages_say_outdates_them(shop):
    shop.index.memory.share()
    shop.index.wiki("wiki")
    shop.write(
        {"wiki/notes.md": "# Mine\n", "wiki/web.md": shop.read("wiki/web.md").replace("\n", "\r\n")}
    )
    shop.save({"shop/cart.py": "\n\n" + shop.read("shop/cart.py")})
    shop.index.runes.add("Cart.total", "Private.", private=True)
    assert shop.cli("wiki", "wiki", "--check").status == 0
    assert {s.file for s in shop.index.search("wiki").symbols} == {"wiki/notes.md"}

    shop.save({"web/my views.py": None})
    assert "web.md" in shop.cli("wiki", "wiki", "--check").out
    shop.index.wiki("wiki")
    names = {path.name for path in (shop.root / "wiki").glob("*.md")}
    assert names == {"README.md", "shop.md", "notes.md"}


def test_no_other_file_is_overwritten(shop):
    done = shop.cli("wiki", ".")
    assert (done.status, "README.md was not written by" in done.err) == (1, True)
    assert not (shop.root / "shop.md").exists()


def test_main_symbols_are_what_is_used_also_by_tests(project):
    project.save("""
        --- README.md
        A small [WSGI] shop.
        --- shop/api.py
        logger = None
        class Alpha: ...
        def render(): ...
        --- scripts/settings.py
        url = "x"
        --- tests/test_api.py
        from shop.api import render
        def test_it(): render()
    """)
    assert project.index.wiki("wiki").pages == ("README.md", "shop.md")
    assert re.findall(r"- \[`(\w+)`", project.read("wiki/shop.md")) == ["render", "Alpha"]
    overview = project.read("wiki/README.md")
    assert "A small WSGI shop." in overview and "(shop.md): [`render`]" in overview


def test_namesakes_are_told_apart_unless_they_are_a_convention(project):
    project.save({f"shop/{each}/views.py": "def add(): ...\n" for each in "abcd"})
    project.save({f"shop/{each}/forms.py": "def check(): ...\n" for each in "ab"})
    project.save({"shop/rest.py": "".join(f"_n{n} = 1\n" for n in range(200))})
    project.index.wiki("wiki")
    listed = re.findall(r"- \[`([^`]+)`", project.read("wiki/shop.md"))
    assert listed == ["check in a/forms.py", "check in b/forms.py"]
