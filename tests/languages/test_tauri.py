"""Tauri commands."""

import pytest

from tests.fixture import derive

COMMANDS = "#[tauri::command]\nfn save() {}\n#[tauri::command]\nfn load() {}\n"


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
