"""Go: imports, modules and build constraints."""

import pytest

from tests.fixture import derive

MAIN = "app/main.go:main:function"


def called(spec, homes, configuration):
    """The folder, among `homes`, whose package `app/main.go` gets when it imports `spec`."""
    sources = {f"{home}/x.go": "package lib\nfunc Run() {}\n" for home in homes}
    sources["app/main.go"] = f'package main\nimport "{spec}"\nfunc main() {{ lib.Run() }}\n'
    graph = derive(sources | configuration)
    assert not graph.unbound and not graph.diagnostics
    return [target.partition("/x.go")[0] for target in graph.targets(MAIN)]


@pytest.mark.parametrize(
    ("spec", "configuration", "expected"),
    [
        ("a.test/m/lib", {"go.mod": 'module "a.test/m" // note'}, ["lib"]),
        ("a.test/mm/lib", {"go.mod": "module a.test/m"}, []),
        ("lib", {"go.mod": "module a.test/m"}, []),
        ("lib", {"go.mod": "module std"}, ["lib"]),
        ("lib", {"go.mod": "module std", "app/go.mod": "module cmd"}, ["lib"]),
        (
            "a.test/m/lib",
            {"go.mod": "module a.test/m", "app/go.mod": "module a.test/m"},
            ["app/lib"],
        ),
        ("v.test/lib", {"go.mod": "module a.test/m"}, ["vendor/v.test/lib"]),
        ("../fork/lib", {}, ["fork/lib"]),
        (
            "b.test/lib",
            {"app/go.mod": "module app\nreplace b.test v1.0.0 => ../fork"},
            ["fork/lib"],
        ),
        ("b.test/lib", {"go.mod": "module m\nreplace (\n\tb.test/lib => ./lib\n)"}, ["lib"]),
        ("b.test/lib", {"go.mod": "module m\nreplace b.test/lib => lib v1.0.0"}, []),
        ("b.test/lib", {"app/go.mod": "module app", "fork/go.mod": "module b.test"}, []),
        (
            "b.test/lib",
            {"app/go.mod": "module app\nrequire b.test v1.0.0", "fork/go.mod": "module b.test"},
            ["fork/lib"],
        ),
        (
            "b.test/lib",
            {
                "go.work": "go 1.22\nuse (\n./app\n./fork\n)",
                "app/go.mod": "module app\nreplace b.test => ../",
                "fork/go.mod": "module b.test",
            },
            ["fork/lib"],
        ),
    ],
)
def test_import_paths(spec, configuration, expected):
    homes = "lib", "app/lib", "fork/lib", "vendor/v.test/lib"
    assert called(spec, homes, configuration) == expected


@pytest.mark.parametrize("text", ["module", "module a b", "replace a b", "require (\na v1"])
def test_malformed_configuration_is_reported(text):
    (diagnostic,) = derive({"go.mod": text}).diagnostics
    assert diagnostic.code == "bad-configuration"


def test_kinds_of_import():
    graph = derive("""
        --- go.mod
        module m
        --- app/main.go
        package main
        import (
            _ "m/driver"
            . "m/dotted"
            "m/folder"
            other "m/aliased"
            "gopkg.in/yaml.v3"
        )
        var folder Tool
        func main() { Dotted(); named.Run(); other.Run(); folder.Run(); yaml.Run() }
        --- driver/a.go
        package driver
        func init() {}
        --- driver/b.go
        package driver
        func Dotted() {}
        --- dotted/a.go
        package dotted
        type Tool struct{}
        func (Tool) Run() {}
        func Dotted() {}
        --- folder/a.go
        package named
        func Run() {}
        --- folder/generate.go
        //go:build ignore
        package folder
        func Run() {}
        --- aliased/a.go
        package aliased
        func Run() {}
    """)
    assert graph.targets(MAIN) == {
        "dotted/a.go:Dotted:function",
        "dotted/a.go:Tool.Run:method",
        "folder/a.go:Run:function",
        "aliased/a.go:Run:function",
    }
    assert graph.targets("app/main.go:<module>:module", "IMPORTS") == {
        f"{folder}/a.go:<module>:module" for folder in ("driver", "dotted", "folder", "aliased")
    }
    assert not graph.unbound


def test_an_external_test_is_a_package_of_its_own():
    graph = derive("""
        --- go.mod
        module m/lib
        --- a.go
        package lib
        func Run() { Setup() }
        --- b.go
        package lib
        func Setup() {}
        --- a_test.go
        package lib_test
        import "m/lib"
        func Setup() {}
        func TestRun() { Setup(); lib.Run() }
    """)
    assert graph.targets("a.go:Run:function") == {"b.go:Setup:function"}
    assert graph.targets("a_test.go:TestRun:function") == {
        "a_test.go:Setup:function",
        "a.go:Run:function",
    }
    assert graph.pairs("IMPORTS") == {("a_test.go:<module>:module", "a.go:<module>:module")}


@pytest.mark.parametrize(
    ("name", "constraint", "expected"),
    [
        ("use.go", "", {"a_windows.go": 0.7, "posix.go": 0.7}),
        ("use_linux_arm64.go", "", {"posix.go": 1}),
        ("use_windows_test.go", "", {"a_windows.go": 1}),
        ("use.go", "//go:build !(unix || js) && amd64", {"a_windows.go": 1}),
        ("use.go", "// +build darwin,!cgo linux", {"posix.go": 1}),
    ],
)
def test_twins_are_chosen_by_build_constraints(name, constraint, expected):
    twin = "package p\nfunc open() {}\nfunc (File) close() {}\n"
    graph = derive(
        {
            "file.go": "package p\ntype File struct{}\n",
            "a_windows.go": twin,
            "posix.go": f"//go:build unix\n\n{twin}",
            name: f"{constraint}\n\npackage p\nfunc f(file File) {{ open(); file.close() }}\n",
        }
    )
    assert {edge[2]: sure for edge, sure in graph.edges.items() if edge[0] == "CALLS"} == {
        f"{file}:{symbol}": sure
        for file, sure in expected.items()
        for symbol in ("open:function", "File.close:method")
    }


def test_of_many_twins_the_commonest_ports_are_kept():
    systems = "aix", "darwin", "freebsd", "linux", "plan9", "windows"
    twins = {f"a_{system}.go": "package p\nfunc open() {}\n" for system in systems}
    graph = derive(twins | {"use.go": "package p\nfunc f() { open() }\n"})
    assert graph.targets("use.go:f:function") == {
        f"a_{system}.go:open:function" for system in ("linux", "darwin", "windows", "freebsd")
    }


def test_scripts_in_one_folder_keep_to_themselves():
    script = "//go:build ignore\n\npackage main\nfunc run() {}\nfunc main() { run() }\n"
    graph = derive({"a.go": script, "b.go": script})
    assert graph.targets("a.go:main:function") == {"a.go:run:function"}
