"""Which of the project's own packages a name means, if any."""

import posixpath
import re

from synapse.facts.expressions import form_of
from synapse.facts.language import World
from synapse.languages.paths import join, upward
from synapse.languages.typescript.names import PACKAGES
from synapse.languages.typescript.resolution.settings import (
    Words,
    first,
    manifests,
    matches,
    settings,
    words,
)
from synapse.languages.yaml.forms import Listed

_SAMPLES = re.compile(r"(?:^|/)_*(?:tests?|fixtures?|mocks?|examples?|node_modules)_*/")
_LINK = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.))(.*)")
_OTHER_NAME = re.compile(r"(workspace:|npm:)(@?[^@]+)@(.*)")


def split(spec: str) -> tuple[str, str]:
    """The package that `spec` names, and the path inside it."""
    parts = spec.split("/")
    length = 2 if spec.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def find_manifest(world: World, folder: str, name: str) -> str:
    """The `package.json` of the project's package that `folder` would get for `name`."""
    above = list(manifests(world, folder))
    needs = ((path, asked[0]) for path in above if (asked := words(world, path, f"needs {name}")))
    needer, version = next(needs, ("", "*"))
    if link := _LINK.fullmatch(version):
        linked = join(posixpath.dirname(needer), f"{link[1]}/package.json")
        return linked if world.has_file(linked) else ""
    if other := _OTHER_NAME.fullmatch(version):
        protocol, name, version = other.groups()
        if protocol == "npm:":
            return ""
        version = protocol + version
    homes = [home for (home,) in settings(world, PACKAGES + name, "home")]
    if not homes:
        return ""
    if own := first(path for path in above if path in homes):
        return own
    for root in upward(folder):
        if patterns := _pnpm_patterns(world, root):
            members = [home for home in homes if _is_member(root, patterns, home)]
            return _asked_for(world, members, version)
        if patterns := words(world, join(root, "package.json"), "workspaces"):
            return first(home for home in homes if _is_member(root, patterns, home))
    published = [home for home in homes if not _SAMPLES.search(home)]
    return _asked_for(world, published if published or ":" not in version else homes, version)


def is_dependency(world: World, folder: str, spec: str) -> bool:
    """Whether `spec` is one word, as Node's modules are, or in a package that is installed."""
    name, _ = split(spec)
    needs = (words(world, manifest, f"needs {name}") for manifest in manifests(world, folder))
    if version := next(filter(None, needs), None):
        return not version[0].startswith(("workspace:", "file:", "link:", "portal:"))
    return spec.startswith(("node:", "fs/")) or spec.replace("_", "").isalnum()


def _asked_for(world: World, homes: list[str], version: str) -> str:
    """The only one of `homes`, unless another version of it is asked for."""
    if len(homes) != 1:
        return ""
    takes_any = version == "*" or version.startswith("workspace:")
    fits = version.lstrip("^~") in words(world, homes[0], "version")
    return homes[0] if takes_any or fits else ""


def _pnpm_patterns(world: World, root: str) -> Words:
    declarations = world.declared(join(root, "pnpm-workspace.yaml"), "packages")
    listed = form_of(declarations[0].value, Listed) if declarations else None
    return (".", *listed.texts) if listed else ()


def _is_member(root: str, patterns: Words, manifest: str) -> bool:
    member = False
    for pattern in patterns:
        if matches(join(root, pattern.removeprefix("!") + "/package.json"), manifest):
            member = not pattern.startswith("!")
    return member
