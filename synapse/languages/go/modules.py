"""From an import path to a package, by `go.mod`, `go.work` and vendor folders."""

import posixpath
import re
from collections.abc import Iterator

from synapse.facts.expressions import Special, form_of
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.languages.go.forms import Directive
from synapse.languages.go.vocabulary import FOLDER
from synapse.languages.paths import join, upward

_MODULE = "go:go.mod:"  # and a folder: the directives of its file
_WORKSPACE = "go:go.work:"
_HOMES = "go:module:"  # and a module path: the folders that have it
_NOT_HERE = ".."  # where a module is that the project does not hold
_STANDARD = re.compile(
    r"[^./]+$|(?:archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|index"
    r"|io|log|math|mime|net|os|path|regexp|runtime|sync|syscall|testing|text|time|unicode)/"
)
_TOKEN = re.compile(r'//.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!//|=>)[^\s()])+')


def read_configuration(path: str, text: str) -> list[Declaration]:
    """The directives of a `go.mod` or `go.work` that say where modules are."""
    folder = posixpath.dirname(path)
    scope = (_WORKSPACE if path.endswith(".work") else _MODULE) + folder
    found: list[Declaration] = []
    for line, verb, words in _lines(text):
        subject = words[0]
        if verb in ("module", "use") and len(words) != 1:
            raise ValueError(f"line {line}: `{verb}` takes one path")
        if verb == "module":
            found.append(Declaration(scope, verb, Special(Directive(subject))))
            found.append(Declaration(_HOMES + subject, "folder", Special(Directive(folder))))
        elif verb == "use":
            found.append(Declaration(scope, verb, Special(Directive(join(folder, subject)))))
        elif verb == "require":
            found.append(Declaration(scope, verb, Special(Directive(subject))))
        elif verb == "replace":
            if "=>" not in words[1:-1]:
                raise ValueError(f"line {line}: `replace` takes the form `old => new`")
            new = words[words.index("=>", 1) + 1].replace("\\", "/")
            home = join(folder, new) if _is_path(new) else _NOT_HERE
            found.append(Declaration(scope, verb, Special(Directive(subject, home))))
    return found


def find_package(world: World, folder: str, spec: str) -> tuple[str, str] | None:
    """The folder and the name of what code in `folder` imports, if the project has it."""

    def find() -> tuple[str, str] | None:
        for place in _places(world, folder, spec):
            if packages := world.declared_in(FOLDER + place):
                return place, max(packages, key=lambda name: (name != "main", len(packages[name])))
        return None

    return world.remember(("go:package", folder, spec), find)


def likely_folder(world: World, folder: str, spec: str) -> str | None:
    """The project's folder that an import seems to mean, although `find_package` finds none."""

    def find() -> str | None:
        above, modules = list(upward(folder)), list(upward(spec))
        required = {m for root in above for m in _subjects(world, _MODULE + root, "require")}
        if required.intersection(modules):
            return None
        names = spec.split("/")
        places = [
            join(home, spec[len(module) :].lstrip("/"))
            for module in modules
            for home in _subjects(world, _HOMES + module, "folder")
        ]
        places += (join(root, "/".join(names[at:])) for at in range(len(names)) for root in above)
        places.append("")  # the root's own name is not part of any path
        return next((p for p in places if world.declared(FOLDER + p, usual_name(spec))), None)

    return None if _STANDARD.match(spec) else world.remember(("go:likely", folder, spec), find)


def usual_name(spec: str) -> str:
    """The name that a package has by convention: `yaml` for `gopkg.in/go-yaml.v3`."""
    last = re.sub(r"(?<=.)/v(?:[2-9]|[1-9]\d+)$", "", spec).rpartition("/")[2]
    return re.sub(r"^go[-.]|[-.](?:go|v\d+)$|\W", "", last)


def _places(world: World, folder: str, spec: str) -> Iterator[str]:
    if _is_path(spec):
        yield join(folder, spec)
        return
    above = list(upward(folder))
    roots = [root for root in above if world.declared(_MODULE + root, "module")]
    if roots:
        homes = world.remember(("go:modules", roots[0]), lambda: _modules(world, roots))
        for module in upward(spec):
            if module in homes:
                yield join(homes[module], spec[len(module) :].lstrip("/"))
                if homes[module] != _NOT_HERE:
                    break
    for root in roots or above:
        yield join(root, f"vendor/{spec}")
    if not roots:  # a GOPATH, whole or from within its `src`
        yield from (join(root, spec) for root in above if posixpath.basename(root) == "src")
        if "." in spec.partition("/")[0]:
            yield spec


def _modules(world: World, roots: list[str]) -> dict[str, str]:
    """The folder of each module that the one at `roots[0]` can see. Later sources win."""
    own = roots[0]
    homes: dict[str, str] = {}
    for module in _subjects(world, _MODULE + own, "require"):
        if len(folders := _subjects(world, _HOMES + module, "folder")) == 1:
            homes[module] = folders[0]
    homes |= _named(world, roots[::-1])
    replacing, used = [_MODULE + own], []
    for folder in upward(own):
        if members := _subjects(world, _WORKSPACE + folder, "use"):
            if own in members:
                used = members
                replacing = [*(_MODULE + m for m in members), *replacing, _WORKSPACE + folder]
            break
    for scope in replacing:
        homes |= {each.subject: each.replacement for each in _directives(world, scope, "replace")}
    return homes | _named(world, [*used, own])


def _named(world: World, folders: list[str]) -> dict[str, str]:
    """The modules in `folders`. The packages of the standard library have no prefix."""
    return {
        "" if module == "std" else module: folder
        for folder in folders
        for module in _subjects(world, _MODULE + folder, "module")
    }


def _subjects(world: World, scope: str, verb: str) -> list[str]:
    return [directive.subject for directive in _directives(world, scope, verb)]


def _directives(world: World, scope: str, verb: str) -> list[Directive]:
    forms = (form_of(declaration.value, Directive) for declaration in world.declared(scope, verb))
    return [directive for directive in forms if directive]


def _lines(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """The number, the verb and the other words of each directive."""
    block = ""
    for number, line in enumerate(text.split("\n"), 1):
        words = [word.strip('"`') for word in _TOKEN.findall(line) if not word.startswith("//")]
        if not words or words[1:] == ["(", ")"]:
            continue
        if block and words == [")"]:
            block = ""
        elif block:
            yield number, block, words
        elif words[1:] == ["("]:
            block = words[0]
        elif len(words) == 1:
            raise ValueError(f"line {number}: nothing follows {words[0]!r}")
        else:
            yield number, words[0], words[1:]
    if block:
        raise ValueError(f"the `{block}` block is never closed")


def _is_path(spec: str) -> bool:
    return spec.partition("/")[0] in (".", "..")
