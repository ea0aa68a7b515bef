import pytest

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


DECOY = r"""
    --- decoy.php
    <?php
    namespace Elsewhere;
    class Line { function price() {} function tax() {} }
    --- line.php
    <?php
    class Line { function price() {} function __invoke() {} static function make() {} }
    class Gift extends Line { function wrap() {} }
    /** @template T */
    class Box { /** @return T */ function take() {} }
    /** @extends Box<Line> */
    class LineBox extends Box {}
    /** @property Line $first
     *  @method static Line last() */
    class Magic { function __call($name, $arguments) {} }
    class Till {
        /** @var Line[] */
        public $lines;
        public array $added = [];
        function add(Line $line) { $this->added[] = $line; }
        /** @return array<string, Line> */
        function all(): array {}
    }
    """


@pytest.mark.parametrize(
    ("code", "called"),
    [
        ("foreach ($till->lines as $line) $line->price();", "Line.price"),
        ("$till->added[0]->price();", "Line.price"),
        ("foreach ($till->all() as $key => $line) $line->price();", "Till.all Line.price"),
        ("array_pop($till->lines)->price();", "Line.price"),
        ("array_map(fn ($line) => $line->price(), $till->lines);", "Line.price"),
        ("/** @var Line $line */ $line = unserialize(''); $line->price();", "Line.price"),
        ("(new LineBox)->take()->price();", "LineBox Box.take Line.price"),
        ("(new Magic)->first->price(); Magic::last()->price();", "Magic Line.price"),
        ("(new Magic)->anything();", "Magic Magic.__call"),
        ("$class = Line::class; $class::make(); new $class;", "Line.make Line"),
        ("$till->lines[0]();", "Line.__invoke"),
        ("$x = $till->lines[0]; if ($x instanceof Gift) $x->wrap();", "Gift.wrap"),
        ("$x = $till->lines[0]; if (!$x instanceof Gift) return; $x->wrap();", "Gift.wrap"),
        ("$x = new Till; $f = function () { $x = new Line; }; $x->all();", "Till Line Till.all"),
        ("$x = new Line; $x = json_decode(''); $x->price();", "Line"),
        ("$x = null; if ($a) { $x = new Gift; } $x?->wrap();", "Gift Gift.wrap"),
        ("$f = $till->all(...); $g = [$till, 'add'];", ""),
        ('echo "{$till->lines[0]->price()}";', "Line.price"),
        ("(new \\Vendor\\Line)->price();", ""),
    ],
)
def test_what_a_value_is(code, called):
    graph = derive(DECOY + f"--- use.php\n    <?php function run(Till $till) {{ {code} }}\n")
    assert names(graph.targets("use.php:run:function")) == set(called.split())
    assert not any(target.startswith("decoy") for _, target in graph.pairs())


def test_a_class_picks_and_renames_the_methods_of_its_traits():
    graph = derive("""
        --- a.php
        <?php
        trait Loud { function greet() {} function leave() {} }
        trait Quiet { function greet() {} }
        class Host {
            use Loud, Quiet {
                Quiet::greet insteadof Loud; Loud::greet as shout; leave as protected storm;
            }
            function leave() { $this->storm(); }
            function picked() { $this->greet(); }
            function renamed() { $this->shout(); }
        }
        """)
    assert {(a.split(":")[1], b.split(":")[1]) for a, b in graph.pairs()} == {
        ("Host.leave", "Loud.leave"),
        ("Host.picked", "Quiet.greet"),
        ("Host.renamed", "Loud.greet"),
    }


def test_a_value_without_a_type_is_inferred():
    graph = derive("""
        --- a.php
        <?php
        class Mailer { function deliver() {} }
        class Courier { function deliver() {} }
        class Shop {
            function __construct($mailer) { $this->mailer = $mailer; }
            function close() { $this->mailer->deliver(); }
        }
        new Shop(new Mailer);
        """)
    calls = {key[2]: sure for key, sure in graph.edges.items() if key[1].endswith("close:method")}
    assert calls == {"a.php:Mailer.deliver:method": 0.5, "a.php:Shop:class": 1}


def test_eloquent_and_the_container():
    graph = derive(r"""
        --- app/models.php
        <?php
        namespace App;
        use Illuminate\Database\Eloquent\{Model, Relations\HasMany};
        use Illuminate\Support\Facades\Facade;
        /** @property \Illuminate\Database\Eloquent\Collection $comments */
        class Post extends Model {
            function readingTime(): Attribute {}
            function comments(): HasMany { return $this->hasMany(Comment::class); }
            function scopeVisible($query) {}
            function getShortTitleAttribute() {}
            function url() {}
        }
        class Comment extends Model {
            function post() { return $this->belongsTo(Post::class); }
            function url() {}
        }
        class Feed { function build() {} }
        class Feeds extends Facade { static function getFacadeAccessor() { return Feed::class; } }
        function found() { Post::where('a', 1)->visible()->firstOrFail()->url(); }
        function related(Post $post) { foreach ($post->comments as $each) $each->url(); }
        function chained(Comment $one) { $one->post->comments()->latest()->first()->url(); }
        function listed() { Post::all()->each(fn ($post) => $post->short_title); }
        function made() { app()->make(Feed::class)->build(); }
        function facade() { Feeds::build(); }
        function cast(Post $post) { return $post->reading_time; }
        class Notify implements ShouldQueue {
            use \Illuminate\Foundation\Bus\Dispatchable;
            function handle() {}
        }
        function queued() { Notify::dispatch(1); }
        function unqueued() { Post::dispatch(1); }
        class Disk { function exists() {} function update() {} }
        interface Covered { function cover(): HasMany; }
        function foreign(Covered $one) {
            $one->cover()->exists();
            \Illuminate\Support\Facades\DB::table('a')->where('b', 1)->update([]);
        }
        """)

    def used(function, kind="CALLS"):
        return names(graph.targets(f"app/models.php:{function}:function", kind))

    assert used("found") == {"Post.scopeVisible", "Post.url"}
    assert used("related") == {"Comment.url"}
    assert used("related", "REFERENCES") == {"Post", "Post.comments"}
    assert used("chained") == {"Post.comments", "Comment.url"}
    assert used("listed", "REFERENCES") == {"Post", "Post.getShortTitleAttribute"}
    assert used("made") == used("facade") == {"Feed.build"}
    assert used("cast", "REFERENCES") == {"Post", "Post.readingTime"}
    assert (used("queued"), used("unqueued")) == ({"Notify"}, set())
    assert "entry" in graph.symbols["app/models.php:Notify.handle:method"].tags
    assert used("foreign") == {"Covered.cover"}


def test_definitions_tags_and_includes():
    graph = derive(r"""
        --- lib/a.php
        <?php
        require_once __DIR__ . '/../boot.php';
        define('LIMIT', 3);
        /**
         * Sends the mail.
         *
         * @deprecated
         */
        #[AsCommand('mail')]
        final class Send extends Command {
            public function handle(int $count = LIMIT): void {}
            private function testConnection() {}
        }
        enum Suit: string { case Hearts = 'H'; }
        if (!function_exists('helper')) { function helper() {} }
        --- boot.php
        <?php
        --- tests/ATest.php
        <?php
        class ATest extends TestCase {
            public function testOne() {}
            #[Test]
            public function second() {}
            /** @test */
            public function third() {}
            public function helper() {}
        }
        it('sends mail', function () { helper(); });
        """)
    tagged = {
        tag: {each.qualified_name for each in graph.symbols.values() if tag in each.tags}
        for tag in ("test", "entry", "deprecated")
    }
    assert tagged == {
        "test": {"ATest.testOne", "ATest.second", "ATest.third", "it sends mail"},
        "entry": {"Send.handle"},
        "deprecated": {"Send"},
    }
    send = graph.symbols["lib/a.php:Send:class"]
    assert (send.signature, send.doc) == ("final class Send extends Command", "Sends the mail.")
    assert "lib/a.php:Suit.Hearts:constant" in graph.symbols
    assert graph.targets("lib/a.php:Send.handle:method", "REFERENCES") == {
        "lib/a.php:LIMIT:constant"
    }
    assert graph.targets("tests/ATest.php:it sends mail:function") == {"lib/a.php:helper:function"}
    assert graph.targets("lib/a.php:<module>:module", "IMPORTS") == {"boot.php:<module>:module"}


@pytest.mark.parametrize(
    "code",
    [
        "$b = clone($a, ['x' => 1]); (void) last();",
        "last(namespace: 1, function: 2);",
        "function readonly() {} readonly();",
        r"use A\{B, function c,};",
        "$a = match (true) { default, => 4 }; unset($a, $b,);",
        "class A { function __construct(final public int $y) {} }",
        "?><p><?= last(1, 2), ', ', $b ?></p><?php ",
        '?><?xml version="1.0"?><?php ',
        "function last() {} __halt_compiler(); data )(",
    ],
)
def test_valid_code_that_the_grammar_rejects_is_repaired(code):
    graph = derive({"a.php": f"<?php {code}\nfunction last() {{}}\n"})
    assert graph.diagnostics == []
    assert "a.php:last:function" in graph.symbols
