"""Real VS Code, as `code-server` serves it, with the packaged extension, in a real Chromium."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from tests.waiting import PATIENCE, until

pytest_plugins = ["tests.conftest", "tests.view.conftest"]

PACKAGE = Path(__file__).parents[1] / "synapse.vsix"
MENU_MILLISECONDS = 10_000
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.reduceMotion": "on",
    "workbench.quickOpen.closeOnFocusLost": False,  # the last command may move the focus late
    "workbench.editor.useModal": "off",
    "window.autoDetectColorScheme": True,
    "security.workspace.trust.startupPrompt": "never",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "terminal.integrated.gpuAcceleration": "off",
    "editor.occurrencesHighlight": "off",
    "git.enabled": False,
}


class Window:
    """A window of VS Code, worked by keys and clicks."""

    def __init__(self, page):
        self.page = page
        self.status = page.locator(".statusbar-item", has_text="Synapse")
        self.lenses = page.locator(".codelens-decoration a:visible")
        self.box = page.locator(".quick-input-widget")

    def choose(self, typed, label=None):
        """In the pick list that is open."""
        self.box.locator("input[type=text]").fill(typed)
        self.box.locator(".monaco-list-row", has_text=label or typed).first.click()

    def run(self, command):
        self.page.keyboard.press("F1")
        self.choose(f">{command}", command)

    def open(self, name, line):
        self.page.keyboard.press("F1")
        self.choose(f"{name}:{line}", name)
        self.is_at(name, line)

    def is_at(self, name, line):
        expect(self.page).to_have_title(re.compile(re.escape(name)))
        expect(self.page.locator("#status\\.editor\\.selection")).to_contain_text(f"Ln {line},")

    def answer(self, title, text):
        expect(self.box).to_contain_text(title)
        self.box.locator("input[type=text]").fill(text)
        self.box.locator("input[type=text]").press("Enter")

    def from_menu(self, open_menu, item, outcome):
        """A menu ignores clicks just after it opens, and closes if its view is redrawn.

        So this tries again, as a user would, until the `outcome` shows.
        """

        def attempt():
            with suppress(PlaywrightTimeoutError):
                open_menu()
                item.click(delay=200, force=True, timeout=MENU_MILLISECONDS)
                outcome.wait_for(timeout=MENU_MILLISECONDS)
            if not (is_shown := outcome.is_visible()):
                self.page.keyboard.press("Escape")
            return is_shown

        until(attempt)

    def lens(self, text):
        return self.lenses.filter(has_text=text)

    def rows(self, view):
        pane = self.page.locator(".pane", has=self.page.locator("h3.title", has_text=view))
        return pane.get_by_role("treeitem")

    def photograph(self, name):
        """In light and dark, if `SCREENSHOTS` names a folder for that."""
        if folder := os.environ.get("SCREENSHOTS"):
            for scheme, theme in ("light", "vs"), ("dark", "vs-dark"):
                self.page.emulate_media(color_scheme=scheme)
                self.page.wait_for_selector(f".monaco-workbench.{theme}")
                self.page.wait_for_timeout(3000)  # for the views to start redrawing
                expect(self.page.locator(".monaco-progress-container.active")).to_have_count(0)
                self.page.screenshot(path=Path(folder, f"{name}-{scheme}.png"))


@pytest.fixture
def user_settings(tmp_path):
    """Writes the settings that only the user can make."""

    def write(**settings):
        for scope, values in ("User", SETTINGS), ("Machine", settings):
            (tmp_path / "data" / scope).mkdir(parents=True, exist_ok=True)
            (tmp_path / "data" / scope / "settings.json").write_text(json.dumps(values))

    write()
    return write


@pytest.fixture
def vscode(browser, tmp_path, user_settings):
    """Opens a `.code-workspace` file. Nothing but the local server may be asked for."""
    found = shutil.which("code-server") or pytest.fail("code-server is not on the PATH")
    # It starts with the first `node` on the PATH, and needs the one that was installed beside it.
    path = os.pathsep.join(
        [sysconfig.get_path("scripts"), os.path.dirname(found), os.environ["PATH"]]
    )
    homes = {f"XDG_{name}_HOME": str(tmp_path / "home") for name in ("CONFIG", "DATA", "CACHE")}
    env = os.environ | homes | {"HOME": str(tmp_path / "home"), "PATH": path}
    env["EXTENSIONS_GALLERY"] = "{}"
    (tmp_path / "home").mkdir()  # extensions get the PATH of a login shell
    (tmp_path / "home" / ".profile").write_text(f"export PATH={shlex.quote(path)}\n")
    env["SHELL"] = "/bin/sh"
    program = [found, "--user-data-dir", tmp_path / "data"]
    subprocess.run([*program, "--install-extension", PACKAGE], env=env, check=True)
    options = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check"
    log = tmp_path / "code-server.log"
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        log.open("w") as output,
        psutil.Popen([*program, *options.split()], env=env, stdout=output) as server,
        browser.new_context(
            viewport={"width": 1280, "height": 860}, color_scheme="dark"
        ) as context,
    ):
        context.set_default_timeout(PATIENCE * 1000)
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda route: route.abort())
        page = context.new_page()

        def open_workspace(file):
            address = until(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))[0]
            page.goto(f"{address}/?workspace={file}")
            return Window(page)

        try:
            yield open_workspace
        finally:
            family = [*server.children(recursive=True), server]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
