"""Receivers, scopes and inheritance in TypeScript and JavaScript."""

import pytest

from tests.fixture import derive

SHOP = """
export class Cart { pay() {} self(): this { return this; } static make() { return new this(); } }
export class Decoy { pay() {} push() {} }
export class Box<T> { constructor(public item: T) {} each(f: (item: T) => void) {} }
export function same<T>(x: T): T { return x; }
export async function load() { return new Cart(); }
export function isCart(x: unknown): x is Cart { return true; }
export function pick(): Decoy;
export function pick(n: number): Cart;
export function pick(n?: number): any {}
export function on(options: { done(cart: Cart): void }) {}
export function later(work: (this: Cart) => void) {}
export function List(props: { render: (cart: Cart) => void }) {}
export type Handler<T> = (x: T) => void;
export interface Store { cart?: Cart; carts: Record<string, Cart> }
export const shared = new Cart();
"""
NAMES = "Cart, Decoy, Box, same, load, isCart, pick, on, later, List, Handler, Store, shared"


def payers(code, path="main.tsx"):
    derived = derive({"shop.ts": SHOP, path: f'import {{ {NAMES} }} from "./shop";\n{code}'})
    assert not derived.diagnostics
    return {target for _, target in derived.pairs() if target.endswith(".pay:method")}


@pytest.mark.parametrize(
    "code",
    [
        "new Cart().self().pay();",
        "Cart.make().pay();",
        "const x = new Decoy(); function f() { using x = new Cart(); x.pay(); }",
        "shared.pay();",
        "function f(c: Cart | undefined) { c?.pay(); }",
        "function f(c?: Cart) { return 1 - c!.pay(); }",
        "function f<T extends Cart>(c: T) { c.pay(); }",
        "function f({ cart }: Readonly<Store>) { cart.pay(); }",
        "function f(s: Store, k: string) { s.carts[k].pay(); }",
        "function f(c: Store['cart']) { c.pay(); }",
        "function f(c: Awaited<ReturnType<typeof load>>) { c.pay(); }",
        "function f(c: unknown) { (c as Cart).pay(); }",
        "function f(cs: Cart[]) { for (const c of cs.slice()) c.pay(); }",
        "function f(ds: Decoy[]) { ds.map(() => new Cart()).forEach((c) => c.pay()); }",
        "function f(m: Map<Decoy, Cart>) { for (const [, c] of m) c.pay(); }",
        "function f(s: Set<Cart>) { [...s][0].pay(); }",
        "function f(pair: [Decoy, Cart]) { pair[1].pay(); }",
        "function* g() { yield new Cart(); }\nfor (const c of g()) c.pay();",
        "function f() { let c; c = new Cart(); c.pay(); }",
        "function f() { const o = { c: new Cart(), d: new Decoy() }; ({ ...o }).c.pay(); }",
        "async function f() { (await load()).pay(); }",
        "async function get<T>(): Promise<T> {}\nconst c = await get<Cart>();\nc.pay();",
        "function f(c: Cart) { return !c.pay<string>(); }",
        "class L { *[Symbol.iterator]() { yield shared; } }\nfor (const c of new L()) c.pay();",
        "later(x ? function () { this.pay(); } : y);",
        "import { useRef } from 'react';\nuseRef<Cart>(null).current.pay();",
        "import R from 'react';\nconst [c] = R.useState(() => new Cart());\nc.pay();",
        "import R from 'react';\nconst C: R.FC<Store> = ({ cart }) => cart.pay();",
        "load().then((c) => c.pay());",
        "same(new Cart()).pay();",
        "new Box(new Cart()).item.pay();",
        "class Bag extends Box<Cart> { f() { this.each((c) => c.pay()); } }",
        "pick(1).pay();",
        "on({ done(c) { c.pay(); } });",
        "later(function () { this.pay(); });",
        "const h: Handler<Cart> = (c) => c.pay();",
        "function f(): Handler<Cart> { return (c) => c.pay(); }",
        "<List render={(c) => c.pay()} />;",
        "function f(c: Cart | Decoy) { if (c instanceof Cart) c.pay(); }",
        "function f(c: Cart | Decoy) { if (c instanceof Decoy) return; c.pay(); }",
        "function f(c: unknown) { if (!isCart(c)) throw c; c.pay(); }",
        "function f(o: any) { return o.c instanceof Cart && o.c.pay(); }",
        "class A { is(): this is Cart {} }\nfunction f(a: A) { if (a.is()) a.pay(); }",
        "class A { get c() { return new Cart(); } f() { [1].map(() => this.c.pay()); } }",
        "const k = Symbol();\nclass A extends Error { [k]: Cart; f() { this[k].pay(); } }",
        "class A extends Cart { f() { super.pay(); } }",
    ],
)
def test_the_receiver_is_followed(code):
    assert payers(code) == {"shop.ts:Cart.pay:method"}


@pytest.mark.parametrize(
    "code",
    [
        "class A { constructor() { this.c = new Cart(); } f() { this.c.pay(); } }",
        "function A() { this.c = new Cart(); }\nA.prototype.f = function () { this.c.pay(); };",
        "/** @param {Cart[]} cs */\nfunction f(cs) { cs[0].pay(); }",
        "/** @returns {?Cart} */\n\nfunction f() {}\nf().pay();",
        "/** @typedef {import('./shop').Cart} C */\n/** @type {C} */\nconst c = x();\nc.pay();",
        "Cart.prototype.pay.call(x);",
    ],
)
def test_the_receiver_is_followed_in_javascript(code):
    assert payers(code, "main.js") == {"shop.ts:Cart.pay:method"}


@pytest.mark.parametrize(
    "code",
    [
        "function f(c) { c.pay(); }",
        "function f(shared) { shared.pay(); }",
        "function f() { shared.pay(); var shared; }",
        "try {} catch (shared) { shared.pay(); }",
        "function f<Cart>(c: Cart) { c.pay(); }",
        "function f(c: any) { if (c instanceof Cart) {} c.pay(); }",
        "function f(c: any) { if (c.a) {} else if (!isCart(c)) return; c.pay(); }",
        "class A extends Cart { f() { run(function () { this.pay(); }); } }",
        "Cart.pay();",
    ],
)
def test_nothing_is_guessed(code):
    assert payers(code) == set()


def test_only_unknown_receivers_are_counted_as_unbound():
    derived = derive("""
        --- a.ts
        import { Client, read } from "dependency";
        export function f(x, list: number[], text: string, client: Client) {
          x.mystery(); list.push(1); text.trim(); client.send(); read(); console.log();
          new Client().close(); new Map().set(1, 2);
        }
    """)
    assert derived.unbound == {("a.ts:f:function", "mystery")}


def test_an_inner_function_is_hoisted_over_an_outer_one():
    derived = derive({"a.js": "function g() {}\nfunction f() { g(); function g() {} }"})
    assert derived.targets("a.js:f:function") == {"a.js:f.g:function"}


def test_declarations_merge():
    derived = derive("""
        --- a.ts
        export interface Mixin { mixed(): void }
        export interface Dial extends Mixin { extra(): void }
        export class Dial { zero() {} static zero() {} }
        export namespace Dial { export function make() { return new Dial(); } }
        export function unit() {}
        export namespace unit { export function early() { late(); } function hidden() {} }
        export namespace unit { export function late() {} }
        --- plugin.ts
        export {};
        declare module "./a" { interface Dial { added(): void } interface Other { zero(): void } }
        --- b.ts
        import { Dial, unit } from "./a";
        function f() {
          const d = Dial.make();
          d.extra(); d.mixed(); d.zero(); d.added(); unit(); unit.early(); unit.hidden();
        }
    """)
    assert derived.targets("b.ts:f:function") == {
        "a.ts:Dial.make:function",
        "a.ts:Dial.extra:method",
        "a.ts:Mixin.mixed:method",
        "a.ts:Dial.zero:method",
        "plugin.ts:./a.Dial.added:method",
        "a.ts:unit:function",
        "a.ts:unit.early:function",
    }
    assert derived.targets("a.ts:unit.early:function") == {"a.ts:unit.late:function"}


def test_inheritance_edges():
    derived = derive("""
        --- a.ts
        interface Port { open(): void }
        interface Fast extends Port {}
        class Base { shut() {} static open() {} }
        class Usb extends Base implements Fast {
          constructor() { super(); }
          open() {}
          shut() { super.shut(); }
        }
    """)
    assert derived.pairs("EXTENDS") == {
        ("a.ts:Fast:interface", "a.ts:Port:interface"),
        ("a.ts:Usb:class", "a.ts:Base:class"),
    }
    assert derived.pairs("IMPLEMENTS") == {("a.ts:Usb:class", "a.ts:Fast:interface")}
    assert derived.pairs("OVERRIDES") == {
        ("a.ts:Usb.open:method", "a.ts:Port.open:method"),
        ("a.ts:Usb.shut:method", "a.ts:Base.shut:method"),
    }
    assert derived.pairs() == {
        ("a.ts:Usb.constructor:method", "a.ts:Base:class"),
        ("a.ts:Usb.shut:method", "a.ts:Base.shut:method"),
    }


@pytest.mark.parametrize(
    "inheriting",
    [
        "util.inherits(Sub, Base);",
        "Sub.prototype = Object.create(Base.prototype);",
        "Object.setPrototypeOf(Sub.prototype, Base.prototype);",
    ],
)
def test_prototypes_inherit(inheriting):
    derived = derive(f"""
        --- base.js
        module.exports = Base;
        function Base() {{}}
        Base.prototype = {{ open() {{}}, shut() {{}} }};
        --- sub.js
        const Base = require("./base");
        function Sub() {{}}
        {inheriting}
        const proto = Sub.prototype;
        proto.shut = function () {{ this.open(); }};
        exports.run = () => new Sub().shut();
    """)
    assert derived.targets("sub.js:run:function") == {
        "sub.js:Sub:function",
        "sub.js:Sub.shut:method",
    }
    assert derived.targets("sub.js:Sub.shut:method") == {"base.js:Base.open:method"}
    assert derived.pairs("EXTENDS") == {("sub.js:Sub:function", "base.js:Base:function")}
    assert derived.pairs("OVERRIDES") == {("sub.js:Sub.shut:method", "base.js:Base.shut:method")}


def test_commonjs_modules_call_their_own_exports():
    derived = derive("""
        --- a.js
        exports.one = () => exports.two() + module.exports.three();
        exports.two = function () { this.three(); };
        exports.three = () => {};
        function shadowed(exports) { exports.two(); }
    """)
    assert derived.pairs() == {
        ("a.js:one:function", "a.js:two:function"),
        ("a.js:one:function", "a.js:three:function"),
        ("a.js:two:function", "a.js:three:function"),
    }


def test_jsx_tags_and_wrapped_components():
    derived = derive("""
        --- a.tsx
        import { memo } from "react";
        const Row = memo(() => <li />);
        const ui = { Seat() {} };
        function footer() {}
        function Hall() { return <footer><Row>{<ui.Seat />}</Row></footer>; }
    """)
    assert derived.targets("a.tsx:Hall:function") == {"a.tsx:Row:constant", "a.tsx:ui.Seat:method"}


def test_references_and_data_flow():
    derived = derive("""
        --- a.ts
        const LIMIT = 1;
        interface Row {}
        function traced() {}
        function read() {}
        function write(x) {}
        class Job {
          tick() {}
          @traced run(row: Row, n = LIMIT) { setTimeout(this.tick); const x = read(); write(x); }
        }
    """)
    assert derived.targets("a.ts:Job.run:method", "REFERENCES") == {
        "a.ts:LIMIT:constant",
        "a.ts:Row:interface",
        "a.ts:traced:function",
        "a.ts:Job.tick:method",
    }
    assert derived.pairs("DATA_FLOWS") == {("a.ts:read:function", "a.ts:write:function")}
