"""Kotlin, alone and beside Java."""

import pytest

from synapse.languages import Classifier
from tests.fixture import derive

PETS = """
package pets
open class Cat(val friend: Dog? = null) {
    open fun speak() {}
    val twin get() = Cat()
    operator fun plus(other: Cat) = Dog()
    operator fun get(i: Int) = Dog()
    companion object { fun adopt() = Cat(); val STRAY = Cat() }
}
class Dog { fun speak() {} }
data class Home(val cat: Cat, val dog: Dog)
object Shelter { val cats = mutableListOf<Cat>() }
enum class Kind(val cat: Cat) { TAME(Cat()) }
typealias Pet = Cat
typealias Groom = Cat.(Dog) -> Unit
fun groom(times: Int = 1, how: Groom) {}
fun <T> Dog.chase(what: T) = what
val Dog.rival get() = Cat()
fun interface Visitor { fun visit(cat: Cat) }
"""


def names(graph, source, kind="CALLS"):
    return {target.split(":")[1] for target in graph.targets(source, kind)}


@pytest.mark.parametrize(
    "body",
    [
        "Cat().speak()",
        "val cat = Cat.adopt(); cat.speak()",
        "Cat.STRAY.speak()",
        "home.cat.twin.speak()",
        "val (cat, _) = home; cat.speak()",
        "home.copy(dog = Dog()).cat.speak()",
        "for (cat in Shelter.cats) cat.speak()",
        "Shelter.cats.filter { true }.forEach { it.speak() }",
        "Shelter.cats[0].speak()",
        "listOf(home).map { each -> each.cat }.first().speak()",
        "mapOf(1 to Cat()).forEach { (_, cat) -> cat.speak() }",
        "Kind.valueOf(name).cat.speak()",
        "Pet().speak()",
        "groom { speak() }",
        "groom(how = { this.speak() }, times = 2)",
        "val how: Groom = { speak() }",
        "with(home) { cat.speak() }",
        "home.cat?.let { it.speak() }",
        "home.dog.apply { rival.speak() }",
        "home.dog.chase(Cat()).speak()",
        "if (any is Cat) any.speak()",
        "if (any !is Cat) return; any.speak()",
        "any is Cat && any.speak()",
        "any !is Cat || any.speak()",
        "require(any is Cat); any.speak()",
        "if (any.pet is Cat) any.pet.speak()",
        "when (any) { is Cat -> any.speak(); else -> {} }",
        "(any as? Cat ?: return).speak()",
        "val cat by lazy { Cat() }; cat.speak()",
        "val cat by inject<Cat>(); cat.speak()",
        "fun local() = Cat(); local().speak()",
        "Visitor { it.speak() }",
        "if (!Cat().speak()) {}",
        'println("${Cat().speak()}")',
    ],
)
def test_a_receiver_is_followed(body):
    main = f"import pets.*\nfun run(home: Home, any: Any) {{ {body} }}\n"
    graph = derive({"pets/Pets.kt": PETS, "Main.kt": main})
    assert not graph.diagnostics
    assert {n for n in names(graph, "Main.kt:run:function") if "speak" in n} == {"Cat.speak"}


def test_a_test_that_is_no_condition_says_nothing_of_what_follows():
    main = "import pets.*\nfun run(any: Any) { val tame = any is Cat; any.speak() }"
    graph = derive({"pets/Pets.kt": PETS, "Main.kt": main})
    assert names(graph, "Main.kt:run:function") == set()


def test_operators_are_calls_and_properties_are_references():
    main = (
        "import pets.Cat\nfun run(cat: Cat) { (cat + cat).speak(); cat[0]; cat.twin; cat::speak }"
    )
    graph = derive({"pets/Pets.kt": PETS, "Main.kt": main})
    assert names(graph, "Main.kt:run:function") == {"Cat.plus", "Cat.get", "Dog.speak"}
    assert names(graph, "Main.kt:run:function", "REFERENCES") == {"Cat", "Cat.twin", "Cat.speak"}


def test_a_function_needs_to_be_in_sight():
    graph = derive("""
        --- a/A.kt
        package a
        fun shout() {}
        fun String.trimmed() {}
        private fun secret() {}
        --- a/Near.kt
        package a
        fun near() { shout(); secret() }
        --- b/B.kt
        package b
        import a.shout as yell
        fun far() { yell(); "".trimmed() }
    """)
    assert graph.targets("a/Near.kt:near:function") == {"a/A.kt:shout:function"}
    assert graph.targets("b/B.kt:far:function") == {"a/A.kt:shout:function"}


def test_overloads_are_told_apart_or_left_unbound():
    graph = derive("""
        --- A.kt
        class Box { fun put(n: Int) {} }
        fun Box.put(text: String) {}
        fun pack(n: Int) = Box()
        fun pack(box: Box) = Box()
        fun member(box: Box) = box.put(1)
        fun added(box: Box) = box.put("")
        fun unsure() = pack(outside())
        fun onward() = pack(outside()).put(1)
    """)
    assert graph.targets("A.kt:member:function") == {"A.kt:Box.put:method"}
    assert graph.targets("A.kt:added:function") == {"A.kt:Box.put:method:1"}
    assert graph.targets("A.kt:unsure:function") == set()
    assert ("A.kt:unsure:function", "pack") in graph.unbound
    assert graph.targets("A.kt:onward:function") == {"A.kt:Box.put:method"}


def test_kotlin_and_java_see_each_other():
    graph = derive("""
        --- shop/Base.java
        package shop;
        public abstract class Base {
            public abstract int price(int count);
            public Tax getTax() { return null; }
            int use(Cart cart) {
                CartKt.doubled(Cart.Companion.empty()); Till.INSTANCE.ring();
                return cart.getOwn().rate() + Cart.empty().price(1);
            }
        }
        class Tax { int rate() { return 0; } }
        --- shop/Cart.kt
        package shop
        class Cart(val own: Tax) : Base() {
            override fun price(count: Int) = tax.rate()
            companion object { @JvmStatic fun empty() = Cart(Tax()) }
        }
        object Till { fun ring() {} }
        fun Cart.doubled() = this
    """)
    price = "shop/Cart.kt:Cart.price:method"
    assert names(graph, price) == {"Tax.rate"}
    assert names(graph, price, "OVERRIDES") == {"Base.price"}
    assert names(graph, "shop/Base.java:Base.use:method") == {
        "Cart.doubled", "Cart.empty", "Till.ring", "Tax.rate", "Cart.price",
    }  # fmt: skip


def test_definitions_have_signatures_docs_and_tags():
    graph = derive("""
        --- CartTest.kt
        /** Counts. */
        @Deprecated("old") @Suppress("x")
        fun count(n: Int = 1): Int = n
        @Target(CLASS)
        annotation class Marked
        const val LIMIT = 1
        fun main() {}
        class CartTest private constructor() { @Test fun `adds up`() {}; private fun help() {} }
        class CartSpec : FunSpec({ test("is empty") { count() } })
    """)
    found = {each.qualified_name: each for each in graph.symbols.values()}
    count = found["count"]
    assert (count.signature, count.doc, count.start) == (
        "fun count(n: Int = 1): Int",
        "Counts.",
        15,
    )
    assert {name: (each.kind, *each.tags) for name, each in found.items() if each.parent >= 0} == {
        "count": ("function", "deprecated", "exported"),
        "Marked": ("class", "exported"),
        "LIMIT": ("constant", "exported"),
        "main": ("function", "entry", "exported"),
        "CartTest": ("class", "exported"),
        "CartTest.adds up": ("method", "test", "exported"),
        "CartTest.help": ("method",),
        "CartSpec": ("class", "exported"),
        "CartSpec.is empty": ("function", "test"),
    }
    assert names(graph, "CartTest.kt:CartSpec.is empty:function") == {"count"}


@pytest.mark.parametrize(
    "code",
    [
        "class A { fun f() { hit() } }",
        "class A(b: B) : B by b {\n  fun f() { hit() }\n}",
        "class O {\n  class A\n  internal constructor(val n: Int) {\n    fun f() { hit() }\n  }\n}",
        'fun f() {\n  val a = 1\n  get("/") { hit() }\n}',
        "fun f() {\n  var set = 0\n  set = 1\n  open(in1)\n  inline = true\n  hit()\n}",
        "fun f() { hit<Int> { } }",
        "fun f(private: Int) = if (hit()) {\n  1\n} else {\n  private\n}",
        "fun f() = 1 + hit<Int>()",
        "context(log: Log)\nfun f() { hit() }",
        "fun f(a: Any) = when (a) {\n  is Int if a > 0 -> hit()\n  else -> 0\n}",
    ],
)
def test_what_the_grammar_misreads_is_repaired(code):
    graph = derive({"A.kt": f"{code}\nfun hit(f: () -> Unit = {{}}) {{}}\n"})
    assert not graph.diagnostics
    assert [source.split(":")[1][-1] for source, _ in graph.pairs()] == ["f"]


def test_a_class_body_with_no_room_for_a_repair_costs_only_its_line():
    graph = derive({"A.kt": "class A{fun f(){hit()}}\nfun hit() {}\nfun g() = hit()\n"})
    assert [each.message for each in graph.diagnostics] == ["could not parse line 1"]
    assert graph.targets("A.kt:g:function") == {"A.kt:hit:function"}


def test_a_file_may_end_in_an_annotation_that_is_being_typed():
    graph = derive({"A.kt": "fun hit() {}\nclass A {\n    val a = hit()\n    @Composable"})
    assert "A.kt:hit:function" in graph.symbols


def test_a_gradle_build_file_stays_configuration():
    classify = Classifier({})
    assert (classify("app/build.gradle.kts"), classify("tools/bump.main.kts")) == ("java", "kotlin")
