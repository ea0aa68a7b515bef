"""Rust's symbols, modules and crates."""

import random
import textwrap

import pytest

from synapse.facts.expressions import Function
from synapse.languages import language
from synapse.model.settings import Limits
from tests.fixture import derive

SAMPLE = """\
//! Coins.
//!
//! And more.
use std::fmt;

/// Money
/// to hold.
///
/// Details.
#[derive(Clone)]
pub struct Coin<'a, T>(&'a T);
pub(crate) enum Side { Heads, Tails { worn: bool } }
pub trait Flip: Sized { type Out; const ODDS: u8; fn flip(&self); }
type Purse = Vec<u8>;
const LIMIT: u8 = 1;
static mut COUNT: u8 = 0;
macro_rules! toss { ($c:expr) => { $c.flip() }; }

impl<'a, T> Coin<'a, T> { #[deprecated] pub fn r#new() { const LOCAL: u8 = 0; fn inner() {} } }
impl<T> fmt::Display for crate::Coin<'_, T> { fn fmt(&self) {} }
impl<'a> From<&'a std::vec::Vec<u8>> for Side { fn from(v: &Vec<u8>) -> Self { Side::Heads } }
impl<'a, T> Flip for &'a mut Coin<'a, Vec<T>> { type Out = u8; fn flip(&self) {} }
#[cfg(unix)] fn twin() {}
#[cfg(windows)] fn twin() {}
fn main() { let [a, ..] = vec![toss!(1)]; if matches!(a, Side::Tails { worn } if worn) {} }
mod tests { #[tokio::test(flavor = "x")] async fn spins() {} #[cfg(test)] fn plain() {} }
"""


def extract(text, path="a.rs"):
    return language("rust").extract(path, textwrap.dedent(text).encode(), Limits())


def test_ids():
    assert [d.id.removeprefix("a.rs:") for d in extract(SAMPLE).outline] == [
        "<module>:module",
        "Coin:struct",
        "Side:enum",
        "Flip:trait",
        "Flip.Out:type",
        "Flip.flip:method",
        "Purse:type",
        "LIMIT:constant",
        "COUNT:variable",
        "toss:macro",
        "Coin.new:method",
        "Coin.new.inner:function",
        "<Coin as Display>.fmt:method",
        "<Side as From<&Vec<u8>>>.from:method",
        "<&mut Coin as Flip>.Out:type",
        "<&mut Coin as Flip>.flip:method",
        "twin:function",
        "twin:function:1",
        "main:function",
        "tests:namespace",
        "tests.spins:function",
        "tests.plain:function",
    ]


def test_spans_docs_and_tags():
    by_name = {d.name: d for d in extract(SAMPLE).outline}
    coin = by_name["Coin"]
    assert (coin.start_line, coin.end_line, coin.doc) == (10, 11, "Money to hold.")
    assert coin.signature == "pub struct Coin<'a, T>(&'a T)"
    assert (by_name["<module>"].doc, by_name["Side"].doc) == ("Coins.", "")
    assert {name: d.tags for name, d in by_name.items() if d.tags} == {
        "Coin": ("exported",),
        "Flip": ("exported",),
        "new": ("exported", "deprecated"),
        "main": ("entry",),
        "spins": ("test",),
    }


def test_a_shift_or_a_body_edit_leaves_the_declarations_alone():
    edited = "\n\n" + SAMPLE.replace("fn fmt(&self) {}", "fn fmt(&self) { twin(); }")
    assert extract(edited).declarations == extract(SAMPLE).declarations


def test_module_files():
    graph = derive("""
        --- src/lib.rs
        mod flat; mod folder;
        #[path = "elsewhere/moved.rs"] mod renamed;
        mod inline { pub mod deep; }
        fn f() {}
        fn run() { flat::child::f(); folder::child::f(); renamed::f(); inline::deep::f(); }
        --- src/flat.rs
        pub mod child;
        pub fn f() {}
        --- src/flat/child.rs
        pub fn f() { super::f(); }
        --- src/folder/mod.rs
        pub mod child;
        --- src/folder/child.rs
        pub fn f() { super::super::f(); }
        --- src/elsewhere/moved.rs
        pub fn f() { crate::f(); }
        --- src/inline/deep.rs
        pub fn f() {}
        --- src/child.rs
        pub fn f() {}
        --- src/renamed.rs
        pub fn f() {}
    """)
    modules = "flat/child", "folder/child", "elsewhere/moved", "inline/deep"
    assert graph.pairs() == {
        *(("src/lib.rs:run:function", f"src/{module}.rs:f:function") for module in modules),
        ("src/flat/child.rs:f:function", "src/flat.rs:f:function"),
        ("src/folder/child.rs:f:function", "src/lib.rs:f:function"),
        ("src/elsewhere/moved.rs:f:function", "src/lib.rs:f:function"),
    }


def test_imports_keep_namespaces_and_privacy_and_survive_cycles():
    graph = derive("""
        --- lib.rs
        mod a { fn hidden() {} pub use crate::b::*; pub fn shadowed() {} }
        mod b { pub fn hidden() {} pub use crate::a::*; }
        mod parse { pub fn parse() {} pub fn other() {} }
        use a::*;
        use parse::{self as p, parse};
        use std::collections::*;
        fn shadowed() {}
        fn run() { hidden(); shadowed(); parse(); p::other(); missing(); }
        fn block() { shadowed(); use a::shadowed; }
        fn local(shadowed: fn()) { shadowed(); }
    """)
    names = "b.hidden", "shadowed", "parse.parse", "parse.other"
    assert graph.targets("lib.rs:run:function") == {f"lib.rs:{name}:function" for name in names}
    assert graph.targets("lib.rs:block:function") == {"lib.rs:a.shadowed:function"}
    assert not graph.targets("lib.rs:local:function")


@pytest.mark.parametrize(("edition", "target"), [("", "util"), ('edition = "2021"', "user.util")])
def test_editions_start_imports_in_different_places(edition, target):
    graph = derive(f"""
        --- Cargo.toml
        [package]
        name = "old"
        {edition}
        --- src/lib.rs
        mod util {{ pub fn f() {{}} }}
        mod user {{ mod util {{ pub fn f() {{}} }} use util::f; fn run() {{ f() }} }}
    """)
    assert graph.targets("src/lib.rs:user.run:function") == {f"src/lib.rs:{target}.f:function"}


def test_workspaces():
    graph = derive("""
        --- Cargo.toml
        [workspace.package]
        edition = "2021"
        [workspace.dependencies]
        shared-bits = { path = "shared" }
        --- app/Cargo.toml
        [package]
        name = "my-app"
        edition.workspace = true
        [dependencies]
        shared-bits.workspace = true
        published = "1"
        [target.'cfg(unix)'.dev-dependencies]
        nick = { package = "long-name", path = "../long" }
        --- app/src/lib.rs
        extern crate nick as again;
        #[macro_use] extern crate shared_bits;
        pub fn f() { shared_bits::f(); nick::f(); published::f(); shout!(); }
        mod inner { fn g() { again::f() } }
        --- app/tests/it.rs
        mod common;
        fn f() {}
        fn run() { my_app::f(); common::g(); }
        --- app/tests/common/mod.rs
        pub fn g() { crate::f() }
        --- app/src/bin/tool.rs
        fn f() {}
        fn main() { crate::f() }
        --- shared/Cargo.toml
        package.name = "shared-bits"
        --- shared/src/lib.rs
        pub fn f() {}
        #[macro_export] macro_rules! shout { () => {} }
        --- long/Cargo.toml
        package.name = "long-name"
        lib.path = "root.rs"
        --- long/root.rs
        pub fn f() {}
        --- published/Cargo.toml
        package.name = "published"
        --- published/src/lib.rs
        pub fn f() {}
    """)
    assert graph.pairs() == {
        ("app/src/lib.rs:f:function", "shared/src/lib.rs:f:function"),
        ("app/src/lib.rs:f:function", "shared/src/lib.rs:shout:macro"),
        ("app/src/lib.rs:f:function", "long/root.rs:f:function"),
        ("app/src/lib.rs:inner.g:function", "long/root.rs:f:function"),
        ("app/tests/it.rs:run:function", "app/src/lib.rs:f:function"),
        ("app/tests/it.rs:run:function", "app/tests/common/mod.rs:g:function"),
        ("app/tests/common/mod.rs:g:function", "app/tests/it.rs:f:function"),
        ("app/src/bin/tool.rs:main:function", "app/src/bin/tool.rs:f:function"),
    }
    assert not graph.unbound


def test_edges_other_than_calls():
    graph = derive("""
        --- lib.rs
        mod port; mod usb;
        pub use port::*;
        pub use usb::Usb;
        --- port.rs
        pub trait Base {}
        pub trait Port: Base + Send { fn open(&self); }
        fn private() {}
        --- usb.rs
        use crate::port::Port;
        pub struct Usb;
        const SPEED: u8 = 1;
        impl Port for Usb { fn open(&self) { take(make()?, SPEED, make); } }
        fn make() -> Option<Usb> { None }
        fn take() {}
    """)
    usb, port, open_ = "usb.rs:Usb:struct", "port.rs:Port:trait", "usb.rs:<Usb as Port>.open:method"
    assert graph.pairs("IMPLEMENTS") == {(usb, port)}
    assert graph.pairs("EXTENDS") == {(port, "port.rs:Base:trait")}
    assert graph.pairs("OVERRIDES") == {(open_, "port.rs:Port.open:method")}
    assert graph.pairs("DATA_FLOWS") == {("usb.rs:make:function", "usb.rs:take:function")}
    assert graph.targets(open_, "MEMBER_OF") == {usb}
    assert graph.targets(open_, "REFERENCES") == {"usb.rs:SPEED:constant", "usb.rs:make:function"}
    assert graph.targets("usb.rs:make:function", "REFERENCES") == {usb}
    assert graph.targets("usb.rs:<module>:module", "IMPORTS") == {"port.rs:<module>:module"}
    assert graph.targets("lib.rs:<module>:module", "EXPORTS") == {usb, port, "port.rs:Base:trait"}


def test_macros():
    graph = derive("""
        --- lib.rs
        #[macro_use] mod macros;
        cfg_net! { mod net; /** Doc. */ #[inline] pub fn wrapped() {} }
        cfg_if! { if #[cfg(unix)] { fn chosen() {} } else { use other::chosen; } }
        bitflags! { pub struct Flags: u8 { const A = 1; } }
        include!("parts/more.rs");
        pub struct Wire;
        impl Wire { pub fn send(&self) {} }
        pub fn wire() -> Wire { Wire }
        fn quoted() {} fn keyed() {} fn awaited() {}
        --- macros.rs
        macro_rules! connect { () => { $crate::wire() }; }
        --- parts/more.rs
        fn included() { keyed() }
        --- net.rs
        use crate::*;
        fn run() {
            assert_eq!(format!("quoted() {}", wrapped()), chosen());
            json!({ "key": keyed() });
            select! { x = awaited() => { included(); } }
            quote!(quoted());
        }
        fn expanded() { connect!().send() }
    """)
    names = "wrapped", "chosen", "keyed", "awaited"
    called = {f"lib.rs:{name}:function" for name in names} | {"parts/more.rs:included:function"}
    assert graph.targets("net.rs:run:function") == called
    assert graph.targets("parts/more.rs:included:function") == {"lib.rs:keyed:function"}
    assert graph.targets("macros.rs:connect:macro") == {"lib.rs:wire:function"}
    assert graph.targets("net.rs:expanded:function") == {
        "macros.rs:connect:macro",
        "lib.rs:Wire.send:method",
    }
    assert "lib.rs:Flags:struct" in graph.symbols
    assert graph.symbols["lib.rs:wrapped:function"].doc == "Doc."


@pytest.mark.parametrize(
    ("prefix", "is_command"),
    [
        ("#[tauri::command]", True),
        ('#[tauri::command(rename_all = "snake_case")]', True),
        ("use tauri::{command, State}; #[command]", True),
        ("use tauri::command as ipc; #[ipc(async)]", True),
        ("use tauri::*; #[command]", True),
        ("use poise::command; #[command]", False),
        ("#[poise::command]", False),
        ("#[command]", False),
    ],
)
def test_tauri_commands(prefix, is_command):
    facts = extract(f"{prefix} async fn save(path: String) {{}}")
    commands = [d for d in facts.declarations if d.scope == "tauri:command:save"]
    assert ("entry" in facts.outline[1].tags) == is_command
    assert [(d.name, type(d.value), d.value.symbol) for d in commands] == (
        [("save", Function, "a.rs:save:function")] * is_command
    )


def test_valid_code_that_the_grammar_rejects():
    facts = extract("""
        unsafe extern "C" { pub safe fn abs(x: i32); pub unsafe fn free(); safe static X: u8; }
        struct Check where u8: Send;
        fn tilde() { token![~]; token![$]; }
    """)
    assert [d.name for d in facts.outline[1:]] == ["abs", "free", "X", "Check", "tilde"]
    assert not facts.diagnostics


@pytest.mark.parametrize(
    "manifest", ["[package", "package = 1", "package.name = 2", "[dependencies]\na = {path = 3}"]
)
def test_a_bad_manifest_is_reported(manifest):
    assert [d.code for d in extract(manifest, "Cargo.toml").diagnostics] == ["bad-configuration"]


def test_cyclic_definitions_end():
    graph = derive("""
        --- lib.rs
        #[path = "lib.rs"] mod me;
        use a as b; use b as a;
        type A = B; type B = A;
        trait X: Y {} trait Y: X {}
        struct Loop; impl Deref for Loop { type Target = Loop; }
        fn ok() {}
        fn run<T: X + Add<T>>(x: A, t: T, l: Loop) { a(); x.f(); t.f(); l.f(); me::me::ok(); }
    """)
    assert graph.targets("lib.rs:run:function") == {"lib.rs:ok:function"}


def test_mangled_code_keeps_what_comes_before():
    rng = random.Random(0)
    for _ in range(150):
        start = rng.randrange(SAMPLE.index("impl"), len(SAMPLE))
        text = SAMPLE[:start] + rng.choice("{}()<>!:;é ") + SAMPLE[start + rng.randrange(30) :]
        assert "a.rs:Flip.flip:method" in derive({"a.rs": text}).symbols
