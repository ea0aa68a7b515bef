"""What real formatters do leaves a symbol's code the same, and a change of meaning does not."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from synapse.languages import language
from synapse.languages.notations import usual_language
from synapse.lineage.fingerprint import (
    Anchor,
    decode_anchor,
    encode_anchor,
    fingerprints,
    renewed,
    same_code,
)
from synapse.lineage.meaning import Meaning, meaning
from synapse.model.settings import Limits
from tests.fixture import files
from tests.platforms import need

UNTIDY = files(Path(__file__).with_name("untidy.txt").read_text("utf-8"))
PRETTIED = (".ts", ".tsx", ".js", ".md", ".yml")
FORMATTERS = [
    ("black -q", (".py",)),
    ("black -q -l 30", (".py",)),
    ("ruff format --no-cache", (".py",)),
    ("ruff format --no-cache --line-length 30", (".py",)),
    ("prettier --write", PRETTIED),
    (
        "prettier --write --print-width 30 --no-semi --single-quote --jsx-single-quote --use-tabs"
        " --arrow-parens avoid --quote-props consistent --prose-wrap always",
        PRETTIED,
    ),
    ("gofmt -w", (".go",)),
    ("rustfmt --edition 2021", (".rs",)),
    ("rustfmt --edition 2021 --config max_width=40", (".rs",)),
]


def taken(path, text):
    source = text.encode()
    outline = language(usual_language(path)).extract(path, source, Limits()).outline
    return {fingerprint.id: fingerprint for fingerprint in fingerprints(outline, source)}


def changed(path, old, new):
    """The symbols of the old text whose runes would not be current in the new one."""
    was, now = taken(path, old), taken(path, new)
    stored = {i: decode_anchor(encode_anchor(Anchor(f))).fingerprint for i, f in was.items()}
    return [i for i in was if i not in now or not same_code(stored[i], now[i])]


@pytest.mark.parametrize(("command", "endings"), FORMATTERS)
def test_a_real_formatter_changes_no_symbol(command, endings, tmp_path):
    name, *arguments = command.split()
    folders = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    program = need(name, path=folders)
    paths = [path for path in UNTIDY if path.endswith(endings)]
    for path in paths:
        (tmp_path / path).write_text(UNTIDY[path], "utf-8")
    subprocess.run([program, *arguments, *paths], cwd=tmp_path, check=True)
    for path in paths:
        tidy = (tmp_path / path).read_text("utf-8")
        assert tidy != UNTIDY[path]
        assert changed(path, UNTIDY[path], tidy) == []


FUNCTIONS = {
    "py": "def f(a, b):\n    {}\n",
    "ts": "function f(a, b) {{\n  {}\n}}\n",
    "tsx": "function f(a, b) {{\n  {}\n}}\n",
    "go": "package p\n\nfunc f() {{\n\t{}\n}}\n",
    "rs": "fn f() {{\n    {}\n}}\n",
    "java": "class A {{\n  void f() {{\n    {}\n  }}\n}}\n",
    "cs": "class A {{\n  void f() {{\n    {}\n  }}\n}}\n",
    "cpp": "void f() {{\n  {}\n}}\n",
    "yml": "f:\n  - {}\n",
    "md": "# f\n\n{}\n",
}


def is_same(ending, old, new):
    return not changed(f"a.{ending}", *map(FUNCTIONS[ending].format, (old, new)))


@pytest.mark.parametrize(
    ("ending", "old", "new"),
    [
        ("py", 'return a  # it\'s "so"', "# (why\n    return a"),
        ("py", '"""Old."""\n    return a', "'''New.'''\n    return a"),
        ("ts", "return a // it's `so`", "/* why { */ return a"),
        ("tsx", "return <p>{/* old */}it's</p>", "return <p>it's</p>"),
        ("go", "g() // old", "/* new */ g()"),
        ("rs", "g('\"') /* a /* b */ c */", "/// new\n    g('\"')"),
        ("java", "g(); // old", "/** new */ g();"),
        ("cs", 'g(@"a\\"); // old', 'g(@"a\\"); /* new */'),
        ("cpp", "g(1'000); // it's old", "g(1'000);"),
        ("yml", "a # old", "a"),
        ("md", "Text. <!-- old -->", "Text."),
    ],
)
def test_a_comment_is_no_code(ending, old, new):
    assert is_same(ending, old, new)


@pytest.mark.parametrize(
    ("ending", "old", "new"),
    [
        ("py", "return a['k']", "return a['j']"),
        ("py", "return 'a b'", "return 'a  b'"),
        ("py", "return '# a'", "return '# b'"),
        ("py", "return 'a'", "return b'a'"),
        ("py", "return '{a}'", "return f'{a}'"),
        ("py", "return r'\\n'", "return '\\n'"),
        ("py", "return f'{a: >3}'", "return f'{a:>3}'"),
        ("py", "return f'{a = }'", "return f'{a}'"),
        ("py", "return ['a', 'b']", "return ['a' 'b']"),
        ("py", "return 1.0", "return 1"),
        ("py", "return (a + 1) * 2", "return a + 1 * 2"),
        ("py", "return a - (b - 1)", "return a - b - 1"),
        ("py", "return (a < b) < 1", "return a < b < 1"),
        ("py", "return (-a) ** b", "return -a ** b"),
        ("py", "return a is (not b)", "return a is not b"),
        ("py", "return not (a and b)", "return not a and b"),
        ("py", "return (a if b else 1).c", "return a if b else (1).c"),
        ("py", "return (a,\n    )", "return (a\n    )"),
        ("py", "return a[b,]", "return a[b]"),
        ("py", "return g((a, b))", "return g(a, b)"),
        ("py", "return [(x for x in a)]", "return [x for x in a]"),
        ("py", "assert (a, b)", "assert a, b"),
        ("py", "g(a)", "g\n    a"),
        ("py", "if a: g(); h()", "if a: g()\n    h()"),
        ("ts", "return a", "return\n  a"),
        ("ts", "if (a) g()", "if (a); g()"),
        ("ts", "g();\n  [a].map(b)", "g()\n  [a].map(b)"),
        ("ts", "return (a?.b).c", "return a?.b.c"),
        ("ts", "return (await a).b", "return await a.b"),
        ("ts", "return (a || b) && 1", "return a || b && 1"),
        ("ts", "return a >= (b || 1)", "return a >= b || 1"),
        ("ts", "return new (g())()", "return new g()()"),
        ("ts", "return g<T>(a)", "return g<T>"),
        ("ts", "return g(() => ({}))", "return g(() => {})"),
        ("ts", "return b ? 'a' : 1", "return b ? a : 1"),
        ("ts", "return /[/]+a/.test(b)", "return /[/]+ a/.test(b)"),
        ("ts", "return `// ${a} b`", "return `// ${a}  b`"),
        ("tsx", "return <p>http://a</p>", "return <p>http://b</p>"),
        ("tsx", "return <p>a <b/></p>", "return <p>a\n<b/></p>"),
        ("go", "x = (a + b) * c", "x = a + b*c"),
        ("go", "return g()", "return\n\tg()"),
        ("go", "g(`// a`)", "g(`// b`)"),
        ("rs", "g()", "g();"),
        ("rs", "h(|| { g(); })", "h(|| g())"),
        ("rs", "(a,)", "(a)"),
        ("rs", "g((a, b))", "g(a, b)"),
        ("rs", 'g(r#"a" // b"#)', 'g(r#"a" // c"#)'),
        ("java", 'g("// a");', 'g("// b");'),
        ("cs", 'g($"{h("//")} a");', 'g($"{h("//")} b");'),
        ("cpp", 'g(R"(" // a)");', 'g(R"(" // b)");'),
        ("yml", "true", "'true'"),
        ("yml", "|\n    # a\n    c", "|\n    # b\n    c"),
        ("md", "Run `a_b`.", "Run `a*b`."),
        ("md", "[a](b)", "[a](c)"),
    ],
)
def test_a_change_of_meaning_is_a_change_of_code(ending, old, new):
    assert not is_same(ending, old, new)


def test_a_rename_and_a_formatter_together_change_no_code():
    old = taken("a.py", "def walk(a):\n    return walk(a['k'])\n")["a.py:walk:function"]
    new = taken("b.py", 'def go(a):\n    return (go(a["k"]))\n')["b.py:go:function"]
    assert same_code(old, new)


@pytest.mark.parametrize(("name", "text"), [("python", b"[" * 5000), ("yaml", b"a: [}"), ("", b"")])
def test_what_cannot_be_read_has_no_meaning_and_raises_nothing(name, text):
    assert meaning(text, "f", name) is None


@pytest.mark.parametrize("path", UNTIDY)
def test_text_that_is_cut_off_anywhere_can_be_read(path):
    text, name = UNTIDY[path].encode(), usual_language(path)
    found = {meaning(text[:end], "f", name) for end in range(0, len(text), 23)}
    assert len(found) > 3


MEANINGS = {
    "a.py": Meaning(1, "4a097ce32387489589a7d46b5e152e36"),
    "a.ts": Meaning(1, "d432935db12f5a003c6d76866b89c18b"),
    "a.tsx": Meaning(1, "a16a327e1074889d40e73a7fca155bf6"),
    "a.js": Meaning(1, "09f0d40679479a64ba05f7853f5101b1"),
    "a.go": Meaning(1, "8cb083b9a27a498648ebfc271fb3e706"),
    "a.rs": Meaning(1, "afaa5ce0647760fe4298658046fa8e75"),
    "a.yml": Meaning(1, "cda2719c6e205ae7a77dafdc37a74850"),
    "a.md": Meaning(1, "c4fc461388e4a903d46cce791dba4720"),
}


@pytest.mark.parametrize("path", UNTIDY)
def test_stored_meanings_stay_comparable(path):
    """If one changes after a release, raise its notation's `edition`."""
    assert meaning(UNTIDY[path].encode(), "f", usual_language(path)) == MEANINGS[path]


# What the first release stored for this function.
RELEASED_TEXT = "def f(d):\n    return d['k']\n"
RELEASED = (
    "1:eJybNGt9ol5BpVWaVVppXnJJZn7ewrSbCmYmlobJRsaG5gYWRqnGySlmSSmm5qlGphYp5gbGaUlpRwwSHx7hKX"
    "Pf/vys190ZD8o3TLAz4xPht5+3HMT/kL5b71kUR3lseBIHiD5y6MZx1gnnJFznzmJYsGACADJYMCo="
)


def test_an_anchor_of_the_first_format_keeps_its_status_and_learns_its_meaning():
    anchor = decode_anchor(RELEASED)
    same, tidy, edited = (
        taken("a.py", RELEASED_TEXT.replace("'k'", key))["a.py:f:function"]
        for key in ("'k'", '"k"', "'j'")
    )
    assert same_code(anchor.fingerprint, same)
    assert not same_code(anchor.fingerprint, edited)
    assert renewed(anchor, edited) == anchor
    stored = decode_anchor(encode_anchor(renewed(anchor, same))).fingerprint
    assert same_code(stored, tidy)
    assert not same_code(stored, edited)
