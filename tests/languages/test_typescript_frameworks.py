"""Express routes and Tauri commands."""

import pytest

from tests.fixture import derive

COMMANDS = "#[tauri::command]\nfn save() {}\n#[tauri::command]\nfn load() {}\n"


def routes(code):
    derived = derive({"a.ts": f"function show() {{}}\nfunction auth() {{}}\n{code}"})
    return {
        symbol.name: {derived.symbols[t].name for t in derived.targets(symbol.id, "ROUTES_TO")}
        for symbol in derived.symbols.values()
        if symbol.kind == "route" and "entry" in symbol.tags
    }


@pytest.mark.parametrize(
    "code",
    [
        'const app = require("express")(); app.get("/u/:id", auth, show);',
        'import e from "express"; const r = e.Router(); r.use(auth).get(`/u/:id`, show);',
        'const { Router: R } = require("express"); const r = new R(); r.get("/u/:id", show);',
        'import { Express } from "express"; function f(app: Express) { app.get("/u/:id", show); }',
        'import e from "express"; class A { r = e.Router(); f() { this.r.get("/u/:id", show) } }',
        'import * as e from "express"; e().get("/u/:id", wrap(show));',
        'import e from "express"; e().get("/u/:id", show.bind(null));',
        'import e from "express"; e().get("/u/:id", auth(), (req, res) => res.send(show()));',
    ],
)
def test_a_route_leads_to_its_handler(code):
    assert routes(code) == {"GET /u/:id": {"show"}}


def test_chained_routes_and_lists_of_paths():
    code = """
        import express from "express";
        const app = express();
        app.route("/a").get(show).post(auth);
        app.all(["/b", "/c"], function named() { const inner = () => {}; });
    """
    expected = {"GET /a": {"show"}, "POST /a": {"auth"}, "ALL /b": {"named"}, "ALL /c": {"named"}}
    assert routes(code) == expected
    assert "a.ts:named.inner:function" in derive({"a.ts": code}).symbols


@pytest.mark.parametrize(
    "code",
    [
        'import express from "express"; express().get("view engine");',
        'import express from "express"; new Map().get("/cached", show);',
        'import express from "express"; const app = express(); (app) => app.get("/x", show);',
        'import express from "./express"; express().get("/x", show);',
    ],
)
def test_what_is_not_evidently_express_is_no_route(code):
    assert routes(code) == {}


@pytest.mark.parametrize(
    ("importing", "callee", "reaches"),
    [
        ('import { invoke } from "@tauri-apps/api/core";', "invoke<void>", True),
        ('import { invoke as call } from "@tauri-apps/api";', "call", True),
        ('import * as tauri from "@tauri-apps/api/tauri";', "tauri.invoke", True),
        ('const { invoke } = await import("@tauri-apps/api/core");', "invoke", True),
        ('import "@tauri-apps/api"; import { invoke } from "./own";', "invoke", False),
        ('import { emit as invoke } from "@tauri-apps/api/event";', "invoke", False),
    ],
)
def test_invoke_reaches_the_rust_command(importing, callee, reaches):
    front = f'{importing}\nasync function f() {{ await {callee}("save", {{}}); }}'
    derived = derive({"src/lib.rs": COMMANDS, "a.ts": front})
    expected = {"src/lib.rs:save:function"} if reaches else set()
    assert derived.targets("a.ts:f:function", "INVOKES_COMMAND") == expected
