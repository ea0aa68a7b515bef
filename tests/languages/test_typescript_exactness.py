"""Discriminants, bound receivers, imported types, and valid code that the grammars reject."""

import pytest

from tests.fixture import derive

SHAPES = """
    enum Kind { A, B, C }
    class A { readonly kind = "a"; code: Kind.A; run() {} }
    interface B { kind: "b" | "bb"; code: Kind.B; run(): void }
    type C = { kind: 'c'; code: Kind.C; run(): void };
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('if (s.kind === "a") s.run();', "A"),
        ('if ("c" !== s?.kind) return; s.run();', "C"),
        ('if (s.kind == "a" || s.kind == "c") s.run();', "AC"),
        ('if (s.kind === "b") return; s.run();', "ABC"),
        ("s.code === Kind.B ? s.run() : 0;", "B"),
        ("if (s.code === 1) s.run();", "ABC"),
        ('switch (s.kind) { case "a": break; case "c": s.run(); }', "C"),
        ('switch (s.kind) { case "a": log(); case "c": { s.run(); break; } }', "AC"),
        ('switch (s.kind) { case "a": return; default: s.run(); }', "BC"),
        ('if (s.kind === "a") { s = other(); s.run(); }', "ABC"),
    ],
)
def test_a_discriminant_narrows_a_union(body, expected):
    derived = derive({"a.ts": f"{SHAPES}\nexport function f(s: A | B | C) {{ {body} }}"})
    assert derived.targets("a.ts:f:function") == {f"a.ts:{name}.run:method" for name in expected}


def test_a_discriminant_chooses_from_a_long_union():
    types = "".join(f"interface T{i} {{ n: {i}; run(): void }}\n" for i in range(20))
    union = " | ".join(f"T{i}" for i in range(20))
    code = f"{types}export function f(s: {union}) {{ if (s.n === 19) s.run(); }}"
    assert derive({"a.ts": code}).targets("a.ts:f:function") == {"a.ts:T19.run:method"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("xs.map(function () { this.one(); }, this)", {"a.js:Tree.one:method"}),
        ("later((function () { this.one(); }).bind(bush))", {"a.js:Bush.one:method"}),
        ("xs.reduce(function () { this.one(); }, this)", set()),
        ("xs.map(function () { this.one(); })", set()),
    ],
)
def test_a_function_has_the_this_that_it_is_given(body, expected):
    code = "class Bush { one() {} } const bush = new Bush();"
    code += f"class Tree {{ one() {{}} all(xs) {{ {body}; }} }}"
    assert derive({"a.js": code}).targets("a.js:Tree.all:method") == expected


@pytest.mark.parametrize(
    "function",
    [
        '(x: import("./shelf").Box<string>) { x.open(); }',
        '(x: import("./shelf").Plain | null) { x.open(); }',
        '(x: import("./shelf").Plain[]) { x[0].open(); }',
        '(x: typeof import("./shelf")) { x.box.open(); }',
        '(x: typeof import("./shelf")["box"]) { x.open(); }',
        '(x: (typeof import("./shelf"))["box"]) { x.open(); }',
        '(x: typeof import("./shelf").box) { x.open(); }',
        '(load: <T>() => T) { load<typeof import("./shelf")>().box.open(); }',
    ],
)
def test_an_import_in_a_type(function):
    shelf = "export class Box<T> { open() {} } export type Plain = Box<1>; export let box: Plain;"
    derived = derive({"shelf.ts": shelf, "a.ts": f"export function f{function}"})
    assert derived.targets("a.ts:f:function") == {"shelf.ts:Box.open:method"}
    assert not derived.diagnostics


def test_what_every_object_has_wins_over_an_index_signature():
    code = "function g() {} export function f(all: Record<string, typeof g>) { all.toString(); }"
    assert derive({"a.ts": code}).targets("a.ts:f:function") == set()


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.js", 'import { if as a } from "x"; export * as class from "x";'),
        ("a.js", "export { /** {@link b} */ a as void };"),
        ("a.js", 'export { a } from "x" with { type: "json" }; import defer * as b from "x";'),
        ("a.js", r"class A { accessor a = tag`\unicode`; }"),
        ("a.jsx", "<a class='c' href='?a&b'>a && b</a>;"),
        ("a.ts", "export default function (): {\n  a: 1;\n};"),
        ("a.ts", 'declare module "a" {\n  global {\n    var x: 1;\n  }\n}'),
        ("a.ts", "const rows = sql<{ each: Array<() => 1> }>`x`;"),
        ("a.ts", 'interface A {\n  name: string\n  in: "query"\n  abstract?: 1\n}'),
        ("a.ts", "type A = [symbol: keyof readonly 1[], any: 1];"),
        ("a.ts", 'let a: import("x").optional<1>; export import B = require("x");'),
        ("a.ts", "abstract class A { abstract override a(): 1; static [k: string]: 1 }"),
        ("a.ts", "for (using a of b) {} for (await using c of d) {} let as = 1;"),
    ],
)
def test_valid_code_parses(path, code):
    derived = derive({path: f"{code}\nfunction after() {{ after(); }}\n"})
    assert not derived.diagnostics
    assert derived.targets(f"{path}:after:function") == {f"{path}:after:function"}


def test_a_keyword_is_exported_under_its_own_name():
    derived = derive("""
        --- a.js
        function attempt() {}
        export { attempt as try };
        --- b.js
        import { try as run } from "./a";
        run();
    """)
    assert derived.targets("b.js:<module>:module") == {"a.js:attempt:function"}
