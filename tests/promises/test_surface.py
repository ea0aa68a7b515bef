import json
import subprocess
import sys
import zipfile

from synapse import INDEX_FEATURE_VERSION
from tests.promises import generated


def test_the_public_surface_is_the_recorded_one():
    assert generated.surface() == generated.SURFACE.read_text(encoding="utf-8")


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
