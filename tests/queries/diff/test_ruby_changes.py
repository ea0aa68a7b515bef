"""`changes` in Ruby: the real runners run the selected tests, and calls are judged as Ruby does."""

from tests.platforms import need
from tests.queries.diff.running import edit, run

PROJECT = """
--- lib/work.rb
module Work
  def self.on(name)
    File.write(ENV["RAN"], "#{name}\\n", mode: "a")
    41
  end
end
--- test/work_test.rb
require "minitest/autorun"
require "work"
class WorkTest < Minitest::Test
  def test_one = Work.on("one")
  def test_one_more = File.write(ENV["RAN"], "idle", mode: "a")
end
describe "a spec" do
  it("takes a (title) #{1}") { Work.on("titled") }
  it("idles") { File.write(ENV["RAN"], "idle", mode: "a") }
end
--- spec/support/shared.rb
RSpec.shared_examples "a worker" do
  it("works") { Work.on("shared") }
end
--- spec/shared_spec.rb
require "work"
require "support/shared"
RSpec.describe("some") { it_behaves_like "a worker" }
--- spec/work_spec.rb
require "work"
RSpec.describe Work do
  it("works") { described_class.on("example") }
  it("idles") { File.write(ENV["RAN"], "idle", mode: "a") }
end
RSpec.describe "a hook" do
  before { Work.on("hook") }
  context("inside") { it("follows") {} }
end
"""


def test_minitest_and_rspec(project, ran):
    need("rspec")
    edit(project, PROJECT)
    run(project)
    assert ran() == ["example", "hook", "one", "shared", "titled"]


def test_keywords_are_a_hash_and_a_block_is_no_argument(project):
    users = """
        class Till
          def hashed = Cart.new.add(1, a: 1, "b" => 2)
          def named = Cart.new.add(1, a: 1) { 2 }
          def short(&block) = Cart.new.add(1, &block)
          def keyword = Cart.new.drop(:all => true)
          def right = Cart.new.drop(every: true)
        end
    """
    cart = "class Cart\n  def add({}); end\n  def drop({}); end\nend\n"
    project.write({"till.rb": users, "cart.rb": cart.format("item, more = {}", "**how")})
    project.commit()
    project.save({"cart.rb": cart.format("item, more", "every:")})
    broken = project.index.changes(partners=False).broken
    assert {row.name for row in broken if row.certain} == {"short", "keyword"}


def test_a_filter_matters_to_the_requests_of_its_controller(project):
    changes = edit(
        project,
        """
        --- config/routes.rb
        Rails.application.routes.draw { resources :items, :notes, only: :index }
        --- app/controllers.rb
        class Guarded < ActionController::Base
          before_action :guard
          def guard = 41
        end
        class ItemsController < Guarded; def index; end; end
        class NotesController < ActionController::Base; def index; end; end
        --- test/pages_test.rb
        class PagesTest < ActionDispatch::IntegrationTest
          def test_items = get("/items")
          def test_notes = get("/notes")
        end
        """,
    )
    assert [test.name for test in changes.tests] == ["test_items"]
