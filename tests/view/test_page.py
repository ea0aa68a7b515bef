"""Clicking and typing on the map."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.conftest import Project

SHOP = '''
--- shop/cart.py
from shop.tax import rate

class Cart:
    def total(self, items):
        """Adds it all up."""
        return sum(items) * rate()

def subtotal():
    return 0
--- shop/tax.py
def rate():
    return 1.2

def legacy():
    return "gone soon"
--- web/pages/checkout/pay.py
from shop.cart import Cart

def checkout(other):
    return Cart().total([1]), other.total([2])
'''
TOTAL = "#symbol=shop/cart.py:Cart.total:method"
PIXELS = """() => {
    const map = document.getElementById("map");
    const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
    const counts = {};
    for (const pixel of new Uint32Array(data.buffer)) counts[pixel] = (counts[pixel] ?? 0) + 1;
    return Object.entries(counts);
}"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The map of a project with a history and a rune of each status."""
    project = Project(tmp_path_factory.mktemp("view").resolve() / "store")
    with project.index as index:
        project.save(SHOP)
        project.commit()
        index.runes.add("Cart.total", "Rounds down on purpose.", tags=["money"], author="Ada")
        index.runes.add("rate", "Set by law.")
        index.runes.add("legacy", "Nobody uses this.")
        project.save({"shop/tax.py": "def rate():\n    return 1.25\n"})
        project.commit()
        project.json("view")
    return project.root / ".synapse" / "view.html"


def title(page):
    return page.locator("#panel h1")


def part(page, name):
    return page.get_by_role("region", name=name, exact=True)


def colours(page):
    """How many pixels of the map have each colour."""
    page.wait_for_selector("#map[aria-busy=false]")
    return Counter({int(pixel): number for pixel, number in page.evaluate(PIXELS)})


def pixel(css):
    red, green, blue = map(int, re.findall(r"\d+", css))
    return int.from_bytes([red, green, blue, 255], "little")


def place_of(page, row):
    """Where the map outlines the symbol of a row that has the focus."""
    row.blur()
    row.focus()
    return page.locator("#hover").bounding_box()


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)


def test_search_by_keyboard_leads_to_a_symbol_and_its_details(visit, shop):
    page = visit(shop)
    search(page, "total")
    expect(page.locator("#results .name")).to_have_text(["Cart.total", "subtotal"])
    for key in "ArrowDown", "ArrowUp", "Enter":
        page.keyboard.press(key)
    expect(title(page)).to_have_text("Cart.total")
    expect(page.locator("#found")).to_be_hidden()
    expect(page.locator(".place")).to_have_text("shop/cart.py:4")
    expect(page.locator("#panel pre")).to_have_text("def total(self, items)")
    expect(page.locator("#panel > .prose")).to_have_text("Adds it all up.")
    expect(part(page, "Callers").locator(".name")).to_have_text(["checkout"])
    expect(part(page, "Callees").locator(".name")).to_have_text(["rate"])
    expect(part(page, "Runes")).to_contain_text(re.compile("on purpose.current · Ada.*#money"))
    assert page.url.endswith(TOTAL)


def test_search_reads_runes_and_paths_and_admits_no_match(visit, shop):
    page = visit(shop)
    search(page, "LAW tax.py")
    expect(page.locator("#results .name")).to_have_text(["rate"])
    page.get_by_role("option").click()
    expect(title(page)).to_have_text("rate")
    search(page, "(.*")
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("Nothing matches")
    page.keyboard.press("Escape")
    expect(page.locator("#found")).to_be_hidden()
    expect(title(page)).to_have_text("rate")


def test_links_go_forward_and_back_and_survive_a_reload(visit, shop):
    page = visit(shop, TOTAL)
    part(page, "Callees").get_by_role("link").click()
    expect(title(page)).to_have_text("rate")
    page.get_by_role("navigation").get_by_text("shop").click()
    expect(part(page, "Contains").locator(".name")).to_have_text(["cart.py", "tax.py"])
    page.go_back()
    page.reload()
    expect(title(page)).to_have_text("rate")
    page.go_back()
    expect(title(page)).to_have_text("Cart.total")
    page.keyboard.press("Escape")
    expect(title(page)).to_have_text("store")


def test_a_link_to_what_is_gone_says_so(visit, shop):
    page = visit(shop, "#symbol=gone%ZZ")
    expect(page.locator(".notice")).to_have_text("gone%ZZ is not on this map.")


def test_folders_that_hold_only_a_folder_are_joined(visit, shop):
    expect(title(visit(shop, "#folder=web/pages"))).to_have_text("web/pages/checkout")


def test_a_tile_can_be_pointed_at_and_clicked(visit, shop):
    page = visit(shop, TOTAL)
    spot = centre(place_of(page, part(page, "Callers").get_by_role("link")))
    page.keyboard.press("Escape")
    page.mouse.move(*spot)
    expect(page.locator("#tip")).to_contain_text("web/pages/checkout/pay.py:3")
    page.mouse.click(*spot)
    expect(title(page)).to_have_text("checkout")


def test_callers_and_callees_are_marked_on_the_map(visit, shop):
    page = visit(shop, TOTAL)
    style = "mark => getComputedStyle(mark).backgroundColor"
    marks = {pixel(page.locator(f".mark.{role}").evaluate(style)) for role in ("caller", "callee")}
    assert marks <= colours(page).keys()
    page.keyboard.press("Escape")
    assert not marks & colours(page).keys()


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_the_map_zooms_and_pans(visit, shop, motion):
    page = visit(shop, TOTAL, reduced_motion=motion)

    def rate():
        page.wait_for_selector("#map[aria-busy=false]")
        return place_of(page, part(page, "Callees").get_by_role("link"))

    whole = rate()
    page.mouse.move(*centre(whole))
    page.mouse.wheel(0, -300)
    expect(page.locator("#hover")).to_be_hidden()
    near = rate()
    assert near["width"] > 2 * whole["width"]
    assert centre(near) == pytest.approx(centre(whole), abs=3)
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(430, 420)
    page.mouse.up()
    assert centre(rate()) == pytest.approx(
        centre(near | {"x": near["x"] + 30, "y": near["y"] + 20})
    )
    expect(title(page)).to_have_text("Cart.total")
    page.locator("#map").press("0")
    assert rate() == pytest.approx(whole, abs=1)
    page.mouse.dblclick(*centre(whole))
    page.wait_for_selector("#map[aria-busy=false]")
    screen = page.locator("#map").bounding_box()
    page.mouse.move(*centre(screen))
    assert whole["width"] < 0.8 * screen["width"] < page.locator("#hover").bounding_box()["width"]


def test_colour_by_heat_is_kept_in_the_link(visit, shop):
    page = visit(shop)
    by_community = colours(page)
    page.get_by_role("button", name="Heat").click()
    expect(page.locator("#legend")).to_contain_text("From 2 commits")
    assert colours(page).keys() != by_community.keys()
    part(page, "Hottest").get_by_role("link").first.click()
    expect(page.locator(".chips")).to_contain_text("heat 2, 2 edits")
    assert page.url.endswith("#symbol=shop/tax.py:rate:function&colour=heat")


def test_the_legend_leads_to_a_community(visit, shop):
    page = visit(shop)
    entry = page.locator("#legend a").first
    label = entry.inner_text()
    entry.click()
    expect(title(page)).to_have_text(label)
    expect(part(page, "Symbols, most used first").get_by_role("link").first).to_be_visible()


def test_runes_are_listed_with_their_status(visit, shop):
    page = visit(shop)
    expect(page.locator(".note .status")).to_have_text(["orphaned", "stale", "current"])
    page.get_by_text("Set by law.").click()
    expect(title(page)).to_have_text("rate")


def test_the_theme_follows_the_system_and_the_button(visit, shop):
    page = visit(shop, color_scheme="dark")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    dark = colours(page).most_common(1)[0][0]
    page.locator("#theme").click()
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    assert dark not in colours(page)


def test_area_follows_lines_and_long_lists_unfold(visit, project):
    sizes = {f"f{number}": 2 + 3 * number for number in range(12)}
    project.save(
        {"a.py": "".join(f"def {f}():\n" + "    x()\n" * (n - 1) for f, n in sizes.items())}
    )
    page = visit(project, "#symbol=a.py:<module>:module")
    page.get_by_role("button", name="4 more").click()
    rows = part(page, "Contains").get_by_role("link").all()
    boxes = {row.locator(".name").inner_text(): place_of(page, row) for row in rows}
    per_line = [boxes[name]["width"] * boxes[name]["height"] / n for name, n in sizes.items()]
    assert max(per_line) < 1.02 * min(per_line)
    assert all(0.25 < box["width"] / box["height"] < 4 for box in boxes.values())


def test_names_and_notes_stay_text(visit, projects):
    text = "</script><!-- <script> <b id=made>$style ${x}</b> &amp; \u2028\u2029 ]]> \\u003c 😀"
    name = "<b id=made>#a&b=c%2F+$script.py"
    project = projects("<b id=made>")
    project.save({name: f"def odd(a='</script><!--'):\n    {json.dumps('<b id=made>doc')}\n"})
    project.index.runes.add("odd", text, author="<b id=made>")
    page = visit(project)
    expect(title(page)).to_have_text("<b id=made>")
    search(page, "</script><!--")
    page.keyboard.press("Enter")
    page.reload()
    assert page.locator(".note .prose").text_content() == text
    expect(page.locator(".place")).to_have_text(f"{name}:1")
    expect(page.locator("#panel pre")).to_contain_text("</script><!--")
    expect(page.locator("#panel > .prose")).to_have_text("<b id=made>doc")
    expect(page.locator("#made")).to_have_count(0)


def test_an_empty_project(visit, project):
    project.save({})
    page = visit(project)
    expect(page.locator("#empty")).to_be_visible()
    page.mouse.dblclick(200, 200)
    page.mouse.wheel(0, -100)
    search(page, "x")
    expect(page.locator("#tally")).to_have_text("Nothing matches")


def test_no_git_and_no_runes(visit, project):
    project.save({"a.py": "def f(): pass\n", "empty.py": ""})
    page = visit(project, "#colour=heat", viewport={"width": 400, "height": 700})
    expect(page.locator("#legend")).to_contain_text("no git history")
    expect(part(page, "Runes")).to_contain_text("None yet. synapse rune add leaves one.")
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_search_finds_tags_places_and_orphaned_runes(visit, shop):
    page = visit(shop)
    for text, name in ("#money", "Cart.total"), ("cart.py:5", "Cart.total"), ("nobody", "Nobody"):
        search(page, text)
        expect(page.locator("#results .name")).to_have_text([re.compile(name)])
        page.keyboard.press("Enter")
    page.reload()
    expect(page.locator("#panel .note.orphaned")).to_contain_text("Nobody uses this.")


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """The map of many small functions, edited long ago, of which `hub` calls twelve."""
    project = Project(tmp_path_factory.mktemp("view").resolve() / "crowd")
    small = "".join(f"def function_number_{n}(): ...\n" for n in range(400))
    calls = "; ".join(f"function_number_{n * 30}()" for n in range(12))
    with project.index, pytest.MonkeyPatch.context() as patch:
        for year, edited in (2015, ""), (2016, "7"), (2017, "399"):
            patch.setenv("GIT_AUTHOR_DATE", f"{year}-01-01T00:00:00Z")
            small = small.replace(f"_{edited}(): ...", f"_{edited}(): pass")
            project.save({"pkg/a.py": f"{small}def hub(): {calls}\n"})
            project.write({"pkg/b.py": "hub()\nhub()\n"})
            project.commit()
        hottest = [row["name"] for row in project.json("heat", "--limit", 2)["symbols"]]
        unbound = project.json("callers", "hub")["unresolved"]
        return Path(project.json("view")["path"]), hottest, unbound


HUB = "#symbol=pkg/a.py:hub:function"
# Keeps where each text was last drawn.
TEXTS = """() => {
    const pen = document.getElementById("map").getContext("2d"), draw = pen.fillText.bind(pen);
    const clear = pen.clearRect.bind(pen);
    pen.clearRect = (...box) => { window.texts = {}; clear(...box); };
    pen.fillText = (text, x, y) => { window.texts[text] = [x, y]; draw(text, x, y); };
}"""


def texts(page):
    page.wait_for_selector("#map[aria-busy=false]")
    box = page.locator("#map").bounding_box()
    drawn = page.evaluate("window.texts").items()
    return {text: (x + box["x"], y + box["y"]) for text, (x, y) in drawn if x > 0 and y > 0}


def test_old_heat_and_unbound_calls_are_as_the_commands_give_them(visit, crowd):
    path, hottest, unbound = crowd
    page = visit(path)
    assert part(page, "Hottest").locator(".name").all_inner_texts()[:2] == hottest
    assert hottest == ["function_number_399", "function_number_7"]
    expect(part(page, "Hottest")).to_contain_text("heat <0.01")
    search(page, "hub")
    page.keyboard.press("Enter")
    assert unbound == 2
    expect(part(page, "Callers")).to_contain_text("2 unbound calls")


def test_a_click_on_a_label_picks_its_symbol(visit, crowd):
    page = visit(crowd[0], HUB)
    page.evaluate(TEXTS)
    page.locator("#theme").click()
    x, y = texts(page)["function_number_150"]
    page.mouse.click(x + 3, y - 4)
    expect(title(page)).to_have_text("function_number_150")


def test_back_keeps_the_zoom_and_open_lists_and_names_stay_in_sight(visit, crowd):
    page = visit(crowd[0], HUB)
    page.evaluate(TEXTS)
    part(page, "Callees").get_by_role("button").click()
    for _ in range(3):
        page.locator("#zoom-in").click()
    near = texts(page)
    assert {"pkg", "a.py"} <= near.keys()
    part(page, "Callees").get_by_role("link").last.click()
    assert texts(page) != near
    page.go_back()
    expect(part(page, "Callees").get_by_role("link")).to_have_count(12)
    assert texts(page) == {text: pytest.approx(place) for text, place in near.items()}
