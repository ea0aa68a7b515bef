"""Scala 2 and 3, alone and beside Java."""

import pytest

from tests.fixture import derive

PETS = """
package zoo.pets
class Cat { def speak: Unit = (); def twin = new Cat; def +(o: Cat) = new Dog }
object Cat { def apply(name: String) = new Cat; val stray = new Cat }
class Dog { def speak: Unit = () }
case class Home(cat: Cat, dog: Dog)
class Box[A](val held: A) { def map[B](f: A => B): Box[B] = ???; def fold(n: Int)(f: A => Int) = n }
enum Visit { case By(cat: Cat); case Never }
type Pet = Cat
extension (dog: Dog) def rival: Cat = new Cat
object Tricks { implicit class Rich(dog: Dog) { def chased(n: Int) = new Cat } }
"""


def names(graph, source, kind="CALLS"):
    return {target.split(":")[1] for target in graph.targets(source, kind)}


@pytest.mark.parametrize(
    "body",
    [
        "new Cat().speak",
        'Cat("Tom").twin.speak',
        "Cat.stray.speak",
        "import Cat._; stray.speak",
        "import Cat.{stray => found}; found.speak",
        "import home.*; cat.speak",
        "Home(null, null).copy(dog = null).cat.speak",
        "(new Pet).speak",
        "box.held.speak",
        "box.map(_.speak)",
        "box.map { cat => cat.twin }.held.speak",
        "box.fold(0) { cat => cat.speak; 1 }",
        "for (cat <- box) yield cat.speak",
        "for { each <- List(home); cat = each.cat } cat.speak",
        "List(home).foreach { case Home(cat, _) => cat.speak }",
        "Option(home.cat) match { case Some(cat) => cat.speak }",
        "any match { case cat: Cat => cat.speak }",
        "any match { case Visit.By(cat) => cat.speak }",
        "any.asInstanceOf[Cat].speak",
        "val (_, cat) = (1, home.cat); cat.speak",
        "local.speak; def local = new Cat",
        "home.dog.rival.speak",
        "import Tricks._; (home.dog chased 1).speak",
        's"${home.cat.speak}"',
    ],
)
def test_a_receiver_is_followed(body):
    head = "package zoo\nimport pets._\ndef run(home: Home, box: Box[Cat], any: Any)"
    graph = derive({"Pets.scala": PETS, "Main.scala": f"{head} = {{ {body} }}\n"})
    assert not graph.diagnostics
    assert {n for n in names(graph, "Main.scala:run:function") if "speak" in n} == {"Cat.speak"}


def test_the_last_mixin_comes_first():
    graph = derive("""
        --- A.scala
        trait Log { def write(): Unit = () }
        trait Loud extends Log { override def write(): Unit = super.write() }
        trait Soft extends Log { override def write(): Unit = () }
        trait Needy { self: Loud => def flush() = write() }
        class Both extends Soft with Loud { def run() = write() }
    """)
    assert names(graph, "A.scala:Both.run:method") == {"Loud.write"}
    assert names(graph, "A.scala:Needy.flush:method") == {"Loud.write"}
    assert names(graph, "A.scala:Loud.write:method") == {"Log.write"}
    assert names(graph, "A.scala:Loud.write:method", "OVERRIDES") == {"Log.write"}
    assert names(graph, "A.scala:Both:class", "IMPLEMENTS") == {"Soft", "Loud"}


def test_scala_and_java_see_each_other():
    graph = derive("""
        --- shop/Tax.java
        package shop;
        public class Tax {
            public static Tax of(int n) { return null; }
            public int rate() { return 0; }
            int use() { return Cart.empty().tax().rate() + Cart.empty().total(); }
        }
        --- shop/Cart.scala
        package shop
        object Cart:
          def empty: Cart = Cart(Tax.of(1))
        case class Cart(tax: Tax):
          def total: Int = tax.rate
    """)
    assert graph.targets("shop/Cart.scala:Cart.empty:method") == {
        "shop/Cart.scala:Cart:class:1",
        "shop/Tax.java:Tax.of:method",
    }
    assert names(graph, "shop/Cart.scala:Cart.total:method") == {"Tax.rate"}
    assert names(graph, "shop/Tax.java:Tax.use:method") == {"Cart.empty", "Cart.total", "Tax.rate"}


def test_definitions_have_signatures_docs_and_tags():
    graph = derive("""
        --- CartSpec.scala
        /** Counts. */
        @deprecated("old") def count(n: Int = 1): Int = n
        @main def run() = count()
        object Old extends App { private def help = 1 }
        enum Size { case Big(n: Int); case Small }
        class CartSpec extends AnyFlatSpec {
          it should "add up" in { count() }
          test("is empty") { run() }
        }
    """)
    assert not graph.diagnostics
    found = {each.qualified_name: each for each in graph.symbols.values()}
    assert (found["count"].signature, found["count"].doc) == (
        "def count(n: Int = 1): Int",
        "Counts.",
    )
    assert {name: (each.kind, *each.tags) for name, each in found.items() if each.parent >= 0} == {
        "count": ("function", "deprecated", "exported"),
        "run": ("function", "entry", "exported"),
        "Old": ("class", "entry", "exported"),
        "Old.help": ("method",),
        "Size": ("enum", "exported"),
        "Size.Big": ("class", "exported"),
        "CartSpec": ("class", "exported"),
        "CartSpec.add up": ("function", "test"),
        "CartSpec.is empty": ("function", "test"),
    }
    assert names(graph, "CartSpec.scala:CartSpec.add up:function") == {"count"}


@pytest.mark.parametrize("annotation", ["@ParameterizedTest", "@org.junit.Test", "@Theory"])
@pytest.mark.parametrize(("path", "word"), [("A.scala", "def"), ("A.kt", "fun")])
def test_the_annotations_of_junit_tag_a_test_as_in_java(annotation, path, word):
    file = f"src/test/{path}"
    graph = derive({file: f"class A {{\n  {annotation} {word} adds() = 1\n}}\n"})
    assert "test" in graph.symbols[f"{file}:A.adds:method"].tags
