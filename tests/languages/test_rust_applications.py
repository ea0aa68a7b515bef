"""Rust as applications write it: frameworks, references, barrels and the newest syntax."""

import pytest

from tests.fixture import derive

PETS = """
struct Cat; impl Cat { fn speak(&self) {} }
struct Dog; impl Dog { fn speak(&self) {} }
struct Home { cat: Cat, dog: Dog }
"""


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("axum::extract::State(x): axum::extract::State<std::sync::Arc<Home>>", "x.cat.speak()"),
        ("axum::Json(Home { cat, .. }): axum::Json<Home>", "cat.speak()"),
        ("axum::extract::Path((_, x)): axum::extract::Path<(Dog, Cat)>", "x.speak()"),
        ("x: axum::Extension<Home>", "x.cat.speak()"),
        ("x: axum::Form<Cat>", "x.0.speak()"),
        ("x: actix_web::web::Data<std::sync::Mutex<Cat>>", "x.lock().unwrap().speak()"),
        ("x: actix_web::web::Json<Cat>", "x.into_inner().speak()"),
        ("x: tauri::State<'_, Home>", "x.inner().cat.speak()"),
        ("app: &tauri::AppHandle", "app.clone().state::<Cat>().speak()"),
        ("", "tauri::Builder::default().setup(|app| app.state::<Cat>().speak())"),
        ("", 'serde_json::from_str::<Vec<Cat>>("")?[0].speak()'),
        ("", "serde_json::from_reader::<_, Cat>(file)?.speak()"),
    ],
)
def test_a_value_keeps_its_methods_inside_a_framework_s_wrapper(parameters, body):
    graph = derive({"a.rs": f"{PETS} fn run({parameters}) {{ {body} }}"})
    assert graph.targets("a.rs:run:function") == {"a.rs:Cat.speak:method"}


def test_another_crate_s_namesake_is_no_wrapper():
    graph = derive({"a.rs": f"{PETS} fn run(x: other::State<Cat>) {{ x.speak() }}"})
    assert graph.targets("a.rs:run:function") == set()


def test_a_list_of_handlers_uses_them():
    graph = derive("""
        --- src/cmd.rs
        pub fn greet() {}
        pub fn unix() {}
        pub fn spare() {}
        --- src/lib.rs
        mod cmd;
        fn own() {}
        fn short() { tauri::generate_handler![own]; }
        fn run() { tauri::generate_handler![cmd::greet, #[cfg(unix)] cmd::unix, own,]; }
    """)
    own = "src/lib.rs:own:function"
    assert graph.targets("src/lib.rs:short:function", "REFERENCES") == {own}
    listed = {"src/cmd.rs:greet:function", "src/cmd.rs:unix:function", own}
    assert graph.targets("src/lib.rs:run:function", "REFERENCES") == listed


ROWS = """
struct Row; impl Row { fn new() -> Row { Row } }
trait Emit { fn emit(self); fn peek(&self); }
impl Emit for Row { fn emit(self) {} fn peek(&self) {} }
impl Emit for &Row { fn emit(self) {} fn peek(&self) {} }
impl Emit for &mut Row { fn emit(self) {} fn peek(&self) {} }
fn find() -> &'static Row {}
"""


@pytest.mark.parametrize(
    ("parameters", "body", "called"),
    [
        ("x: Row", "x.emit()", "<Row as Emit>.emit"),
        ("x: &'a Row", "x.emit()", "<&Row as Emit>.emit"),
        ("x: &mut Row", "x.emit()", "<&mut Row as Emit>.emit"),
        ("x: Row", "(&x).emit()", "<&Row as Emit>.emit"),
        ("x: Row", "let y = &mut x; y.emit()", "<&mut Row as Emit>.emit"),
        ("", "Row::new().emit()", "<Row as Emit>.emit"),
        ("x: &Row", "x.peek()", "<Row as Emit>.peek"),
        ("x: &mut Row", "x.peek()", "<&mut Row as Emit>.peek"),
        ("", "find().emit()", "Emit.emit"),
    ],
)
def test_the_receiver_s_reference_picks_the_impl(parameters, body, called):
    graph = derive({"a.rs": f"{ROWS} fn run({parameters}) {{ {body} }}"})
    found = {target for target in graph.targets("a.rs:run:function") if "Emit" in target}
    assert found == {f"a.rs:{called}:method"}


def test_a_barrel_finds_own_names_and_those_that_are_passed_on():
    modules = {f"src/m{i}.rs": f"pub fn f{i}() {{}}\nfn hidden() {{}}" for i in range(30)}
    modules["src/m7.rs"] = "mod deep { pub fn far() {} }\npub use deep::*;"
    modules["src/m8.rs"] = "mod deep { pub fn first() {} }\npub use deep::first as renamed;"
    modules["src/m9.rs"] = """
        use crate::f3;
        fn run() { f3(); crate::f29(); crate::far(); crate::renamed(); crate::hidden(); }
    """
    root = "".join(f"mod m{i};\npub use m{i}::*;\n" for i in range(30)) + "pub use other::*;"
    graph = derive(modules | {"src/lib.rs": root})
    assert graph.targets("src/m9.rs:run:function") == {
        "src/m3.rs:f3:function",
        "src/m29.rs:f29:function",
        "src/m7.rs:deep.far:function",
        "src/m8.rs:deep.first:function",
    }


@pytest.mark.parametrize(
    "code",
    [
        "fn run(h: Home) { let Home { dog, #[cfg(unix)] cat } = h; cat.speak() }",
        "fn run(h: Home) { let Home {\n// why\n#[cfg(a)]\n#[cfg(b)]\ncat, .. } = h; cat.speak() }",
        "fn run(x: Cat) { let f = #[inline(always)] || x.speak(); }",
        "fn run(x: Cat) { wait::<-1>(1_f16); x.speak() }",
        "const trait T {} impl const T for Dog {} fn run<A: [const] T>(x: Cat) { x.speak() }",
    ],
)
def test_valid_code_that_the_grammar_rejects(code):
    graph = derive({"a.rs": PETS + code})
    assert graph.diagnostics == []
    assert graph.targets("a.rs:run:function") == {"a.rs:Cat.speak:method"}


def test_a_manifest_may_be_toml_1_1():
    graph = derive("""
        --- a/Cargo.toml
        [package]
        name = "a"
        edition = "2021"
        [dependencies]
        b = {
          path = "../b",
        }
        --- a/src/lib.rs
        pub fn go() { b::f() }
        --- b/Cargo.toml
        package.name = "b"
        --- b/src/lib.rs
        pub fn f() {}
    """)
    assert graph.targets("a/src/lib.rs:go:function") == {"b/src/lib.rs:f:function"}
