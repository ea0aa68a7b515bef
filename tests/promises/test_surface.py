import inspect
import json
import re
import subprocess
import sys
import typing
import zipfile

import msgspec

import synapse
from synapse import INDEX_FEATURE_VERSION
from tests.promises import generated


def test_the_public_surface_is_the_recorded_one():
    assert generated.surface() == generated.SURFACE.read_text(encoding="utf-8")


def test_every_record_that_a_public_method_returns_is_exported():
    def named(kind):
        yield from (record for inner in typing.get_args(kind) for record in named(inner))
        if isinstance(kind, type) and kind.__module__.startswith("synapse."):
            yield kind

    exported = {name: getattr(synapse, name) for name in synapse.__all__}
    returned = set()
    for kind in exported.values():
        if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
            returned.update(r for f in msgspec.structs.fields(kind) for r in named(f.type))
    for function in public_functions():
        words = re.findall(r"\w+", inspect.formatannotation(function.__annotations__["return"]))
        known = vars(sys.modules[function.__module__]) | exported
        returned.update(record for word in words for record in named(known.get(word)))
    assert {kind.__name__ for kind in returned} <= set(exported)


def test_every_public_name_has_a_docstring():
    classes = [getattr(synapse, name) for name in synapse.__all__ if not name.isupper()]
    assert [each for each in [*classes, *public_functions()] if not each.__doc__] == []


def public_functions():
    for owner in generated.public_classes():
        for name, member in vars(owner).items():
            function = member.fget if isinstance(member, property) else member
            if inspect.isfunction(function) and not name.startswith("_"):
                yield function


def test_the_command_reference_is_the_commands_own_help():
    assert generated.reference() == generated.REFERENCE.read_text(encoding="utf-8")


def test_extraction_changes_only_with_the_feature_version():
    recorded = json.loads(generated.DIGESTS.read_text()).get(str(INDEX_FEATURE_VERSION))
    advice = "raise INDEX_FEATURE_VERSION, then run `python -m tests.promises.generated`"
    assert generated.extraction_digest() == recorded, advice


def test_the_wheel_works_away_from_the_checkout(project, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path]
    subprocess.run([*build, generated.ROOT], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        tops = {name.split("/")[0] for name in wheel.namelist() if ".dist-info" not in name}
    assert tops == {"synapse"} and (tmp_path / "site/synapse/py.typed").exists()
    project.write({"a.py": "def f(): ...", "b.go": "package b", "c.rs": "", "d.ts": "", "e.c": ""})
    script = (
        "import sys; sys.path.insert(0, sys.argv[1]); import synapse; from synapse.cli import run;"
        "assert synapse.__file__.startswith(sys.argv[1]);"
        "sys.exit(run(['reindex']) or run(['rune', 'add', 'f', 'note']) or run(['view']))"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "site"], cwd=project.root, check=True)
    assert project.index.status().diagnostics == ()
    assert [rune.text for rune in project.index.runes.list()] == ["note"]
