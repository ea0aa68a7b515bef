"""The symbols of TypeScript and JavaScript files, and what broken files keep."""

import random

import pytest

from synapse.languages import language
from synapse.model.settings import Limits
from tests.fixture import derive, files

SAMPLE = files("""
    --- a.tsx
    import React, { type Shape as S } from "./shape";
    import * as all from "./all";
    import fs = require("fs");
    export * as more from "./more";
    /** Holds things. */
    @sealed
    export abstract class Box<T extends S = S> extends all.Base<T> implements S {
      static #count = 0;
      [key: string]: unknown;
      constructor(@inject() private readonly item: T, ...rest: T[]) { super(); }
      @log get size(): number { return Box.#count; }
      open(): void;
      open(this: Box<T>, how?: { fast: boolean }): void { if (this.item instanceof Box) return; }
      shut = async ({ a, b: [c = 1, , ...d] }) => { for await (const e of d) e?.f!(<A b={c} />); };
    }
    export namespace A.B { export const c = { d() { return this.e; }, ...all, get e() {} }; }
    declare module "./shape" { interface Shape { area(): this } }
    declare global { function tick(): void }
    type Keys<T> = T extends (infer U)[] ? { [K in keyof U]?: U[K] } : [a: T, b?: typeof fs] | null;
    enum Mode { A = 1 }
    export default function* (x): x is S { switch (x) { case 1: try { yield* x } catch (e) {} } }
    --- a.js
    const express = require("express"), { a, b: c } = require("./b");
    const app = exports = module.exports = express();
    /** @param {Array<Cart|null>} x
     * @returns {import("./b").C} */
    function Cart(x) { this.x = x; }
    Cart.prototype = Object.create(a.prototype);
    Cart.prototype.add = exports.add = function add(y = new Cart()) { return y ? [y, c] : `${y}`; };
    Object.assign(Cart.prototype, { drop() {}, "a b": () => {} });
    util.inherits(Cart, c);
    app.route("/a").get(wrap((q) => a(q))).post(c.bind(a));
    app.get(["/b", "/c"], function named() { app[x] = function () {}; });
    module.exports = { Cart, nested: { f() {} }, k: class extends Cart { static x = <b.C /> } };
""")


def names(derived):
    return [i.split(":", 1)[1] for i in derived.symbols if not i.endswith(":module")]


def test_ids_of_typescript_definitions():
    assert names(derive({"a.tsx": SAMPLE["a.tsx"]})) == [
        "Box:class",
        "Box.constructor:method",
        "Box.size:method",
        "Box.open:method",
        "Box.shut:method",
        "A:namespace",
        "A.B:namespace",
        "A.B.c:constant",
        "A.B.c.d:method",
        "A.B.c.e:method",
        "./shape:namespace",
        "./shape.Shape:interface",
        "./shape.Shape.area:method",
        "tick:function",
        "Keys:type",
        "Mode:enum",
        "default:function",
    ]


def test_ids_of_javascript_definitions():
    derived = derive("""
        --- a.js
        const fs = require("fs"), { join } = require("path");
        let count = 0, { left, right: other } = pair();
        const api = Object.freeze({ get() {}, users: { list: () => {} } });
        exports.lick = function () { const local = 1; return function inner() {}; };
        function Cart() { this.pay = () => {}; }
        Cart.prototype.add = function () {};
        Cart.make = function () {};
        run(() => { const step = () => {}; }, () => { const step = () => {}; });
        const Bag = class {};
        exports.Till = class { open() {} };
        export default { data() {} };
    """)
    assert names(derived) == [
        "count:variable",
        "left:variable",
        "other:variable",
        "api:constant",
        "api.get:method",
        "api.users.list:method",
        "lick:function",
        "lick.inner:function",
        "Cart:function",
        "Cart.pay:method",
        "Cart.add:method",
        "Cart.make:method",
        "step:function",
        "step:function:1",
        "Bag:class",
        "Till:class",
        "Till.open:method",
        "default:constant",
        "default.data:method",
    ]
    assert derived.targets("a.js:Cart.add:method", "MEMBER_OF") == {"a.js:Cart:function"}
    assert derived.targets("a.js:api.get:method", "MEMBER_OF") == {"a.js:api:constant"}


def test_overloads_fold_but_accessors_and_static_twins_do_not():
    derived = derive("""
        --- a.ts
        /** Rounds. */
        export function round(x: number): number;
        /** @deprecated */
        export function round(x: string): string;
        export function round(x: any) { return x; }
        declare function bare(): void;
        declare function bare(x: 1): void;
        abstract class Dial {
          abstract get at(): number;
          abstract set at(x: number);
          abstract zero(): void;
          static zero() {}
        }
    """)
    assert names(derived) == [
        "round:function",
        "bare:function",
        "Dial:class",
        "Dial.at:method",
        "Dial.at:method:1",
        "Dial.zero:method",
        "Dial.zero:method:1",
    ]
    folded = derived.symbols["a.ts:round:function"]
    assert (folded.start_line, folded.end_line) == (2, 5)
    assert (folded.signature, folded.doc) == ("export function round(x: any)", "Rounds.")
    assert folded.tags == ("exported",)


def test_a_span_includes_decorators_and_export():
    box = derive({"a.tsx": SAMPLE["a.tsx"]}).symbols["a.tsx:Box:class"]
    assert (box.start_line, box.end_line, box.doc) == (6, 15, "Holds things.")
    assert box.signature.startswith("export abstract class Box<T")


@pytest.mark.parametrize(
    ("path", "tags"),
    [
        ("a.test.ts", ("test",)),
        ("src/a.spec.jsx", ("test",)),
        ("src/__tests__/a.js", ("test",)),
        ("src/latest.ts", ()),
        ("a.test.d/b.ts", ()),
    ],
)
def test_the_module_of_a_test_file_is_a_test(path, tags):
    assert derive({path: "it('works', () => {});"}).symbols[f"{path}:<module>:module"].tags == tags


@pytest.mark.parametrize(
    "valid",
    [
        "export interface Tag<in out A, out B = A> { a: A }",
        "export interface F {\n  <A>(a: A): A // one\n  /** two */\n  <A, B>(a: A, b: B): B\n}",
        "interface G<in A> {\n  (): A\n  <B>(b: B): B\n}\nconst f = () =>\n  <A>(a: A) => a",
        "export type Hint<A extends string> = `use \\`${A}\\``",
        'export type * from "./b"',
        'export { a } from "./b" with { type: "json" }',
        'export type List = import("./b").Item<string>[]',
        "class A { static accessor b = 1 }",
    ],
)
def test_valid_code_that_the_grammar_rejects_is_repaired(valid):
    derived = derive({"a.ts": f"{valid}\nexport function after() {{}}\n"})
    assert "a.ts:after:function" in derived.symbols
    assert not derived.diagnostics


def test_a_bare_ampersand_in_jsx_is_no_error():
    derived = derive({"a.jsx": 'const A = () => <a href="?a=1&b">Salt & {b && <B />}</a>;'})
    assert not derived.diagnostics


def test_a_broken_statement_costs_no_other_definition():
    derived = derive({"a.ts": "function a() {}\nfunction b() {\n  f(;\n}\nfunction c() { a(); }\n"})
    assert derived.targets("a.ts:c:function") == {"a.ts:a:function"}
    assert [diagnostic.code for diagnostic in derived.diagnostics] == ["syntax-error"]


@pytest.mark.parametrize(("path", "name"), [("a.tsx", "tsx"), ("a.js", "javascript")])
def test_a_line_shift_changes_no_declaration_or_site(path, name):
    before, after = (
        language(name).extract(path, text.encode(), Limits())
        for text in (SAMPLE[path], "\n\n// note\n\n" + SAMPLE[path])
    )
    assert not before.diagnostics
    assert (before.declarations, before.body) == (after.declarations, after.body)


@pytest.mark.parametrize("path", SAMPLE)
def test_mangled_code_still_gives_a_sound_outline(path):
    chance, text = random.Random(7), SAMPLE[path]
    for _ in range(60):
        at = chance.randrange(len(text))
        filler = chance.choice(["", "/* c */", "(", "}", "é", "=>", "<"])
        mangled = text[:at] + filler + text[at + chance.choice([0, 1, 5, 40]) :]
        for symbol in derive({path: mangled}).symbols.values():
            assert 0 <= symbol.start <= symbol.end <= len(mangled.encode())
