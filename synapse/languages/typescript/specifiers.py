"""From a module specifier to a file of the project, as Node, bundlers and `tsc` would go."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from synapse.facts.expressions import OUTSIDE, Outside, Scope, form_of
from synapse.facts.language import World
from synapse.languages.libraries import Libraries
from synapse.languages.typescript.forms import PathMapping, Setting
from synapse.languages.typescript.names import PACKAGES
from synapse.model.ids import module_id

LIBRARIES = Libraries("typescript")

_ENDINGS = ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue"
_SOURCES = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_OUTPUT = re.compile(r"(?:(?:dist|build|lib|out|esm?|cjs|umd|types|dts|modern|legacy)(?:-\w+)?/)+")
_OUTPUT_ENDING = re.compile(r"(?:\.(?:d|min|esm?|cjs|umd))*\.[cm]?[jt]sx?$")
_SAMPLES = re.compile(r"(?:^|/)_*(?:tests?|fixtures?|mocks?|examples?|node_modules)_*/")
_OWN_FOLDER = "${configDir}"  # that of the extending file, wherever it is written
_MOST_CONFIGURATIONS = 32

Words = tuple[str, ...]


def find_module(world: World, folder: str, spec: str) -> Scope | Outside | None:
    """What `spec` means in `folder`. A relative path that leads nowhere is unknown."""
    spec = spec.partition("?")[0]
    if spec in (".", "..") or spec.startswith(("./", "../")):
        file = _file_or_folder(world, _join(folder, spec), only_folder=spec.endswith(("/", ".")))
        return Scope(file, module_id(file)) if file else None
    if spec.startswith("node:"):
        return OUTSIDE
    file = _aliased(world, folder, spec) or _in_package(world, folder, spec)
    if file:
        return Scope(file, module_id(file))
    stub = LIBRARIES.exactly(spec)
    return Scope(stub.path) if stub else OUTSIDE


def package_of(world: World, folder: str) -> str:
    """The nearest `package.json`."""
    return _first(_manifests(world, folder))


def depends_on(world: World, folder: str, packages: Words) -> bool:
    """Whether the package of `folder`, or one around it, lists one of `packages`."""
    return any(
        _words(world, manifest, f"needs {package}")
        for manifest in _manifests(world, folder)
        for package in packages
    )


def is_dependency(world: World, folder: str, spec: str) -> bool:
    """Whether `spec` is one word, as Node's modules are, or in a package that is installed."""
    name, _ = _split(spec)
    needs = (_words(world, manifest, f"needs {name}") for manifest in _manifests(world, folder))
    if version := next(filter(None, needs), None):
        return not version[0].startswith(("workspace:", "file:", "link:"))
    return spec.startswith(("node:", "fs/")) or spec.replace("_", "").isalnum()


def _aliased(world: World, folder: str, spec: str) -> str:
    """By `paths` and `baseUrl`."""
    for chain in world.remember(("tsconfig", folder), lambda: _configurations(world, folder)):
        base = _folder_option(world, chain, "baseUrl")
        places = []
        if owner := next((path for path in chain if world.declared(path, "paths")), ""):
            start = posixpath.dirname(owner) if base is None else base
            for target in _match(world, owner, "paths", spec):
                here = posixpath.dirname(chain[0]) if _OWN_FOLDER in target else start
                places.append(_join(here, target.replace(_OWN_FOLDER, ".")))
        if base is not None:
            places.append(_join(base, spec))
        if file := _first(_file_or_folder(world, place) for place in places):
            return file
    return ""


def _configurations(world: World, folder: str) -> list[list[str]]:
    """The nearest configuration and those beside it that it refers to, each with its bases."""
    for above in _upward(folder):
        for name in "tsconfig.json", "jsconfig.json":
            if world.has_file(path := _join(above, name)):
                referred = (_join(above, word) for word in _words(world, path, "references"))
                beside = [
                    p for p in referred if posixpath.dirname(p) == above and world.has_file(p)
                ]
                return [_chain(world, each) for each in (path, *beside)]
    return []


def _chain(world: World, path: str) -> list[str]:
    """`path` and what it extends, in the order in which their options win."""
    chain: list[str] = []
    pending = [path]
    while pending and len(chain) < _MOST_CONFIGURATIONS:
        if (path := pending.pop()) in chain:
            continue
        chain.append(path)
        folder = posixpath.dirname(path)
        for spec in _words(world, path, "extends"):
            base = _join(folder, spec)
            if not spec.startswith("."):
                name, rest = _split(spec)
                if not (manifest := _manifest(world, folder, name)):
                    continue
                base = _join(posixpath.dirname(manifest), rest)
            forms = base, base + ".json", _join(base, "tsconfig.json")
            pending += [form for form in forms if world.has_file(form)][:1]
    return chain


def _folder_option(world: World, chain: list[str], key: str) -> str | None:
    for path in chain:
        for value in _words(world, path, key):
            home = posixpath.dirname(chain[0] if _OWN_FOLDER in value else path)
            return _join(home, value.replace(_OWN_FOLDER, "."))
    return None


def _in_package(world: World, folder: str, spec: str) -> str:
    """By `imports` of the own package, or `exports` and `main` of a package of the workspace."""
    if spec.startswith("#"):
        manifest = _first(_manifests(world, folder))
        targets = _match(world, manifest, "imports", spec) if manifest else []
        return _first(_source(world, posixpath.dirname(manifest), target) for target in targets)
    name, rest = _split(spec)
    if not (manifest := _manifest(world, folder, name)):
        return ""
    targets = _match(world, manifest, "exports", f"./{rest}" if rest else ".")
    if rest:
        targets += rest, f"src/{rest}"
    else:
        targets += *_words(world, manifest, "main"), "index", "src/index"
    return _first(_source(world, posixpath.dirname(manifest), target) for target in targets)


def _manifest(world: World, folder: str, name: str) -> str:
    """The `package.json` of the project's package `name`, if that is what `folder` would get."""
    homes = [words[0] for words in _settings(world, PACKAGES + name, "home")]
    if not homes:
        return ""
    above = list(_manifests(world, folder))
    needs = [(path, words) for path in above if (words := _words(world, path, f"needs {name}"))]
    needer, (version, *_) = needs[0] if needs else ("", ("*",))
    if version.startswith(("file:", "link:")):
        linked = _join(posixpath.dirname(needer), f"{version[5:]}/package.json")
        return linked if linked in homes else ""
    if own := _first(path for path in above if path in homes):
        return own
    for root in above:
        if patterns := _words(world, root, "workspaces"):
            return _first(home for home in homes if _is_workspace(root, patterns, home))
    # pnpm lists its packages elsewhere, and links those whose version is asked for.
    published = [home for home in homes if not _SAMPLES.search(home)]
    if published or ":" not in version:
        homes = published
    if len(homes) != 1:
        return ""
    linked_anyway = version == "*" or version.startswith("workspace:")
    matches = version.lstrip("^~") in _words(world, homes[0], "version")
    return homes[0] if linked_anyway or matches else ""


def _is_workspace(root: str, patterns: Words, manifest: str) -> bool:
    home, member = posixpath.dirname(manifest), False
    for pattern in patterns:
        glob = _join(posixpath.dirname(root), pattern.removeprefix("!"))
        if fnmatchcase(home, glob) and ("**" in glob or home.count("/") == glob.count("/")):
            member = not pattern.startswith("!")
    return member


def _source(world: World, home: str, target: str) -> str:
    """The file of a package's entry point. Built output stands for the source that it is from."""
    path, places = _join(home, target), []
    stem = _OUTPUT_ENDING.sub("", path)
    if world.has_file(configuration := _join(home, "tsconfig.json")):
        chain = _chain(world, configuration)
        out, root = (_folder_option(world, chain, key) for key in ("outDir", "rootDir"))
        if out and stem.startswith(out + "/"):
            places.append(_join(_join(home, "src") if root is None else root, stem[len(out) + 1 :]))
    relative = _OUTPUT_ENDING.sub("", posixpath.normpath(target))
    guesses = []
    if output := _OUTPUT.match(relative + "/"):
        rest = relative[output.end() :]
        places.append(_join(home, f"src/{rest}"))
        guesses = [_join(home, f"{source}/{rest}") for source in (".", "source", "lib")]
    return _first(
        _file(world, place) or _index(world, place) for place in (*places, path, *guesses)
    )


def _file_or_folder(world: World, path: str, only_folder: bool = False) -> str:
    if not only_folder and (file := _file(world, path)):
        return file
    if world.has_file(manifest := _join(path, "package.json")):
        entries = (_source(world, path, entry) for entry in _words(world, manifest, "main"))
        if file := _first(entries):
            return file
    return _index(world, path)


def _file(world: World, path: str) -> str:
    stem, ending = posixpath.splitext(path)
    forms = [stem + source for source in _SOURCES.get(ending, ())]
    if not forms and ending in (*_ENDINGS, ".svelte"):
        forms.append(path)
    forms += [path + each for each in _ENDINGS]
    return _first(form for form in forms if world.has_file(form))


def _index(world: World, folder: str) -> str:
    return _file(world, _join(folder, "index"))


def _match(world: World, path: str, key: str, spec: str) -> list[str]:
    """The targets of the pattern that is `spec`, else of the one with the longest prefix."""
    best, longest = [], -1
    for declaration in world.declared(path, key):
        if not (mapping := form_of(declaration.value, PathMapping)):
            continue
        pattern, targets = mapping.pattern, mapping.targets
        if pattern == spec:
            return list(targets)
        before, star, after = pattern.partition("*")
        rest = spec[len(before) :]
        if star and len(before) > longest and spec.startswith(before) and rest.endswith(after):
            best = [target.replace("*", rest.removesuffix(after)) for target in targets]
            longest = len(before)
    return best


def _settings(world: World, scope: str, key: str) -> list[Words]:
    settings = (form_of(each.value, Setting) for each in world.declared(scope, key))
    return [setting.texts for setting in settings if setting]


def _words(world: World, scope: str, key: str) -> Words:
    return next(iter(_settings(world, scope, key)), ())


def _split(spec: str) -> tuple[str, str]:
    """The package that `spec` names, and the path inside it."""
    parts = spec.split("/")
    length = 2 if spec.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def _manifests(world: World, folder: str) -> Iterator[str]:
    return filter(world.has_file, (_join(above, "package.json") for above in _upward(folder)))


def _upward(folder: str) -> Iterator[str]:
    while folder.strip("/"):
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def _first(paths: Iterable[str]) -> str:
    return next(filter(None, paths), "")


def _join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined
