"""Ruby: definitions, constants, mixins, receivers, and what Rails adds."""

from tests.fixture import derive


def names(derived, kind="CALLS"):
    """The edges of one kind, by qualified names."""
    symbols = derived.symbols
    return {(symbols[a].qualified_name, symbols[b].qualified_name) for a, b in derived.pairs(kind)}


def test_definitions():
    derived = derive("""
        --- lib/shop.rb
        # frozen_string_literal: true
        module Shop
          LIMIT = 3
          Point = Struct.new(:x) do
            def far? = x > LIMIT
          end

          # Holds lines.
          class Cart::Line < Base
            attr_accessor :price
            def add(item,
                    count: 1)
              # Not the signature.
              item
            end
            alias << add
            class << self
              def add; end
            end
            define_method(:drop) { add(1) }

            private

            def hide; end
          end
        end
        --- tool.rb
        def main; end
        main if true
        if __FILE__ == $0
        end
        --- db.rake
        task seed: :setup do
          main
        end
    """)
    symbols = {key.removeprefix("lib/shop.rb:"): each for key, each in derived.symbols.items()}
    assert [key for key in symbols if key.startswith("Shop")] == [
        "Shop:trait",
        "Shop.LIMIT:constant",
        "Shop.Point:class",
        "Shop.Point.x:method",
        "Shop.Point.far?:method",
        "Shop.Cart.Line:class",
        "Shop.Cart.Line.price:method",
        "Shop.Cart.Line.price=:method",
        "Shop.Cart.Line.add:method",
        "Shop.Cart.Line.<<:method",
        "Shop.Cart.Line.add:method:1",
        "Shop.Cart.Line.drop:method",
        "Shop.Cart.Line.hide:method",
    ]
    assert symbols["Shop.Cart.Line.add:method"].signature == "def add(item, count: 1)"
    assert (symbols["Shop.Cart.Line:class"].doc, symbols["Shop:trait"].doc) == ("Holds lines.", "")
    assert symbols["Shop.Cart.Line:class"].signature == "class Cart::Line < Base"
    assert "exported" in symbols["Shop.Cart.Line.add:method"].tags
    assert "exported" not in symbols["Shop.Cart.Line.hide:method"].tags
    entries = {key for key, each in symbols.items() if "entry" in each.tags}
    assert entries == {"tool.rb:<module>:module", "db.rake:task seed:function"}
    assert names(derived) == {
        ("Shop.Point.far?", "Shop.Point.x"),
        ("Shop.Cart.Line.<<", "Shop.Cart.Line.add"),
        ("Shop.Cart.Line.drop", "Shop.Cart.Line.add"),
        ("<module>", "main"),
        ("task seed", "main"),
    }
    assert not derived.diagnostics


def test_constants_are_sought_outward_then_in_the_ancestors():
    derived = derive("""
        --- a.rb
        class Log; def self.say; end; end
        class Base; class Part; def self.say; end; end; end
        class Part; def self.say; end; end
        module Shop
          class Log; def self.say; end; end
          class Cart < Base
            def near = Log.say
            def top = ::Log.say
            def inherited = Part.say
          end
        end
        --- b.rb
        class Shop::Till
          def compact = Log.say
          def folder = Admin::Desk.new
          def foreign = Other::Log.say
        end
        --- admin/desk.rb
        class Admin::Desk; end
    """)
    assert names(derived) == {
        ("Shop.Cart.near", "Shop.Log.say"),
        ("Shop.Cart.top", "Log.say"),
        ("Shop.Cart.inherited", "Base.Part.say"),
        ("Shop.Till.compact", "Log.say"),
        ("Shop.Till.folder", "Admin.Desk"),
    }


def test_requires():
    derived = derive("""
        --- lib/shop.rb
        require "json"
        require "shop/cart"
        require_relative "shop/till"
        autoload :Desk, "shop/desk"
        --- lib/shop/cart.rb
        --- lib/shop/till.rb
        --- lib/shop/desk.rb
        --- other/json.rb
    """)
    assert derived.targets("lib/shop.rb:<module>:module", "IMPORTS") == {
        f"lib/shop/{name}.rb:<module>:module" for name in ("cart", "till", "desk")
    }


def test_mixins_and_reopened_classes():
    derived = derive("""
        --- mixins.rb
        module Early; def a; end; def b; end; end
        module Late
          def b; end
          module ClassMethods; def lent; end; end
        end
        module Before; def c = super; end
        module Own; def made; end; end
        module Tools
          module_function
          def tool; end
        end
        class Base; def a; end; def d; end; def self.build = new; end
        --- cart.rb
        class Cart < Base
          include Early
          include Late
          extend Own
          def c; end
          def d = super
          def self.build = super
        end
        --- more.rb
        class Cart
          def run; a; b; c; end
          def self.run; made; lent; Tools.tool; build.d; end
        end
        Cart.prepend(Before)
    """)
    assert derived.targets("more.rb:Cart.run:method") == {
        f"mixins.rb:{name}:method" for name in ("Early.a", "Late.b", "Before.c")
    }
    assert {b for a, b in names(derived) if a == "Cart.run"} >= {
        *("Own.made", "Late.ClassMethods.lent", "Tools.tool", "Cart.build", "Cart.d")
    }
    assert {("Cart.d", "Base.d"), ("Cart.build", "Base.build")} <= names(derived)
    assert ("Cart.d", "Base.d") in names(derived, "OVERRIDES")
    assert names(derived, "EXTENDS") == {("Cart", "Base")}
    assert {b for _, b in names(derived, "IMPLEMENTS")} == {"Early", "Late", "Own", "Before"}


def test_receivers():
    derived = derive("""
        --- a.rb
        class Pot; def fire; end; def heat=(value); end; end
        class Jar; def fire; end; end
        class Crack < StandardError; def fire; end; end
        class Kiln
          extend Forwardable
          def_delegator :pot, :fire, :delegated
          def pot = @pot ||= Pot.new
          def memo = pot&.fire
          def setter; pot.heat = 1; end
          def local; fire = Pot.new; fire.fire; end
          def fire; end
          def listed; pots = []; pots << Pot.new; pots.each { |each| each.fire }; end
          def mapped = [1].map { Pot.new }.each(&:fire)
          def sent = pot.send(:fire)
          def rescued; nil; rescue Crack => error; error.fire; end
          def tested(it); case it; when Pot then it.fire; end; end
          def either(it) = it.fire
          def text = "a".fire
        end
    """)
    fired = {(a, b) for a, b in names(derived) if b.endswith("fire")}
    users = "delegated", "memo", "local", "listed", "mapped", "sent", "tested"
    assert fired == {("Kiln.rescued", "Crack.fire"), *((f"Kiln.{u}", "Pot.fire") for u in users)}
    assert ("Kiln.setter", "Pot.heat=") in names(derived)
    assert ("a.rb:Kiln.either:method", "fire") in derived.unbound


def test_untyped_receivers_are_inferred():
    derived = derive("""
        --- a.rb
        class Pot; def fire; end; def glaze; end; def length; end; end
        class Jar; def fire; end; def self.glaze; end; end
        class Kiln
          def initialize(load) = @load = load
          def passed = @load.fire
          def used(it); it.fire; it.glaze; it.frozen?; end
          def standard(it); it[0]; it.length; end
        end
        Kiln.new(Jar.new)
    """)
    inferred = {(a, b) for (_, a, b), confidence in derived.edges.items() if confidence == 0.5}
    assert inferred == {
        ("a.rb:Kiln.passed:method", "a.rb:Jar.fire:method"),
        ("a.rb:Kiln.used:method", "a.rb:Pot.fire:method"),
        ("a.rb:Kiln.used:method", "a.rb:Pot.glaze:method"),
    }


def test_models_jobs_and_mailers():
    derived = derive("""
        --- app/models.rb
        class ApplicationRecord < ActiveRecord::Base; end
        module Dated
          extend ActiveSupport::Concern
          included { scope :recent, -> { where(a: 1) } }
          class_methods { def purge; end }
        end
        class Story < ApplicationRecord
          include Dated
          belongs_to :author, class_name: "User"
          before_save :tidy, if: :messy?
          delegate :greet, to: :author
          def tidy; end
          def messy?; end
          def title; end
        end
        class User < ApplicationRecord
          has_many :stories
          def greet; end
          def title; end
          def latest = stories.recent.order(:a).first.title
          def self.sweep(id); find(id).greet; Story.purge; end
        end
        class MailJob < ApplicationJob; def perform = UserMailer.with(a: 1).hello.deliver_now; end
        class UserMailer < ApplicationMailer; def hello = MailJob.perform_later; end
    """)
    assert names(derived) == {
        ("Story.greet", "User.greet"),
        ("User.latest", "User.stories"),
        ("User.latest", "Dated.recent"),
        ("User.latest", "Story.title"),
        ("User.sweep", "User.greet"),
        ("User.sweep", "Dated.purge"),
        ("MailJob.perform", "UserMailer.hello"),
        ("UserMailer.hello", "MailJob.perform"),
    }
    assert {("Story", "Story.tidy"), ("Story", "Story.messy?")} <= names(derived, "REFERENCES")
    assert ("User.stories", "Story") in names(derived, "REFERENCES")


def test_examples_and_tests():
    derived = derive("""
        --- lib/cart.rb
        class Cart; def total; end; def test_mode; end; end
        class Bag; def total; end; end
        --- spec/spec_helper.rb
        module Helpers; def sign_in; end; end
        RSpec.configure { |config| config.include Helpers }
        --- spec/cart_spec.rb
        RSpec.describe Cart do
          let(:box) { described_class.new }
          it("sums") { sign_in; box.total }
          context "as a bag" do
            let(:box) { Bag.new }
            it { box.total; subject.total }
          end
        end
        --- test/cart_test.rb
        class CartTest < ActiveSupport::TestCase
          setup { @cart = Cart.new }
          test("sums") { @cart.total }
          def test_more; end
          def helper; end
        end
    """)
    tests = {each.qualified_name for each in derived.symbols.values() if "test" in each.tags}
    inner = "describe Cart.context as a bag"
    assert tests == {
        "describe Cart.it sums",
        f"{inner}.it",
        "CartTest.test sums",
        "CartTest.test_more",
    }
    assert {(a, b) for a, b in names(derived) if a in tests} == {
        ("describe Cart.it sums", "Helpers.sign_in"),
        ("describe Cart.it sums", "describe Cart.box"),
        ("describe Cart.it sums", "Cart.total"),
        (f"{inner}.it", f"{inner}.box"),
        (f"{inner}.it", "Bag.total"),
        (f"{inner}.it", "Cart.total"),
        ("CartTest.test sums", "Cart.total"),
    }


def test_valid_code_that_the_grammar_rejects():
    derived = derive("""
        --- a.rb
        class Kiln
          def fire(*) = warm 1, "#{2}", by: 3
          def warm(*) = [:$,, :$;, :$\\, ->(a = 1; b) { cool }]
          def cool = fire :again
        end
    """)
    assert not derived.diagnostics
    assert len(derived.pairs()) == 3
    assert [each.end_line for each in derived.symbols.values()][1:] == [5, 2, 3, 4]


def test_a_block_gets_what_its_method_yields():
    derived = derive("""
        --- a.rb
        class Pot; def fire; end; end
        class Jar; def fire; end; end
        class Shelf
          include Enumerable
          def self.open; yield new; end
          def initialize; yield self if block_given?; end
          def each(&block) = [Pot.new].each(&block)
          def lend(&block) = block.call(Pot.new)
          def jars(&) = with_jar(&)
          def with_jar; yield Jar.new; end
        end
        def opened = Shelf.open { |shelf| shelf.lend { |pot| pot.fire } }
        def mapped = Shelf.new.map(&:fire)
        def made = Shelf.new { |shelf| shelf.jars { _1.fire } }
    """)
    fired = {(a, b) for a, b in names(derived) if b.endswith("fire")}
    assert fired == {("opened", "Pot.fire"), ("mapped", "Pot.fire"), ("made", "Jar.fire")}


def test_standard_bases_hide_no_other_methods():
    derived = derive("""
        --- a.rb
        module Reading; include Enumerable; def all = map { produce }; end
        class Tape; include Reading; def produce; end; end
        class Crack < StandardError; def depth; end; end
        class Lid; def fit; end; end
        class Jar; def map; end; def seal; end; end
        def unknown(it) = [it.depth, it.colour]
        def keyed(parts) = [parts[:lid].fit, parts[:jar].seal]
    """)
    assert names(derived) == {
        ("Reading.all", "Tape.produce"),
        ("keyed", "Lid.fit"),
        ("keyed", "Jar.seal"),
    }


def test_factories_fixtures_and_helpers():
    derived = derive("""
        --- app/all.rb
        class Story; def show; end; end
        class Shop::Note; def show; end; end
        module PagesHelper; def show; end; end
        class Client; def post; end; end
        --- spec/factories.rb
        FactoryBot.define do
          factory(:story) { factory :old_story }
          factory :note, class: "Shop::Note" do
            association :topic, factory: :story
          end
        end
        --- spec/all_spec.rb
        module Session; def sign_in = post("/login"); end
        describe PagesHelper do
          it("a") { create(:old_story).show }
          it("b") { FactoryBot.build_list(:note, 2).first.show }
          it("c") { stories(:first).show }
          it("d") { helper.show; create(:nothing).show }
        end
    """)
    assert {(a.rpartition(".")[2], b) for a, b in names(derived)} == {
        ("factory old_story", "factory story"),
        ("factory note", "factory story"),
        ("it a", "factory story.factory old_story"),
        ("it a", "Story.show"),
        ("it b", "factory note"),
        ("it b", "Shop.Note.show"),
        ("it c", "Story.show"),
        ("it d", "PagesHelper.show"),
    }
    assert ("factory note", "Shop.Note") in names(derived, "REFERENCES")
