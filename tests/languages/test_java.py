import random

import pytest

from tests.fixture import derive, files

SHOP = """
    --- shop/Item.java
    package shop;
    public class Item {
        public Item next;
        public int price() { return 1; }
        public Tag tag() { return null; }
    }
    --- shop/Tag.java
    package shop;
    public class Tag { public int price() { return 0; } public void print() {} }
"""
PRICE = "shop/Item.java:Item.price:method"


def calls(code, members=""):
    """The methods that `code` calls, among items and tags that both have a price."""
    source = f"""package shop;
        import java.util.*;
        class Use {{ {members} void run(Item item, List<Item> items, Object any) {{ {code} }} }}"""
    graph = derive(files(SHOP) | {"shop/Use.java": source})
    assert not graph.diagnostics
    return {t for t in graph.targets("shop/Use.java:Use.run:method") if ":method" in t}


@pytest.mark.parametrize(
    "code",
    [
        "var made = new Item(); made.price();",
        "item.next.next.price();",
        "((Item) any).price();",
        "for (var each : items) each.price();",
        "Item grid[][] = null; grid[0][1].price();",
        "items.get(0).price();",
        "items.forEach(each -> each.price());",
        "items.stream().map(each -> each.next).findFirst().orElseThrow().price();",
        "Map<Tag, Item> map = null; for (var e : map.entrySet()) e.getValue().price();",
        "Comparator<? super Item> order = (a, b) -> b.price();",
        "if (any instanceof Item found) found.price();",
        "switch (any) { case Item found -> found.price(); default -> {} }",
        "record Pair(Tag tag, Item it) {} if (any instanceof Pair(var a, var b)) b.price();",
        "record Pair(Tag tag, Item it) {} new Pair(null, null).it().price();",
        "try (var open = new Item()) { open.price(); }",
        "(any == null ? null : item).price();",
        "Arrays.asList(new Item[0]).get(0).price();",
        "item /* a */ . /* b */ price(/* c */);",
    ],
)
def test_receivers(code):
    assert calls(code) == {PRICE}


def test_a_local_hides_a_field_only_in_its_block():
    assert calls("{ Tag held = null; } held.price();", "Item held;") == {PRICE}


def test_type_parameters_follow_arguments_and_bounds():
    members = "<T> T same(T t) { return t; } class Box<T extends Item> { T held; } Box<?> box;"
    assert calls("same(item).price();", members) == {PRICE, "shop/Use.java:Use.same:method"}
    assert calls("box.held.price();", members) == {PRICE}


@pytest.mark.parametrize(
    ("parameters", "arguments", "chosen"),
    [
        (["int a", "String a"], '"" + 1', 1),
        (["long a", "int a", "Integer a"], "1 + 'c'", 1),
        (["Integer a", "double a"], "1", 1),
        (["Object a", "Item a", "Tag a"], "item.next", 1),
        (["Object a", "Tag a"], "item", 0),
        (["Object a", "Tag a", "int a"], "null", 1),
        (["Iterable<Item> a", "Collection<Item> a", "Set<Item> a"], "items", 1),
        (["int[] a", "String[] a"], "new String[1]", 1),
        (["String... a", "Object a"], '"a"', 1),
        (["String a, Throwable b", "String a, Object... b"], '"a", new java.io.File("")', 1),
        (["Runnable a", "java.util.function.Consumer<Item> a"], "x -> {}", 1),
        (["java.io.File a", "java.nio.file.Path a"], "(java.nio.file.Path) any", 1),
    ],
)
def test_overloads(parameters, arguments, chosen):
    members = " ".join(f"void take({each}) {{}}" for each in parameters)
    ordinal = f":{chosen}" if chosen else ""
    assert calls(f"take({arguments});", members) == {f"shop/Use.java:Use.take:method{ordinal}"}


def test_overloads_that_cannot_be_told_apart_are_less_certain():
    graph = derive({"A.java": "class A { void f(int a) {} void f(A a) {} void g() { f(X.y()); } }"})
    assert [c for (kind, *_), c in graph.edges.items() if kind == "CALLS"] == [0.7, 0.7]


def test_imports_go_before_the_package_and_wildcards_after_it():
    graph = derive("""
        --- a/One.java
        package a; public class One { public static void go() {} public static class In {} }
        --- a/Two.java
        package a; public class Two {}
        --- a/Three.java
        package a; public class Three { public static void stop() {} public static void go() {} }
        --- b/One.java
        package b; class One {}
        --- b/Two.java
        package b; class Two {}
        --- b/List.java
        package b; class List {}
        --- b/Use.java
        package b;
        import a.One;
        import a.*;
        import java.util.List;
        import static a.One.go;
        import static a.Three.*;
        class Use { void run() { new One.In(); new Two(); new Three(); new List(); go(); stop(); } }
    """)
    assert graph.targets("b/Use.java:Use.run:method") == {
        "a/One.java:One.In:class",
        "b/Two.java:Two:class",
        "a/Three.java:Three:class",
        "a/One.java:One.go:method",
        "a/Three.java:Three.stop:method",
    }
    imported = graph.targets("b/Use.java:<module>:module", "IMPORTS")
    assert {each.partition(":")[0] for each in imported} == {
        "a/One.java",
        "a/Three.java",
        "b/Two.java",
    }
    assert not graph.unbound


def test_of_two_types_with_one_name_the_nearer_is_meant():
    twin = "package p; class Twin {}"
    use = "package p; class Use { Object run() { return new Twin(); } }"
    graph = derive({"x/p/Twin.java": twin, "y/p/Twin.java": twin, "y/test/p/Use.java": use})
    assert graph.targets("y/test/p/Use.java:Use.run:method") == {"y/p/Twin.java:Twin:class"}


def test_inheritance():
    graph = derive("""
        --- A.java
        interface Sink<T> { void put(T t); default void flush() {} }
        class Base { Base(int a) {} Base(String a) {} void put(int[] a) {} private void own() {} }
        class Pipe extends Base implements Sink<String> {
            Pipe() { super(""); }
            public void put(String s) { put(new int[0]); Sink.super.flush(); }
            void put(long[] a) {}
            void put(int[] a) { super.put(a); }
            void own() {}
        }
    """)
    assert graph.pairs("EXTENDS") == {("A.java:Pipe:class", "A.java:Base:class")}
    assert graph.pairs("IMPLEMENTS") == {("A.java:Pipe:class", "A.java:Sink:interface")}
    assert graph.pairs("OVERRIDES") == {
        ("A.java:Pipe.put:method", "A.java:Sink.put:method"),
        ("A.java:Pipe.put:method:2", "A.java:Base.put:method"),
    }
    assert graph.pairs() == {
        ("A.java:Pipe.Pipe:method", "A.java:Base.Base:method:1"),
        ("A.java:Pipe.put:method", "A.java:Pipe.put:method:2"),
        ("A.java:Pipe.put:method", "A.java:Sink.flush:method"),
        ("A.java:Pipe.put:method:2", "A.java:Base.put:method"),
    }


def test_what_is_inherited_from_outside_gets_no_edge():
    graph = derive("""
        --- A.java
        class A extends Library {
            void add(A a, A b) { add(a); super.add(a, b); }
            public String toString() {
                return new Object() { String f() { return toString(); } }.f();
            }
        }
    """)
    assert graph.pairs() == {("A.java:A.toString:method", "A.java:A.toString.f:method")}
    assert not graph.unbound


def test_anonymous_classes_and_enum_bodies():
    graph = derive("""
        --- A.java
        interface Job { void work(); }
        class A {
            Job idle = new Job() { public void work() {} };
            void work() {}
            void help() {}
            void start() { new Job() { public void work() { help(); work(); A.this.work(); } }; }
        }
        enum Op { ADD { int apply() { return 1; } }; int apply() { return values()[0].apply(); } }
    """)
    inner = "A.java:A.start.work:method"
    assert graph.targets(inner) == {"A.java:A.help:method", inner, "A.java:A.work:method"}
    assert graph.pairs("OVERRIDES") == {
        ("A.java:A.idle.work:method", "A.java:Job.work:method"),
        (inner, "A.java:Job.work:method"),
        ("A.java:Op.ADD.apply:method", "A.java:Op.apply:method"),
    }
    assert graph.targets("A.java:Op.apply:method") == {"A.java:Op.apply:method"}


def test_a_record_has_its_canonical_constructor():
    graph = derive("""
        --- A.java
        record A(int a) { A { } A(String text) { this(1); } }
        record B(int a) { B(String text) { this(1); } }
        class C {} class D extends C { D() { super(); } }
    """)
    assert graph.pairs() == {("A.java:A.A:method:1", "A.java:A.A:method")}
    assert not graph.unbound


def test_references_flows_and_unbound_calls():
    graph = derive("""
        --- A.java
        @interface Mark {}
        class A {
            int make() { return 1; }
            void take(int a) {}
            @Mark void run() { int a = make(); take(a); Runnable r = this::make; X.y().take(1); }
        }
    """)
    run = "A.java:A.run:method"
    assert graph.targets(run, "REFERENCES") == {"A.java:Mark:interface", "A.java:A.make:method"}
    assert graph.pairs("DATA_FLOWS") == {("A.java:A.make:method", "A.java:A.take:method")}
    assert graph.unbound == {(run, "take")}


def test_outline():
    graph = derive("""
        --- A.java
        package p;
        public class A {
            int field;
            /** Starts {@code A}.
             * @param args unused */
            @Deprecated
            public static void main(String[] args) {}
            @org.junit.Test void checks() {}
            void testNothing() {}
        }
    """)
    tags = {each.name: each.tags for each in graph.symbols.values()}
    assert tags == {
        "<module>": (),
        "A": ("exported",),
        "main": ("deprecated", "exported", "entry"),
        "checks": ("test",),
        "testNothing": (),
    }
    main = graph.symbols["A.java:A.main:method"]
    assert (main.start_line, main.doc) == (6, "Starts A.")
    assert main.signature == "public static void main(String[] args)"
    assert graph.pairs("EXPORTS") == {("A.java:<module>:module", "A.java:A:class")}


def test_cyclic_inheritance_ends():
    source = "class A<T> extends B<A<T>> { void f() { g(); } } class B<T> extends A<B<T>.C> {}"
    assert derive({"A.java": source}).pairs() == set()


def test_broken_code_keeps_what_is_intact():
    sound = "package p; import q.*;\nclass Kept { void f() { f(); } }\n"
    rest = """@A(b = 1) class B < T extends C & D > extends E < T > {
        B ( int ... a ) { this ( 1 ) ; }
        T [ ] g ( ) { for ( var x : y . z ( a -> b , C :: new ) ) { } return ( T ) new F ( ) { } ; }
        enum G { H ( 1 ) { } } record I ( int a ) { } }"""
    rng = random.Random(1)
    for _ in range(150):
        mangled = " ".join(word for word in rest.split() if rng.random() > 0.08)
        assert derive({"A.java": sound + mangled}).targets("A.java:Kept.f:method")
