"""One user's first hour. VS Code is slow to start, so its steps share a window."""

import json

from playwright.sync_api import expect

from tests.waiting import until

CART = """\
from decimal import ROUND_DOWN, Decimal

CENT = Decimal("0.01")


def apply_tax(net):
    return net * Decimal("1.2")


def shipping(weight):
    return Decimal(5) if weight < 20 else Decimal(9)


class Cart:
    def __init__(self, items):
        self.items = items

    def total(self):
        net = sum(item.price for item in self.items)
        return apply_tax(net).quantize(CENT, ROUND_DOWN)
"""
CHECKOUT = """\
from cart import Cart, shipping


def pay(cart: Cart, weight):
    return cart.total() + shipping(weight)


def receipt(cart: Cart):
    return f"Paid {pay(cart, 1)}"
"""
TEST = """\
from cart import Cart
from checkout import pay


def test_pay():
    assert pay(Cart([]), 1) == 5
"""
DEPLOY = "def deploy(host):\n    print('Deploying to', host.name, host.port)\n"
WHY = "Rounds down on purpose: the bank refuses half cents."


def test_from_an_untrusted_folder_to_every_feature(vscode, user_settings, projects, tmp_path):
    shop, tools = projects("shop"), projects("tools")
    for rate in "1.1", "1.15", "1.2":
        shop.write({"cart.py": CART.replace("1.2", rate), "checkout.py": CHECKOUT})
        shop.write({"test_checkout.py": TEST})
        shop.commit()
    tools.write({"deploy.py": DEPLOY, "own": "#!/bin/sh\ntouch $0.ran\n"})
    (tools.root / "own").chmod(0o755)
    tools.commit()
    folders = [{"path": "shop"}, {"path": "tools"}]
    settings = {"synapse.path": str(tools.root / "own")}
    workspace = tmp_path / "shop.code-workspace"
    workspace.write_text(json.dumps({"folders": folders, "settings": settings}))

    window = vscode(workspace)
    nothing_starts_before_trust(window, shop)
    a_rune_follows_a_rename(window, shop)
    lenses_and_impact_lead_to_the_code(window)
    broken_uses_are_problems(window, shop)
    runes_are_confirmed_shared_and_deleted(window, shop)
    an_orphan_of_several_lines_is_put_back(window, tools)
    the_map_opens_symbols(window)
    assert not (tools.root / "own.ran").exists()

    user_settings(**{"synapse.path": str(tmp_path / "nowhere")})
    expect(window.status).to_contain_text("not found")
    expect(window.page.locator(".notifications-toasts")).to_contain_text("pipx install")


def nothing_starts_before_trust(window, shop):
    window.page.locator(".statusbar-item", has_text="Restricted Mode").wait_for()
    window.open("cart.py", 19)
    expect(window.status).to_have_count(0)
    assert not (shop.root / ".synapse").exists()
    window.run("Workspaces: Manage Workspace Trust")
    window.page.get_by_role("button", name="Trust", exact=True).click()
    expect(window.status).to_have_text("Synapse")
    window.run("View: Close All Editors")


def a_rune_follows_a_rename(window, shop):
    window.open("cart.py", 18)
    window.run("Synapse: Add Rune")
    window.answer("Add a rune to Cart.total", WHY)
    expect(window.lens(WHY)).to_be_visible()
    window.page.locator(".view-line").get_by_text("total").dblclick()
    window.page.keyboard.type("amount")
    window.page.keyboard.press("Control+s")
    shop.write({"checkout.py": CHECKOUT.replace("total", "amount")})
    window.page.get_by_role("tab", name="Synapse").click()
    expect(window.rows("Runes").filter(has_text=WHY)).to_contain_text("Cart.amount")
    expect(window.lens(WHY)).to_be_visible()
    assert [rune.symbol for rune in shop.index.runes.list()] == ["cart.py:Cart.amount:method"]


def lenses_and_impact_lead_to_the_code(window):
    expect(window.lens("0 callers")).to_have_count(0)
    window.lens("1 caller").first.click()
    expect(window.page.locator(".peekview-widget .ref-tree")).to_contain_text("apply_tax(net)")
    window.page.keyboard.press("Escape")
    window.open("cart.py", 6)
    window.run("Synapse: Show Impact")
    window.rows("Impact").filter(has_text="receipt").click()
    window.is_at("checkout.py", 9)
    window.open("cart.py", 6)
    window.run("Synapse: Toggle Heat in the Gutter")
    expect(
        window.page.locator(".glyph-margin-widgets [class*=TextEditorDecorationType]").first
    ).to_be_visible()


def broken_uses_are_problems(window, shop):
    shop.index.runes.add("shipping", "Follows the carrier's price list of March.")
    shop.write({"cart.py": shop.read("cart.py").replace("(weight)", "(weight, country)")})
    expect(window.lens("stale: Follows")).to_be_visible()
    window.run("Problems: Focus on Problems View")
    problems = window.page.locator(".markers-panel")
    expect(problems).to_contain_text("pay calls shipping")
    expect(problems).to_contain_text("test to run: test_pay")
    expect(window.rows("Changes").filter(has_text="test_pay")).to_be_visible()
    window.run("Notifications: Clear All Notifications")
    window.photograph("runes")
    window.run("Synapse: Run the Tests for My Changes")
    window.choose("shop")
    expect(window.page.locator(".terminal-wrapper.active")).to_contain_text("1 failed")
    window.run("View: Toggle Panel Visibility")


def runes_are_confirmed_shared_and_deleted(window, shop):
    window.lens("stale: Follows").click()
    window.choose("Confirm")
    expect(window.lens("◆ Follows")).to_be_visible()
    window.open("cart.py", 10)
    window.from_menu(
        lambda: window.page.keyboard.press("Control+."),
        window.page.locator(".action-widget").get_by_text("Edit rune"),
        window.box.get_by_text("Edit the rune on shipping").first,
    )
    window.answer("Edit the rune on shipping", "Costs $(check) [x](command:y)")
    expect(window.lens("Costs $(check) [x](command:y)")).to_be_visible()
    window.run("Synapse: Share Rune")
    until(lambda: list(shop.root.glob(".runes/**/*.md")))
    window.run("Synapse: Move Rune")
    window.choose("apply", "apply_tax")
    window.run("Synapse: Search Runes")
    window.answer("Search runes", "costs")
    expect(window.rows("Runes").filter(has_text=WHY)).to_have_count(0)
    agree = window.page.get_by_role("button", name="Delete", exact=True)
    window.from_menu(
        lambda: window.rows("Runes").filter(has_text="apply_tax").click(button="right"),
        window.page.get_by_role("menuitem", name="Delete Rune"),
        agree,
    )
    agree.click()
    until(lambda: [rune.text for rune in shop.index.runes.list()] == [WHY])
    window.run("Synapse: Show All Runes")


def an_orphan_of_several_lines_is_put_back(window, tools):
    window.open("deploy.py", 2)
    window.run("Synapse: Add Rune")
    window.answer("Add a rune to deploy", "")
    window.is_at("rune.md", 1)
    window.page.keyboard.type("Never on Fridays.\nAsk Ada.")
    window.page.keyboard.press("Control+s")
    until(lambda: [r.text for r in tools.index.runes.list()] == ["Never on Fridays.\nAsk Ada."])
    tools.write({"deploy.py": DEPLOY.replace("deploy", "ship") + DEPLOY.replace("deploy", "push")})
    window.rows("Runes").filter(has_text="Put it on ship").click()
    until(lambda: tools.index.runes.list()[0].symbol == "deploy.py:ship:function")


def the_map_opens_symbols(window):
    window.run("View: Close All Editors")
    window.run("View: Toggle Primary Side Bar Visibility")
    window.run("Synapse: Show Map")
    window.choose("shop")
    page = window.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    page.locator("a.note", has_text=WHY).click()
    expect(window.page.get_by_role("tab", name="cart.py")).to_be_visible()
    expect(window.page.locator(".breadcrumbs-control", has_text="amount")).to_be_visible()
