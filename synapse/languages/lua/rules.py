"""Where Lua finds a module, and a table's members."""

import posixpath
import re
from collections.abc import Sequence

from synapse.facts.expressions import OUTSIDE, Call, Import, Outside
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.facts.values import Class, Closure, Env, Instance, Value, options, several
from synapse.languages.declarative.dialect import ITEM
from synapse.languages.declarative.members import Members
from synapse.languages.declarative.rules import QueryRules
from synapse.languages.lua.walker import ENTRY, LIBRARIES, TYPE
from synapse.languages.paths import folders_above

_LISTED = "lua:modules"  # the scope of those that a rockspec lists
_LISTING = re.compile(r"""([\w.-]+)["']?\s*\]?\s*=\s*["']([^"']+\.lua)["']""")
_SOURCE_FOLDERS = "", "lua", "src", "lib"


def read_rockspec(path: str, text: str) -> list[Declaration]:
    """The file of each module. Rockspecs in a folder of their own mean the folder above."""
    return [Declaration(_LISTED, name, Import(path, file)) for name, file in _LISTING.findall(text)]


class LuaMembers(Members):
    """A table may be given one member several times, as under `if` and `else`."""

    def find(self, world: World, owner: Class | Instance, name: str) -> Value:
        receiver = Instance(owner.type)
        ancestors = self.lineage(world, receiver)
        for ancestor in ancestors:
            if type(ancestor) is Instance:
                found = self.own(world, ancestor, receiver, name)
                # What other files put in place of a member is most often a test's stand-in.
                if own := found[: len(world.declared(ancestor.type.scope, name))] or found:
                    return several(own)
        if name == "new" and type(owner) is Class:  # as class libraries provide it
            return owner
        return OUTSIDE if OUTSIDE in ancestors else None


class LuaRules(QueryRules):
    """`package.path` is not known, so the usual folders are tried, from the root down."""

    def paths(self, world: World, origin: str, spec: str) -> Sequence[str]:
        above = list(folders_above(origin))
        if spec.endswith(".lua"):
            path = spec if spec.startswith(("./", "../")) else spec.lstrip(".")
            return [posixpath.join(folder, path) for folder in above]
        stem = spec.lstrip("./").replace(".", "/")
        if spec.startswith("."):
            roots = [origin.removesuffix(".lua"), *above]
        else:
            roots = [posixpath.join(a, each) for a in reversed(above) for each in _SOURCE_FOLDERS]
        listed = [
            posixpath.join(folder, each.value.spec)
            for each in world.declared(_LISTED, spec)
            if type(each.value) is Import
            for folder in folders_above(each.value.origin)
        ]
        usual = [
            posixpath.join(root, stem + end) for root in roots for end in (".lua", "/init.lua")
        ]
        return [path for path in (*listed, *usual) if path != origin]

    def in_package(self, world: World, package: str, name: str) -> Value:
        """A global that no file sets is the host's, as `vim` and `ngx` are."""
        if name.startswith(TYPE) or world.declared(self.dialect.named(name), package):
            return super().in_package(world, package, name)
        return OUTSIDE

    def is_foreign(self, world: World, origin: str, spec: str) -> bool:
        return spec in LIBRARIES or spec in ("ffi", "bit", "jit")

    def select(self, world: World, callee: Value, call: Call, env: Env | None) -> Value:
        """Any function takes any arguments, so they do not tell which one a variable holds."""
        return several(world.choose(each, call, env) for each in options(callee))

    def step(self, world: World, value: Value, name: str) -> Value:
        items = options(world.member(value, ITEM))
        return several(each for each in items if type(each) is not Outside)

    def guess_step(self, world: World, value: Value, name: str) -> Value:
        """A key that is computed may pick any of a table's functions."""
        if name == ENTRY or not isinstance(value, Class | Instance):
            return self.step(world, value, name)
        keys = world.declared_in(value.type.scope)
        members = (each for key in keys for each in options(world.member(value, key)))
        return several([self.step(world, value, name), *(m for m in members if type(m) is Closure)])

    def implies_import(self, origin: str, used: str) -> bool:
        return False
