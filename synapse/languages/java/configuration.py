"""What Maven's and Gradle's build files say about which module can see which."""

import posixpath
import re

from synapse.facts.file import Declaration
from synapse.languages.nominal import projects
from synapse.languages.nominal.forms import BuildFile

_COMMENT = re.compile(r"/\*(?s:.*?)\*/|(?<!:)//.*")
_USED_PROJECT = re.compile(
    r"""\bproject\s*\(?\s*(?:path\s*[:=]\s*)?["']([^"']*)["']|\bprojects\.([\w.]+)"""
)
_CONFIGURES_OTHERS = re.compile(r"\b(?:subprojects|allprojects|configure)\b|\bproject\(.*\)\s*\{")
# Scripts, plugins of the build's own and further source folders may add anything.
_RUNS_MORE = re.compile(
    r"""\bapply\s*\(?\s*from\b|\bsrcDirs?\b|\bproject\s*\(\s*(?!["'\s]|path)|\balias\s*\("""
    r"""|\b(?:id|plugin)\s*[(:=]?\s*["'](?!(?:java[\w-]*|application|war|idea|eclipse|jacoco"""
    r"""|maven-publish|signing|checkstyle|groovy|org\.springframework\.boot)["'])[^"']*["']"""
    r"""(?!\)?\s*version\b)"""
)


def read_build(path: str, text: str) -> list[Declaration]:
    """The declarations of a `pom.xml` or a `build.gradle`. Raises `ValueError` for bad XML."""
    build = _maven(text) if path.endswith(".xml") else _gradle(path, text)
    return projects.declarations("java", path, build)


def _maven(text: str) -> BuildFile:
    from synapse.languages.nominal.xml import read_xml

    def texts(*paths: str) -> list[str]:
        return [(found.text or "").strip() for path in paths for found in root.iterfind(path)]

    root = read_xml(text)
    listed = "dependencies/dependency/artifactId"
    used = texts(listed, f"profiles/profile/{listed}", "parent/artifactId")
    names = [name.partition("${")[0] for name in texts("artifactId")]
    sources = texts(".//sourceDirectory", ".//testSourceDirectory", ".//sources/source")
    return BuildFile(
        names=tuple(names) or ("",),
        uses_names=tuple(name.partition("${")[0] for name in used),  # as in `core_${scala}`
        is_open=any(name.startswith("${") for name in used) or any(".." in s for s in sources),
    )


def _gradle(path: str, text: str) -> BuildFile:
    """A project is named after its folder, and `projects.coreData` means `core-data`."""
    text = _COMMENT.sub("", text)
    used = (re.split(r"[:.]", quoted or typed)[-1] for quoted, typed in _USED_PROJECT.findall(text))
    return BuildFile(
        names=(_plain(posixpath.basename(posixpath.dirname(path))),),
        uses_names=tuple(map(_plain, used)),
        names_are_local=True,
        applies_below=bool(_CONFIGURES_OTHERS.search(text)),
        is_open=bool(_RUNS_MORE.search(text)),
    )


def _plain(name: str) -> str:
    return ":" + re.sub(r"[-_]", "", name.lower())
