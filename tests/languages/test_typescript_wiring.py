"""Wrapped handlers, callbacks that are handed out, injection and stores."""

import pytest

from tests.fixture import derive


def form(declaration, use="return x;"):
    code = (
        f'import React from "react";\nfunction Form(xs) {{\n  const x = {declaration};\n  {use}\n}}'
    )
    return derive({"a.tsx": code + "\nfunction send() {}"})


@pytest.mark.parametrize(
    ("value", "use"),
    [
        ("useLock(async (n: number) => { await send(); })", "return x;"),
        ("React.useCallback(() => send(), [])", "return x;"),
        ("useCallback(debounce(function () { send(); }, 50), []) as Save", "x.later();"),
        ("guarded(() => send())", "return <b onClick={x} />;"),
        ("guarded(() => send())", "x(); x.cancel(); // x.length"),
        ("guarded((event) => send(event))", "return { x };"),
    ],
)
def test_a_wrapped_handler_is_a_function(value, use):
    derived = form(value, use)
    assert derived.targets("a.tsx:Form.x:function") == {"a.tsx:send:function"}
    assert "a.tsx:Form.x:function" in derived.targets("a.tsx:Form:function", "REFERENCES")


@pytest.mark.parametrize(
    ("value", "use"),
    [
        ("xs.reduce((sum, n) => sum + send(n), 0)", "return x;"),
        ("useMemo(() => send(), [])", "x();"),
        ("useAsyncData(async () => send())", "return { x };"),
        ("setTimeout(() => { send(); })", "return x;"),
        ("onChange(() => { send(); })", "x();"),
        ("useCart((state) => state[send()])", "x();"),
        ("await retry(async () => send())", "return x;"),
        ("new Promise((resolve) => send(resolve))", "return x;"),
        ("measure(() => send())", "return x;"),
        ("pick((item) => send(item))", "return x.length;"),
        ("pick((item) => send(item))", "return <b>{x}</b>;"),
    ],
)
def test_a_computed_value_is_no_symbol(value, use):
    derived = form(value, use)
    assert "a.tsx:Form.x:function" not in derived.symbols
    assert derived.targets("a.tsx:Form:function") == {"a.tsx:send:function"}


def test_a_handler_is_called_by_its_name_and_its_wrapper_by_the_code_around():
    derived = derive("""
        --- a.ts
        function lock(f) { return f; }
        function send() {}
        export const outer = lock(async () => { send(); });
        function Form() {
          const early = () => submit();
          const submit = lock(async () => { send(); });
        }
    """)
    assert derived.targets("a.ts:Form.early:function") == {"a.ts:Form.submit:function"}
    assert derived.targets("a.ts:Form:function") == {"a.ts:lock:function"}
    assert derived.targets("a.ts:outer:constant", "REFERENCES") == {"a.ts:send:function"}


def test_code_depends_on_the_callbacks_and_modules_that_it_hands_out():
    derived = derive("""
        --- page.ts
        export default function Page() {}
        export function spare() {}
        --- a.ts
        import { lazy, memo } from "react";
        export const Lazy = lazy(() => import("./page"));
        export const Named = memo(function Body() {});
        export const routes = [{ load: () => import("./page") }];
        export const api = { get() {} };
        function Form() { useMutation({ onDone: () => {} }); image.onload = () => {}; }
    """)
    assert derived.pairs("REFERENCES") == {
        ("a.ts:Lazy:constant", "page.ts:Page:function"),
        ("a.ts:Named:constant", "a.ts:Body:function"),
        ("a.ts:routes:constant", "a.ts:load:method"),
        ("a.ts:load:method", "page.ts:Page:function"),
        ("a.ts:Form:function", "a.ts:Form.onDone:method"),
        ("a.ts:Form:function", "a.ts:Form.image.onload:method"),
    }


SERVICES = """
    export interface Port { load(): void }
    export class Orders { load() {} }
    export class Users { load() {} }
    export const ORDERS = Symbol();
"""
PROVIDERS = """
    import { ORDERS, Orders, Users } from "./services";
    export const providers = [
      { provide: ORDERS, useClass: Orders },
      { provide: "made", useFactory: async () => new Orders() },
      { provide: "users", useClass: Users },
    ];
"""
MOCKS = 'import { Users } from "./services"; use({ provide: "made", useClass: Users });'


@pytest.mark.parametrize(
    ("importing", "members"),
    [
        ('{ inject } from "@angular/core"', "x = inject(Orders)"),
        ('* as ng from "@angular/core"', 'x = ng.inject(new ng.InjectionToken<Orders>(""))'),
        ('{ signal } from "@angular/core"', "s = signal(new Orders()); x = this.s()"),
        ('{ TestBed } from "@angular/core/testing"', "x = TestBed.inject(Orders)"),
        ('{ Inject } from "@nestjs/common"', "constructor(@Inject(ORDERS) private x) {}"),
        ('{ Inject } from "@nestjs/common"', "constructor(@Inject(Orders) private x: any) {}"),
        ('{ Inject } from "@nestjs/common"', '@Inject("made") x'),
        ('{ ModuleRef } from "@nestjs/core"', "ref: ModuleRef; x = this.ref.get(Orders)"),
        (
            '{ Test } from "@nestjs/testing"',
            "async f() { this.x = (await Test.createTestingModule({}).compile()).get(Orders); }",
        ),
    ],
)
def test_what_is_injected_is_known(importing, members):
    code = f"""
        import {importing};
        import {{ ORDERS, Orders }} from "./services";
        class A {{ {members}; run() {{ this.x.load(); }} }}
    """
    project = {"services.ts": SERVICES, "module.ts": PROVIDERS, "a.spec.ts": MOCKS, "a.ts": code}
    assert derive(project).targets("a.ts:A.run:method") == {"services.ts:Orders.load:method"}


def test_a_provider_that_does_not_name_its_interface_is_reached_too():
    code = """
        import { Inject } from "@nestjs/common";
        import { Query } from "elsewhere";
        import { ORDERS, Port } from "./services";
        function injected(@Inject(ORDERS) x: Port) { x.load(); }
        function asked(@Query("users") x) { x.load(); }
    """
    derived = derive({"services.ts": SERVICES, "module.ts": PROVIDERS, "a.ts": code})
    both = {"services.ts:Port.load:method", "services.ts:Orders.load:method"}
    assert derived.targets("a.ts:injected:function") == both
    assert derived.targets("a.ts:asked:function") == set()


PINIA = 'import { defineStore } from "pinia"; export const use = defineStore'
ZUSTAND = """
    import { create } from "zustand";
    import { devtools, persist } from "zustand/middleware";
    interface State { reset: () => void }
    export const use = create"""
MANY = [f"f{number}" for number in range(40)]
SETUP = "".join(f"const {name} = () => 1;" for name in [*MANY, "reset"])


@pytest.mark.parametrize(
    ("store", "using"),
    [
        (PINIA + '("a", { actions: { reset() {} } })', "use().reset()"),
        (PINIA + '({ id: "a", actions: { reset() {} } })', "const { reset } = use(); reset()"),
        (
            PINIA + f'("a", () => {{ {SETUP} return {{ {",".join(MANY)}, reset }} }})',
            "use().reset()",
        ),
        (ZUSTAND + "((set) => ({ reset() {} }))", "use.getState().reset()"),
        (ZUSTAND + "<State>((set) => ({ reset: () => {} }))", "use((s) => s.reset)()"),
        (ZUSTAND + "<State>()(devtools(persist(() => ({ reset() {} }), {})))", "use().reset()"),
    ],
)
def test_a_call_on_a_store_reaches_its_action(store, using):
    code = f'import {{ use }} from "./store"; function f() {{ {using}; }}'
    derived = derive({"store.ts": store, "decoy.ts": store, "a.ts": code})
    called = {target.rpartition(":")[0] for target in derived.targets("a.ts:f:function")}
    assert called - {"store.ts:use"} == {"store.ts:reset"}
    assert "store.ts:reset:method" not in derived.targets("store.ts:use:constant", "REFERENCES")


def test_this_is_the_whole_store_or_component():
    derived = derive("""
        --- a.js
        import { defineStore } from "pinia";
        import { defineComponent } from "vue";
        import { create } from "zustand";
        class Cart { clear() {} }
        defineStore("a", {
          state: () => ({ cart: new Cart() }),
          actions: { empty() { this.cart.clear(); } },
        });
        const shared = { methods: { log() {} } };
        defineComponent({
          mixins: [shared],
          mounted() { this.save(); this.log(); },
          methods: { save() {} },
        });
        create((set, get) => ({ one() {}, two() { get().one(); } }));
    """)
    assert derived.targets("a.js:empty:method") == {"a.js:Cart.clear:method"}
    called = {"a.js:save:method", "a.js:shared.methods.log:method"}
    assert derived.targets("a.js:mounted:method") == called
    assert derived.targets("a.js:two:method") == {"a.js:one:method"}


def test_an_object_hands_out_its_methods_where_no_call_can_name_them():
    derived = derive("""
        --- a.ts
        import { Step, grid } from "elsewhere";
        const options = { source: { query() {} } };
        export const step: Step = { up() {} };
        function whole() { grid(options); }
        function part() { options.source; }
    """)
    assert derived.pairs("REFERENCES") == {
        ("a.ts:step:constant", "a.ts:step.up:method"),
        ("a.ts:whole:function", "a.ts:options:constant"),
        ("a.ts:whole:function", "a.ts:options.source.query:method"),
        ("a.ts:part:function", "a.ts:options:constant"),
    }


def test_a_handler_may_be_handed_out_above_its_declaration():
    derived = derive("""
        --- a.tsx
        function Form() {
          const render = () => <b onClick={plain} onBlur={wrapped} />;
          const plain = () => {};
          const wrapped = useCallback(() => {}, []);
        }
    """)
    handlers = {"a.tsx:Form.plain:function", "a.tsx:Form.wrapped:function"}
    assert derived.targets("a.tsx:Form.render:function", "REFERENCES") == handlers
