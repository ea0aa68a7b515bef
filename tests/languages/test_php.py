from tests.fixture import derive


def names(found):
    return {symbol.split(":")[1] for symbol in found}


def test_receivers_and_namespaces():
    graph = derive(r"""
        --- shop.php
        <?php
        namespace Shop;
        interface Priced { function total(); }
        trait Audits { function audit() {} }
        class Base { function __construct() {}
            static function make(): static { return new static; } }
        class Cart extends Base implements Priced {
            use Audits;
            const MOST = 3;
            function __construct() { parent::__construct(); }
            function total() { $this->audit(); return self::MOST; }
            function line() { return new Line(); }
        }
        class Line { function price() {} }
        function open(): Cart { return Cart::make(); }
        --- bank.php
        <?php
        namespace Bank;
        class Cart { function total() {} function line() {} }
        --- till.php
        <?php
        namespace Web;
        use Shop\{Cart as Basket, Line};
        use function Shop\open;
        class Till {
            private ?Line $line;
            function __construct(private Basket $cart) { $this->bank = new \Bank\Cart; }
            function cart() { return $this->cart->total(); }
            function field() { $this->line?->price(); }
            function assigned() { $this->bank->line(); }
            function chain() { $cart = open(); $f = fn() => $cart->line()->price(); }
            function late() { Basket::make()->audit(); }
        }
        """)
    assert graph.targets("till.php:Till.cart:method") == {"shop.php:Cart.total:method"}
    assert graph.targets("till.php:Till.assigned:method") == {"bank.php:Cart.line:method"}
    assert names(graph.targets("till.php:Till.field:method")) == {"Line.price"}
    assert names(graph.targets("till.php:Till.chain:method")) == {"open", "Cart.line", "Line.price"}
    assert names(graph.targets("till.php:Till.late:method")) == {"Base.make", "Audits.audit"}
    assert names(graph.targets("shop.php:Cart.__construct:method")) == {"Base.__construct"}
    assert names(graph.targets("shop.php:Cart.total:method", "REFERENCES")) == {"Cart.MOST"}
    assert names(graph.targets("shop.php:Cart.total:method", "OVERRIDES")) == {"Priced.total"}
    assert names(graph.targets("shop.php:Cart:class", "IMPLEMENTS")) == {"Priced", "Audits"}
    assert names(graph.targets("shop.php:Cart:class", "EXTENDS")) == {"Base"}
