"""Real code from package registries, unpacked once into a cache.

A corpus is a name from `CORPORA`, a folder, or `pypi:REQUIREMENT`, `npm:PACKAGE[:KEPT,...]`,
`sdist:REQUIREMENT:FOLDER[:KEPT,...]` or `deb:PACKAGE:GLOB[!FOLDER_IN_ZIP]`.
"""

import re
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CACHE = Path.home() / ".cache" / "synapse-corpora"
_JDK = "openjdk-17-source=17.0.19+10-1~deb12u2"
CORPORA = {
    "django": "pypi:django==5.2",
    "flask": "pypi:flask==3.1.0",
    "rxjs": "npm:rxjs@7.8.1",
    "effect": "npm:effect@3.12.0",
    "gin": "deb:golang-github-gin-gonic-gin-dev:usr/share/gocode/src/github.com/gin-gonic/gin",
    "gostd": "deb:golang-1.19-src:usr/share/go-1.19/src",
    "regex": "deb:librust-regex-dev:usr/share/cargo/registry/regex-*",
    "jshell": f"deb:{_JDK}:usr/lib/jvm/openjdk-17/lib/src.zip!jdk.jshell",
    "pythonnet": "sdist:pythonnet==3.0.5:src/runtime",
    "libuv": "sdist:uvloop==0.21.0:vendor/libuv:src,include",
    "libsass": "sdist:libsass==0.23.0:libsass:src,include",
    "djangodb": "sdist:django==5.2:.:django/__init__.py,django/db,django/utils",
    "less": "npm:less@2.7.3:lib,index.js,package.json",
    "lua": "deb:librust-lua52-sys-dev:usr/share/cargo/registry/lua52-sys-*/lua",
    "googletest": "deb:googletest:usr/src/googletest",
}


def corpus(name: str) -> Path:
    """The folder of a corpus. Leave it as it is: `scratch_copy` gives one to change."""
    spec = CORPORA.get(name, name)
    registry, _, package = spec.partition(":")
    unpack = {"pypi": _wheel, "sdist": _sdist, "npm": _npm, "deb": _deb}.get(registry)
    if unpack is None:
        if not Path(name).is_dir():
            raise SystemExit(f"{name} is no folder, registry spec, or one of {', '.join(CORPORA)}")
        return Path(name)
    folder = CACHE / re.sub(r"\W+", "-", spec)
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            unpack(package, Path(scratch)).rename(folder)
    return folder


@contextmanager
def scratch_copy(name: str, copies: int = 1) -> Iterator[Path]:
    """A temporary project with the corpus in it; several `copies` go in a folder each."""
    skip = shutil.ignore_patterns(".git", ".synapse")
    with tempfile.TemporaryDirectory(prefix="synapse-") as scratch:
        root = Path(scratch).resolve()
        for number in range(copies):
            target = root / f"copy{number}" if copies > 1 else root
            shutil.copytree(corpus(name), target, symlinks=True, ignore=skip, dirs_exist_ok=True)
        yield root


def _run(scratch: Path, *command: str) -> None:
    subprocess.run(command, cwd=scratch, check=True, capture_output=True)


def _wheel(package: str, scratch: Path) -> Path:
    pip = shutil.which("pip") or "pip3"
    _run(scratch, pip, "download", "--no-deps", "--only-binary=:all:", package)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        wanted = [n for n in wheel.namelist() if not re.search(r"\.dist-info/|\.[mp]o$", n)]
        wheel.extractall(scratch / "tree", wanted)
    return scratch / "tree"


def _sdist(spec: str, scratch: Path) -> Path:
    requirement, folder, *kept = spec.split(":")
    source_only = f"--no-binary={requirement.partition('==')[0]}"
    _run(scratch, shutil.which("pip") or "pip3", "download", "--no-deps", source_only, requirement)
    archive = next(scratch.glob("*.tar.*"))
    (scratch / "tree").mkdir()
    _run(scratch / "tree", "tar", "xf", str(archive), "--strip-components=1", "--no-same-owner")
    if not kept:
        return scratch / "tree" / folder
    for name in kept[0].split(","):
        (scratch / "kept" / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / "tree" / folder / name).rename(scratch / "kept" / name)
    return scratch / "kept"


def _npm(spec: str, scratch: Path) -> Path:
    package, _, kept = spec.partition(":")
    paths = [f"package/{path}" for path in (kept or "src,package.json").split(",")]
    _run(scratch, "npm", "pack", "--ignore-scripts", package)
    archive = next(scratch.glob("*.tgz")).name
    _run(scratch, "tar", "xzf", archive, *paths)
    return scratch / "package"


def _deb(spec: str, scratch: Path) -> Path:
    package, inside = spec.split(":", 1)
    _run(scratch, "apt-get", "download", package)
    _run(scratch, "dpkg-deb", "-x", next(scratch.glob("*.deb")).name, "tree")
    pattern, _, folder = inside.partition("!")
    found = next((scratch / "tree").glob(pattern))
    if not folder:
        return found
    with zipfile.ZipFile(found) as archive:
        wanted = [name for name in archive.namelist() if name.startswith(f"{folder}/")]
        archive.extractall(scratch / "zip", wanted)
    return scratch / "zip" / folder
