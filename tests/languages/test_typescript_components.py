"""Vue and Svelte files: scripts, templates, and components that need no import."""

import pytest

from synapse.facts.file import EdgeKind
from tests.fixture import derive

LIBRARY = """
export function f() {}
export function spare() {}
export class Cart { add() {} }
export const carts = [new Cart()];
export async function load() { return new Cart(); }
"""
IMPORTS = 'import { f, f as vFocus, spare, Cart, carts, load } from "./lib";'


def used(path, text, **others):
    """The names of the library's functions that a component itself uses."""
    derived = derive({"lib.ts": LIBRARY, path: text, **others})
    assert not derived.diagnostics
    module = f"{path}:<module>:module"
    targets = derived.targets(module) | derived.targets(module, "REFERENCES")
    return {derived.symbols[target].name for target in targets} & {"f", "spare", "add"}


@pytest.mark.parametrize("lang", ["", ' lang="ts"'])
@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ 1 < 2 ? f() : '>' }} spare() <!-- {{ spare() }} --> { spare() }", "f"),
        ('<b title="spare()" :class="{ on: f(), go: () => 1 }" />', "f"),
        ("<b @click.stop='n++; f($event)' />", "f"),
        ('<b v-if="1 &amp;&amp; f()"></b>', "f"),
        ("<input :f><br>", "f"),
        ('<b :[f]="1" />', "f"),
        ("<b v-focus />", "f"),
        ('<li :key="spare.add()" v-for="(spare, i) of carts">{{ i }}</li>', "add"),
        ('<b v-for="{ f, spare = 1 } in carts">{{ f() }}<p></b>{{ f() }}', "f"),
        ('<x-y #row="{ spare }" :a="f"><template v-if="1">{{ spare() }}</template></x-y>', "f"),
        ("<pre v-pre>{{ spare() }}</pre><template #a>x</template>{{ f() }}", "f"),
    ],
)
def test_what_a_vue_template_uses(template, expected, lang):
    script = f"<script setup{lang}>{IMPORTS}</script>"
    rest = "<style>a { b: spare() }</style><docs>{{ spare() }} <script></docs>"
    assert used("A.vue", f"<template>{template}</template>\n{script}\n{rest}") == {expected}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{1 < 2 ? f() : '}'} spare() <!-- {spare()} -->", "f"),
        ("<b onclick={() => { if (1 > 0) f(`}${'{'}`, /}/); }} title='spare()' />", "f"),
        ('<b class="a {f("x")} b"></b>', "f"),
        ("<b {f} />", "f"),
        ("<b {...f()} />", "f"),
        ("<b use:f={1} class:w-1/2={1} />", "f"),
        ("<input bind:f>", "f"),
        ("{#each carts as spare, i (spare.id)}{spare.add()}{/each}", "add"),
        ("{#each carts as { f }}{f()}{:else}{f()}{/each}", "f"),
        ("{#if 1}a{:else if f()}b{/if}", "f"),
        ("{#await load()}…{:then cart}{cart.add()}{:catch spare}{spare()}{/await}", "add"),
        ("{#await load().then((x) => x) then cart}{cart.add()}{/await}", "add"),
        ("{#if 1}{@const spare = new Cart()}{spare.add()}{/if}", "add"),
        ("{#snippet row(spare)}{spare()}{/snippet}{@render row(f)}", "f"),
        ("<List let:spare>{spare()}{@html f()}</List>", "f"),
        ("<svelte:head><script>spare()</script></svelte:head>{/* spare() */ f()}", "f"),
    ],
)
def test_what_a_svelte_template_uses(template, expected):
    text = f"<script>{IMPORTS}</script>\n{template}\n<style>a {{ b: spare() }}</style>"
    assert used("A.svelte", text) == {expected}


def test_runes_and_stores_hand_their_values_on():
    script = f'<script lang="ts">{IMPORTS} import {{ writable }} from "svelte/store";'
    assert used("A.svelte", script + "let c = $state(new Cart());</script>{c.add()}") == {"add"}
    assert used("A.svelte", script + "const c = writable<Cart>();</script>{$c.add()}") == {"add"}


def test_lines_and_offsets_are_those_of_the_file():
    text = (
        "<template>\n  <p>Größe {{ save() }}</p>\n</template>\n"
        '<script>export const a = 1</script><script setup lang="ts" generic="T extends A<B>">\n'
        "(0);\nfunction save(): void {\n}\n</script>\n"
    )
    derived = derive({"A.vue": text})
    save = derived.symbols["A.vue:save:function"]
    assert (save.start_line, save.end_line, derived.diagnostics) == (6, 7, [])
    facts = derived.facts["A.vue"]
    sites = zip(facts.body.sites, facts.offsets, strict=True)
    calls = [at for (kind, _, _), at in sites if kind == EdgeKind.CALLS]
    assert calls == [text.encode().index(b"save()")]


@pytest.mark.parametrize("wrapper", ["", "defineComponent", "Vue.extend"])
def test_options_are_the_members_of_this_and_of_the_template(wrapper):
    derived = derive(f"""
        --- Tag.vue
        <template><b /></template>
        --- A.vue
        <template><my-tag @click="save()">{{{{ log() }}}} {{{{ hidden() }}}}</my-tag></template>
        <script>
        import Vue, {{ defineComponent }} from "vue";
        import Tag from "./Tag";
        function hidden() {{}}
        export default {wrapper}({{
          components: {{ MyTag: Tag }},
          setup() {{ function log() {{}} return {{ log }}; }},
          mounted() {{ this.save(); }},
          methods: {{ save() {{}} }},
        }});
        </script>
    """)
    called = {"Tag.vue:<module>:module", "A.vue:save:method", "A.vue:setup.log:function"}
    assert derived.targets("A.vue:<module>:module") == called
    assert derived.targets("A.vue:mounted:method") == {"A.vue:save:method"}
    assert "A.vue:mounted:method" in derived.targets("A.vue:<module>:module", "REFERENCES")


def test_an_instance_has_what_its_component_defines():
    derived = derive("""
        --- Dialog.vue
        <script setup>function open() {} defineExpose({ open });</script>
        --- Sheet.svelte
        <script>export function open() {}</script>
        --- a.ts
        import { ref } from "vue";
        import Dialog from "./Dialog.vue";
        import Sheet from "./Sheet.svelte";
        function one() { ref<InstanceType<typeof Dialog>>().value.open(); }
        function two(sheet: Sheet) { sheet.open(); }
    """)
    assert derived.targets("a.ts:one:function") == {"Dialog.vue:open:function"}
    assert derived.targets("a.ts:two:function") == {"Sheet.svelte:open:function"}
    assert not derived.unbound


@pytest.mark.parametrize(("dependency", "counts"), [("nuxt", True), ("vue", False)])
def test_names_are_global_by_their_place_only_where_a_tool_makes_them_so(dependency, counts):
    derived = derive(f"""
        --- app/package.json
        {{"devDependencies": {{"{dependency}": "3"}}}}
        --- app/components/shop/CartRow.vue
        <template><b /></template>
        --- app/composables/cart.ts
        export function useCart() {{}}
        --- other/components/ShopCartRow.vue
        <template><b /></template>
        --- other/composables/cart.ts
        export function useCart() {{}}
        --- app/Icon.vue
        <template><b /></template>
        --- app/main.ts
        import Icon from "./Icon.vue";
        app.component("app-icon", Icon);
        --- app/Page.vue
        <template><LazyShopCartRow :cart="useCart()" /><AppIcon /><v-btn /></template>
    """)
    expected = {"app/Icon.vue:<module>:module"}
    if counts:
        expected.add("app/components/shop/CartRow.vue:<module>:module")
        expected.add("app/composables/cart.ts:useCart:function")
    assert derived.targets("app/Page.vue:<module>:module") == expected


@pytest.mark.parametrize(
    ("path", "rest", "code"),
    [
        ("A.vue", "<template>{{ a b }}</template>", "syntax-error"),
        ("A.vue", '<template><b :a="f(></template>', "syntax-error"),
        ("A.vue", '<template lang="pug">b {{ a }}</template>', "unread-template"),
        ("A.svelte", "{#if a", "syntax-error"),
    ],
)
def test_a_template_that_is_not_read_is_reported_and_costs_no_symbol(path, rest, code):
    derived = derive({path: "<script>function kept() {}</script>\n" + rest})
    assert f"{path}:kept:function" in derived.symbols
    assert [diagnostic.code for diagnostic in derived.diagnostics] == [code]


def test_a_script_requests_a_route():
    derived = derive("""
        --- server.js
        require("express")().get("/items", () => {});
        --- A.vue
        <template><b @click="load" /></template>
        <script setup>function load() { fetch("/items"); }</script>
    """)
    assert derived.targets("A.vue:load:function", "REQUESTS") == {"server.js:GET /items:route"}


@pytest.mark.parametrize("ending", ["vue", "svelte"])
def test_runes_and_heat_follow_a_function_of_a_component(project, ending):
    def component(name, rate, above=""):
        body = f"  const sum = items.reduce((a, b) => a + b, 0);\n  return sum * {rate};\n"
        return f"{above}<script>\nfunction {name}(items) {{\n{body}}}\n</script>\n"

    project.save({f"A.{ending}": component("total", 1)})
    project.commit()
    project.save({f"A.{ending}": component("total", 2)})
    project.commit()
    assert project.cli("rune", "add", "total", "Includes tax.").status == 0
    moved = component("gross", 2, "<template>\r\n<p />\r\n</template>\r\n")
    project.save({f"A.{ending}": None, f"B.{ending}": moved})
    project.commit()
    shown = project.json("show", "gross")
    assert (shown["symbol"]["start_line"], shown["symbol"]["end_line"]) == (5, 8)
    assert [rune["text"] for rune in shown["runes"]] == ["Includes tax."]
    assert project.json("heat")["symbols"][0]["name"] == "gross"
    assert project.index.history("gross").former_ids == (f"A.{ending}:total:function",)
