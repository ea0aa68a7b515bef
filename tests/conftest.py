"""Projects on disk, indexed with the real engines, grammars and git."""

import contextlib
import io
import json
import subprocess
from dataclasses import dataclass

import pytest
from hypothesis import settings

from synapse import Index
from synapse.cli import run
from tests.fixture import files
from tests.platforms import need

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Done:
    status: int
    out: str
    err: str


class Project:
    """A folder with an open `Index`."""

    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root
        self.index = Index.open(root)

    def write(self, sources):
        """Fixture text, or paths with their text, their bytes, or `None` to delete them."""
        for path, content in (files(sources) if isinstance(sources, str) else sources).items():
            target = self.root / path
            target.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                target.unlink()
            else:
                target.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def save(self, sources):
        """`write`, then reindex. Gives the report."""
        self.write(sources)
        return self.index.reindex()

    def git(self, *args):
        need("git")
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "commit.gpgsign=false", *args]
        done = subprocess.run(
            command, cwd=self.root, check=True, capture_output=True, encoding="utf-8"
        )
        return done.stdout

    def commit(self, message="change"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def cli(self, *args):
        """Run a command line in this process, from the project's root."""
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n"), io.StringIO()
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                status = run([str(arg) for arg in args])
            except SystemExit as exit:
                status = exit.code
        out.flush()
        return Done(status, out.buffer.getvalue().decode(), err.getvalue())

    def json(self, *args):
        done = self.cli(*args, "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)


@pytest.fixture
def projects(tmp_path):
    """Makes projects by name."""
    made = []

    def make(name):
        made.append(Project(tmp_path.resolve() / name))
        return made[-1]

    yield make
    for project in made:
        project.index.close()


@pytest.fixture
def project(projects):
    return projects("project")


@pytest.fixture(params=["ladybug", "kuzu"])
def engine(request, monkeypatch):
    """Runs a test on both engines."""
    monkeypatch.setenv("SYNAPSE_ENGINE", request.param)
    return request.param


@pytest.fixture
def with_git():
    """For a test that cannot be left half-way, as one whose server waits for `initialize`."""
    need("git")
