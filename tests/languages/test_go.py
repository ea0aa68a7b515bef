"""Go: definitions, names and receivers."""

import random
import textwrap

import pytest

from synapse.languages import language
from synapse.model.settings import Limits
from tests.fixture import derive

BASE = """\
package shop

type Cart struct{ next *Cart }
type Crate struct{}

func (c *Cart) Total() int { return 0 }
func (c Crate) Total() int { return 0 }
func Total() int           { return 0 }
func NewCart() *Cart       { return nil }
func pair() (Crate, *Cart) { return Crate{}, nil }
"""
CART_TOTAL = "base.go:Cart.Total:method"


def project(code):
    return derive({"base.go": BASE, "a.go": "package shop\n" + textwrap.dedent(code)})


def test_definitions():
    graph = project("""
        // Shelf holds things.
        //
        // Deprecated: use Rack.
        type Shelf[T any] struct{ items []T }

        type (
            Counter interface{ Count() int }
            ID      int
            Old     = ID
        )

        // Count counts.
        //go:noinline
        func (s *Shelf[U]) Count() int {
            type row struct{}
            const inner = 1
            return inner
        }

        var a, B = 1, 2
        var _ = a
        const (
            First ID = iota
            second
        )
        func init() {}
        func init() {}
    """)
    assert [i.removeprefix("a.go:") for i in graph.symbols if i.startswith("a.go")] == [
        *("<module>:module", "Shelf:struct", "Counter:interface", "Counter.Count:method"),
        *("ID:type", "Old:type", "Shelf.Count:method", "Shelf.Count.row:struct", "a:variable"),
        *("B:variable", "First:constant", "second:constant", "init:function", "init:function:1"),
    ]
    shelf, count = graph.symbols["a.go:Shelf:struct"], graph.symbols["a.go:Shelf.Count:method"]
    assert (shelf.signature, shelf.doc) == ("type Shelf[T any] struct", "Shelf holds things.")
    assert shelf.tags == ("exported", "deprecated")
    assert (count.signature, count.doc) == ("func (s *Shelf[U]) Count() int", "Count counts.")
    exported = graph.targets("a.go:<module>:module", "EXPORTS")
    assert {graph.symbols[i].name for i in exported} == {
        "Shelf",
        "Counter",
        "ID",
        "Old",
        "B",
        "First",
    }


def test_tests_and_entries_are_tagged():
    graph = derive("""
        --- main.go
        package main
        func main() {}
        func TestNot() {}
        --- lib/a_test.go
        package lib
        func main() {}
        func TestMain() {}
        func Testify() {}
        func TestOne() {}
        func Example() {}
    """)
    tagged = {(s.id, tag) for s in graph.symbols.values() for tag in s.tags if tag != "exported"}
    assert tagged == {
        ("main.go:main:function", "entry"),
        ("lib/a_test.go:TestOne:function", "test"),
        ("lib/a_test.go:Example:function", "test"),
    }


@pytest.mark.parametrize(
    "code",
    [
        "func f() { _, c := pair(); c.Total() }",
        "var _, kept = pair()\nfunc f() { kept.Total() }",
        "func f() { NewCart().next.next.Total() }",
        "func f() { new(Cart).Total() }",
        "func f() { new(*NewCart()).Total() }",
        "func f() (c *Cart) { defer func() { c.Total() }(); return }",
        "func f(cs ...*Cart) { for _, c := range cs[1:] { c.Total() } }",
        "func f(m map[*Cart]Crate) { for c := range m { c.Total() } }",
        "func f(m map[Crate][]Cart) { if cs, ok := m[Crate{}]; ok { cs[0].Total() } }",
        "type Carts []*Cart\nfunc f(cs Carts) { append(cs, nil)[0].Total() }",
        "func f() { for c := range make(chan Cart) { c.Total() } }",
        "func f(ch <-chan *Cart) { select { case c, _ := <-ch: c.Total() } }",
        "func f(v any) { c, _ := v.(*Cart); c.Total() }",
        "func f(v any) { switch c := v.(type) { case Crate, nil: case *Cart: c.Total() } }",
        "func f(c *Cart) { { c := Crate{}; _ = c }; c.Total() }",
        "func f(c *Cart) { for c := range []Crate{} { _ = c }; c.Total() }",
        "func f(c *Cart) { if c := c.next; c != nil { c.Total() } }",
        "func f(c *Cart) { total := c.Total; total() }",
        "func f(c *Cart) { (*Cart).Total(c) }",
        "func f(p uintptr) { (*Cart)(p).Total() }",
        "func f(make func() *Cart) { make().Total() }",
        "type Maker func() *Cart\nfunc f(ms []Maker, i int) { ms[i]().Total() }",
        "var ms map[int]func(int) Cart\nconst k = 1\nfunc f() { ms[k](1).Total() }",
        "type Same = Cart\nfunc f(s Same) { s.Total() }",
        "type Copy Cart\nfunc (Copy) Total() int\nfunc f(c Copy) { c.next.Total() }",
        "type In struct{ Crate }\ntype Out struct{ In; *Cart }\nfunc f(o Out) { o.Total() }",
        "type Out struct{ Crate; Cart }\nfunc f(o Out) { o.Cart.Total() }",
        "func f() { for _, t := range []struct{ c Cart }{} { t.c.Total() } }",
        "func f() { type row struct{ *row; c Cart }; var r row; r.row.c.Total() }",
        "func First[T any](xs []T) T\nfunc f(cs []Cart) { First(cs).Total() }",
        "func Make[T any](int) T\nfunc f() { Make[Cart](1).Total() }",
        "func Make[T any]() T\nfunc f() { Make[*Cart]().Total() }",
        "func Make[K, V any](int, int) V\nfunc f() { Make[Crate, Cart](1, 2).Total() }",
        "func Map[A, B any](A, func(A) B) B\nfunc f() { Map(1, func(int) Cart {}).Total() }",
        "type P[A, B any] struct{}\nfunc (P[B, A]) Second() A\n"
        "func f(p P[Crate, Cart]) { p.Second().Total() }",
        "type Box[T any] struct{ v T }\ntype Out struct{ Box[Cart] }\n"
        "func f(o Out) { o.v.Total() }",
        "func each(func(Crate, Cart) bool)\nfunc f() { for _, c := range each { c.Total() } }",
        'import "iter"\nfunc all() iter.Seq[Cart]\nfunc f() { for c := range all() { c.Total() } }',
        'import "slices"\nfunc f(cs []Cart) { slices.Clone(cs)[0].Total() }',
        'import "sync/atomic"\nvar p atomic.Pointer[Cart]\nfunc f() { p.Load().Total() }',
        "func f(c Cart) { c. // why\nnext.Total( /* none */ ) }",
    ],
)
def test_receivers(code):
    graph = project(code)
    assert {t for t in graph.targets("a.go:f:function") if "Total" in t} == {CART_TOTAL}


def test_a_variable_keeps_its_declared_type():
    graph = project("""
        type Totaller interface{ Total() int }
        type Sum[T Totaller] struct{ first T }
        func declared() { var t Totaller = NewCart(); t.Total() }
        func redeclared() (t Totaller) { _, t = pair(); k, t := pair(); t.Total() }
        func bounded[T Totaller](t T) { t.Total() }
        func (s Sum[E]) add(e E) { e.Total() }
    """)
    for caller in "declared:function", "redeclared:function", "bounded:function", "Sum.add:method":
        totals = {t for t in graph.targets(f"a.go:{caller}") if "Total" in t}
        assert totals == {"a.go:Totaller.Total:method"}


def test_constants_have_the_type_of_their_group_and_of_their_operands():
    graph = project("""
        type Mode int
        func (Mode) Total() int
        const (
            Read Mode = 1 << iota
            Write
        )
        const two = 2
        func repeated() { Write.Total() }
        func combined() { (two * Read).Total() }
    """)
    for caller in "repeated", "combined":
        assert graph.targets(f"a.go:{caller}:function") == {"a.go:Mode.Total:method"}


def test_only_struct_literals_are_calls():
    graph = project("""
        type Carts map[int]*Cart
        type ID int
        const key, next = 1, 2
        func literal() { _ = &Cart{next: nil} }
        func elided() { _ = map[Crate][]*Cart{{}: {{}}} }
        func named() { _ = Carts{key: {}} }
        func converted() { type own int; _ = own(ID(1)) }
    """)
    cart, crate = "base.go:Cart:struct", "base.go:Crate:struct"
    assert graph.targets("a.go:literal:function") == {cart}
    assert graph.targets("a.go:literal:function", "REFERENCES") == set()
    assert graph.targets("a.go:elided:function") == {cart, crate}
    assert graph.targets("a.go:named:function") == {cart}
    assert graph.targets("a.go:named:function", "REFERENCES") == {
        "a.go:Carts:type",
        "a.go:key:constant",
    }
    assert graph.targets("a.go:converted:function") == set()
    assert graph.targets("a.go:converted:function", "REFERENCES") == {
        "a.go:ID:type",
        "a.go:converted.own:type",
    }


def test_functions_as_values_are_references():
    graph = project("""
        var hook = Total
        func run(func() int)
        func handed() { run(NewCart().Total) }
        func hooked() { hook() }
        func shadowed(Total func()) { Total() }
    """)
    assert graph.targets("a.go:handed:function", "REFERENCES") == {CART_TOTAL}
    assert graph.targets("a.go:hooked:function", "REFERENCES") == {"a.go:hook:variable"}
    assert graph.targets("a.go:hooked:function") == graph.targets("a.go:shadowed:function") == set()
    assert not graph.unbound


def test_outside_values_are_not_counted_and_unknown_ones_are():
    graph = project("""
        import "os"
        type File struct{ *os.File }
        func f(own File) {
            file, err := os.Open("")
            file.Total(); err.Error(); own.Total(); clear(nil)
            missing().Total()
        }
    """)
    assert graph.targets("a.go:f:function") == set()
    assert graph.unbound == {("a.go:f:function", "missing"), ("a.go:f:function", "Total")}


def test_a_package_may_redefine_a_predeclared_name():
    graph = derive("""
        --- a.go
        package p
        func append() {}
        func f() { append(); max(); min(1, 2) }
        --- b.go
        package p
        func max() {}
    """)
    assert graph.targets("a.go:f:function") == {"a.go:append:function", "b.go:max:function"}


def test_data_flows():
    graph = project("""
        func keep(*Cart)
        func drop(*Cart)
        func count(int)
        func f(ok bool) {
            var c *Cart
            c = NewCart()
            if ok { _, c = pair() }
            keep(c)
            c = nil
            drop(c)
            count(Total() + 1)
        }
    """)
    assert graph.pairs("DATA_FLOWS") == {
        ("base.go:NewCart:function", "a.go:keep:function"),
        ("base.go:pair:function", "a.go:keep:function"),
    }


def test_generated_tables_lose_nothing():
    constants = "".join(f"\tE{n}  = -0x{n}\n" for n in range(20))
    rows = "\t{1, 2}, // row\n" * 20
    strings = '\t"\\x00" +\n' * 4000
    graph = project(
        f"const (\n{constants})\ntype R struct{{ a, b int }}\n"
        f"var table = []R{{\n{rows}\t{{E3, Total()}},\n{rows}}}\n"
        f'const data = "" +\n{strings}\t""\n'
    )
    last = graph.symbols["a.go:E19:constant"]
    assert (last.start_line, last.signature, last.tags) == (22, "E19 = -0x19", ("exported",))
    assert graph.targets("a.go:<module>:module") == {"a.go:R:struct", "base.go:Total:function"}
    assert "a.go:E3:constant" in graph.targets("a.go:table:variable", "REFERENCES")
    assert "a.go:data:constant" in graph.symbols
    assert not graph.diagnostics


def test_an_edit_in_a_body_changes_no_declaration():
    def declarations(statement):
        source = f"package p\nfunc f() {{\n{statement}\n}}\nvar v struct{{ c []Cart }}\n{BASE[13:]}"
        return language("go").extract("a.go", source.encode(), Limits()).declarations

    assert declarations("") == declarations("\n\nNewCart().Total()")


def test_cycles_end():
    graph = project("""
        type A B
        type B A
        type C = D
        type D = C
        type E struct{ *E }
        type I interface{ I }
        var x, y = y, x
        func f(a A, c C, e E, i I) { a.m(); c.m(); e.m(); i.m(); x.m(); Total() }
    """)
    assert graph.targets("a.go:f:function") == {"base.go:Total:function"}


def test_broken_code_keeps_what_is_intact():
    graph = project("func broken( {\n\nfunc after() { Total() }\n")
    assert graph.targets("a.go:after:function") == {"base.go:Total:function"}
    assert [diagnostic.code for diagnostic in graph.diagnostics] == ["syntax-error"]


def test_mangled_code_never_raises():
    source = BASE + textwrap.dedent("""
        type I[T ~int | any] interface { error; M(a, b T, c ...func(int)) (x int) }
        func (s *S[T]) f(m map[a.B]chan T) {
            switch v := x.(type) { case *A, b.C: g[T](v, []A{{k: 1}}...) }
            for k, v := range m { var a, b = k.(I[int]), <-v; a.M(b[1:], func() {}) }
        }
    """)
    chance = random.Random(1)
    for _ in range(150):
        start = chance.randrange(len(source))
        filler = chance.choice(["", "/* é */", "(", "}", ".", ",", "[", "\n"])
        mangled = source[:start] + filler + source[start + chance.randrange(12) :]
        assert "a.go:<module>:module" in derive({"a.go": mangled}).symbols


def test_the_last_line_needs_no_end():
    graph = project("type Last struct{}")
    assert graph.symbols["a.go:Last:struct"].end_line == 2
    assert not graph.diagnostics


@pytest.mark.parametrize(
    ("imported", "embedded", "hides"),
    [
        ('"database/sql"', "*sql.DB", True),
        ('disk "os"', "disk.File", True),
        ('"net"', "net.Conn", True),
        ('"sync"', "sync.Mutex", False),
    ],
)
def test_a_standard_method_hides_a_deeper_one(imported, embedded, hides):
    graph = derive(f"""
        --- a.go
        package a
        import {imported}
        type Tracer struct{{}}
        func (Tracer) Close() error {{ return nil }}
        type Base struct{{ Tracer }}
        type Store struct {{ Base; {embedded} }}
        type Outer struct {{ Store; Tracer }}
        func deep(s Store) {{ s.Close() }}
        func shallow(o Outer) {{ o.Close() }}
    """)
    close = {"a.go:Tracer.Close:method"}
    assert graph.targets("a.go:deep:function") == (set() if hides else close)
    assert graph.targets("a.go:shallow:function") == close


@pytest.mark.parametrize(
    "statement",
    [
        "p, q, r := new(123), new([]chan int), new(struct{ X any })",
        "p := new([]int{1})",
        "p := make(n - 1)",
        "g := interface{ m(string) }.m",
        "_ = struct{ I }.M",
        "if ; true {}",
        "switch ; { default: }",
        "_:\n_:",
        "var (a = 1; b = 2) // both\n",
        "const (c = 1)\n",
    ],
)
def test_valid_code_that_the_grammar_rejects(statement):
    graph = derive({"a.go": f"package a\nfunc f() {{\n{statement}\nf()\n}}\n"})
    assert not graph.diagnostics
    assert graph.targets("a.go:f:function") == {"a.go:f:function"}


def test_a_group_on_one_line():
    graph = derive(
        {"a.go": "package a\nvar (a = 1; b = f())\n\nvar (c = 2)\nfunc f() int { return a }\n"}
    )
    assert not graph.diagnostics
    assert graph.targets("a.go:f:function", "REFERENCES") == {"a.go:a:variable"}
