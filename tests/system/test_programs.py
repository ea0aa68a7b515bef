"""Which programs and libraries are taken, and what they are given."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from synapse import InvalidInputError
from synapse.store.graph import engine
from synapse.system import children, openssl, programs
from tests.platforms import WINDOWS, not_on_windows
from tests.waiting import SYNAPSE


def test_no_program_is_taken_from_the_current_folder(tmp_path, monkeypatch):
    tool = tmp_path / ("tool.exe" if WINDOWS else "tool")
    tool.touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", "."]))
    assert programs.find("tool") is None
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(tmp_path)]))
    assert programs.find("tool") == programs.find(str(tmp_path / "tool")) == str(tool)


@pytest.mark.skipif(not WINDOWS, reason="only Windows has a shell read a script's arguments")
def test_a_batch_file_gets_its_arguments_as_text(tmp_path):
    (tmp_path / "show.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    (tmp_path / "my tool.cmd").write_text(f'@"{sys.executable}" show.py %*\n')
    program = programs.find(str(tmp_path / "my tool"))
    arguments = ["run", "a b.test.ts", "R&D/(x).ts", "-Dtest=A#x+y,B", "a|b"]
    printed = subprocess.check_output(programs.invocation(program, arguments), cwd=tmp_path)
    assert json.loads(printed) == arguments
    with pytest.raises(InvalidInputError, match="%PATH%"):
        programs.invocation(program, ["%PATH%.ts"])


def test_whether_a_process_runs():
    child = children.start("synapse.scan.worker")
    assert children.is_running(child.pid)
    children.stop(child)
    assert not any(map(children.is_running, [child.pid, 0, -1, 2**70]))


def test_a_pipe_gets_utf_8_and_line_feeds(project):
    project.save({"a.py": "def 数(): ...\n"})
    printed = subprocess.check_output([*SYNAPSE, "symbols", "a.py"], cwd=project.root)
    assert "数".encode() in printed and b"\r" not in printed


@not_on_windows("it plays a Mac")
def test_a_mac_without_homebrew_runs_the_engine_in_a_child(project, tmp_path, monkeypatch):
    mac = SimpleNamespace(platform="darwin", base_prefix=str(tmp_path))
    monkeypatch.setattr(openssl, "sys", mac)
    for folder in "_HOMEBREW_ON_ARM", "_HOMEBREW_ON_INTEL", "_MACPORTS":
        monkeypatch.setattr(openssl, folder, str(tmp_path / "brew"))
    monkeypatch.setenv("SYNAPSE_ENGINE", "ladybug")
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "/usr/lib")
    assert openssl.environment() == {}
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libssl.3.dylib").touch()
    assert openssl.environment() == {"DYLD_FALLBACK_LIBRARY_PATH": f"/usr/lib:{tmp_path}/lib"}
    monkeypatch.setattr(engine, "load", None)
    project.save({"a.py": "def f(): ...\n"})
    assert project.index.cypher("MATCH (s:Symbol) RETURN count(s)").rows == ((2,),)
    (tmp_path / "lib").rename(tmp_path / "brew")
    assert openssl.environment() == {}


def test_an_engine_that_cannot_load_says_what_to_do(project):
    project.write({"a.py": ""})
    script = "import sys, synapse.cli; sys.modules['ladybug._lbug'] = None; synapse.cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "reindex"],
        cwd=project.root,
        env=os.environ | openssl.environment() | {"SYNAPSE_ENGINE": "ladybug"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "OpenSSL 3" in done.stderr and "SYNAPSE_ENGINE=kuzu" in done.stderr
