"""The captures of `docs/declarative.md` work with no hook: a part of Kotlin, by a query alone."""

import pytest

import synapse.languages
from synapse.languages import ENTRIES, Entry
from tests.fixture import derive, files

READER = """
import tree_sitter_kotlin
from synapse.languages.declarative.dialect import Dialect
from synapse.languages.declarative.language import QueryLanguage
from synapse.languages.grammar import Grammar

TOY = Dialect(name="toy", implicit_self=True, overloads="types", named_arguments=True)
LANGUAGES = {"toy": QueryLanguage(TOY, Grammar(tree_sitter_kotlin.language))}
"""
QUERY = """
(package_header (qualified_identifier) @name) @scope.package
(import (qualified_identifier) @path (identifier)? @alias) @import.name
(import "*" @all)

(class_declaration name: (_) @name) @definition.class
(object_declaration name: (_) @name) @definition.namespace
((companion_object name: (_) @name) @definition.class (#set! companion))
(delegation_specifier (user_type) @base)
(type_alias type: (_) @name "=" . (_) @type) @definition.type
(function_declaration name: (_) @name (function_body) @body) @definition.function
(function_declaration (function_value_parameters) . ":" . (_) @result)
(function_declaration (user_type) @owner . "." . name: (_))
(function_value_parameters (parameter (identifier) @name . ":" . (_) @type) @bind.parameter)
(function_value_parameters (parameter) @bind.parameter . "=" . (_) @default)
(function_type (function_type_parameters (user_type) @argument)) @type.function

(call_expression . (_) @callee) @value.call
(call_expression (value_arguments (value_argument) @argument))
(call_expression (annotated_lambda (lambda_literal) @trailing))
(value_argument ((identifier) @label . "=")?) @value.argument
(navigation_expression . (_) @receiver (identifier) @name .) @value.member
(is_expression left: (_) @value right: (_) @type) @value.test
(lambda_literal) @value.lambda
(lambda_parameters (variable_declaration (identifier) @name) @bind.parameter)
(identifier) @value.name
"""
SHOP = """
    --- shop.toy
    package shop
    class Line {
        fun price() {}
        companion object Maker {
            fun make(): Line {}
        }
    }
    class Gift : Line {
        fun wrap() {}
    }
    class Card
    typealias Row = Line
    object Tax {
        fun rate() {}
    }
    fun Line.print() {}
    fun pay(line: Line) {}
    fun pay(card: Card) {}
    fun pay(card: Card, tip: Line = none, note: Card) {}
    fun each(limit: Card = none, visit: (Line) -> Unit) {}
    --- decoy.toy
    package elsewhere
    class Line {
        fun price() {}
    }
    fun pay(line: Line) {}
    """


@pytest.fixture(scope="module", autouse=True)
def toy(tmp_path_factory):
    package = tmp_path_factory.mktemp("languages") / "toy"
    package.mkdir()
    (package / "__init__.py").write_text(READER)
    (package / "query.scm").write_text(QUERY)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ENTRIES, "toy", Entry("toy", ".toy", "tree_sitter_kotlin"))
        folders = [*synapse.languages.__path__, str(package.parent)]
        patch.setattr(synapse.languages, "__path__", folders)
        yield


@pytest.mark.parametrize(
    ("code", "called"),
    [
        ("pay(line)", "pay:function"),
        ("pay(card)", "pay:function:1"),
        ("pay(card, note = card)", "pay:function:2"),
        ("pay(card, other = card)", ""),
        ("settle(line)", "pay:function"),
        ("each { one -> one.price() }", "each:function Line.price:method"),
        ("Line.make().price()", "Line.Maker.make:method Line.price:method"),
        ("Tax.rate()", "Tax.rate:method"),
        ("row.print()", "Line.print:method"),
        ("if (line is Gift) line.wrap()", "Gift.wrap:method"),
    ],
)
def test_what_a_call_runs(code, called):
    head = "import shop.*\nimport shop.pay as settle\nfun run(line: Line, card: Card, row: Row)"
    graph = derive(files(SHOP) | {"use.toy": f"{head} {{\n{code}\n}}\n"})
    assert graph.diagnostics == []
    assert graph.targets("use.toy:run:function") == {f"shop.toy:{each}" for each in called.split()}
