import random

import pytest

from tests.fixture import derive

PROPERTY = """
    --- macros.h
    #ifdef TRACED
    #define MAKE(T, ...) traced(new T(__VA_ARGS__))
    #else
    #define MAKE(T, ...) new T(__VA_ARGS__)
    #endif
    #define FIELD(T, name) private: T name##_;
    #define PROPERTY(T, name) FIELD(T, name) public: \\
      T name() const { return name##_; } \\
      void set_##name(T value) { changed(); name##_ = value; }
    #define BEGIN_GEO namespace geo {
    #define END_GEO }
    --- unseen.h
    #define PROPERTY(T, name) T wrong_##name() {}
    --- box.h
    #include "macros.h"
    BEGIN_GEO
    struct Lid { void open() {} };
    class Box {
      void changed() {}
      // What closes it.
      PROPERTY(Lid*,
               lid)
    };
    END_GEO
    --- main.cpp
    #include "box.h"
    int size() { return 1; }
    void run() {
      auto box = MAKE(geo::Box,
                      size());
      box->lid()->open();
    }
"""


def defined(text, path="a.cpp"):
    graph = derive({path: text})
    assert not graph.diagnostics
    return [s.partition(":")[2] for s, d in graph.symbols.items() if d.kind != "macro"][1:]


def test_members_that_a_macro_of_a_header_declares_are_symbols():
    graph = derive(PROPERTY)
    assert not graph.diagnostics
    getter = graph.symbols["box.h:geo.Box.lid:method"]
    assert (getter.start_line, getter.end_line, getter.doc) == (7, 8, "What closes it.")
    assert getter.signature == "Lid* lid() const"
    setter = "box.h:geo.Box.set_lid:method"
    assert graph.targets(setter) == {"box.h:geo.Box.changed:method"}
    assert "macros.h:PROPERTY:macro" in graph.targets(setter, "REFERENCES")
    assert not any("wrong" in symbol for symbol in graph.symbols)


def test_a_function_calls_what_the_arguments_of_a_macro_name():
    assert derive(PROPERTY).targets("main.cpp:run:function") == {
        "macros.h:MAKE:macro",
        "macros.h:MAKE:macro:1",
        "main.cpp:size:function",
        "box.h:geo.Box:class",
        "box.h:geo.Box.lid:method",
        "box.h:geo.Lid.open:method",
    }


def test_sites_keep_their_written_offsets():
    text = "#define RUN(f, x) f(x, x)\nint a(); int b();\nvoid run() { RUN(a,\n b()); b(); }"
    facts = derive({"a.c": text}).facts["a.c"]
    run = facts.body.symbols.index("a.c:run:function")
    sites = zip(facts.body.sites, facts.offsets, strict=True)
    offsets = sorted(offset for (_, owner, _), offset in sites if owner == run)
    assert [text[at : at + 3] for at in offsets] == ["RUN", "a,\n", "b()", "b()"]


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("#define H(t) typedef P<t> t##Ref\nH(Box);", ["BoxRef:type"]),
        ("#define F(n) int n(void)\n#define G F\nG(one) { return 1; }", ["one:function"]),
        ("#define U(d) __attribute__((unused)) d\nU(int f(int a)) { return a; }", ["f:function"]),
        ("#define CAT(a, b) a##b\n#define N(x) CAT(P, x)\nint N(f)() {}", ["Pf:function"]),
        (
            "#define ALL(X) X(a) X(b)\n#define ONE(n) void n() {}\nALL(ONE)",
            ["a:function", "b:function"],
        ),
        ("#define V(n, ...) void n(int x, ##__VA_ARGS__) {}\nV(f)", ["f:function"]),
        (
            "#define V(n, ...) void n(int x __VA_OPT__(,) __VA_ARGS__) {}\nV(f, int y)",
            ["f:function"],
        ),
        (
            "#define S(n) struct n { const char* s() { return #n; } };\nS(A)",
            ["A:struct", "A.s:method"],
        ),
        ("#define DEF(n) void n() {}\n#undef DEF\nDEF(f)\nvoid g() {}", ["g:function"]),
        ("#define ALL(X) X(A) X(B)\n#define ONE(n) K_##n,\nenum K { ALL(ONE) K_END };", ["K:enum"]),
        ("#define TEST(a, b) void a##_##b()\nTEST(Tank, Fills) {}", ["Tank.Fills:function"]),
        ("#ifdef A\n#define max(a, b) a\n#endif\nint max(int a, int b) {}", ["max:function"]),
    ],
)
def test_what_expansions_define(text, symbols):
    assert defined(text) == symbols


@pytest.mark.parametrize(
    "text",
    [
        "#define BAD(x) ) x } @\nBAD(a)",
        "#define BAD(x) BAD(x) BAD(x)\nBAD(a)",
        "#define BAD(x, y) void x() {}\nBAD(a)",
        "#define TEN(x) x x x x x x x x x x\n" + "TEN(" * 30 + "int a;" + ")" * 30,
    ],
)
def test_a_macro_that_cannot_be_expanded_costs_nothing(text):
    assert defined(f"#define OK(n) void n() {{}}\nOK(f)\n{text}\nvoid g() {{}}") == [
        "f:function",
        "g:function",
    ]


def test_a_macro_may_make_a_function_static():
    graph = derive("""
        --- a.h
        #define PRIVATE static inline
        --- a.c
        #include "a.h"
        PRIVATE int help(void) { return 0; }
        --- b.c
        int run(void) { return help(); }
    """)
    assert not graph.targets("b.c:run:function")
    assert graph.symbols["a.c:help:function"].signature == "PRIVATE int help(void)"


def test_any_soup_of_macros_is_read():
    words = "A B( x , ) ( ## # ; { } struct void f ... __VA_ARGS__ é new"
    chance = random.Random(1)
    for _ in range(150):
        a, b, use = (" ".join(chance.choices(words.split(), k=count)) for count in (5, 7, 12))
        text = f"#define A {a}\n#define B(x, ...) {b}\nB(f) {use}"
        facts = derive({"a.cpp": text}).facts["a.cpp"]
        size = len(text.encode())
        assert all(d.start <= d.name_start <= d.end <= size for d in facts.outline), text
        assert all(offset <= size for offset in facts.offsets), text
