"""Definitions and references in each language, saved and unsaved."""

import pytest

SOURCES = """
--- lib.py
def helper(): ...
def idle(): ...
--- user.py
from lib import (
    helper,
    idle,
)

def run():
    return "é", helper()  # idle
--- lib.ts
export function parse() {}
--- user.ts
import { parse } from "./lib";
export const go = () => parse();
--- Row.vue
<template><b title="é">{{ parse() }}</b></template>
<script setup>import { parse } from "./lib";</script>
--- List.svelte
<script>import Row from "./Row.vue"; function pick() {}</script><Row onclick={pick} />
--- go.mod
module shop
--- a.go
package shop
type Shelf struct{}
func (s Shelf) Count() int { return 0 }
func use(s Shelf) int { return s.Count() }
--- Cargo.toml
[package]
name = "shop"
--- src/bank.rs
pub struct Vault;
--- src/lib.rs
mod bank;
use crate::bank::Vault;
struct Coin;
impl Coin { fn mint() -> Coin { Coin } }
fn spend() { Coin::mint(); }
--- box.h
static int area(void) { return 1; }
--- box.c
#include "box.h"
int twice(void) { return 2 * area(); }
--- Kiln.java
class Kiln { void fire() {} void bake() { this.fire(); } }
--- Oven.cs
class Oven { void Heat() {} void Bake() { this.Heat(); } }
--- README.md
# Use
Call `helper`, and see [the library](lib.py).
"""


def meant(project, path, before):
    """The name that starts where the text `before` ends, and what it means."""

    def query(sites):
        document = sites.document(path)
        offset = document.source.index(before.encode()) + len(before.encode())
        mention = sites.mention_at(document, offset)
        return mention and (
            document.source[slice(*mention.span)].decode(),
            *(symbol.definition.id for symbol in mention.symbols),
        )

    return project.index.serving.ask(query)


def users(project, symbol):
    return project.index.serving.ask(
        lambda sites: [u.source for u in sites.mentions(symbol) if sites.spans(u)]
    )


@pytest.mark.parametrize("unsaved", [False, True])
def test_names_lead_to_their_symbols(project, unsaved):
    project.save(SOURCES)
    cases = [
        ("user.py", '"é", ', "helper", "lib.py:helper:function"),
        ("user.py", "from l", "lib", "lib.py:<module>:module"),
        ("user.py", "helper,\n    ", "idle", "lib.py:idle:function"),
        ("user.py", "def ", "run", "user.py:run:function"),
        ("user.ts", "=> parse", "parse", "lib.ts:parse:function"),
        ("user.ts", "import { ", "parse", "lib.ts:parse:function"),
        ("user.ts", 'from "./', '"./lib"', "lib.ts:<module>:module"),
        ("Row.vue", "{{ ", "parse", "lib.ts:parse:function"),
        ("List.svelte", "</script><", "Row", "Row.vue:<module>:module"),
        ("List.svelte", "onclick={", "pick", "List.svelte:pick:function"),
        ("a.go", "return s.", "Count", "a.go:Shelf.Count:method"),
        ("a.go", "use(s ", "Shelf", "a.go:Shelf:struct"),
        ("src/lib.rs", "Coin::", "mint", "src/lib.rs:Coin.mint:method"),
        ("src/lib.rs", "bank::", "Vault", "src/bank.rs:Vault:struct"),
        ("box.c", "2 * ", "area", "box.h:area:function"),
        ("Kiln.java", "this.", "fire", "Kiln.java:Kiln.fire:method"),
        ("Oven.cs", "this.", "Heat", "Oven.cs:Oven.Heat:method"),
        ("README.md", "Call `", "helper", "lib.py:helper:function"),
        ("README.md", "](l", "lib.py", "lib.py:<module>:module"),
    ]
    for path, *_ in cases * unsaved:
        project.index.set_buffer(path, "\n\n" + project.read(path))
    assert [meant(project, *case[:2]) for case in cases] == [case[2:] for case in cases]
    assert meant(project, "user.py", "# ") is None


def test_buffers_rebind_the_files_that_are_not_open(project):
    user = "import lib\ndef one(): lib.old()\ndef two(): lib.new()\n"
    project.save({"lib.py": "def old():\n    return 1 + 2\n", "user.py": user})
    assert users(project, "lib.py:old:function") == ["user.py:one:function"]
    project.index.set_buffer("lib.py", "def new():\n    return 1 + 2\n")
    assert users(project, "lib.py:new:function") == ["user.py:two:function"]
    assert meant(project, "user.py", "one(): lib.") is None
    project.index.set_buffer("fresh.py", "from lib import new\nnew()\n")
    assert users(project, "lib.py:new:function")[0] == "fresh.py:<module>:module"
