import io
import json
import os
import subprocess
import sys

import networkx
import pytest

from tests.platforms import not_on_windows
from tests.waiting import SYNAPSE

SHOP = """
    --- shop/cart.py
    class Cart:
        def total(self):
            '''Adds up \x1b[31mprices.'''
    class Bill:
        def total(self): ...
    def pay(cart: Cart, other):
        cart.total()
        cart.total()
        other.total()
    --- web.js
    function pay(other) { other.total(); }
"""


@pytest.fixture
def shop(project):
    project.save(SHOP)
    return project


@pytest.mark.parametrize(
    "spelling",
    [
        "shop/cart.py:Cart.total:method",
        "shop/cart.py:Cart.total:method:0",
        "shop/cart.py:3",
        "./shop/cart.py:2:9",
        "Cart.total",
        "Cart::total",
        "shop.cart.Cart.total",
    ],
)
def test_callers_by_any_spelling(shop, spelling):
    answer = shop.json("callers", spelling)
    assert [(s["id"], s["lines"]) for s in answer["symbols"]] == [
        ("shop/cart.py:pay:function", [7, 8])
    ]
    assert [(s["file"], s["line"]) for s in answer["unresolved_sites"]] == [("shop/cart.py", 9)]


def test_callers_and_callees_say_what_could_not_be_bound(shop):
    assert "1 caller, and 1 site that could not be bound" in shop.cli("callers", "Cart.total").out
    assert shop.json("callees", "shop/cart.py:6")["unresolved"] == 1


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["callers", "total"], 1, "shop/cart.py:Bill.total:method"),
        (["callers", "totl"], 1, "did you mean"),
        (["callers", "shop/cart.py:99"], 1, "has lines 1 to 9"),
        (["callers", "\udcff"], 1, "there is no symbol"),
        (["symbols", "gone.py"], 1, "there is no such file"),
        (["symbols", "../other.py"], 1, "outside the project"),
        (["reindex", "nowhere"], 1, "nowhere is not a folder"),
        (["-C", "nowhere", "status"], 1, "nowhere"),
        (["reindex", "--jobs", "0"], 2, "above 0"),
        (["frobnicate"], 2, "no command 'frobnicate'; `synapse --help` lists them"),
        (["calers", "x"], 2, "did you mean 'callers'?"),
        ([], 2, "list who calls a symbol"),
    ],
)
def test_errors_name_their_cause(shop, args, status, message):
    done = shop.cli(*args)
    assert (done.status, done.out) == (status, "") and message in done.err


def test_a_query_needs_an_index_and_makes_none(project):
    project.commit()
    done = project.cli("callers", "x")
    assert done.status == 1 and "run `synapse reindex`" in done.err
    assert not (project.root / ".synapse").exists()


def test_lookups_refresh_unless_told_not_to(shop):
    shop.write({"web.js": "function renamed() {}"})
    stale = shop.cli("symbols", "web.js", "--no-refresh")
    assert "pay" in stale.out and "stale" in stale.err
    assert shop.json("status")["stale"] and "pay" in shop.cli("export").out
    fresh = shop.cli("symbols", "web.js")
    assert "renamed" in fresh.out and fresh.err == ""


def test_the_root_is_found_from_below_and_files_are_relative_to_there(shop):
    assert shop.json("-C", "shop", "symbols", "cart.py")["symbols"][1]["name"] == "Cart"


def test_control_characters_are_escaped_and_pipes_get_no_colour(shop):
    text = shop.cli("symbols", "shop/cart.py").out
    assert "\x1b" not in text and "\\u001b[31mprices" in text
    shop.save({"a\x9b.py": ""})
    exported = shop.cli("export").out
    assert "\x9b" not in exported and json.loads(exported.split("\n")[0])["file"] == "a\x9b.py"


def test_graphml_holds_the_same_graph(shop):
    graph = networkx.read_graphml(
        io.BytesIO(shop.cli("export", "--format", "graphml").out.encode())
    )
    status = shop.index.status()
    assert (len(graph), graph.size()) == (status.symbols, status.edges)
    assert graph.nodes["shop/cart.py:pay:function"]["start_line"] == 6


def test_a_closed_pipe_is_no_error(shop):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*SYNAPSE, "export"], cwd=shop.root, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@not_on_windows("it has no pseudo-terminals")
def test_a_terminal_gets_a_progress_bar_and_colour(project):
    project.write(SHOP)
    script = (
        "from synapse.cli import output, run; output._QUIET_SECONDS = 0;"
        "run(['reindex']); run(['symbols', 'web.js'])"
    )
    ours, theirs = os.openpty()
    env = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "CI")} | {"TERM": "xterm"}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=project.root, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        while b"function" not in shown and (part := os.read(ours, 4096)):
            shown += part
    os.close(ours)
    assert b"publishing" in shown and b"Indexed 2 files" in shown and b"\x1b[36mweb.js:1" in shown


def test_finding_nothing_changed_loads_no_engine_and_no_grammar(shop):
    script = (
        "import sys; from synapse.cli import run; run(['callers', 'Cart']); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=shop.root, capture_output=True, text=True
    )
    heavy = {"ladybug", "kuzu", "tree_sitter", "networkx", "rich", "subprocess"}
    assert "synapse.queries.calls" in done.stdout and heavy.isdisjoint(done.stdout.split())
