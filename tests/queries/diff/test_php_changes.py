"""What `changes` and `callers` say of PHP. The selected tests are run by the real PHPUnit."""

from tests.platforms import need
from tests.queries.diff.running import edit, run

SHOP = r"""
    --- shop/phpunit.xml
    <phpunit bootstrap="work.php" cacheResult="false">
      <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>
    </phpunit>
    --- shop/work.php
    <?php
    function mark($name) { file_put_contents(getenv('RAN'), "$name\n", FILE_APPEND); }
    function work() { return 41; }
    abstract class Shared extends PHPUnit\Framework\TestCase {
        public function testInherited() { mark('inherited'); $this->assertIsInt(work()); }
    }
    --- shop/tests/CartTest.php
    <?php
    namespace Tests;
    class CartTest extends \Shared {
        public function testAdd() { mark('add'); $this->assertIsInt(work()); }
        public function testAddMore() { mark('more'); $this->assertTrue(true); }
    }
    --- shop/tests/PriceTest.php
    <?php
    class PriceTest extends PHPUnit\Framework\TestCase {
        public static function amounts() { return [[work()]]; }
        /** @dataProvider amounts */
        public function testProvided($n) { mark('provided'); $this->assertIsInt($n); }
    }
    --- shop/tests/TillTest.php
    <?php
    abstract class Prepared extends PHPUnit\Framework\TestCase {
        protected function setUp(): void { work(); }
    }
    class TillTest extends Prepared {
        public function testAfterSetUp() { mark('set-up'); $this->assertTrue(true); }
    }
    """


def test_phpunit_runs_the_selected_tests(project, ran):
    need("phpunit")
    (command,) = edit(project, SHOP).commands
    assert command.cwd == "shop"
    assert run(project).status == 0
    assert ran() == ["add", "inherited", "provided", "set-up"]


def test_pest_is_given_the_files(project):
    changes = edit(
        project,
        """
        --- composer.json
        {"require-dev": {"pestphp/pest": "^3"}}
        --- work.php
        <?php function work() { return 41; }
        --- tests/WorkTest.php
        <?php it('works', fn () => work());
        --- tests/OtherTest.php
        <?php it('rests', fn () => 1);
        """,
    )
    assert [c.argv for c in changes.commands] == [("php", "vendor/bin/pest", "tests/WorkTest.php")]


def test_a_blade_template_is_a_blind_spot(project):
    project.save("""
        --- Page.php
        <?php class Page { function shortName() {} }
        --- views/page.blade.php
        <p>The shortName of a page</p>
        <a>{{ $page->shortName() }}</a>
        """)
    spots = project.index.callers("Page.shortName").blind_spots
    assert [(spot.file, spot.line) for spot in spots] == [("views/page.blade.php", 2)]
