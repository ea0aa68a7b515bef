"""Which method a Rust call runs."""

import pytest

from tests.fixture import derive

TYPES = """
use std::{cell::RefCell, collections::{HashMap, VecDeque}, ops::Deref, rc::Rc, sync::{Arc, Mutex}};
struct Cat; impl Cat { fn new() -> Self { Cat } fn speak(&self) {} }
struct Dog; impl Dog { fn new() -> Self { Dog } fn speak(&self) {} }
struct Pair { cat: Cat, dog: Dog }
struct Crate<T>(T); impl<T> Crate<T> { fn of(it: T) -> Self { Crate(it) } fn get(&self) -> &T {} }
impl Deref for Pair { type Target = Cat; }
enum Pet { Cat(Cat), Dog(Dog), Both { cat: Cat, dog: Dog } }
enum Choice<L, R> { Left(L), Right(R) }
struct Litter; impl Iterator for Litter { type Item = Cat; }
trait Source { type Out; fn make(&self) -> Self::Out; }
impl Source for Dog { type Out = Cat; fn make(&self) -> Cat {} }
type Fallible<T> = Result<T, Dog>;
async fn adopt() -> Fallible<Cat> {}
fn with<F>(f: F) where F: FnOnce(Dog, &Cat) {}
thread_local! { static CURRENT: RefCell<Cat> = todo!(); }
pin_project! { struct Pinned { #[pin] cat: Cat } }
"""


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("", "let x = Dog::new(); let x = Cat::new(); { let x = Dog; } x.speak()"),
        ("", "let x; x = Cat; x.speak()"),
        ("", "let mut v = Vec::new(); v.push(Cat); v[0].speak()"),
        ("", "for x in vec![Cat] { x.speak() }"),
        ("", "adopt().await?.speak()"),
        ("", "match adopt().await { Ok(x) => x.speak(), Err(x) => {} }"),
        ("", "Crate::of(Cat).get().speak()"),
        ("", "Crate(Cat).0.speak()"),
        ("", "Box::new(Cat).speak()"),
        ("x: Arc<Mutex<Cat>>", "Arc::clone(&x).lock().unwrap().speak()"),
        ("", "std::thread::spawn(|| Cat).join().unwrap().speak()"),
        ("", "Dog.make().speak()"),
        ("", "with(|_, x| x.speak())"),
        ("", "Litter.skip(1).enumerate().for_each(|(_, x)| x.speak())"),
        ("", "let v: Vec<_> = Litter.collect(); v.first().unwrap().speak()"),
        ("", "Litter.collect::<VecDeque<_>>().pop_front()?.speak()"),
        ("", "CURRENT.with(|x| x.borrow().speak())"),
        ("", "let make = || Cat; make().speak()"),
        ("p: &Pair", "p.speak()"),
        ("p: Pin<&mut Pinned>", "p.project().cat.speak()"),
        ("p: Pair", "let Pair { cat: x, dog } = p; x.speak()"),
        ("(a, b): (Dog, Cat)", "b.speak()"),
        ("p: Pet", "if let Pet::Cat(x) = p { x.speak() }"),
        ("p: Pet", "use Pet::*; let Both { cat, .. } = p else { return }; cat.speak()"),
        ("p: Pet", "matches!(p, Pet::Cat(x) if x.speak())"),
        ("c: Choice<Dog, Cat>", "match c { Choice::Right(x) => x.speak(), Choice::Left(x) => {} }"),
        ("x: Arc<Mutex<Cat>>", "Arc::clone(&x); x.lock().unwrap().speak()"),
        ("x: Rc<RefCell<Option<Cat>>>", "x.borrow().as_ref().map(|c| c.speak())"),
        ("m: HashMap<Dog, Vec<Cat>>", "for (_, v) in &m { if let [x, ..] = &v[..] { x.speak() } }"),
        ("d: &[Dog]", "d.iter().map(Dog::make).for_each(|x| x.speak())"),
        ("i: impl Iterator<Item = Cat>", "while let Some(x) = i.next() { x.speak() }"),
        ("s: &dyn Source<Out = Cat>", "s.make().speak()"),
        ("f: Box<dyn Fn() -> Cat + Send>", "f().speak()"),
        ("f: Pin<Box<dyn Future<Output = Cat>>>", "f.await.speak()"),
    ],
)
def test_the_receiver_is_a_cat(parameters, body):
    graph = derive({"a.rs": f"{TYPES} use std::pin::Pin; fn run({parameters}) {{ {body} }}"})
    called = graph.targets("a.rs:run:function")
    assert {target for target in called if "speak" in target} == {"a.rs:Cat.speak:method"}


TRAITS = """
use std::fmt;
trait Base { fn base(&self) {} }
trait Show: Base { fn show(&self); fn build() -> Self; }
trait Loud { fn shout(&self) {} }
impl<T: Show> Loud for T {}
mod hidden { pub trait Other { fn show(&self); } impl Other for super::A { fn show(&self) {} }
             impl Other for String { fn show(&self) {} } }
#[derive(Clone)] struct Wrap(A); impl std::ops::Deref for Wrap { type Target = A; }
struct A; struct B; struct Holder<T>(T);
type Alias = B;
impl Alias { fn aliased(&self) {} }
impl Clone for A { fn clone(&self) -> A {} }
impl Base for A {}
impl Show for A { fn show(&self) {} fn build() -> A {} }
impl Show for Vec<A> { fn show(&self) {} }
impl Show for Holder<A> { fn show(&self) {} }
impl Show for Holder<B> { fn show(&self) {} }
impl IntoIterator for B { fn into_iter(self) {} }
impl IntoIterator for &B { fn into_iter(self) {} }
impl<'a> IntoIterator for &'a mut B { fn into_iter(self) {} }
impl dyn Show { fn erased(&self) {} }
impl From<u8> for A { fn from(x: u8) -> A {} }
impl From<B> for A { fn from(x: B) -> A {} }
impl From<B> for String { fn from(x: B) -> String {} }
impl fmt::Debug for A { fn fmt(&self) {} }
impl fmt::Display for A { fn fmt(&self) {} }
"""


@pytest.mark.parametrize(
    ("function", "target"),
    [
        ("(a: A) { a.show() }", "<A as Show>.show"),
        ("(a: A) { Show::show(&a) }", "<A as Show>.show"),
        ("(a: A) { <A as hidden::Other>::show(&a) }", "hidden.<A as Other>.show"),
        (
            "(a: A) { use hidden::Other as _; String::new().show() }",
            "hidden.<String as Other>.show",
        ),
        ("(a: A) { fmt::Display::fmt(&a) }", "<A as Display>.fmt"),
        ("(a: A) { a.base() }", "Base.base"),
        ("(a: A) { a.shout() }", "Loud.shout"),
        ("(b: B) { b.shout() }", None),
        ("(b: B) { b.aliased() }", "Alias.aliased"),
        ("(b: B) { b.into_iter() }", "<B as IntoIterator>.into_iter"),
        ("(b: &B) { b.into_iter() }", "<&B as IntoIterator>.into_iter"),
        ("(b: B) { (&mut b).into_iter() }", "<&mut B as IntoIterator>.into_iter"),
        ("(s: String) { s.show() }", None),
        ("(v: Vec<A>) { v.show() }", "<Vec as Show>.show"),
        ("(v: Vec<B>) { v.show() }", None),
        ("(h: Holder<A>) { h.show() }", "<Holder as Show>.show"),
        ("<T>(h: Holder<T>) { h.show() }", "Show.show"),
        ("(w: Wrap, r: std::rc::Rc<A>) { w.clone(); r.clone() }", None),
        ("<T: Send + Show>(t: T) { t.base() }", "Base.base"),
        ("<T>() where T: Show { T::build() }", "Show.build"),
        ("<I: Iterator>(x: I::Item) where I::Item: Show { x.show() }", "Show.show"),
        ("(s: Box<dyn Show>) { s.erased() }", "Show.erased"),
        ("() { A::from(B) }", "<A as From<B>>.from"),
        ("() { A::from(1) }", "<A as From<u8>>.from"),
        ("() { A::from(unknown()) }", None),
        ("() { String::from(B) }", "<String as From<B>>.from"),
        ('() { String::from("a"); String::from(unknown()) }', None),
    ],
)
def test_traits(function, target):
    graph = derive({"a.rs": f"{TRAITS} fn run{function}"})
    assert graph.targets("a.rs:run:function") == ({f"a.rs:{target}:method"} if target else set())


def test_impls_in_other_files_belong_to_the_type_that_they_name():
    graph = derive("""
        --- lib.rs
        mod one { pub struct Item; }
        mod two { pub struct Item; }
        mod first; mod second;
        fn run(item: one::Item) { item.go() }
        --- first.rs
        use crate::one::Item as Renamed;
        impl Renamed { pub fn go(&self) {} }
        --- second.rs
        impl crate::two::Item { pub fn go(&self) {} }
    """)
    assert graph.pairs() == {("lib.rs:run:function", "first.rs:Renamed.go:method")}


def test_literals_call_structs_and_variants_refer_to_their_enums():
    graph = derive("""
        --- a.rs
        struct Named { x: u8 } struct Placed(u8); struct Matched { x: u8 } enum Kind { One(u8) }
        impl Named { fn own() -> Self { Self { x: 1 } } }
        fn run() { let Matched { x } = y; Named { x }; Placed(1); Kind::One(1); }
    """)
    assert graph.targets("a.rs:Named.own:method") == {"a.rs:Named:struct"}
    assert graph.targets("a.rs:run:function") == {"a.rs:Named:struct", "a.rs:Placed:struct"}
    assert graph.targets("a.rs:run:function", "REFERENCES") == {
        "a.rs:Matched:struct",
        "a.rs:Kind:enum",
    }


def test_outside_receivers_are_not_counted_and_unknown_ones_are():
    graph = derive("""
        --- a.rs
        struct Stack; impl Stack { fn clear(&self) {} }
        fn outside(v: Vec<u8>, f: serde_json::Map) { v.clear(); f.clear(); std::process::exit(1) }
        fn unknown() { generated!().clear() }
    """)
    assert not graph.pairs()
    assert graph.unbound == {("a.rs:unknown:function", "clear")}


def test_a_half_typed_method_call_costs_no_other_edge():
    graph = derive({"lib.rs": TYPES + "fn f(x: Option<Cat>) { x.take().().speak(); Cat.speak() }"})
    assert "lib.rs:Cat.speak:method" in graph.targets("lib.rs:f:function")
