import pytest

from tests.fixture import derive


def names(found):
    return {":".join(symbol.split(":")[1::2]) for symbol in found}


def calls(graph, caller, kind="CALLS"):
    (source,) = (each for each in graph.symbols if each.split(":")[1] == caller)
    return names(graph.targets(source, kind))


def test_definitions():
    graph = derive("""
        --- Cart.swift
        /// What is bought.
        @MainActor
        public struct Cart<Item>: Sendable {
            static let most = 3
            var items: [Item] = []
            var count: Int { items.count }
            var name = "" { didSet { log() } }
            init(items: [Item]) {}
            @available(*, deprecated) func total(tax: Int = 0) throws -> Int { 1 }
            subscript(at: Int) -> Item { items[at] }
            static func == (a: Self, b: Self) -> Bool { true }
            typealias Line = Item
        }
        enum State { case open, paid(by: String) }
        protocol Priced { var price: Int { get }; func quote() }
        actor Till { deinit {} }
        extension Till { func `repeat`() {} }
        let shared = Till()
        private func log() {}
        @main enum Shop { static func main() {} }
        --- CartTests.swift
        import XCTest
        class CartTests: XCTestCase { func testTotal() {}; func testHelper(_ n: Int) {} }
        @Test("Sums") func sums() {}
        """)
    assert {each.partition(":")[2] for each in graph.symbols if each.startswith("Cart.")} == {
        *("<module>:module", "Cart:struct", "Cart.most:constant", "Cart.count:method"),
        *("Cart.name:method", "Cart.init:method", "Cart.total:method", "Cart.subscript:method"),
        *("Cart.==:method", "Cart.Line:type", "State:enum", "State.open:constant"),
        *("State.paid:constant", "Priced:interface", "Priced.price:method", "Priced.quote:method"),
        *("Till:class", "Till.deinit:method", "Till.repeat:method", "shared:constant"),
        *("log:function", "Shop:enum", "Shop.main:method"),
    }
    cart = graph.symbols["Cart.swift:Cart:struct"]
    assert (cart.signature, cart.doc) == ("public struct Cart<Item>: Sendable", "What is bought.")

    def tagged(tag):
        return names(each.id for each in graph.symbols.values() if tag in each.tags)

    assert tagged("test") == {"CartTests.testTotal", "sums"}
    assert tagged("entry") == {"Shop", "Shop.main"}
    assert tagged("deprecated") == {"Cart.total"}
    assert calls(graph, "Cart.name") == {"log"}


SHOP = """
    --- Cart.swift
    class Base { init(size: Int) {}; static func make() -> Self {} }
    final class Cart: Base {
        var lines: [Line] = []
        var byName = [Line]()
        weak var last: Line?
        init() { super.init(size: 1) }
        func add(_ line: Line) {}
        func add(_ name: String) {}
        func add(named name: String, count: Int = 1) {}
        func visit(all: Bool = true, _ body: (Line) -> Void) {}
        func find(_ kind: Line) -> Result<Line, Error> {}
        subscript(name: String) -> Line {}
    }
    struct Line { func price() -> Int {}; static func free(_ n: Int) -> Line {} }
    struct Decoy { func price() -> Int {}; static func free(_ n: Int) -> Decoy {} }
    enum Event { case none, sold(at: Int, Line) }
    extension String { init(line: Line) {}; func shout() {} }
    extension Array where Element == Line { func sum() { first?.price() } }
    extension Line { func same() -> Line {}; func all(_ more: Line...) { more.sum() } }
    extension Cart { struct Box<T> { let held: T } }
    extension Hashable { func isAny() {} }
    struct Order { let line: Line }
    struct Row { @Environment(Line.self) private var line }
    typealias Entry = Line
    let cheapest = [Line()].reduce(Order(line: .free(1))) { order, line in order }
    func send(_ event: Event) {}; func send(_ line: Line) {}
    func walk(_ body: (Line) -> Void) {}; func walk(_ body: (Int, Line) -> Void) {}
    func keep<T>(_ any: T) {}; func keep<T: Base>(_ base: T) {}
"""


@pytest.mark.parametrize(
    ("code", "called"),
    [
        ("cart.add(Line())", "Cart.add Line"),
        ('cart.add("tea")', "Cart.add:1"),
        ('cart.add(named: "tea")', "Cart.add:2"),
        ("cart.add(missing: 1)", ""),
        ("cart.visit { $0.price() }", "Cart.visit Line.price"),
        ("cart.lines.filter { a in true }.forEach { b in b.price() }", "Line.price"),
        ("for (_, line) in cart.byName.enumerated() { line.price() }", "Line.price"),
        ("if let line = cart.last, true { _ = 1 + line.price() }", "Line.price"),
        ("guard let line = thing as? Line else { return }; line.price()", "Line.price"),
        ("if let thing = cart.last {} else { thing.price() }", ""),
        ("_ = cart.last.map { $0.price() }", "Line.price"),
        ('cart["tea"].price()', "Cart.subscript Line.price"),
        ("switch event { case let .sold(_, line): line.price() }", "Line.price"),
        (
            "if case .success(let l) = cart.find(.free(1)) { l.price() }",
            "Cart.find Line.free Line.price",
        ),
        ("let line: Line = .free(1)", "Line.free"),
        ("let line: Line = .init()", "Line"),
        ("try? await Cart.make().add(named: name)", "Base.make Cart.add:2"),
        ("String(line: thing).shout(); String(1)", "String.init String.shout"),
        ("Cart<Int, [Line]>.make()", "Base.make"),
        ("cart.lines.sum()", "Array.sum"),
        ("#expect(cart.last!.price() == 1)", "Line.price"),
        ("thing.price()", ""),
        ("cart.lines.enumerated().map { n, line in line.price() }", "Line.price"),
        ("Order(line: .free(1))", "Order Line.free"),
        ("let line: Line = { return .free(1) }()", "Line.free"),
        ("Cart.Box<Line>(held: Line())", "Cart.Box Line"),
        ("Entry()", "Line"),
        ("Row().line.price()", "Row Line.price"),
        ("cheapest.line.price()", "Line.price"),
        ("let all = cart.visit(all: false) { $0.price() }; all.end()", "Cart.visit Line.price"),
        ('"a".isAny()', "Hashable.isAny"),
        ("send(.none)", "send"),
        ("send(.free(1).same())", "send:1 Line.free Line.same"),
        ("walk { $0 }", "walk"),
        ("walk { $1.price() }", "walk:1 Line.price"),
        ("walk { a, b in b.price() }", "walk:1 Line.price"),
        ("keep(cart)", "keep:1"),
        ("keep(event)", "keep"),
    ],
)
def test_receivers_and_overloads(code, called):
    head = "func run(cart: Cart, event: Event, thing: Any) {"
    graph = derive(f"{SHOP}    --- Run.swift\n    {head} {code} }}\n")
    assert calls(graph, "run") == set(called.split())
    assert calls(graph, "Cart.init") == {"Base.init"}
    assert calls(graph, "Line.all") == {"Array.sum"}
    assert calls(graph, "Array.sum") == {"Line.price"}


def test_protocols_and_extensions():
    graph = derive("""
        --- Priced.swift
        protocol Priced { func price() }
        extension Priced { func price() {}; func quote() { price() } }
        struct Tea {}
        struct Cake {}
        --- More.swift
        extension Tea: Priced {}
        extension Cake: Priced { func price() {} }
        func tea(a: Tea) { a.price(); a.quote() }
        func cake(a: Cake) { a.price() }
        func generic<T>(a: T) where T: Priced { a.price() }
        """)
    assert calls(graph, "tea") == {"Priced.price:1", "Priced.quote"}
    assert calls(graph, "cake") == {"Cake.price"}
    assert calls(graph, "generic") == calls(graph, "Priced.quote") == {"Priced.price"}
    assert calls(graph, "Tea", "IMPLEMENTS") == {"Priced"}
    assert "Priced.price" in calls(graph, "Cake.price", "OVERRIDES")
    assert names(graph.targets("Priced.swift:Priced.price:method:1", "OVERRIDES")) == {
        "Priced.price"
    }


def test_a_file_sees_its_module_and_those_that_it_imports():
    graph = derive("""
        --- Package.swift
        let package = Package(targets: [
            .target(name: "my-bank", dependencies: [.target(name: "Shop")], path: "Vault")])
        --- Sources/Shop/Deep/Pay.swift
        func pay() {}
        private func hidden() {}
        --- Sources/Shop/Till.swift
        func ring() { pay(); hidden(); lend() }
        --- Vault/Loans/Pay.swift
        func pay() {}
        func lend() {}
        --- Tests/BankTests/Check.swift
        @testable import my_bank
        func check() { pay(); ring() }
        """)
    assert graph.pairs() == {
        ("Sources/Shop/Till.swift:ring:function", "Sources/Shop/Deep/Pay.swift:pay:function"),
        ("Tests/BankTests/Check.swift:check:function", "Vault/Loans/Pay.swift:pay:function"),
    }


@pytest.mark.parametrize(
    "code",
    [
        "func f() -> () { g(()); let h: () -> () = { () } }",
        'struct A {\n#error("no")\n}',
        "func f() { switch a {\n#if X\ncase .a: g()\n#endif\ndefault: break } }",
        "#if X\n@objc\n#endif\nfunc f() {}",
        "func f() { for try await line in try file.lines { g(line) } }",
        "func <<V: P>(a: V, b: V) {}",
        "struct A { var a: Int {\n_read { yield b }\n_modify { yield &b }\n} }",
        "let path = \\.[0].a",
        "let sum = [1].reduce(0, +)",
        "func f() { if await a.isEmpty { b() } else if let c = await a.first { b() } }",
        "let cast = f(to: (@Sendable (A) -> Void).self)",
    ],
)
def test_what_the_grammar_rejects_is_repaired(code):
    graph = derive({"a.swift": f"{code}\nfunc after() {{}}\n"})
    assert not graph.diagnostics and "a.swift:after:function" in graph.symbols


def test_a_declaration_may_define_several_names():
    graph = derive("""
        --- a.swift
        class A { func f() {} }
        class B { func f() {} }
        let a = A(), b: B = B()
        var c = B(), d = A()
        struct S { static let e = A(), g = B() }
        func one() { a.f(); d.f(); S.e.f() }
        func two() { b.f(); c.f(); S.g.f() }
    """)
    assert graph.targets("a.swift:one:function") == {"a.swift:A.f:method"}
    assert graph.targets("a.swift:two:function") == {"a.swift:B.f:method"}
    assert {"a.swift:b:constant", "a.swift:d:variable", "a.swift:S.g:constant"} < {*graph.symbols}
    assert not graph.unbound
