"""The selected tests, run by the real runners. Each test that runs leaves its name in a file."""

import shlex
import shutil
import subprocess
import sys

from synapse.languages.testing import batches
from tests.platforms import need, symlink
from tests.queries.diff.running import edit, run


def pipe(project, runner, *start, folder="."):
    """As `xargs -L1` would run what `--format` prints in a folder."""
    here = project.root / folder
    script = [sys.executable, "-m", "synapse", "changes", "--format", runner]
    printed = subprocess.run(script, cwd=here, capture_output=True, text=True, check=True).stdout
    for line in printed.splitlines():
        subprocess.run([*start, *shlex.split(line)], cwd=here, check=True)


PYTHON = """
--- backend/pytest.ini
[pytest]
pythonpath = .
python_files = test_*.py check_*.py
python_classes = Test *Suite
python_functions = test it_
--- backend/lib.py
import os
def work(name):
    print(name, file=open(os.environ["RAN"], "a"))
    return 41
--- backend/tests/check_named.py
from lib import work
def it_works(): work("configured")
class CartSuite:
    def it_adds(self): work("suite")
--- backend/tests/test_alias.py
from unittest import TestCase as Base
from lib import work
class Checks(Base):
    def test_it(self): work("alias")
class View:
    def test_func(self): work("view")
def test_apart(): assert False
--- backend/tests/test_skipped.py
import pytest, lib
pytest.importorskip("not_installed")
def test_it(): lib.work("skipped")
--- backend/tests/test_other_os.py
import sys, lib
if sys.platform == "none":
    def test_it(): lib.work("other")
class TestOff:
    __test__ = False
    def test_off(self): lib.work("off")
--- backend/tests/helpers.py
import lib
def test_client(app): return lib.work("helper")
"""


def test_pytest(project, ran):
    changes = edit(project, PYTHON)
    assert not {"test_client", "test_func", "test_off"} & {test.name for test in changes.tests}
    assert "test_client" not in {test.name for test in project.index.impact("work").tests}
    assert (run(project).status, ran()) == (0, ["alias", "configured", "suite"])
    pipe(project, "pytest", "pytest", folder="backend/tests")
    assert ran() == ["alias", "configured", "suite"]


def test_a_run_fails_with_a_test_or_without_a_runner(project, ran):
    edit(project, {"test_a.py": "def test_a(): assert 41 % 2\n"})
    assert run(project).status == 1
    project.commit()
    project.save({"a_test.cpp": '#include "gtest/gtest.h"\nTEST(A, B) {}\n'})
    done = run(project)
    assert (done.status, "were not run, such as a_test.cpp" in done.err) == (1, True)


GO_LIBRARY = """package p
import "os"
func Work(name string) int {
    log, _ := os.OpenFile(os.Getenv("RAN"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
    log.WriteString(name + " ")
    return 41
}
"""


def go_test(name, heading=""):
    function = f'func Test{name}(t *testing.T) {{ Work("{name}") }}'
    return f'{heading}package p\nimport "testing"\n{function}\n'


def test_go(project, ran, monkeypatch):
    need("go")
    monkeypatch.setenv("GOFLAGS", "-count=1 -vet=off")
    sources = {
        "api/go.mod": "module api\n",
        "api/p/lib.go": GO_LIBRARY,
        "api/p/plain_test.go": go_test("Plain") + "func TestApart(t *testing.T) { t.Fail() }\n",
        "api/p/slow_test.go": go_test("Tagged", "//go:build slow && !race && !(a || (b && c))\n\n"),
        "api/tool/go.mod": "module nested\n",
        "api/tool/lib.go": GO_LIBRARY,
        "api/tool/lib_test.go": go_test("Nested"),
    }
    edit(project, sources)
    assert (run(project).status, ran()) == (0, ["Nested", "Plain", "Tagged"])
    pipe(project, "go", "go", "test", folder="api/p")
    assert ran() == ["Nested", "Plain", "Tagged"]
    project.save({"api/p/a_plan9_test.go": go_test("Elsewhere")})
    diagnostics = project.index.changes(partners=False).diagnostics
    assert [(each.path, each.code) for each in diagnostics] == [
        ("api/p/a_plan9_test.go", "no-runner")
    ]


RUST = """
--- .gitignore
target/
Cargo.lock
--- app/Cargo.toml
[package]
name = "shop"
version = "0.1.0"
edition = "2021"
[features]
slow = []
--- app/src/lib.rs
use std::io::Write;
/// ```
/// shop::work("doctest");
/// ```
pub fn work(name: &str) -> u8 {
    let path = std::env::var("RAN").unwrap();
    let mut log = std::fs::File::options().append(true).create(true).open(path).unwrap();
    log.write_all(format!("{name} ").as_bytes()).unwrap();
    41
}
/// ```text
/// work
/// ```
pub fn prose() {}
#[test]
fn unit() { work("unit"); }
#[test]
fn apart() { panic!() }
#[cfg(all(test, feature = "slow"))]
mod gated;
--- app/src/main.rs
fn main() {}
--- app/src/gated.rs
#[test]
fn behind() { crate::work("feature"); }
"""


def test_cargo(project, ran):
    need("cargo")
    assert {test.name for test in edit(project, RUST).tests} == {"work", "unit", "behind"}
    assert (run(project).status, ran()) == (0, ["doctest", "feature", "unit"])
    pipe(project, "cargo", "cargo", "test")
    assert ran() == ["doctest", "feature", "unit"]


SCRIPTS = """
--- web/package.json
{"type": "module", "devDependencies": {"vitest": "3"}}
--- web/vitest.config.js
export default { test: { globals: true } };
--- web/lib.ts
import { appendFileSync } from 'node:fs';
export function work(name: string) { appendFileSync(process.env.RAN, name + ' '); return 41; }
--- web/-a.test.ts
import { work } from './lib';
test('it', () => { work('vitest'); });
--- web/apart.test.ts
test('apart', () => { throw new Error(); });
--- web/__tests__/helper.ts
import { work } from '../lib';
export const made = work('helper');
"""


def test_vitest(project, ran):
    need("vitest")
    assert [test.file for test in edit(project, SCRIPTS).tests] == ["web/-a.test.ts"]
    programs = project.root / "web/node_modules/.bin"
    programs.mkdir(parents=True)
    symlink(programs / "vitest", shutil.which("vitest"))
    assert (run(project).status, ran()) == (0, ["vitest"])


COMMON_JS = """
--- package.json
{"devDependencies": {"jest": "30"}}
--- lib.js
exports.work = (name) => { require('fs').appendFileSync(process.env.RAN, name + ' '); return 41; };
--- [id]/a (1).test.js
test('it', () => { require('../lib').work('jest'); });
--- apart.test.js
test('apart', () => { throw new Error(); });
--- test/plain.js
const test = require('node:test');
test('it', () => { require('../lib').work('node'); });
--- test/helper.js
require('../lib').work('helper');
"""


def test_jest_and_node(project, ran):
    need("jest")
    edit(project, COMMON_JS)
    programs = project.root / "node_modules/.bin"
    programs.mkdir(parents=True)
    symlink(programs / "jest", shutil.which("jest"))
    assert (run(project).status, ran()) == (0, ["jest", "node"])


JAVA_TEST = "package p;\nclass ATest { @Test void adds() { int n = 41; } @Test void apart() {} }\n"
OTHERS = {
    "pom.xml": "<project><modules><module>core</module></modules></project>",
    "core/pom.xml": "<project/>",
    "core/src/test/java/p/ATest.java": JAVA_TEST,
    "app/gradlew": "",
    "app/lib/build.gradle": "",
    "app/lib/src/integrationTest/java/q/ATest.java": JAVA_TEST.replace("package p", "package q"),
    "net/Shop.Tests.csproj": "<Project/>",
    "net/A.cs": "abstract class Shared { [Fact] void Adds() { var n = 41; } } class A : Shared {}",
    "net/B.cs": "[TestFixture(3)] class B { [Test] void Grows() { var n = 41; } }",
    "site/manage.py": "",
    "site/shop/tests.py": "import unittest\nclass A(unittest.TestCase):\n def test_a(s): 41",
}


def test_the_commands_of_build_tools(project):
    commands = [(each.cwd, " ".join(each.argv)) for each in edit(project, OTHERS).commands]
    assert commands == [
        (
            "net",
            "dotnet test Shop.Tests.csproj --filter"
            " (FullyQualifiedName~B&FullyQualifiedName~.Grows)"
            "|FullyQualifiedName~A.Adds|FullyQualifiedName~Shared.Adds",
        ),
        (".", "mvn test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=p.ATest#adds"),
        ("app/lib", "../gradlew integrationTest --tests=q.ATest.adds"),
        ("site", "python manage.py test shop.tests -ktest_a"),
    ]


def test_a_manifest_of_cargo_may_be_toml_1_1(project):
    manifest = '[package]\nname = "a"\n[dependencies]\nb = {\n  version = "1",\n}\n'
    sources = {"Cargo.toml": manifest, "src/lib.rs": "#[test]\nfn adds() { let _ = 41; }\n"}
    assert [each.argv[:2] for each in edit(project, sources).commands] == [("cargo", "test")]


def test_gradle_starts_in_a_folder_where_src_only_ends_a_name(project):
    sources = {"build.gradle": "", "testsrc/p/ATest.java": JAVA_TEST}
    assert [each.cwd for each in edit(project, sources).commands] == ["."]


def test_maven_runs_a_whole_class_for_a_test_without_a_name(project):
    spec = 'class A : FunSpec({\n  test("adds") { 41 }\n}) {\n  @Test fun grows() = 41\n}\n'
    sources = {"pom.xml": "<project/>", "src/test/kotlin/A.kt": spec}
    assert [each.argv[-1] for each in edit(project, sources).commands] == ["-Dtest=A"]


def test_no_line_overflows_and_nothing_is_dropped():
    files = {f"test_{n}.py": {f"test_case_{n}_{m}" for m in range(20)} for n in range(300)}
    parts = list(batches(files | {"huge.py": {f"test_{n}" for n in range(5000)}}))
    assert {file: set(names) for part in parts for file, names in part.items()} == files | {
        "huge.py": set()
    }
    lines = (" ".join(f"{file} {' or '.join(names)}" for file, names in p.items()) for p in parts)
    assert max(map(len, lines)) < 8000
