"""C# as applications write it: solutions of several projects, Entity Framework, overloads."""

import pytest

from tests.fixture import derive

SHOP = """
using Microsoft.EntityFrameworkCore;
class Cat { public void Speak() {} public List<Dog> Friends { get; } }
class Dog { public void Speak() {} public Cat Rival { get; } }
class Db : DbContext { public DbSet<Cat> Cats => Set<Cat>(); public DbSet<Dog> Dogs { get; } }
"""


@pytest.mark.parametrize(
    "body",
    [
        "(await db.Cats.FindAsync(1)).Speak();",
        "(await db.Cats.AsNoTracking().Where(c => true).SingleAsync(token)).Speak();",
        "foreach (var x in await db.Dogs.Select(d => d.Rival).ToListAsync()) x.Speak();",
        "db.Cats.Include(c => c.Friends).ThenInclude(d => d.Rival).First().Speak();",
        "await db.Set<Cat>().ForEachAsync(c => c.Speak());",
        "db.Add(new Cat()).Entity.Speak();",
    ],
)
def test_entity_framework_gives_the_entity(body):
    run = f"class A {{ async Task Run(Db db, CancellationToken token) {{ {body} }} }}"
    called = derive({"A.cs": SHOP + run}).targets("A.cs:A.Run:method")
    assert {target for target in called if "Speak" in target} == {"A.cs:Cat.Speak:method"}


@pytest.mark.parametrize(
    ("body", "is_extension"),
    [
        ('text.StartsWith("a")', False),
        ("text.StartsWith(new Pattern())", True),
        ("map.TryAdd(1, 2)", False),
        ("some.TryAdd(1, 2)", True),
        ("list.Remove(1)", False),
        ("list.Remove(x => true)", True),
    ],
)
def test_a_standard_method_that_fits_wins_over_an_extension(body, is_extension):
    graph = derive(
        {
            "A.cs": f"""
        class Pattern {{}}
        static class Extras {{
            public static bool StartsWith(this string s, object o) => true;
            public static bool TryAdd<K, V>(this IDictionary<K, V> d, K k, V v) => true;
            public static void Remove<T>(this List<T> l, Func<T, bool> f) {{}}
        }}
        class A {{
            List<int> list; Dictionary<int, int> map; IDictionary<int, int> some;
            void Run(string text)
            {{ {body}; }}
        }}
    """
        }
    )
    assert any("Extras" in target for target in graph.targets("A.cs:A.Run:method")) == is_extension


@pytest.mark.parametrize(
    ("body", "called"),
    [
        ("Start(quiet: true);", {"A.Start:method"}),
        ("Start(quiet: true, name: null);", {"A.Start:method:1"}),
        ('Get("x");', {"A.Get:method"}),
        ('Get<int>("x");', {"A.Get:method:1"}),
        ("Find(found: out var x); x.Get(null);", {"A.Find:method", "A.Get:method"}),
        ("Start(async ? true : async);", {"A.Start:method"}),
    ],
)
def test_names_and_type_arguments_choose_an_overload(body, called):
    graph = derive(
        {
            "A.cs": f"""
        class A {{
            void Start(bool quiet = false, int tries = 1) {{}}
            void Start(string name, bool quiet = false) {{}}
            object Get(string key) => null;
            T Get<T>(string key) => default;
            void Find(out A found) {{}}
            void Run(bool async) {{ {body} }}
        }}
    """
        }
    )
    assert graph.diagnostics == []
    assert graph.targets("A.cs:A.Run:method") == {f"A.cs:{each}" for each in called}


def project(items=""):
    return f'<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{items}</ItemGroup></Project>'


def refers(path):
    return project(f'<ProjectReference Include="{path}" />')


@pytest.mark.parametrize(
    ("builds", "sees"),
    [
        ({"Api/Api.csproj": project()}, False),
        ({"Api/Api.csproj": refers(r"..\Core\Core.csproj")}, True),
        ({"Api/Api.csproj": refers("$(Root)Core/Core.csproj")}, True),
        (
            {
                "Api/Api.csproj": refers("../M/M.csproj"),
                "M/M.csproj": refers("../Core/Core.csproj"),
            },
            True,
        ),
        ({"Api/Api.csproj": project(), "Directory.Build.props": refers("Core/Core.csproj")}, True),
        ({"Api/Api.csproj": project(r'<Compile Include="..\Core\**\*.cs" />')}, True),
        ({"Api/Api.csproj": '<Project><Import Project="../common.props" /></Project>'}, True),
    ],
)
def test_a_project_sees_only_what_it_refers_to(builds, sees):
    graph = derive(
        builds
        | {
            "Core/Core.csproj": project(),
            "Core/Clock.cs": "static class Clock { public static void Tick(this int n) {} }",
            "Api/Page.cs": "class Page { void A() { Clock.Tick(1); } void B() { 1.Tick(); } }",
        }
    )
    for caller in "A", "B":
        assert bool(graph.targets(f"Api/Page.cs:Page.{caller}:method")) == sees


def test_partial_types_are_one_only_within_a_project():
    def part(members):
        return f"partial class Program {{ {members} }}"

    graph = derive(
        {
            "Api/Api.csproj": project(),
            "Api/A.cs": part("static void Main() { Setup(); Other(); }"),
            "Api/B.cs": part("static void Setup() {}"),
            "Tool/Tool.csproj": refers("../Api/Api.csproj"),
            "Tool/A.cs": part("static void Setup() {} static void Other() { Setup(); }"),
        }
    )
    assert graph.targets("Api/A.cs:Program.Main:method") == {"Api/B.cs:Program.Setup:method"}
    assert graph.targets("Tool/A.cs:Program.Other:method") == {"Tool/A.cs:Program.Setup:method"}
