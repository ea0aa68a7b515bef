import pytest

from synapse.mcp.answer import render
from synapse.mcp.tools import TOOLS
from synapse.queries.blind_spots.search import MOST_SPOTS

SHOP = """
--- shop/__init__.py
--- shop/money.py
def format_price(x): ...
def rebate(): ...
def title(): ...
def main(): ...
def outer():
    def inner_helper(): ...
class Cart:
    def total(self): ...
    def is_empty(self): ...
--- shop/views.py
from shop.money import rebate
def view(): rebate()
--- page.html
<title>The title, the total and format_price</title>
{{ format_price(3) }} {{ page.title }} {{ inner_helper() }}
{{ cart.total }}
{{ invoice.total }} {% if basket.is_empty %}
<script src="{% static 'js/format_price.js' %}"></script>
--- uses_dependency.py
import shop_sdk, money_tools, mail
mail.deliver()
--- shop/mail/sending.py
def deliver(): ...
--- style.css
.format_price { }
--- test_a.py
patch("shop.money.rebate")
patch("shop.views.rebate")
patch.object(money, "rebate")
patch("other.money.rebate"); say("rebate"); t("shop.title"); getattr(page, "title")
patch("shop.money.Cart.total")
--- pyproject.toml
[project.scripts]
shop = "shop.money:main"
main = "main"
--- src/api.ts
export function forecast() {}
export function debounce() {}
--- src/card.ts
import { forecast } from '~~/api'
import { debounce } from '@vendor/api'
--- src/other.ts
import { forecast } from '~~/elsewhere'
--- package.json
{"dependencies": {"@vendor/api": "1"}}
"""


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("format_price", [("page.html", 2, "unread-file")]),
        ("rebate", [("test_a.py", line, "string") for line in (1, 2, 3)]),
        ("total", [("page.html", 3, "unread-file"), ("test_a.py", 5, "string")]),
        ("is_empty", [("page.html", 4, "unread-file")]),
        ("shop/money.py:main:function", [("pyproject.toml", 2, "string")]),
        ("forecast", [("src/card.ts", 1, "unresolved-import")]),
        ("title", []),
        ("deliver", []),
        ("inner_helper", []),
        ("debounce", []),
    ],
)
def test_only_likely_uses_are_named(indexed, symbol, expected):
    spots = indexed(SHOP).index.callers(symbol).blind_spots
    assert [(spot.file, spot.line, spot.reason) for spot in spots] == expected


UNLINKED = """
--- go/money/money.go
package money
func GoRebate() {}
--- go/json/json.go
package json
func Marshal() {}
--- go/errors/errors.go
package errors
func Wrap() {}
--- go/app/go.mod
module example.com/app
require github.com/pkg/errors v0.9.1
--- go/app/main.go
package main
import ("encoding/json"; "github.com/pkg/errors"; "example.com/shop/money")
func main() { money.GoRebate(); json.Marshal(); errors.Wrap() }
--- rust/shop-core/src/lib.rs
pub mod money;
--- rust/shop-core/src/money.rs
pub fn rust_rebate() {}
--- rust/log/src/lib.rs
pub fn set_level() {}
--- rust/app/Cargo.toml
[package]
name = "app"
edition = "2021"
[dependencies]
log = "0.4"
--- rust/app/src/main.rs
all_modules!();
use shop_core::money::rust_rebate;
use log::set_level;
use crate::tax::add_tax;
--- rust/app/src/tax.rs
pub fn add_tax() {}
--- java/core/pom.xml
<project><artifactId>core</artifactId></project>
--- java/core/src/Money.java
package shop.core;
public class Money { public static void rebate() {} }
--- java/core/src/Clock.java
package shop.core;
public class Clock {}
--- java/app/pom.xml
<project><artifactId>app</artifactId></project>
--- java/app/src/App.java
import shop.core.Money;
import java.time.Clock;
class App { void run(Clock clock) { Money.rebate(); } }
--- cs/Core/Core.csproj
<Project />
--- cs/Core/Prices.cs
namespace Shop.Core;
public static class Prices { public static int WithTax(this int price) => price; }
--- cs/Core/Basket.cs
namespace Shop.Core;
public class Basket {}
--- cs/App/App.csproj
<Project />
--- cs/App/Till.cs
using Shop.Core;
class Till { int Sum(Basket basket, int price) => price.WithTax(); }
--- cs/App/Other.cs
using Vendor;
class Other { int Sum(Basket basket, int price) => price.WithTax(); }
"""


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("GoRebate", ["go/app/main.go:3"]),
        ("Marshal", []),
        ("Wrap", []),
        ("rust_rebate", ["rust/app/src/main.rs:2"]),
        ("add_tax", ["rust/app/src/main.rs:4"]),
        ("set_level", []),
        ("Money.rebate", ["java/app/src/App.java:3"]),
        ("java/core/src/Clock.java:Clock:class", []),
        ("cs/Core/Basket.cs:Basket:class", ["cs/App/Till.cs:2"]),
        ("WithTax", ["cs/App/Till.cs:2"]),
    ],
)
def test_imports_that_no_build_file_links_are_named(indexed, symbol, expected):
    spots = indexed(UNLINKED).index.callers(symbol).blind_spots
    assert [f"{s.file}:{s.line}" for s in spots if s.reason == "unresolved-import"] == expected


def test_a_risk_with_blind_spots_says_so(indexed):
    project = indexed(SHOP)
    assert "blind spots: 1" in project.index.impact("format_price").risk_reason
    assert "blind" not in project.index.impact("title").risk_reason
    for command in "callers", "impact", "show":
        assert "page.html:2" in project.cli(command, "format_price").out


def test_a_template_is_read_again_after_an_update_and_the_list_is_bounded(project):
    project.save({"a.py": "def format_price(): ...\n"})
    assert project.index.callers("format_price").blind_spots == ()
    project.save({"a.jinja": "\r\n{{ 1|format_price }}".encode("utf-16")})
    assert [spot.line for spot in project.index.callers("format_price").blind_spots] == [2]
    project.save({f"{n}.jinja": "{{ format_price() }}" for n in range(2 * MOST_SPOTS)})
    assert len(project.index.callers("format_price").blind_spots) == MOST_SPOTS


def test_changes_names_those_of_what_is_gone(project):
    project.write(SHOP)
    project.commit()
    text = project.read("shop/money.py").replace("format_price", "show").replace("rebate", "cut")
    project.save({"shop/money.py": text})
    spots = project.index.changes(partners=False).blind_spots
    assert [(spot.name, spot.line) for spot in spots] == [
        ("format_price", 2),
        *(("rebate", line) for line in (1, 2, 3)),
    ]


def test_an_agent_is_told_of_them(indexed):
    for tool in "synapse_impact", "synapse_show":
        answer = TOOLS[tool](symbol="format_price").run(indexed(SHOP).index)
        assert "page.html:2 format_price (unread-file)" in render(answer, 4000)
