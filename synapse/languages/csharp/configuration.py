"""MSBuild's files: which projects a project sees, and the `global using`s that it adds."""

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING

from synapse.facts.expressions import OUTSIDE, Of, Special
from synapse.facts.file import Declaration
from synapse.languages.csharp.dialect import GLOBAL_USINGS
from synapse.languages.nominal import projects
from synapse.languages.nominal.forms import BuildFile, DottedName, Namespace, TypeName
from synapse.languages.nominal.vocabulary import NESTED, OPENED, STATIC

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_OWN_FOLDER = "$(MSBuildThisFileDirectory)"


def read_project(path: str, text: str) -> list[Declaration]:
    """What a `.csproj` or a `Directory.Build.props` declares."""
    from synapse.languages.nominal.xml import read_xml

    root = read_xml(text)
    if root.tag != "Project":
        raise ValueError("not an MSBuild project: it has no <Project> element")
    declarations = projects.declarations("csharp", path, _build(path, root))
    if usings := list(_usings(GLOBAL_USINGS + path, root)):
        declarations += [*usings, Declaration(GLOBAL_USINGS, path, OUTSIDE)]
    return declarations


def _build(path: str, root: "Element") -> BuildFile:
    """A project whose path has a property in it is sought by its name, and so is a package."""

    def beside(written: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), written))

    referenced, compiled = _included(root, "ProjectReference"), _included(root, "Compile")
    vague = [_stem(each) for each in referenced if "$(" in each or "*" in each]
    packages = _included(root, "PackageReference") + _included(root, "Reference")
    imported = [each.get("Project", "") for each in root.iter("Import") if not each.get("Sdk")]
    is_project = path.endswith(".csproj")
    assembly = [each.text or "" for each in root.iter("AssemblyName")]
    return BuildFile(
        names=(_stem(path), *assembly) if is_project else (),
        uses_names=(*vague, *(package.partition(",")[0] for package in packages)),
        uses_folders=tuple(posixpath.dirname(beside(each)) for each in referenced),
        borrowed=tuple(beside(each).replace("**/", "*") for each in compiled if ".." in each),
        applies_below=not is_project,
        is_open=any("$(" in each or "*" in each for each in vague)
        or any("$(" in each for each in compiled)
        or any("Microsoft." not in each and "Directory.Build" not in each for each in imported),
    )


def _usings(scope: str, root: "Element") -> Iterator[Declaration]:
    for using in root.iter("Using"):
        for name in _items(using):
            whole = tuple(name.split("."))
            if alias := using.get("Alias"):
                yield Declaration(scope, NESTED + alias, Special(DottedName("", whole)))
            elif using.get("Static", "").lower() == "true":
                yield Declaration(scope, STATIC, Of(Special(TypeName("", whole))))
            else:
                yield Declaration(scope, OPENED, Special(Namespace((name,))))


def _included(root: "Element", tag: str) -> list[str]:
    written = (item for element in root.iter(tag) for item in _items(element))
    return [item.replace("\\", "/").replace(_OWN_FOLDER, "./") for item in written]


def _items(element: "Element") -> list[str]:
    return [item.strip() for item in element.get("Include", "").split(";") if item.strip()]


def _stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".csproj")
