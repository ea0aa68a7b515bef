"""The guide to adding a language, followed in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "adding-a-language.md").read_text("utf-8")
FILE = re.compile(r"^`(\S+)`(?:, after `(.+)`)?:\n\n```\w+\n((?s:.*?))^```", re.MULTILINE)


@pytest.fixture
def synapse(project, tmp_path):
    """Writes the guide's files, and runs the copy's command in the project."""
    for folder in "synapse", "migrations":
        shutil.copytree(ROOT / folder, tmp_path / "clone" / folder)
    for name, after, text in FILE.findall(GUIDE):
        path = (tmp_path / "clone" if name.startswith("synapse/") else project.root) / name
        if after:
            text = path.read_text("utf-8").replace(f"{after}\n", f"{after}\n{text}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    project.commit()

    def run(*words):
        done = subprocess.run(
            [sys.executable, "-m", "synapse", *words],
            cwd=project.root,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "clone")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_guide_adds_a_language(project, synapse):
    transcript = GUIDE.partition("```console\n")[2].partition("```")[0]
    for step in transcript.split("$ synapse ")[1:]:
        command, _, shown = step.partition("\n")
        printed = synapse(*command.split())
        assert printed == shown or not shown

    synapse("rune", "add", "command", "Quotes on purpose.")
    project.write(
        {
            "rules.bzl": project.read("rules.bzl").replace("(program)\n", "(program)  # safe\n"),
            "tools/text.bzl": project.read("tools/text.bzl").replace("(word)", "(word, mark)"),
        }
    )
    assert "it is not given mark" in synapse("changes")
    synapse("rune", "check")
