import pytest

from synapse.languages.notations import notation
from tests.fixture import derive


def names(found):
    return {symbol.split(":")[1] for symbol in found}


def test_symbols():
    graph = derive("""
        --- cart.lua
        local tax = require "tax"
        local insert, LIMIT = table.insert, 3
        local M = { rates = { flat = function() end } }
        local later

        ---Adds an item.
        -- @param item what to add
        function M.add(item,
                       count) -- twice
          local function check() end
        end
        --[[ Takes one out. ]]
        M.remove = function() end
        M["clear"] = function() end
        M.Line = {}
        function M.Line:total() end
        function later() end
        function main() end
        return function() end
    """)
    assert [each.partition(":")[2] for each in graph.symbols] == [
        "<module>:module",
        "LIMIT:constant",
        "M:variable",
        "M.rates.flat:method",
        "M.add:method",
        "M.add.check:function",
        "M.remove:method",
        "M.clear:method",
        "M.Line:class",
        "M.Line.total:method",
        "later:function",
        "main:function",
        "default:function",
    ]
    add = graph.symbols["cart.lua:M.add:method"]
    assert (add.signature, add.doc) == ("function M.add(item, count)", "Adds an item.")
    assert graph.symbols["cart.lua:M.remove:method"].doc == "Takes one out."
    assert "entry" in graph.symbols["cart.lua:main:function"].tags
    assert graph.targets("cart.lua:M.Line.total:method", "MEMBER_OF") == {"cart.lua:M.Line:class"}


def test_modules_and_scopes():
    graph = derive("""
        --- shop-1.0-1.rockspec
        build = { modules = { ["shop.coin"] = "money/coins.lua" } }
        --- money/coins.lua
        local function round() end
        return { round = round }
        --- lua/shop/init.lua
        local M = { tax = require((...) .. ".tax") }
        function M.open() end
        function announce() end
        return M
        --- lua/shop/tax.lua
        return function() end
        --- decoy.lua
        local M = {}
        function M.open() end
        local function announce() end
        function print() end
        function hidden() end
        return M
        --- main.lua
        local shop = require("shop")
        local round = require "shop.coin".round
        local ok, again = pcall(require, "shop")
        local odd
        local function even() return odd() end
        function odd() return even() end
        local function run(hidden)
          shop.open() shop.tax() round() announce() print() hidden()
          do local shop = {} shop.open() end
        end
        local function retry() again.open() table.sort({}, even) end
    """)
    assert graph.targets("main.lua:run:function") == {
        "lua/shop/init.lua:M.open:method",
        "lua/shop/tax.lua:default:function",
        "money/coins.lua:round:function",
        "lua/shop/init.lua:announce:function",
    }
    assert graph.targets("main.lua:retry:function") == {"lua/shop/init.lua:M.open:method"}
    assert "even" in names(graph.targets("main.lua:retry:function", "REFERENCES"))
    assert graph.targets("main.lua:even:function") == {"main.lua:odd:function"}
    imported = graph.targets("main.lua:<module>:module", "IMPORTS")
    assert imported == {"lua/shop/init.lua:<module>:module", "money/coins.lua:<module>:module"}


CLASSES = """
    --- base.lua
    local Log = {}
    Log.__index = Log
    function Log:note() end
    local Base = {}
    Base.__index = Base
    function Base:new()
      local made = { log = setmetatable({}, Log) }
      setmetatable(made, self)
      return made
    end
    function Base:save() self.log:note() end
    function Base:total() end
    return Base
    --- decoy.lua
    local Decoy = {}
    function Decoy:note() end
    function Decoy:save() end
    function Decoy:total() end
    --- use.lua
    local Cart = require "cart"
    local function pay() local cart = Cart:new(); cart:save(); cart:total() end
    --- cart.lua
    local Base = require "base"
    {}
    function Cart:total() return Base.total(self) end
    return Cart
"""


@pytest.mark.parametrize(
    "heir",
    [
        "local Cart = setmetatable({}, { __index = Base })",
        "local Cart = setmetatable({}, Base)",
        "local Cart = {}; setmetatable(Cart, { __index = Base })",
        "local Cart = Base:new()",
        "local Cart = Base:extend()",
        "local Cart = class('Cart', Base)",
    ],
)
def test_inheritance(heir):
    graph = derive(CLASSES.replace("\n    {}\n", f"\n    {heir}\n"))
    assert names(graph.targets("use.lua:pay:function")) == {"Base.new", "Base.save", "Cart.total"}
    assert graph.targets("base.lua:Base.save:method") == {"base.lua:Log.note:method"}
    assert graph.targets("cart.lua:Cart:class", "EXTENDS") == {"base.lua:Base:class"}
    assert names(graph.targets("cart.lua:Cart.total:method", "OVERRIDES")) == {"Base.total"}


def test_receivers_from_arguments_lists_and_extensions():
    graph = derive("""
        --- line.lua
        local Line = class()
        function Line:price() end
        local Other = class()
        function Other:price() end
        function string.shout(text) end
        function string.upper(text) end
        return Line
        --- cart.lua
        local Line = require "line"
        local lines = {}
        local function passed(line) line:price() end
        local function fill() table.insert(lines, Line()); passed(Line:new()) end
        local function listed() for _, line in ipairs(lines) do line:price() end end
        function Line:split() end
        local function hosted() vim.split("a") end
        local function unknown(thing) thing:price(); ("a"):shout(); ("a"):upper() end
    """)
    assert names(graph.targets("cart.lua:passed:function")) == {"Line.price"}
    assert names(graph.targets("cart.lua:listed:function")) == {"Line.price"}
    assert names(graph.targets("cart.lua:fill:function")) == {"Line", "passed"}
    assert not graph.targets("cart.lua:hosted:function")
    assert names(graph.targets("cart.lua:unknown:function")) == {"string.shout"}


@pytest.mark.parametrize(
    "use",
    [
        "---@param it? shop.Line|nil a line\nfunction use(it) it:price() end",
        "---@param all shop.Line[]\nfunction use(all) all[1]:price() end",
        "---@param c Cart\nfunction use(c) for _, l in pairs(c.lines) do l:price() end end",
        "---@param gift Gift\nfunction use(gift) gift:price() end",
        "---@param any Priced\nfunction use(any) any:price() end",
        "---@return shop.Line\nfunction get() end\nfunction use() get():price() end",
        "function use()\n---@type shop.Line\nlocal it = outside()\nit:price() end",
        "---@type table<string, shop.Line>\nlocal all = {}\nfunction use(k) all[k]:price() end",
    ],
)
def test_annotations(use):
    types = """
        ---@class shop.Line
        local Line = {}
        function Line:price() end
        local Decoy = {}
        function Decoy:price() end

        ---@class (exact) Cart
        ---@field private lines table<string, shop.Line> by their keys

        ---@class Gift : Cart, shop.Line

        ---@alias Priced shop.Line
    """
    graph = derive({"types.lua": types + "\n", "use.lua": use})
    assert names(graph.targets("use.lua:use:function")) - {"get"} == {"Line.price"}


def test_only_a_computed_key_may_pick_any_function():
    graph = derive("""
        --- a.lua
        local function first() end
        local list = { first }
        local M = { open = function() end, shut = function() end }
        local function named() M["open"]() end
        local function listed() list[1](); M[1](); M["no name"]() end
        local function computed(key) M[key]() end
    """)
    assert names(graph.targets("a.lua:named:function")) == {"M.open"}
    assert names(graph.targets("a.lua:listed:function")) == {"first"}
    assert names(graph.targets("a.lua:computed:function")) == {"M.open", "M.shut"}


def test_a_variable_may_hold_either_function_whatever_its_arguments():
    graph = derive("""
        --- a.lua
        local function one(a) end
        local function two(a, b) end
        local function run(wide) local chosen = wide and two or one; chosen(1, 2) end
    """)
    assert names(graph.targets("a.lua:run:function")) == {"one", "two"}


@pytest.mark.parametrize(
    "line",
    [
        'x = "--[["',
        r"x = '\n --[=[' -- it's",
        r'x = "\e\%\"" .. [["]] --[[ " ]]',
        'x = "a\\\nb\\z\n  c"',
        'x = "a\\z\n\n  c"',
        "goto = 1",
    ],
)
def test_what_the_grammar_misreads_is_repaired(line):
    graph = derive({"a.lua": f'function f()\n{line}\ng()\nend\nfunction g() return "]]" end\n'})
    assert not graph.diagnostics
    assert graph.pairs() == {("a.lua:f:function", "a.lua:g:function")}


def test_busted():
    graph = derive("""
        --- cart.lua
        local Cart = {}
        Cart.__index = Cart
        function Cart.new() return setmetatable({}, Cart) end
        function Cart:total() end
        it("is no test here", function() end)
        return Cart
        --- spec/cart_spec.lua
        describe("a cart", function()
          local cart
          before_each(function() cart = require("cart").new() end)
          it("sums: all", function() assert.equal(0, cart:total()) end)
        end)
    """)
    test = "spec/cart_spec.lua:a cart.sums%3A all:function"
    assert [each for each, symbol in graph.symbols.items() if "test" in symbol.tags] == [test]
    assert graph.targets(test) == {"cart.lua:Cart.total:method"}
    assert names(graph.targets("spec/cart_spec.lua:a cart.before_each:function")) == {"Cart.new"}


def test_what_a_formatter_changes():
    def tokens(text):
        return list(notation("lua").canonical(text))

    tidy = tokens('f("a")\ng({\n  1,\n})')
    assert tokens("f'a'; --[==[ ]] ]==] g{1} -- more") == tidy
    assert tokens("f [[a  b]]") != tokens("f [[a b]]")
    assert tokens("f(a)") != tokens("f(a, b)")


@pytest.mark.parametrize(
    "load", ['dofile("./lib/u.lua")', 'dofile("../app/lib/u.lua")', 'require("./lib/u")']
)
def test_a_path_may_start_with_dots(load):
    graph = derive({"app/main.lua": load, "app/lib/u.lua": "return {}"})
    assert graph.pairs("IMPORTS") == {
        ("app/main.lua:<module>:module", "app/lib/u.lua:<module>:module")
    }
