import random

import pytest

from tests.fixture import derive, files

SHOP = """
    --- Shop.cs
    namespace Shop;
    public class Item {
        public Item Next { get; set; }
        public int Price() => 1;
    }
    public class Tag { public int Price() => 0; }
    public record Pair(Tag Tag, Item Item);
    public delegate void Visitor(Tag tag, Item item);
"""
PRICE = "Shop.cs:Item.Price:method"
RUN = "Use.cs:Use.Run:method"


def using(code, members=""):
    """The graph of `code`, among items and tags that both have a price."""
    source = f"""using Shop;
        class Use {{ {members}
        async void Run(Item item, List<Item> items, object any) {{ {code} }} }}"""
    graph = derive(files(SHOP) | {"Use.cs": source})
    assert not graph.diagnostics
    return graph


def calls(code, members=""):
    return {target for target in using(code, members).targets(RUN) if ":method" in target}


@pytest.mark.parametrize(
    "code",
    [
        "var made = new Item(); made.Price();",
        "item?.Next!.Next?.Price();",
        "(any as Item ?? item).Price();",
        "foreach (var each in items) each.Price();",
        "items[0].Price();",
        "Item[] row = null; row[0].Price();",
        "items.Select(each => each.Next).Where(each => true).First().Price();",
        "var all = from each in items let next = each.Next select next.Price();",
        "Dictionary<Tag, Item> map = new(); if (map.TryGetValue(null, out var v)) v.Price();",
        "Dictionary<Tag, Item> map = new(); foreach (var (key, v) in map) v.Price();",
        "Task<Item> task = null; (await task.ConfigureAwait(false)).Price();",
        "if (any is Item { Next: var next }) next.Price();",
        "_ = any switch { Tag found => 0, Item found => found.Price() };",
        "switch (any) { case Pair(var a, var b): b.Price(); break; }",
        "(Tag Left, Item Right) both = default; both.Right.Price();",
        "var (a, b) = (new Tag(), item); b.Price();",
        "new { Held = item, Other = new Tag() }.Held.Price();",
        "new Pair(null, null).Item.Price();",
        "Visitor visit = (a, b) => b.Price();",
        "List<Action<Item>> all = new(); all.Add(each => each.Price());",
        "using (var open = new Item()) open.Price();",
        'var text = $"{item.Price()}";',
        "var @class = item; @class /* a */ . Price(/* b */);",
        "global::Shop.Item whole = null; whole.Price();",
    ],
)
def test_receivers(code):
    assert calls(code) == {PRICE}


@pytest.mark.parametrize(
    ("headers", "call"),
    [
        (["(int a)", "(string a)"], '($"{1}")'),
        (["(double a)", "(long a)"], "(1)"),
        (["(object a)", "(Use a)"], "(this)"),
        (["(int a, int b = 0)", "(int a)"], "(1)"),
        (["(int a)", "(int a, int b = 0)"], "(1, b: 2)"),
        (["(object a)", "(params string[] a)"], '("a")'),
        (["(Item a)", "<T>(Item a)"], "<int>(item)"),
        (["<T>(T a)", "(Item a)"], "(item)"),
        (["(object a)", "<T>(T a)"], "(item)"),
        (["(List<Tag> a)", "(IEnumerable<Item> a)"], "(items)"),
        (["(Action a)", "(Func<int> a)"], "(() => 1)"),
        (["(Func<int> a)", "(Action a)"], "(() => { })"),
        (["(string a)", "(Int32 a)"], "(1)"),
    ],
)
def test_the_second_overload_is_chosen_wherever_it_stands(headers, call):
    for listed, ordinal in (headers, ":1"), (headers[::-1], ""):
        members = " ".join(f"void Take{header} {{}}" for header in listed)
        assert calls(f"Take{call};", members) == {f"Use.cs:Use.Take:method{ordinal}"}


@pytest.mark.parametrize(
    "code",
    ["Item made = new();", "item.Next = new();", "items.Add(new());", "Item[] row = [new()];"],
)
def test_new_takes_its_type_from_its_place(code):
    assert using(code).targets(RUN) == {"Shop.cs:Item:class"}


def test_properties_are_referred_to_and_hold_their_accessors_calls():
    members = "int Next => 0; int Total { get => 0; set { new Item().Price(); } }"
    graph = using("_ = new Item { Next = null }; Total = 1;", members)
    properties = {each for each in graph.targets(RUN, "REFERENCES") if ":method" in each}
    assert properties == {"Shop.cs:Item.Next:method", "Use.cs:Use.Total:method"}
    assert PRICE in graph.targets("Use.cs:Use.Total:method")


def test_local_functions_are_hoisted_and_hide_methods():
    graph = using("Make().Price(); Item Make() => null;", "Tag Make() => null;")
    assert graph.targets(RUN) == {"Use.cs:Use.Run.Make:function", PRICE}


def test_a_private_method_is_passed_and_called_through_this():
    graph = using("Action a = this.Own; this.Own();", "void Own() {}")
    assert "Use.cs:Use.Own:method" in graph.targets(RUN, "REFERENCES")
    assert graph.targets(RUN) == {"Use.cs:Use.Own:method"}


def test_calling_a_delegate_is_no_edge_but_gives_its_result():
    graph = using("make().Price(); make?.Invoke();", "Func<Item> make;")
    assert (graph.targets(RUN), graph.unbound) == ({PRICE}, set())


def test_namespaces_usings_and_aliases():
    graph = derive("""
        --- Types.cs
        namespace A { class Outer {} class Both {} namespace B { class Box {} class Box<T> {} } }
        namespace C { class Both {} class Far {} static class Tools { public static void Go() {} } }
        namespace D { class Far {} class Hidden {} }
        --- Use.cs
        using C;
        using static C.Tools;
        using Other = D;
        namespace A.E;
        class Use {
            void Run() {
                new Outer(); new Both(); new B.Box<int>(); new Other.Far(); new Hidden(); Go();
            }
        }
    """)
    assert graph.targets("Use.cs:Use.Run:method") == {
        "Types.cs:Outer:class",
        "Types.cs:Both:class",
        "Types.cs:Box:class:1",
        "Types.cs:Far:class:1",
        "Types.cs:Tools.Go:method",
    }
    assert graph.pairs("IMPORTS") == {("Use.cs:<module>:module", "Types.cs:<module>:module")}


def test_global_usings_hold_in_their_project_only():
    graph = derive("""
        --- lib/Types.cs
        namespace A { class Box {} } namespace B { class Box {} }
        --- one/One.csproj
        <Project/>
        --- one/Usings.cs
        global using A;
        --- one/deep/Main.cs
        new Box();
        --- two/Two.csproj
        <Project><!-- <Using Include="A"/> --><ItemGroup><Using Include="B"/></ItemGroup></Project>
        --- two/Main.cs
        new Box();
    """)
    assert graph.pairs() == {
        ("one/deep/Main.cs:<module>:module", "lib/Types.cs:Box:class"),
        ("two/Main.cs:<module>:module", "lib/Types.cs:Box:class:1"),
    }
    assert graph.symbols["two/Main.cs:<module>:module"].tags == ("entry",)


def test_a_malformed_project_is_reported():
    assert [d.code for d in derive({"A.csproj": "{}"}).diagnostics] == ["bad-configuration"]


def test_parts_share_members_and_bases_but_not_usings():
    graph = derive("""
        --- Types.cs
        namespace A { class Box {} } namespace B { class Box {} }
        interface IStop { void Stop(); }
        class Base { public virtual void Stop() {} }
        --- Car.Extra.cs
        using A;
        partial class Car : IStop {
            partial void Hook();
            public override void Stop() { base.Stop(); Hook(); new Box(); new Car(); }
        }
        --- Car.cs
        using B;
        partial class Car : Base { partial void Hook() { new Box(); } }
    """)
    assert graph.targets("Car.Extra.cs:Car.Stop:method") == {
        "Types.cs:Base.Stop:method",
        "Car.cs:Car.Hook:method",
        "Types.cs:Box:class",
        "Car.cs:Car:class",
    }
    assert graph.targets("Car.cs:Car.Hook:method") == {"Types.cs:Box:class:1"}


def test_overriding_takes_the_keyword_or_an_interface():
    graph = derive("""
        --- A.cs
        interface IRun { void Go<T>(T t); int Size { get; } void End(); }
        class Base(int size) { public virtual void Old() {} public virtual void Kept() {} }
        class Car() : Base(1), IRun {
            public void Go<U>(U u) { End(); }
            public int Size => 0;
            void IRun.End() {}
            public new void Old() {}
            public override void Kept() {}
        }
    """)
    assert graph.pairs("OVERRIDES") == {
        ("A.cs:Car.Go:method", "A.cs:IRun.Go:method"),
        ("A.cs:Car.Size:method", "A.cs:IRun.Size:method"),
        ("A.cs:Car.End:method", "A.cs:IRun.End:method"),
        ("A.cs:Car.Kept:method", "A.cs:Base.Kept:method"),
    }
    assert graph.pairs("IMPLEMENTS") == {("A.cs:Car:class", "A.cs:IRun:interface")}
    assert graph.pairs() == set()


def test_extension_methods():
    graph = derive("""
        --- More.cs
        namespace Seen {
            static class More {
                public static T Top<T>(this IEnumerable<T> all) => default;
                public static void Own(this Box box) {}
                public static void Own(this Box box, int times) {}
                public static void Own(this string text, int times) {}
                public static void Wire(this Control control) {}
                extension(Box box) { public void Block() {} }
            }
        }
        namespace Unseen { static class Less { public static void Top(this List<Box> all) {} } }
        --- Use.cs
        using Seen;
        class Box {
            public void Own() {}
            void Run(List<Box> all, Button button) {
                all.Top().Own(); this.Own(2); this.Block(); button.Wire();
            }
        }
    """)
    assert graph.targets("Use.cs:Box.Run:method") == {
        "More.cs:More.Top:method",
        "Use.cs:Box.Own:method",
        "More.cs:More.Own:method:1",
        "More.cs:More.Block:method",
    }
    assert graph.unbound == {("Use.cs:Box.Run:method", "Wire")}


def test_outline():
    graph = derive("""
        --- A.cs
        namespace N;
        public record struct Point(int X);
        enum Mood { Calm }
        class A {
            int field;
            /// <summary>Starts <see cref="A"/>.</summary>
            /// <param name="args">Unused.</param>
            [Obsolete]
            static void Main(string[] args) {}
            [Fact] void Checks() {}
            int this[int i] => this[0];
            public static A operator +(A a, A b) => a;
            public static implicit operator int(A a) => 0;
            ~A() {}
        #if X
            void Either() {}
        #else
            void Or() {}
        #endif
        }
    """)
    assert {(s.qualified_name, s.kind): s.tags for s in graph.symbols.values()} == {
        ("<module>", "module"): (),
        ("Point", "struct"): ("exported",),
        ("Mood", "enum"): (),
        ("A", "class"): (),
        ("A.Main", "method"): ("deprecated", "entry"),
        ("A.Checks", "method"): ("test",),
        **{
            (f"A.{name}", "method"): ()
            for name in ("this[]", "operator +", "operator int", "~A", "Either", "Or")
        },
    }
    main = graph.symbols["A.cs:A.Main:method"]
    assert (main.start_line, main.doc) == (8, "Starts A.")
    assert main.signature == "static void Main(string[] args)"
    assert graph.pairs() == {("A.cs:A.this[]:method", "A.cs:A.this[]:method")}


def test_cycles_end():
    source = "using X = Y.Z; using Y = X.Z; partial class A<T> : A<A<T>> { void F(X x) { G(x); } }"
    assert derive({"A.cs": source}).pairs() == set()


def test_broken_code_keeps_what_is_intact():
    sound = "class Kept { void F() { F(); } }\n"
    rest = """namespace N . M { [ A ( 1 ) ] partial class B < T > ( int a ) : C ( a ) where T : D {
        B ( params int [ ] a ) : this ( new ( ) ) { } T P { get => a ? . b [ 0 ] ; } = new { a } ;
        void G ( this E e ) { foreach ( var ( x , y ) in from q in r select q )
        H < T > ( out var z , k => k is F { G : var h } ) ; } } }"""
    rng = random.Random(1)
    for _ in range(100):
        mangled = " ".join(word for word in rest.split() if rng.random() > 0.08)
        assert derive({"A.cs": sound + mangled}).targets("A.cs:Kept.F:method")
