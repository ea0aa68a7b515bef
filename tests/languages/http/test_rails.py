"""The routes of Rails, and the requests of its tests."""

from tests.fixture import derive

_CONTROLLERS = """
--- app/controllers.rb
class Listing; def index; end; end
class ItemsController < Listing; def show; end; def sell; end; def search; end; end
class NotesController; def create; end; def destroy; end; end
class ProfilesController; def show; end; end
class ADMIN::ItemsController; def index; end; end
"""


def routes(text, path="config/routes.rb"):
    """Each route with its action."""
    derived = derive(f"--- {path}\n{text}{_CONTROLLERS}")
    return {
        each.name: "".join(
            derived.symbols[action].qualified_name.replace("Controller", "")
            for action in derived.targets(each.id, "ROUTES_TO")
        )
        for each in derived.symbols.values()
        if each.kind == "route"
    }


def test_resources():
    assert routes("""
        Rails.application.routes.draw do
          concern :noted do
            resources :notes, only: %i[create destroy], shallow: true
          end
          resources :items, except: [:new, :edit, :update, :create, :destroy], concerns: :noted do
            member { post :sell }
            get "search", on: :collection
            get :preview, action: :show
          end
          resource :profile, only: :show, path: "me"
        end""") == {
        "GET /items": "Listing.index",
        "GET /items/:id": "Items.show",
        "POST /items/:item_id/notes": "Notes.create",
        "DELETE /notes/:id": "Notes.destroy",
        "POST /items/:id/sell": "Items.sell",
        "GET /items/search": "Items.search",
        "GET /items/:item_id/preview": "Items.show",
        "GET /me": "Profiles.show",
    }


def test_verbs_namespaces_and_scopes():
    assert routes("""
        Rails.application.routes.draw do
          root "items#index"
          get "/old", to: redirect("/new")
          get "top(/:page)" => "items#index"
          get "items/search"
          match "sale", to: "items#sell", via: [:put, :post]
          namespace :admin do
            resources :items, only: :index
            get "all", to: "/items#show"
          end
          scope("v1", module: :admin) { get "items", to: "items#index" }
          controller(:notes) { post "write", action: :create }
        end""") == {
        "GET /": "Listing.index",
        "GET /old": "",
        "GET /top(/:page)": "Listing.index",
        "GET /items/search": "Items.search",
        "PUT /sale": "Items.sell",
        "POST /sale": "Items.sell",
        "GET /admin/items": "ADMIN.Items.index",
        "GET /admin/all": "Items.show",
        "GET /v1/items": "ADMIN.Items.index",
        "POST /write": "Notes.create",
    }


def test_only_a_file_of_routes_has_routes():
    assert routes('get "a", to: "items#show"', "config/routes/shop.rb") == {"GET /a": "Items.show"}
    assert routes('get "a", to: "items#show"', "lib/client.rb") == {}


def test_requests_of_tests_and_of_other_languages():
    derived = derive("""
        --- config/routes.rb
        Rails.application.routes.draw do
          resources(:items) { post :sell, on: :member }
          get "top(/:page)", to: "items#index"
        end
        --- test/items_test.rb
        class ItemsTest < ActionDispatch::IntegrationTest
          def test_a = get("/items/#{@item.id}")
          def test_b = post(sell_item_url(@item))
          def test_c = delete(item_path(1))
          def test_d = get("/items.json")
          def test_e = get("/top")
        end
        --- app/javascript/items.js
        export function load() { return fetch("/top/2"); }
    """)
    symbols = derived.symbols
    assert {symbols[a].name: symbols[b].name for a, b in derived.pairs("REQUESTS")} == {
        "test_a": "GET /items/:id",
        "test_b": "POST /items/:id/sell",
        "test_c": "DELETE /items/:id",
        "test_d": "GET /items",
        "test_e": "GET /top(/:page)",
        "load": "GET /top(/:page)",
    }
