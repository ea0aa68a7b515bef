"""The page in a real Chromium, which must log no error and ask for nothing but the file."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.platforms import need


@pytest.fixture(scope="module")  # its event loop must be gone before any asynchronous test runs
def browser():
    found = need("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=found,
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        )
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a written map, or a project's map after writing it."""
    problems, contexts = [], []

    def open_page(source, fragment="", **options):
        path = source if isinstance(source, Path) else Path(source.json("view")["path"])
        defaults = {"viewport": {"width": 1200, "height": 800}, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(offline=True, **defaults | options))
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or problems.append(r.url))
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector("#map[aria-busy=false]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
