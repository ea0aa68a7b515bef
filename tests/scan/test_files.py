"""Files as people save them, files that are ignored, and files that are refused."""

import os
import sys

import pytest

from synapse import InvalidInputError, Symbol
from tests.platforms import not_on_windows

CLEAN = 'def café():\n    """Sert à boire."""\n    return 1\n\n\n'
CLEAN += "class Bar:\n    def open(self):\n        café()\n"
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "mixed": CLEAN.replace("\n", "\r\n", 2).encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf16": CLEAN.encode("utf-16"),
    "utf16be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "latin1": CLEAN.encode("latin-1"),
}


def indexed(project):
    return {record.file for record in project.index.export() if isinstance(record, Symbol)}


def outline(project, path):
    symbols = project.index.symbols(path)
    return [(s.qualified_name, s.start_line, s.end_line, s.content_hash, s.doc) for s in symbols]


def codes(project):
    return {d.path: d.code for d in project.index.status().diagnostics}


def test_every_way_of_saving_gives_the_clean_files_symbols(project):
    project.save({"clean.py": CLEAN, "LOUD.PY": CLEAN} | {f"{k}.py": v for k, v in SAVED.items()})
    for path in indexed(project):
        assert outline(project, path) == outline(project, "clean.py"), path
    assert len(indexed(project)) == len(SAVED) + 2


def test_a_coding_cookie_is_honoured(project):
    project.save({"a.py": "#!/bin/py\n# coding: cp1251\ndef чай(): ...\n".encode("cp1251")})
    assert project.index.symbol_at("a.py", 3).name == "чай"


def test_merge_markers_lose_neither_side(project):
    text = "<<<<<<< HEAD\ndef ours(): ...\n=======\ndef theirs(): ...\n>>>>>>> b\ndef last(): ...\n"
    project.save({"a.py": text})
    assert [row[:2] for row in outline(project, "a.py")[1:]] == [
        ("ours", 2),
        ("theirs", 4),
        ("last", 6),
    ]
    assert codes(project) == {"a.py": "syntax-error"}


@not_on_windows("it allows none of these names")
def test_awkward_paths_survive_loading_and_updating(projects, engine):
    project = projects('it\'s [a] "root" 100% ?#*')
    paths = ['say "hi", twice.py', "09:30/a\\b.py", "天気/$x.py", "new\nline.py", "-rf.py"]
    project.save(dict.fromkeys(paths, "def a(): ...\n"))
    project.save(dict.fromkeys(paths, "def b(): b()\n"))
    assert indexed(project) == set(paths)
    assert project.index.callers("09%3A30/a\\b.py:b:function").symbols[0].file == "09:30/a\\b.py"


def test_what_is_hidden_and_what_is_not(project):
    project.write(
        {".synapseignore": "gen/\r\n!keep.py\r\n".encode("utf-16"), ".gitignore": "k*.py"}
    )
    shown = {"build/a.py", "dist/a.py", "target/a.py", ".ci/a.py", "keep.py"}
    hidden = {"gen/a.py", "kill.py", "node_modules/a/a.js", "env/a.py", "env/pyvenv.cfg"}
    project.save(dict.fromkeys(shown | hidden, ""))
    assert indexed(project) == shown


def test_a_root_inside_a_repository_follows_its_ignore_files(projects):
    outer = projects("outer")
    outer.write({".gitignore": "/inner/gen\n*_pb.py\n"})
    outer.commit()
    inner = projects("outer/inner")
    inner.save(dict.fromkeys(["a.py", "a_pb.py", "gen/a.py"], ""))
    assert indexed(inner) == {"a.py"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_refused_files_are_named_and_not_tried_again(project, tmp_path):
    (tmp_path / "secret.py").write_text("def secret(): ...")
    (project.root / "link.py").symlink_to(tmp_path / "secret.py")
    (project.root / "loop").symlink_to(project.root)
    (project.root / os.fsdecode(b"caf\xe9.py")).write_text("")
    os.mkfifo(project.root / "pipe.py")
    report = project.save(
        {
            "synapse.toml": "[limits]\nfile_bytes = 5000\nline_bytes = 1000\nnesting = 50",
            "fine.py": "def fine(): ...",
            "huge.py": "x = 1\n" * 1000,
            "long.py": f"x = '{'a' * 1000}'",
            "deep.py": "x = " + "[" * 60 + "]" * 60,
            "binary.py": b"\0\1",
            "lib.min.js": "function f(){}",
        }
    )
    assert indexed(project) == {"fine.py"} and report.files.skipped == 9
    assert codes(project) == {
        "link.py": "symbolic-link",
        "loop": "symbolic-link",
        "caf\\xe9.py": "bad-name",
        "pipe.py": "special-file",
        "huge.py": "too-large",
        "long.py": "line-too-long",
        "deep.py": "too-deep",
        "binary.py": "binary",
        "lib.min.js": "minified",
    }
    assert project.index.reindex().mode == "unchanged"
    project.save({"synapse.toml": None})
    assert indexed(project) == {"fine.py", "huge.py", "long.py", "deep.py"}


def test_a_grammar_that_crashes_costs_one_file(project):
    crashing = "".join(" " * n + "if x:\n" for n in range(600)) + " " * 600 + "'text'\n"
    project.save({"a.py": "def a(): ...", "crash.py": crashing, "z.py": "def z(): ..."})
    assert indexed(project) == {"a.py", "z.py"}
    assert codes(project) == {"crash.py": "crashed"}


def test_further_extensions_and_languages_that_are_not_read(project):
    project.save({"synapse.toml": 'extensions = {".py.in" = "python"}', "a.py.in": "", "b.hs": ""})
    status = project.index.status()
    assert (status.languages, status.unindexed) == ({"python": 1}, {"haskell": 1})


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("enigne = 1", "enigne"),
        ('engine = "neo"', "neo"),
        ("[limits]\nnesting = 0", "nesting"),
        ('extensions = {x = "cobol"}', "cobol"),
        ("= broken", "line 1"),
    ],
)
def test_bad_settings_are_named(project, text, named):
    with pytest.raises(InvalidInputError, match=f"synapse.toml.*{named}"):
        project.save({"synapse.toml": text.encode("utf-16")})


def test_a_configurations_base_counts_whatever_its_name_and_although_it_is_ignored(project):
    def aliased(folder):
        return f'{{"compilerOptions": {{"paths": {{"@/*": ["../{folder}/*"]}}}}}}'

    def called():
        return {row.file for row in project.index.callees("go").symbols}

    project.save(
        {
            ".gitignore": ".made\n",
            "tsconfig.json": '{"extends": ["./config/base", "../outside.json"]}',
            "config/base.json": '{"extends": "../.made/paths.json"}',
            "config/data.json": "[",
            ".made/paths.json": aliased("one"),
            "one/a.ts": "export function f() {}",
            "two/a.ts": "export function f() {}",
            "main.ts": 'import { f } from "@/a";\nexport function go() { f(); }',
        }
    )
    assert (called(), codes(project)) == ({"one/a.ts"}, {})
    project.save({".made/paths.json": aliased("two")})
    assert called() == {"two/a.ts"}
    project.save({"config/base.json": "{}"})
    assert called() == set()
