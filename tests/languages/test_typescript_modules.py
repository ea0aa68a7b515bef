"""Imports, exports, and the configuration that says where a specifier leads."""

import pytest

from tests.fixture import derive

TARGET = "export function f() {}\n"


def reached(spec, sources, origin="app/main.ts"):
    """The files whose `f` a call reaches through `spec`. Sources without text define one."""
    project = {path: text or TARGET for path, text in sources.items()}
    project[origin] = f'import {{ f }} from "{spec}";\nf();\n'
    return {target.split(":")[0] for target in derive(project).targets(f"{origin}:<module>:module")}


@pytest.mark.parametrize(
    ("exporting", "using"),
    [
        ("export function f() {}", 'import { f as g } from "./lib"; g();'),
        ("function f() {}\nexport { f as g };", 'import { g } from "./lib"; g();'),
        ("export { f as g };\nconst f = () => {};", 'import * as m from "./lib"; m.g();'),
        ("export default function f() {}", 'import g from "./lib"; g();'),
        ("const f = () => {};\nexport default f;", 'import { default as g } from "./lib"; g();'),
        ("function f() {}\nexport = f;", 'import g = require("./lib"); g();'),
        ("export declare function f(): void;", 'const { f } = await import("./lib"); f();'),
        ("export function f() {}", 'import("./lib").then((m) => m.f());'),
        ("function f() {}\nexport default { f };", 'import m from "./lib"; m.f();'),
        ("exports.f = function () {};", 'import { f } from "./lib"; f();'),
        ("exports.f = function () {};", 'import m from "./lib"; m.f();'),
        ("module.exports = function f() {};", 'import g from "./lib"; g();'),
        ("module.exports = { f() {} };", 'require("./lib").f();'),
        ("function f() {}\nmodule.exports = { g: f };", 'const { g } = require("./lib"); g();'),
        ("function f() {}\nObject.assign(exports, { f });", 'require("./lib").f();'),
        ("function f() {}\nexports = module.exports = x; exports.g = f;", 'require("./lib").g();'),
        ("function f() {}\nvar m = module.exports = {}; m.g = f;", 'require("./lib").g();'),
    ],
)
def test_forms_of_import_and_export(exporting, using):
    lib = "lib.js" if "exports" in exporting else "lib.ts"
    decoy = "export function f() {}\nexport function g() {}\n"
    derived = derive({lib: exporting, "decoy.ts": decoy, "main.ts": using})
    assert derived.targets("main.ts:<module>:module") == {f"{lib}:f:function"}
    assert derived.targets("main.ts:<module>:module", "IMPORTS") == {f"{lib}:<module>:module"}


def test_barrels_pass_names_on_but_no_default_and_may_be_cyclic():
    derived = derive("""
        --- lib/index.ts
        export * from "left-pad";
        export * from "./a";
        export * as tools from "./b";
        export { two as second } from "./b";
        --- lib/a.ts
        export * from "./index";
        export function one() {}
        export interface Port {}
        export default function hidden() {}
        function unexported() {}
        --- lib/b.ts
        export function two() {}
        export function three() {}
        --- main.ts
        import hidden, { one, second, tools, unexported } from "./lib";
        function run() { one(); second(); tools.three(); hidden(); unexported(); }
    """)
    assert derived.targets("main.ts:run:function") == {
        "lib/a.ts:one:function",
        "lib/b.ts:two:function",
        "lib/b.ts:three:function",
    }
    assert derived.targets("lib/index.ts:<module>:module", "EXPORTS") == {
        "lib/a.ts:one:function",
        "lib/a.ts:Port:interface",
        "lib/b.ts:<module>:module",
        "lib/b.ts:two:function",
    }


def test_a_star_export_of_many_names_exports_them_all():
    many = "".join(f"export const c{i} = {i};\n" for i in range(100))
    derived = derive({"many.ts": many, "index.ts": 'export * from "./many";'})
    assert len(derived.targets("index.ts:<module>:module", "EXPORTS")) == 100


@pytest.mark.parametrize(
    ("spec", "found"),
    [
        ("./a.js", "app/a.ts"),
        ("./a", "app/a.ts"),
        ("./a/", "app/a/index.ts"),
        ("./a.store", "app/a.store.tsx"),
        ("./b.mjs", "app/b.mts"),
        ("..", "index.js"),
    ],
)
def test_relative_specifiers(spec, found):
    paths = "app/a.ts app/a.js app/a/index.ts app/a.store.tsx app/b.mts app/b.ts index.js"
    assert reached(spec, dict.fromkeys(paths.split(), "")) == {found}


@pytest.mark.parametrize(
    "configuration",
    [
        {"tsconfig.json": '{ /* a */ "compilerOptions": {"paths": {"~/*": ["no/*", "src/*"],},} }'},
        {"jsconfig.json": '{"compilerOptions": {"baseUrl": "src", "paths": {"~/*": ["*"]}}}'},
        {"tsconfig.json": '{"compilerOptions": {"paths": {"*": ["old/x"], "~/*": ["src/*"]}}}'},
        {
            "app/tsconfig.json": '{"extends": ["../tsconfig.old", "../tsconfig.base"]}',
            "tsconfig.old.json": '{"compilerOptions": {"paths": {"~/*": ["old/*"]}}}',
            "tsconfig.base.json": '{"extends": "./app/tsconfig.json", // a cycle\n'
            '"compilerOptions": {"paths": {"~/*": ["src/*"]}}}',
        },
        {
            "tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
            "tsconfig.app.json": '{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}',
        },
        {
            "tsconfig.json": '{"extends": "@my/config/tsconfig.base.json"}',
            "tools/package.json": '{"name": "@my/config"}',
            "tools/tsconfig.base.json": '{"compilerOptions": '
            '{"paths": {"~/*": ["${configDir}/src/*"]}}}',
        },
    ],
)
def test_path_aliases(configuration):
    assert reached("~/x", {"src/x.ts": "", "old/x.ts": "", **configuration}) == {"src/x.ts"}


@pytest.mark.parametrize(
    ("spec", "manifest", "found"),
    [
        ("@my/lib", '"main": "dist/start.js"', "src/start.ts"),
        ("@my/lib", '"exports": {"types": "./dist/start.d.ts"}', "src/start.ts"),
        ("@my/lib", '"exports": {".": {"import": "./dist/esm/start.mjs"}}', "src/start.ts"),
        ("@my/lib", '"main": "plain.js"', "plain.js"),
        ("@my/lib", '"main": 7', "src/index.ts"),
        ("@my/lib/go", '"exports": {"./go": "./src/start.ts"}', "src/start.ts"),
        ("@my/lib/x/start", '"exports": {"./x/*": "./build/*.js"}', "src/start.ts"),
    ],
)
def test_entry_points_of_workspace_packages(spec, manifest, found):
    sources = {f"packages/lib/{path}": "" for path in ("src/start.ts", "src/index.ts", "plain.js")}
    sources |= {
        "package.json": '{"workspaces": ["packages/*"]}',
        "packages/lib/package.json": f'{{"name": "@my/lib", {manifest}}}',
        "old/lib/package.json": '{"name": "@my/lib"}',
        "old/lib/index.ts": "",
    }
    assert reached(spec, sources) == {f"packages/lib/{found}"}


@pytest.mark.parametrize(
    ("version", "is_linked"), [("workspace:^", True), ("file:../lib", True), ("^4.0.0", False)]
)
def test_a_package_is_linked_only_if_it_is_the_one_asked_for(version, is_linked):
    sources = {
        "app/package.json": f'{{"dependencies": {{"lib": "{version}"}}}}',
        "lib/package.json": '{"name": "lib", "version": "1.0.0"}',
        "lib/index.ts": "",
    }
    assert reached("lib", sources) == ({"lib/index.ts"} if is_linked else set())


def test_a_fixture_does_not_stand_in_for_a_dependency():
    sources = {"test/fixtures/a/package.json": '{"name": "a"}', "test/fixtures/a/index.js": ""}
    assert reached("a", sources) == set()


def test_subpath_imports():
    sources = {"package.json": '{"imports": {"#in/*": "./src/*.js"}}', "src/x.ts": "", "x.ts": ""}
    assert reached("#in/x", sources) == {"src/x.ts"}


@pytest.mark.parametrize("text", ["{", "[1]", "[" * 100_000], ids=["cut", "array", "deep"])
def test_malformed_configuration_is_reported(text):
    assert [d.code for d in derive({"tsconfig.json": text}).diagnostics] == ["bad-configuration"]


def test_settings_of_the_wrong_type_are_ignored():
    sources = {
        "tsconfig.json": '{"extends": 1, "compilerOptions": {"baseUrl": ".", "paths": {"x": 2}}}',
        "package.json": '{"name": [], "exports": 3, "workspaces": {}, "dependencies": {"x": 1}}',
        "x.ts": "",
    }
    assert reached("x", sources) == {"x.ts"}


def test_scripts_share_globals_which_modules_do_not_see():
    derived = derive("""
        --- a.js
        function shared() {}
        function twice() {}
        { const Box = { open() {} }; window.Box = Box; }
        --- b.js
        function twice() {}
        --- types.d.ts
        declare function ambient(): void;
        --- page.js
        function run() { shared(); twice(); Box.open(); }
        --- module.js
        export function run() { shared(); ambient(); }
    """)
    assert derived.targets("page.js:run:function") == {
        "a.js:shared:function",
        "a.js:Box.open:method",
    }
    assert derived.targets("module.js:run:function") == {"types.d.ts:ambient:function"}


def test_a_file_has_the_aliases_of_the_project_that_includes_it():
    def project(folder, lists):
        return f'{{"compilerOptions": {{"paths": {{"@/*": ["{folder}/*"]}}}}, {lists}}}'

    sources = {
        "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.web.json"},'
        ' {"path": "./tools"}]}',
        "tsconfig.web.json": project("web", '"include": ["app"], "exclude": ["**/*.node.ts"]'),
        "tools/tsconfig.json": project("../server", '"include": ["../app/**/*.node.ts"]'),
        "web/log.ts": "",
        "server/log.ts": "",
    }
    assert reached("@/log", sources, "app/deep/a.ts") == {"web/log.ts"}
    assert reached("@/log", sources, "app/deep/a.node.ts") == {"server/log.ts"}


@pytest.mark.parametrize(
    ("spec", "options", "expected"),
    [
        ("./made", '"rootDirs": ["app", "generated"]', "generated/made.ts"),
        ("./x", '"moduleSuffixes": [".a", ""]', "app/x.a.ts"),
        ("#c", "", "app/x.ts"),
        ("#c", '"customConditions": ["browser"]', "app/x.a.ts"),
        ("#p/x.js", "", "app/x.ts"),
    ],
)
def test_options_and_conditions_are_read_as_the_compiler_reads_them(spec, options, expected):
    sources = dict.fromkeys(["generated/made.ts", "app/x.ts", "app/x.a.ts", "any/x.js.ts"], "")
    sources["tsconfig.json"] = f'{{"compilerOptions": {{{options}}}}}'
    sources["package.json"] = """{"imports": {
        "#c": {"browser": "./app/x.a.ts", "default": "./app/x.ts"},
        "#p/*": "./any/*.ts", "#p/*.js": "./app/*.ts"
    }}"""
    assert reached(spec, sources) == {expected}


@pytest.mark.parametrize(
    ("name", "version", "expected"),
    [
        ("ui", "workspace:*", {"libs/ui/index.ts"}),
        ("other", "workspace:ui@^", {"libs/ui/index.ts"}),
        ("other", "workspace:../libs/old/ui", {"libs/old/ui/index.ts"}),
        ("ui", "npm:elsewhere@1", set()),
        ("ui", "^9.0.0", set()),
    ],
)
def test_pnpm_lists_the_packages_of_its_workspace(name, version, expected):
    sources = {
        "pnpm-workspace.yaml": "packages:\n  - app # the site\n  - 'libs/**'\n  - '!**/old/**'\n",
        "app/package.json": f'{{"dependencies": {{"{name}": "{version}"}}}}',
    }
    for home in "libs/ui", "libs/old/ui", "starter/ui":
        sources[f"{home}/package.json"] = '{"name": "ui", "version": "1.0.0"}'
        sources[f"{home}/index.ts"] = ""
    assert reached(name, sources) == expected


@pytest.mark.parametrize(
    "alias",
    [
        '{ "@": path.resolve(__dirname, "src") }',
        '{ "@": fileURLToPath(new URL("./src", import.meta.url)) }',
        '{ "@/": `${root}/src/`, "@x": "/other" }',
        '{ "@": "/src" }',
        '[{ find: "@", replacement: __dirname + "/src" }]',
        '[{ find: /^@\\//, replacement: new URL("src/", import.meta.url).pathname }]',
    ],
)
def test_the_aliases_of_a_bundler_hold_below_its_configuration(alias):
    root = "const root = dirname(fileURLToPath(import.meta.url));"
    sources = dict.fromkeys(["app/src/db.ts", "src/db.ts", "app/other/db.ts"], "")
    sources["app/vite.config.ts"] = f"{root} export default {{ resolve: {{ alias: {alias} }} }};"
    assert reached("@/db", sources) == {"app/src/db.ts"}
    assert reached("@/db", sources, "elsewhere/main.ts") == set()


@pytest.mark.parametrize(
    ("dependency", "kit", "spec", "expected"),
    [
        ("@sveltejs/kit", "", "$lib/db", {"app/src/lib/db.ts"}),
        ("@sveltejs/kit", 'files: { lib: "own" }', "$lib/db", {"app/own/db.ts"}),
        ("@sveltejs/kit", 'alias: { "$own/*": "own/*" }', "$own/db", {"app/own/db.ts"}),
        ("nuxt", "", "~/own/db", {"app/own/db.ts"}),
        ("vue", "", "~/own/db", set()),
    ],
)
def test_the_aliases_of_a_framework(dependency, kit, spec, expected):
    sources = dict.fromkeys(["app/src/lib/db.ts", "app/own/db.ts"], "")
    sources["app/package.json"] = f'{{"devDependencies": {{"{dependency}": "2"}}}}'
    sources["app/svelte.config.js"] = f"export default {{ kit: {{ {kit} }} }};"
    assert reached(spec, sources) == expected


def test_the_files_of_react_natives_platforms_are_twins():
    twins = {"app/x/index.ios.tsx", "app/x/index.android.js", "app/x/index.ts"}
    sources = dict.fromkeys([*twins, "app/x/index.mock.ts"], "")
    sources["app/all.ts"] = 'export * from "./x";'
    assert reached("./x", sources) == {"app/x/index.ts"}
    sources["package.json"] = '{"dependencies": {"react-native": "1"}}'
    assert reached("./x", sources) == reached("./all", sources) == twins
    assert reached("./x/index.ios", sources) == {"app/x/index.ios.tsx"}


def test_a_barrel_hides_what_it_declares_itself_and_passes_on_no_namesake():
    sources = dict.fromkeys(["lib/inner/a.ts", "lib/unlisted.ts"], "")
    sources["lib/index.ts"] = 'export * from "./inner/index.js";'
    sources["lib/inner/index.ts"] = 'export * from "./a";'
    assert reached("../lib", sources) == {"lib/inner/a.ts"}
    sources["lib/inner/index.ts"] += 'export { g as f } from "./b";'
    sources["lib/inner/b.ts"] = "export function g() {}"
    assert reached("../lib", sources) == {"lib/inner/b.ts"}
