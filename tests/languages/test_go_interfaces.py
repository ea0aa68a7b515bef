"""Go: what a type implements, embeds and overrides."""

import pytest

from synapse import Index
from tests.fixture import derive


def names(graph, kind):
    return {tuple(graph.symbols[end].qualified_name for end in pair) for pair in graph.pairs(kind)}


def test_methods_from_any_file_and_from_embedded_types_count():
    graph = derive("""
        --- port.go
        package p
        type Opener interface{ Open() }
        type Shutter interface{ Shut() }
        type Port interface{ Opener; Shutter }
        type Lid interface{ Opener; Name() string }
        type Anything interface{}
        --- types.go
        package p
        type Base struct{}
        type Usb struct{ *Base }
        type Jar struct{ Base }
        type Field struct{ Base; Open int }
        --- methods.go
        package p
        func (Base) Open() {}
        func (Base) Name() string
        func (*Usb) Shut() {}
        func (Jar) Name() string
    """)
    assert names(graph, "IMPLEMENTS") == {
        *((each, interface) for each in ("Base", "Usb", "Jar") for interface in ("Opener", "Lid")),
        *(("Usb", "Shutter"), ("Usb", "Port")),
    }
    assert names(graph, "EXTENDS") == {
        *(("Port", "Opener"), ("Port", "Shutter"), ("Lid", "Opener")),
        *(("Usb", "Base"), ("Jar", "Base"), ("Field", "Base")),
    }
    assert names(graph, "OVERRIDES") == {
        *(("Base.Open", "Opener.Open"), ("Base.Name", "Lid.Name"), ("Usb.Shut", "Shutter.Shut")),
        *(("Jar.Name", "Lid.Name"), ("Jar.Name", "Base.Name")),
    }
    assert graph.targets("methods.go:Usb.Shut:method", "MEMBER_OF") == {"types.go:Usb:struct"}


def test_a_method_may_implement_only_through_the_type_that_embeds_it():
    graph = derive("""
        --- a.go
        package p
        type Node interface{ Line() int; Walk() }
        type position struct{}
        func (position) Line() int
        type Leaf struct{ position }
        func (Leaf) Walk()
        type own struct{}
        func (own) Line() int
        type Hiding struct{ own; Leaf }
        func (Hiding) Line() int
    """)
    lines = {source for source, target in names(graph, "OVERRIDES") if target == "Node.Line"}
    assert lines == {"position.Line", "Hiding.Line"}


@pytest.mark.parametrize(
    ("wanted", "given", "fits"),
    [
        ("M(a, b int) (n byte)", "M(int, int) uint8", True),
        ("M(any)", "M(v interface{ })", True),
        ("M(*Item) []Item", "M(*api.Item) []api.Item", True),
        ("M(*Item)", "M(*Same)", True),
        ("M(func(a, b Item) error)", "M(f func(api.Item, api.Item) error)", True),
        ("M(T)", "M(string)", True),
        ("io.Closer; M()", "M()\nfunc (Impl) Close() error", True),
        ("error; M()", "M()\nfunc (Impl) Error() string", True),
        ("io.Closer; M()", "M()", False),
        ("other.Thing; M()", "M()", False),
        ("other.Thing; M()", "M()\nvar _ api.I[int] = (*Impl)(nil)", True),
        ("~int | ~string; M()", "M()", False),
        ("M(int)", "M(string)", False),
        ("M(Item)", "M(Item)", False),
        ("M(*Item)", "M(api.Item)", False),
        ("M(...int)", "M(int)", False),
        ("M(func(int))", "M(func(string))", False),
        ("M() (int, error)", "M() (int, bool)", False),
        ("m()", "m()", False),
    ],
)
def test_signatures_must_agree(wanted, given, fits):
    graph = derive(
        {
            "go.mod": "module m",
            "api/a.go": 'package api\nimport "io"\nimport "x.test/other"\ntype Item struct{}\n'
            f"type I[T any] interface{{ {wanted} }}\n",
            "b.go": 'package b\nimport "m/api"\ntype Item struct{}\ntype Same = api.Item\n'
            f"type Impl struct{{}}\nfunc (Impl) {given}\n",
        }
    )
    assert names(graph, "IMPLEMENTS") == ({("Impl", "I")} if fits else set())


def test_an_embedded_interface_is_implemented_unless_a_method_is_replaced():
    graph = derive("""
        --- a.go
        package p
        import "x.test/other"
        type Iter interface{ other.Thing; Next() any }
        type Wrapper struct{ Iter }
        type Typed struct{ Iter }
        func (Typed) Next() int
    """)
    assert names(graph, "IMPLEMENTS") == {("Wrapper", "Iter")}


def test_an_edit_moves_the_edges_of_untouched_files(tmp_path):
    def implemented(interface, method):
        (tmp_path / "api" / "api.go").write_text(
            f"package api\ntype Port interface{{ {interface} }}\n"
        )
        (tmp_path / "more.go").write_text(f"package p\nfunc (Usb) {method} {{}}\n")
        index.reindex()
        return bool(index.cypher("MATCH (a:Symbol)-[:IMPLEMENTS]->(b:Symbol) RETURN b.id").rows)

    (tmp_path / "api").mkdir()
    (tmp_path / "usb.go").write_text("package p\ntype Usb struct{}\nfunc (Usb) Open() {}\n")
    with Index.open(tmp_path) as index:
        assert not implemented("Close()", "Spin()")
        assert implemented("Open()", "Spin()")
        assert not implemented("Open(); Shut()", "Spin()")
        assert implemented("Open(); Shut()", "Shut()")
