"""Project files, which say how far a `global using` reaches and may add their own."""

import posixpath
import re

from synapse.facts.expressions import OUTSIDE, Of, Special
from synapse.facts.file import Declaration
from synapse.languages.csharp.dialect import GLOBAL_USINGS, PROJECTS
from synapse.languages.nominal.forms import DottedName, Namespace, TypeName
from synapse.languages.nominal.vocabulary import NESTED, OPENED, STATIC

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_USING = re.compile(r"<Using\s([^<>]*)>")
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*["']([^"']*)["']""")


def read_project(path: str, text: str) -> list[Declaration]:
    """What a `.csproj` declares."""
    text = _COMMENT.sub("", text)
    if "<Project" not in text:
        raise ValueError("not an MSBuild project: it has no <Project> element")
    scope = GLOBAL_USINGS + path
    declarations = [Declaration(PROJECTS + posixpath.dirname(path), "exists", OUTSIDE)]
    for using in _USING.findall(text):
        attributes = dict(_ATTRIBUTE.findall(using))
        for name in filter(None, map(str.strip, attributes.get("Include", "").split(";"))):
            whole = tuple(name.split("."))
            if alias := attributes.get("Alias"):
                declarations.append(
                    Declaration(scope, NESTED + alias, Special(DottedName("", whole)))
                )
            elif attributes.get("Static", "").lower() == "true":
                declarations.append(Declaration(scope, STATIC, Of(Special(TypeName("", whole)))))
            else:
                declarations.append(Declaration(scope, OPENED, Special(Namespace((name,)))))
    if len(declarations) > 1:
        declarations.append(Declaration(GLOBAL_USINGS, path, OUTSIDE))
    return declarations
