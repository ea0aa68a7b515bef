"""Where a `use` that does not resolve seems to lead, going by the names of files alone.

That happens where a macro declares a module, and in builds that Cargo does not describe.
"""

import posixpath
from collections.abc import Sequence

from synapse.facts.expressions import Scope, form_of
from synapse.facts.language import World
from synapse.languages.paths import folders_above
from synapse.languages.rust import crates
from synapse.languages.rust.forms import Foreign, Use
from synapse.languages.rust.paths import imported
from synapse.languages.rust.vocabulary import file_of_scope


def likely_place(world: World, use: Use) -> str:
    """A file or a folder of the project; "" if `use` resolves, or is of a dependency."""
    found = imported(world, use)
    if not all(form_of(each.value, Foreign) for each in found):
        return ""
    first, *rest = use.segments
    if not first or (found and crates.is_dependency(world, use.scope, first)):
        return ""
    if first in ("crate", "self", "super") or not found:
        return _in_own_crate(world, use)
    for folder in folders_above(file_of_scope(use.scope)):
        for name in first, first.replace("_", "-"):
            source = posixpath.join(folder, name, "src")
            if world.has_file(f"{source}/lib.rs"):
                return _module_below(world, source, rest) or source
    return _in_own_crate(world, use)


def _in_own_crate(world: World, use: Use) -> str:
    """The module that is named by the first segment which leads to none."""
    for at in range(len(use.segments)):
        found = imported(world, Use(use.scope, use.segments[: at + 1]))
        if not any(type(each.value) is Scope for each in found):
            break
    file = file_of_scope(use.scope)
    holders = [d.value for d in imported(world, Use(use.scope, use.segments[:at] or ("self",)))]
    files = [file_of_scope(holder.key) for holder in holders if type(holder) is Scope] or [file]
    folders = [_folder_of_children(each) for each in files]
    if at and files == [file]:  # no `mod` is seen to lead here, so its crate's root is not known
        folders += folders_above(file)
    return next(filter(None, (_module_below(world, f, use.segments[at:]) for f in folders)), "")


def _module_below(world: World, folder: str, segments: Sequence[str]) -> str:
    """The innermost module's file, or its folder if it has one: it may pass on what is there."""
    place = ""
    for segment in segments:
        folder = posixpath.join(folder, segment)
        if world.has_file(f"{folder}/mod.rs"):
            place = folder
        elif world.has_file(f"{folder}.rs"):
            place = f"{folder}.rs"
        else:
            break
    return place


def _folder_of_children(file: str) -> str:
    folder, name = posixpath.split(file)
    return folder if name in ("lib.rs", "main.rs", "mod.rs") else file.removesuffix(".rs")
