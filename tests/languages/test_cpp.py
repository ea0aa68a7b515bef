import pytest

from tests.fixture import derive

SHAPES = """
    namespace geo {
    struct Box { int area() { return 1; } static Box unit() { return {}; } };
    struct Decoy { int area() { return 2; } };
    }
    using geo::Box;
"""


def called(text, source="run:function", kind="CALLS"):
    graph = derive({"a.cpp": text})
    assert not graph.diagnostics
    return {target.removeprefix("a.cpp:") for target in graph.targets(f"a.cpp:{source}", kind)}


def test_ids():
    graph = derive("""
        --- a.cpp
        namespace geo::flat {
        template <class T> class API Box final : public Base<T> {
         public:
          CONSTEXPR Box() NOEXCEPT : size_(0) {}
          ~Box() {}
          explicit operator bool() const { return true; }
          bool operator ==(const Box&) const LOCKS(mu_) { return true; }
          int declared();
          virtual int pure() = 0;
          struct Lid {};
          using Size = int;
          MOCK_METHOD(int, mocked, (), (override));
         private:
          int size_ GUARDED_BY(mu_);
        };
        template <class T> int Box<T>::declared() { return 0; }
        namespace { void hidden() {} }
        }
        void geo::flat::free() {}
    """)
    assert not graph.diagnostics
    assert [symbol.removeprefix("a.cpp:geo.flat") for symbol in graph.symbols][1:] == [
        ":namespace",
        ".Box:class",
        ".Box.Box:method",
        ".Box.~Box:method",
        ".Box.operator bool:method",
        ".Box.operator==:method",
        ".Box.pure:method",
        ".Box.Lid:struct",
        ".Box.Size:type",
        ".Box.declared:method",
        ".hidden:function",
        ".free:function",
    ]


def test_out_of_line_methods():
    graph = derive("""
        --- box.h
        namespace geo {
        struct Box { int area(int scale = 1) const; int side() const; struct Rep; Rep* rep; };
        int clamp(int);
        }
        --- box.cpp
        #include "box.h"
        using namespace geo;
        namespace geo { int clamp(int n) { return n; } }
        struct Box::Rep { void touch() {} };
        int side() { return 0; }
        int Box::side() const { return 1; }
        int geo::Box::area(int) const { rep->touch(); return clamp(side()); }
        --- other.cpp
        namespace art { struct Box { int area(int) const; }; int Box::area(int) const {} }
        --- main.cpp
        #include "box.h"
        int main() { geo::Box box; return box.area(); }
    """)
    area = "box.cpp:geo.Box.area:method"
    assert graph.targets("main.cpp:main:function") == {area, "box.h:geo.Box:struct"}
    assert graph.targets(area) == {
        "box.cpp:Box.side:method",
        "box.cpp:geo.clamp:function",
        "box.cpp:Box.Rep.touch:method",
    }
    assert graph.targets(area, "MEMBER_OF") == {"box.h:geo.Box:struct"}


def test_an_anonymous_namespace_is_private_to_its_file():
    graph = derive("""
        --- a.cpp
        namespace { struct Job { void go(); }; void Job::go() {} void help() {} }
        void run() { Job job; job.go(); help(); }
        --- b.cpp
        namespace { struct Job { void go(); }; void Job::go() {} void help() {} }
        --- c.cpp
        void help();
        void other() { help(); }
    """)
    assert graph.targets("a.cpp:run:function") == {
        "a.cpp:Job:struct",
        "a.cpp:Job.go:method",
        "a.cpp:help:function",
    }
    assert not graph.targets("c.cpp:other:function")


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("void run() { f(); }", "f"),
        ("void run() { a::b::f(); }", "a.b.f"),
        ("void run() { using a::b::f; f(); }", "a.b.f"),
        ("void run() { using namespace a; b::f(); }", "a.b.f"),
        ("namespace n = a::b; void run() { n::f(); }", "a.b.f"),
        ("void run() { a::latest(); }", "a.v2.latest"),
        ("void run(a::Key key) { hash(key); }", "a.hash"),
    ],
)
def test_namespaces(code, target):
    prelude = """
        void f() {}
        namespace a {
        void f() {}
        namespace b { void f() {} }
        inline namespace v2 { void latest() {} }
        struct Key {};
        void hash(Key) {}
        }
        namespace z { void latest() {} void hash(int) {} }
    """
    assert called(prelude + code) == {f"{target}:function"}


@pytest.mark.parametrize(
    "code",
    [
        "void run(const Box& b) { b.area(); }",
        "void run(Box** b) { (*b)->area(); b[0][1].area(); }",
        "void run(std::unique_ptr<Box> b) { b->area(); }",
        "void run(std::weak_ptr<Box> b) { if (auto p = b.lock()) p.get()->area(); }",
        "void run(std::vector<std::shared_ptr<Box>>& v) { for (const auto& b : v) b->area(); }",
        "void run(std::vector<Box>* v) { (*v)[0].area(); }",
        "void run(std::map<int, Box> m) { m.find(1)->second.area(); }",
        "void run(std::map<int, Box> m) { for (auto& [key, b] : m) b.area(); }",
        "typedef std::list<Box*> All; void run(All::iterator i) { (*i)->area(); }",
        "using namespace std; void run(optional<Box> b) { std::move(b)->area(); }",
        "void run(void* p) { static_cast<Box*>(p)->area(); }",
        "void run(Box b) { auto f = [c = b](geo::Decoy b) { return c.area(); }; }",
        "template <class T> struct Ref { T* operator->(); }; void run(Ref<Box> r) { r->area(); }",
        "template <class T> T& get(); void run() { get<Box>().area(); }",
        "template <class T> using Own = std::unique_ptr<T>; void run(Own<Box> b) { b->area(); }",
        "auto make() -> Box; void run() { auto b = make(); b.area(); }",
        "template <class> struct F; template <class R> struct F<R()> { Box go(); };"
        "void run(F<int()> f) { f.go().area(); }",
    ],
)
def test_receivers(code):
    assert called(SHAPES + code) == {"geo.Box.area:method"}


@pytest.mark.parametrize(
    "code",
    [
        "template <class Box> void run(Box b) { b.area(); }",
        "void run(lib::Box b, std::string s) { b.area(); s.area(); }",
        "void run(int n) { Box* p(nullptr); Box declared(int); }",
    ],
)
def test_no_guess(code):
    assert called(SHAPES + code) == set()


@pytest.mark.parametrize(
    "code", ["Box b(1)", "Box b(n, n)", "Box b{}", "new Box", "Box()", "std::make_unique<Box>()"]
)
def test_a_construction_calls_the_type(code):
    assert called(f"{SHAPES} void run(int n) {{ {code}; }}") == {"geo.Box:struct"}


@pytest.mark.parametrize(
    ("arguments", "ordinal"),
    [("1", ""), ("1.5", ":1"), ("text", ":2"), ('"a"', ":2"), ("&kid", ":3"), ("1, 2", ":4")],
)
def test_overloads(arguments, ordinal):
    text = f"""
        struct Base {{}}; struct Kid : Base {{}};
        void put(int); void put(double); void put(const std::string& text);
        void put(int n) {{}}
        void put(double n) {{}}
        void put(std::string const&) {{}}
        void put(Base* base) {{}}
        void put(int a, int b, int c = 0) {{}}
        void run(std::string text, Kid kid) {{ put({arguments}); }}
    """
    assert called(text) == {f"put:function{ordinal}"}


def test_inheritance():
    text = """
        struct Shape { virtual int area() = 0; virtual void grow(int) {} void name() {} };
        struct Flat : Shape { void grow(double) {} };
        struct Box : Flat {
          Box() : Flat() {}
          int area() override;
          void name() { Shape::name(); this->grow(1); }
        };
        int Box::area() { return 1; }
        void run(Shape& shape) { shape.area(); }
    """
    assert called(text) == {"Shape.area:method"}
    assert called(text, "Box:struct", "EXTENDS") == {"Flat:struct"}
    assert called(text, "Box.Box:method") == {"Flat:struct"}
    assert called(text, "Box.name:method") == {"Shape.name:method", "Flat.grow:method"}
    assert derive({"a.cpp": text}).pairs("OVERRIDES") == {
        ("a.cpp:Box.area:method", "a.cpp:Shape.area:method")
    }


def test_a_callable_member_hides_a_function():
    text = """
        void done() {}
        struct Hash { int operator()(int) { return 0; } };
        struct Job { std::function<void()> done; Hash hash; void run() { done(); hash(1); } };
    """
    assert called(text, "Job.run:method") == {"Hash.operator():method"}


def test_test_macros_are_tests():
    graph = derive("""
        --- a.cpp
        #include <gtest/gtest.h>
        void fill() {}
        class Tank : public testing::Test { protected: void fill() {} };
        TEST(Tank, Starts) { fill(); }
        TEST_F(Tank, Fills) { EXPECT_NO_THROW(fill()); }
        TEST_F(Tank, Idles) {}
        TEST_CASE("tanks: drain", "[tank]") { SECTION("once") { fill(); } }
    """)
    tests = [symbol for symbol, found in graph.symbols.items() if "test" in found.tags]
    assert {test: graph.targets(test) for test in tests} == {
        "a.cpp:Tank.Starts:function": {"a.cpp:fill:function"},
        "a.cpp:Tank.Fills:function": {"a.cpp:Tank.fill:method"},
        "a.cpp:Tank.Idles:function": set(),
        "a.cpp:tanks%3A drain:function": {"a.cpp:fill:function"},
    }


def test_cpp_calls_c_and_cycles_end():
    graph = derive("""
        --- a.h
        #include "b.h"
        #ifdef __cplusplus
        extern "C" {
        #endif
        int sum();
        #ifdef __cplusplus
        }
        #endif
        --- b.h
        #include "a.h"
        struct A : B {}; struct B : A {}; typedef C D; typedef D C;
        --- a.c
        int sum(int a) { return a; }
        --- main.cpp
        #include "b.h"
        int main(A a, C c) { a.sum(); c.sum(); return sum(); }
    """)
    assert graph.pairs() == {("main.cpp:main:function", "a.c:sum:function")}


def test_a_launch_calls_its_kernel():
    graph = derive("""
        --- math.cuh
        __host__ __device__ __forceinline__ float twice(float x) { return x + x; }
        --- scale.cu
        #include "math.cuh"
        __constant__ float table[4];
        int blocks(int n) { return n; }
        template <int N> __global__ void __launch_bounds__(256, 2) scale(float* __restrict__ v) {
          extern __shared__ float cache[];
          __shared__ __align__(16) float tile[N];
          v[threadIdx.x] = twice(v[0]);
        }
        void launch(float* v) { scale<4><<<blocks(1), dim3(1, 2), 0>>>(v); }
    """)
    assert not graph.diagnostics
    assert graph.pairs() == {
        ("scale.cu:scale:function", "math.cuh:twice:function"),
        ("scale.cu:launch:function", "scale.cu:scale:function"),
        ("scale.cu:launch:function", "scale.cu:blocks:function"),
    }


def test_the_files_of_a_sketch_are_one_program():
    graph = derive("""
        --- blink/blink.ino
        #include "led.h"
        const char text[] PROGMEM = "on";
        void setup() { Serial.begin(9600); }
        void loop() { flash(); }
        --- blink/led.h
        struct Led { void on() {} };
        --- blink/lights.ino
        Led* led;
        void flash() { led->on(); }
        --- fade/fade.ino
        void flash() {}
    """)
    assert not graph.diagnostics
    assert graph.pairs() == {
        ("blink/blink.ino:loop:function", "blink/lights.ino:flash:function"),
        ("blink/lights.ino:flash:function", "blink/led.h:Led.on:method"),
    }
    assert graph.symbols["blink/blink.ino:loop:function"].tags == ("entry",)


def test_what_an_umbrella_header_includes_is_seen():
    parts = {f"p{n}.h": f'#include "all.h"\nnamespace n{n} {{ void f(); }}' for n in range(9)}
    parts |= {
        f"p{n}.cpp": f'#include "p{n}.h"\nnamespace n{n} {{ void f() {{}} }}' for n in range(9)
    }
    umbrella = "".join(f'#include "p{n}.h"\n' for n in range(8)) + "namespace last = n7;"
    user = '#include "p0.h"\nusing namespace last;\nvoid run() { f(); n3::f(); n8::f(); }'
    graph = derive(parts | {"all.h": umbrella, "a.cpp": user})
    assert graph.targets("a.cpp:run:function") == {"p7.cpp:n7.f:function", "p3.cpp:n3.f:function"}


GRID = """
    struct Cell { void use() {} void use() const {} };
    struct Grid {
      Cell cell; mutable Cell cache; Cell* next;
      Cell& at() { return cell; }
      const Cell& at() const { return cell; }
      Cell copy() const;
      void look() const { cell.use(); }
      void take() & {}
      void take() && {}
    };
    Grid make();
    void keep(const Cell&) {}
    void keep(Cell&&) {}
    void point(Cell*) {}
    void point(const Cell*) {}
"""


@pytest.mark.parametrize(
    ("parameter", "code", "target"),
    [
        ("Grid& g", "g.cell.use()", "Cell.use:method"),
        ("Grid const& g", "g.cell.use()", "Cell.use:method:1"),
        ("const Grid* g", "g->at()", "Grid.at:method:1"),
        ("Grid* const g", "g->at()", "Grid.at:method"),
        ("const Grid& g", "g.cache.use(); g.next->use()", "Cell.use:method"),
        ("const Grid& g", "auto own = g.cell; own.use()", "Cell.use:method"),
        ("Grid& g", "const auto& own = g.cell; own.use()", "Cell.use:method:1"),
        ("const std::vector<Cell>& v", "for (auto& c : v) c.use()", "Cell.use:method:1"),
        ("const std::unique_ptr<Cell>& p", "p->use()", "Cell.use:method"),
        ("Cell&& c", "keep(c)", "keep:function"),
        ("std::vector<Cell> v", "keep(v.front())", "keep:function"),
        ("const Cell c", "keep(std::move(c))", "keep:function"),
        ("Cell c", "keep(std::move(c))", "keep:function:1"),
        ("Grid g", "keep(g.copy())", "keep:function:1"),
        ("Grid g", "g.take()", "Grid.take:method"),
        ("", "make().take()", "Grid.take:method:1"),
        ("Grid& g", "point(&g.cell)", "point:function"),
        ("const Grid& g", "point(&g.cell)", "point:function:1"),
    ],
)
def test_overloads_by_constness_and_value_category(parameter, code, target):
    assert called(f"{GRID} void run({parameter}) {{ {code}; }}") == {target}


def test_this_is_const_in_a_const_method():
    assert called(GRID, "Grid.look:method") == {"Cell.use:method:1"}


CODECS = """
    struct Box {};
    template <class T> struct Codec { static void put() {} };
    template <> struct Codec<bool> { static void put(); };
    void Codec<bool>::put() {}
    template <class T> struct Codec<T*> { static void put() {} };
    template <> struct Codec<Box*> { static void put() {} };
    template <> void Codec<long>::put() {}
    template <> struct Codec<QString> { static void put() {} };
    template <class T> struct Traits;
    template <> struct Traits<int> { static void name() {} };
    template <> struct Traits<Box> { static void name() {} };
    template <int N> struct Depth : Depth<N - 1> { void down() {} };
    template <> struct Depth<0> { void down() {} };
    template <class T> void show(T) {}
    template <> void show(Box) {}
    template <class A> void all() {}
    template <class A, class B, class... Rest> void all() {}
"""


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("Codec<char>::put()", "Codec.put:method"),
        ("Codec<bool>::put()", "Codec.put:method:1"),
        ("using Flag = Codec<bool>; Flag::put()", "Codec.put:method:1"),
        ("Codec<int*>::put()", "Codec.put:method:2"),
        ("Codec<Box*>::put()", "Codec.put:method:3"),
        ("Codec<long>::put()", "Codec.put:method:4"),
        ("Codec<QString>::put()", None),
        ("Traits<Box>::name()", "Traits.name:method:1"),
        ("Traits<char>::name()", None),
        ("Depth<0>* d; d->down()", "Depth.down:method:1"),
        ("Depth<2>* d; d->down()", "Depth.down:method"),
        ("show(1)", "show:function"),
        ("show(box)", "show:function:1"),
        ("all<int>()", "all:function"),
        ("all<int, int, int, Box>()", "all:function:1"),
    ],
)
def test_specialisations_by_their_arguments(code, target):
    assert called(f"{CODECS} void run(const Box& box) {{ {code}; }}") == {target} - {None}


@pytest.mark.parametrize(
    ("code", "constructs"),
    [
        ("Timer t", True),
        ("static const Timer t", True),
        ("Timer* t", False),
        ("extern Timer t", False),
        ("new Timer*[2]", False),
        ("struct Timer t", False),
    ],
)
def test_a_declaration_without_an_initialiser_constructs(code, constructs):
    text = f"struct Timer {{ Timer(); }}; void run() {{ {code}; }}"
    assert called(text) == ({"Timer:struct"} if constructs else set())


@pytest.mark.parametrize(
    "code",
    [
        'void f(Box b = {}, const char* = "", std::vector<int> v = {1, 2});',
        "struct A { virtual int f() const& = 0; using Base::operator bool; };",
        "template class Own<Box>; extern template struct Own<int>;",
        "namespace lib VISIBILITY(default) { int n; }",
        "typedef int (WINAPI *Hook)(int);",
        "BENCHMARK(run)->Arg(1)->Arg(2);",
        "struct A { void operator()(int n) { operator()(n); } };",
        "void f(Iter i) { i.operator->(); }",
        'void f() { printf("%" PRId64 "\\n", 1); }',
        "void f() { __try { g(); } __except (filter()) { g(); } }",
        "void f() { list_each(item, &all) { g(item); } }",
        "void f() { g(k ? (a = Key(k, 1), &a) : nullptr); }",
        "void f() { if (peek<either<is<','>, is<';'>>>()) {} }",
    ],
)
def test_valid_code_that_the_grammar_lacks(code):
    text = f"{SHAPES} {code}\nvoid run(Box* p) {{ Box& b(p[0 + 1]); b.area(); }}"
    assert called(text) == {"geo.Box.area:method"}


def test_templates_that_build_on_themselves_end():
    text = """
        template <class A, class B> struct Seq { using type = typename Seq<A*, B>::type; };
        template <class T> struct Up : Up<T*> {};
        template <class T> struct Up<T*> : Up<T> {};
        void run(Seq<int, int>::type* a, Up<int>* b) { a->go(); b->go(); }
    """
    assert called(text) == set()


def test_a_header_may_define_the_methods_of_a_class_that_includes_it():
    graph = derive("""
        --- box.h
        struct Box { void load(const char*); void load(std::istream&); };
        #include "box_impl.h"
        --- box_impl.h
        inline void Box::load(const char* text) { std::stringstream in(text); load(in); }
        inline void Box::load(std::istream&) {}
        --- forward.h
        struct Box;
    """)
    assert graph.pairs() == {("box_impl.h:Box.load:method", "box_impl.h:Box.load:method:1")}
