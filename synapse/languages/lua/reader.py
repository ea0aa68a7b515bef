"""The reader of Lua: its grammar and its table."""

import re

from synapse.facts.file import PRELUDE
from synapse.facts.untyped import Untyped, member_lists
from synapse.languages.declarative.captures import Handler
from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.lua import assignments, tables, values
from synapse.languages.lua.grammar import GRAMMAR
from synapse.languages.lua.rules import LuaMembers, LuaRules, read_rockspec
from synapse.languages.lua.walker import LuaWalker

_TEST_FILES = r"[_.](?:spec|test)\.lua$|(?:^|/)(?:specs?/|tests?/|test_[^/]*$)"
_BUILTINS = """
_G _ENV _VERSION arg assert collectgarbage dofile error getfenv getmetatable ipairs load loadfile
loadstring module next pairs pcall print rawequal rawget rawlen rawset require select setfenv
setmetatable tonumber tostring type unpack warn xpcall
"""
_STRINGS_AND_FILES = """
byte find format gmatch gsub len lower match rep reverse sub upper

close flush lines read seek setvbuf write
"""

LUA = Dialect(
    name="lua",
    builtins=frozenset(_BUILTINS.split()),
    line_comment="--",
    constructor="init",
    test_files=_TEST_FILES,
    untyped=Untyped(
        name="lua",
        files=re.compile(r"\.lua$"),
        test_files=re.compile(_TEST_FILES),
        standard_scope=PRELUDE + "lua",
        builtin_types=member_lists(_STRINGS_AND_FILES),
        literal_types=1,
        storing={},
        registering=(),
        constructor="init",
    ),
)

_READERS: dict[str, Handler] = {
    "definition.function": assignments.read_function,
    "definition.group": values.read_busted,
    "definition.step": values.read_busted,
    "bind.assignment": assignments.read_assignment,
    "bind.loop": values.read_loop,
    "import.file": values.read_require,
    "value.call": values.read_call,
    "value.entry": values.read_entry,
    "value.insertion": tables.read_insertion,
    "value.metatable": tables.read_metatable,
    "value.name": values.read_name,
    "value.return": values.read_return,
    "value.table": tables.read_table,
}

LANGUAGES = {
    "lua": QueryLanguage(
        LUA,
        GRAMMAR,
        readers=_READERS,
        walker=LuaWalker,
        rules=LuaRules(LUA, LuaMembers(LUA)),
        configure=read_rockspec,
    )
}
