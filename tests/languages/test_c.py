import random

import pytest

from tests.fixture import derive


def names(graph, source, kind="CALLS"):
    return {target.rsplit(":", 1)[0] for target in graph.targets(source, kind)}


def defined(text, path="a.c"):
    graph = derive({path: text})
    assert not graph.diagnostics
    return [symbol.partition(":")[2] for symbol in graph.symbols][1:]


def test_definitions_are_symbols_and_declarations_are_not():
    assert defined("""
        #define LIMIT 4
        struct node;
        struct node { int value; struct node *next; };
        typedef struct { int x; } POINT, *POINT_REF;
        typedef int (*visit)(struct node *);
        union cell { int a; };
        enum colour { RED };
        extern int elsewhere;
        int declared(void);
        static const int table[] = {1, 2};
        int count, (*hook)(void);
        int (*chooser(int n))(void) { int local = n; return hook; }
        int old(a) int a; { return a; }
    """) == [
        "LIMIT:macro",
        "node:struct",
        "POINT:struct",
        "POINT_REF:type",
        "visit:type",
        "cell:struct",
        "colour:enum",
        "table:constant",
        "count:variable",
        "hook:variable",
        "chooser:function",
        "old:function",
    ]


def test_a_definition_has_its_span_signature_doc_and_tags():
    graph = derive("""
        --- a.c
        /** Adds one.
         *
         * More. */
        API int
        next(int n)
        {
            return n + 1;
        }
        static int own(void) { return 0; }
        int main(void) { return 0; }
    """)
    found = graph.symbols["a.c:next:function"]
    assert (found.start_line, found.end_line) == (4, 8)
    assert (found.signature, found.doc) == ("API int next(int n)", "Adds one.")
    assert found.tags == ("exported",)
    assert graph.symbols["a.c:own:function"].tags == ()
    assert graph.symbols["a.c:main:function"].tags == ("entry",)


def test_a_call_goes_through_the_header_to_the_definition():
    graph = derive("""
        --- include/lib/radio.h
        int tune(int band);
        extern int volume;
        --- src/radio.c
        #include <lib/radio.h>
        int volume;
        static int clamp(int n) { return n; }
        int tune(int band) { return clamp(band); }
        --- other/decoy.c
        static int tune(int band) { return 0; }
        static int volume;
        int clamp(int n) { return n; }
        --- app/main.c
        #include "lib/radio.h"
        int main(void) { return tune(volume); }
    """)
    assert names(graph, "app/main.c:main:function") == {"src/radio.c:tune"}
    assert names(graph, "app/main.c:main:function", "REFERENCES") == {"src/radio.c:volume"}
    assert names(graph, "src/radio.c:tune:function") == {"src/radio.c:clamp"}
    assert names(graph, "include/lib/radio.h:<module>:module", "EXPORTS") == {"src/radio.c:tune"}


def test_includes_are_relative_or_end_a_path():
    graph = derive("""
        --- a/main.c
        #include "config.h"
        #include "../b/shared.h"
        #include <deep/only.h>
        #include "twin.h"
        #include <string.h>
        // #include "never.h"
        --- a/config.h
        --- config.h
        --- b/shared.h
        --- b/never.h
        --- b/string.h
        --- b/twin.h
        --- c/twin.h
        --- c/deep/only.h
        --- c/undeep/only.h
    """)
    assert names(graph, "a/main.c:<module>:module", "IMPORTS") == {
        "a/config.h:<module>",
        "b/shared.h:<module>",
        "c/deep/only.h:<module>",
    }


def test_programs_are_not_wired_to_one_another():
    graph = derive("""
        --- one/main.c
        void setup(void); void usage(void);
        int main(void) { setup(); usage(); }
        --- one/setup.c
        void setup(void) {}
        --- two/main.c
        void setup(void);
        void usage(void) {}
        int main(void) { setup(); usage(); }
        --- two/setup.c
        void setup(void) {}
    """)
    assert names(graph, "one/main.c:main:function") == {"one/setup.c:setup"}
    assert names(graph, "two/main.c:main:function") == {"two/setup.c:setup", "two/main.c:usage"}


def test_the_standard_library_gets_no_edge():
    graph = derive("""
        --- a.c
        #include <stdlib.h>
        void *make(void) { return malloc(1); }
        --- mock.c
        void *malloc(unsigned long n) { return 0; }
    """)
    assert not graph.pairs() and not graph.unbound


def test_function_pointers_and_casts_are_no_calls():
    graph = derive("""
        --- a.c
        typedef unsigned U32;
        typedef int (*step)(int);
        struct ops { int (*run)(int); };
        int run(int n) { return n; }
        int walk(int n) { return n; }
        struct ops table = { .run = run };
        int by_field(struct ops *o) { return o->run(1) + (U32)(2); }
        int by_parameter(int (*run)(int), step walk) { return run(1) + (*walk)(2); }
        int by_local(int n) { step f = run; if (n) f = walk; return f(1); }
    """)
    assert not graph.pairs()
    assert ("a.c:by_field:function", "run") in graph.unbound
    assert names(graph, "a.c:table:variable", "REFERENCES") == {"a.c:run", "a.c:ops"}


def test_macros_are_called_and_call():
    graph = derive("""
        --- m.h
        #define TWICE(check) (scale(check) + check(1) + p->check(2))
        #define SIZE 3
        int scale(int);
        --- unseen.h
        #define TWICE(x) x
        --- a.c
        #include "m.h"
        int scale(int n) { return n; }
        int check(int n) { return n; }
        int before(void) { return check(SIZE) + TWICE(check); }
        #define check(n) 0
        int during(void) { return check(1); }
        #undef check
        int after(void) { return check(1); }
    """)
    assert graph.targets("m.h:TWICE:macro") == {"a.c:scale:function"}
    assert graph.targets("a.c:before:function") == {"a.c:check:function", "m.h:TWICE:macro"}
    assert "m.h:SIZE:macro" in graph.targets("a.c:before:function", "REFERENCES")
    assert graph.targets("a.c:during:function") == {"a.c:check:macro"}
    assert graph.targets("a.c:after:function") == {"a.c:check:function"}


def test_branches_are_twins_unless_dead_or_partial():
    graph = derive("""
        --- a.c
        #ifdef _WIN32
        static void nap(void) {}
        #else
        static void nap(void) {}
        #endif
        #if 0
        void dead(void) { it's not code
        #endif
        #ifdef WIDE
        void run(long n) {
        #else
        void run(int n) {
        #endif
            nap();
        }
    """)
    assert not graph.diagnostics
    assert [d.name for d in graph.symbols.values()][1:] == ["nap", "nap", "run"]
    calls = {target: sure for (kind, _, target), sure in graph.edges.items() if kind == "CALLS"}
    assert calls == {"a.c:nap:function": 0.7, "a.c:nap:function:1": 0.7}


@pytest.mark.parametrize("path", ["a.c", "a.h"])
@pytest.mark.parametrize(
    "text",
    [
        "API int f(int new) { return new; }",
        "int ZEXPORT f(void) { return 0; }",
        "API(char *) f(void) { return 0; }",
        "DWORD WINAPI f(LPVOID p) { return 0; }",
        "static inline __attribute__((unused)) int f(int a UNUSED) { return 0; }",
        'DEPRECATED("no") API void f(void) {}',
        "BEGIN_DECLS\nint g(void) NOTHROW NONNULL(1);\nint f(void) { return 0; }\nEND_DECLS\n",
        "int g OF((int a));\nAPI state *(h) (void);\nint f(void) { return 0; }",
        '#ifdef __cplusplus\nextern "C" {\n#endif\nvoid f(void) {}\n#ifdef __cplusplus\n}\n#endif',
        "void f(void) {\n  BEGIN_THREADS\n  FOR_EACH(a, b) { a = 4 KB; }\n  END_THREADS\n}",
        "void f(void) { va_arg(ap, char *); puts(\"}\" NEWLINE); char c = '{'; }",
    ],
)
def test_macros_in_odd_places_do_not_break_a_file(text, path):
    assert defined(text, path) == ["f:function"]


def test_results_flow_into_calls():
    graph = derive("""
        --- a.c
        int get(void) { return 1; }
        int decoy(void) { return 1; }
        void put(int n) {}
        void run(void) { int n, m = decoy(); n = get(); put(n); }
    """)
    assert graph.pairs("DATA_FLOWS") == {("a.c:get:function", "a.c:put:function")}


@pytest.mark.parametrize("broken", ["if (x) { first(", "first(1, ;\n}", "if (x) {\n}"])
def test_a_broken_function_costs_no_other(broken):
    text = (
        f"void first(void) {{}}\nvoid bad(int x) {{\n  {broken}\nvoid last(void) {{ first(); }}\n"
    )
    graph = derive({"a.c": text})
    assert graph.targets("a.c:last:function") == {"a.c:first:function"}
    assert graph.diagnostics


@pytest.mark.parametrize("path", ["a.c", "a.cpp"])
def test_any_soup_of_tokens_is_read(path):
    marks = "{ } ( ) [ ] ; , < > :: * = \" ' /* ~ : -> \\"
    words = "API f T é int enum struct class namespace template typedef using operator"
    directives = [f"\n#{name}" for name in ("if", "else", "endif", "define", "include")]
    tokens = [*marks.split(), *words.split(), *directives, "\n"]
    chance = random.Random(1)
    for _ in range(200):
        text = " ".join(chance.choices(tokens, k=40))
        graph = derive({path: text})
        assert all(d.start <= d.end <= len(text.encode()) for d in graph.symbols.values())


def test_a_call_stays_in_its_own_branch():
    graph = derive("""
        --- a.c
        #ifndef _WIN32
        static void nap(void) {}
        #else
        static void nap(void) {}
        #endif
        #if defined(_WIN32)
        void windows(void) { nap(); }
        #elif POSIX
        void posix(void) { nap(); }
        #endif
    """)
    assert graph.pairs() == {
        ("a.c:posix:function", "a.c:nap:function"),
        ("a.c:windows:function", "a.c:nap:function:1"),
    }


def test_every_platform_twin_is_kept():
    twins = ["src/aix.c", "src/darwin.c", "src/linux.c", "src/sunos.c", "port/win32/clock.c"]
    graph = derive(
        dict.fromkeys(twins, '#include "clock.h"\nint now(void) { return 0; }')
        | {"clock.h": "int now(void);", "tools/fake.c": "int now(void) { return 1; }"}
        | {"src/loop.c": '#include "clock.h"\nint run(void) { return now(); }'}
    )
    assert graph.targets("src/loop.c:run:function") == {f"{path}:now:function" for path in twins}


@pytest.mark.parametrize(
    ("head", "is_deprecated"),
    [
        ("[[deprecated]] int d(void)", True),
        ("__attribute__((deprecated)) int cat(void)", True),
        ("int f(int allow_deprecated)", False),
        ("int is_deprecated(void)", False),
    ],
)
def test_deprecated_is_said_outside_the_name_and_the_parameters(head, is_deprecated):
    graph = derive({"a.cpp": f"{head} {{ return 1; }}"})
    (function,) = (each for each in graph.symbols.values() if each.kind == "function")
    assert ("deprecated" in function.tags) == is_deprecated
