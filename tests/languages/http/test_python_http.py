"""Python: the routes of FastAPI, Flask, Django and its REST framework, and requests."""

from tests.fixture import derive
from tests.languages.http.reading import requests, served


def test_fastapi():
    graph = derive("""
        --- app/config.py
        class Settings:
            API_V1_STR: str = "/api/v1"
        settings = Settings()
        --- app/routers.py
        from fastapi import APIRouter
        class AdminRouter(APIRouter): ...
        def make(): return APIRouter(prefix="/made")
        --- app/items.py
        from fastapi import APIRouter
        from app.routers import AdminRouter, make
        router = APIRouter(prefix="/items")
        admin = AdminRouter(prefix="/admin")
        made = make()
        plain = AdminRouter()
        @plain.get("/two")
        def two(): ...
        @router.get("/{key}")
        def read(key): ...
        @router.get("/latest")
        def latest(): ...
        @router.api_route("", methods=["POST", "PUT"])
        def write(): ...
        @admin.delete("/all")
        def wipe(): ...
        @made.get("/one")
        def one(): ...
        --- app/main.py
        from fastapi import FastAPI
        from app import items
        from app.config import settings
        app = FastAPI()
        sub = FastAPI()
        sub.include_router(items.admin)
        sub.include_router(items.made)
        sub.include_router(items.plain)
        app.include_router(items.router, prefix=settings.API_V1_STR)
        app.mount("/sub", sub)
        --- tests/conftest.py
        import httpx, pytest
        @pytest.fixture
        def browser():
            with httpx.Client(base_url="http://localhost/sub") as made:
                yield made
        --- tests/test_items.py
        import httpx, requests
        from fastapi.testclient import TestClient
        from app.config import settings
        from app.main import app
        ITEMS = f"{settings.API_V1_STR}/items"
        def url_of(key): return "%s/%d" % (ITEMS, key)
        def test_read(api: TestClient): api.get(url_of(3))
        def test_latest():
            with TestClient(app) as c:
                c.get(ITEMS + "/latest?page=2")
        def test_write(client): client.request("POST", "{}/items".format(settings.API_V1_STR))
        def test_wipe(): httpx.Client(base_url="http://localhost/sub").delete("/admin/all")
        def test_fixture(browser): browser.get("/two")
        def test_long(client, make):
            key = make(make(1).a.b.c, make(2).a.b.c, make(3).a.b.c, make(4).a.b.c, make(5).a.b)
            client.get(url_of(key.a.b.c))
        def test_method(client): client.patch(ITEMS)
        def test_foreign(): requests.get("https://example.com/sub/made/one")
        def test_foreign_base():
            client = httpx.Client(base_url="https://example.com")
            client.get("/sub/made/one")
        def test_dict(cache): cache.get("/sub/made/one")
    """)
    assert served(graph) == {
        "GET /api/v1/items/{key}": "read",
        "GET /api/v1/items/latest": "latest",
        "POST /api/v1/items": "write",
        "PUT /api/v1/items": "write",
        "DELETE /sub/admin/all": "wipe",
        "GET /sub/made/one": "one",
        "GET /sub/two": "two",
    }
    assert "app/items.py:GET /items/{key}:route" in graph.symbols
    assert requests(graph) == {
        "test_read": "read",
        "test_latest": "latest",
        "test_write": "write",
        "test_wipe": "wipe",
        "test_fixture": "two",
        "test_long": "read",
        "test_method": "(unmatched)",
        "test_foreign": "(foreign)",
        "test_foreign_base": "(foreign)",
    }


def test_flask():
    graph = derive("""
        --- site/blog.py
        from flask import Blueprint
        from flask.views import MethodView
        bp = Blueprint("blog", __name__, url_prefix="/b")
        @bp.route("/<int:key>", methods=("GET", "POST"))
        def post(key): ...
        class Feed(MethodView):
            def get(self): ...
            def helper(self): ...
        bp.add_url_rule("/feed", view_func=Feed.as_view("feed"))
        --- site/__init__.py
        from flask import Flask
        def create_app():
            app = Flask(__name__)
            from . import blog
            app.register_blueprint(blog.bp, url_prefix="/blog")
            return app
        --- test_site.py
        from flask import url_for
        from site import create_app
        def test_post(): create_app().test_client().open("/blog/1", method="POST")
        def test_named(client): client.get(url_for("blog.post", key=1))
        def test_feed(client): client.get("/blog/feed")
    """)
    assert served(graph) == {
        "GET /blog/<int:key>": "post",
        "POST /blog/<int:key>": "post",
        "ANY /blog/feed": "Feed Feed.get",
    }
    assert requests(graph) == {
        "test_post": "post",
        "test_named": "post",
        "test_feed": "Feed Feed.get",
    }


def test_django_and_its_rest_framework():
    graph = derive("""
        --- urls.py
        from django.urls import include, path, re_path
        from shop import views
        from shop.api import router
        extra = [path("about/", views.about, name="about")]
        urlpatterns = [
            path("shop/", include("shop.urls")),
            path("info/", include(extra)),
            path("api/", include((router.urls, "api"))),
        ]
        urlpatterns += [re_path(r"^year/(?P<y>[0-9]{4})/$", views.year)]
        --- shop/urls.py
        from django.urls import path
        from . import views
        app_name = "shop"
        urlpatterns = [path("<int:pk>/", views.Page.as_view(), name="about")]
        --- shop/api.py
        from rest_framework import routers
        from .views import BookViewSet
        router = routers.DefaultRouter()
        router.register(r"books", BookViewSet)
        --- shop/views.py
        from rest_framework.decorators import action
        def about(request): ...
        def year(request): ...
        class Page:
            def post(self): ...
        class BookViewSet:
            def list(self): ...
            def destroy(self): ...
            @action(detail=True, methods=["post"])
            def lend_out(self): ...
            @action(detail=False, url_path="new")
            def recent(self): ...
        --- shop/tests.py
        from django.urls import reverse
        class T:
            def test_about(self): self.client.get(reverse("about"))
            def test_page(self):
                url = reverse("shop:about", args=[1])
                self.client.post(url)
            def test_year(self): self.client.get("/year/2020/")
            def test_list(self): self.client.get(reverse("api:book-list"))
            def test_lend(self): self.client.post(reverse("api:book-lend-out", args=[1]))
            def test_recent(self): self.client.get("/api/books/new/")
    """)
    assert served(graph) == {
        "ANY /info/about/": "about",
        "ANY /year/(?P<y>[0-9]{4})/": "year",
        "ANY /shop/<int:pk>/": "Page Page.post",
        "ANY /api/books/": "BookViewSet BookViewSet.list",
        "ANY /api/books/{pk}/": "BookViewSet BookViewSet.destroy",
        "POST /api/books/{pk}/lend_out/": "BookViewSet.lend_out",
        "GET /api/books/new/": "BookViewSet.recent",
    }
    assert requests(graph) == {
        "T.test_about": "about",
        "T.test_page": "Page Page.post",
        "T.test_year": "year",
        "T.test_list": "BookViewSet BookViewSet.list",
        "T.test_lend": "BookViewSet.lend_out",
        "T.test_recent": "BookViewSet.recent",
    }


def test_the_slash_among_parameters_takes_no_argument():
    graph = derive("""
        --- a.py
        import requests
        from flask import Flask
        app = Flask(__name__)
        @app.get("/api/users")
        def users(): ...
        def get(tries, /, url): requests.get(url)
        def load(): get(1, "/api/users")
    """)
    assert graph.targets("a.py:load:function", "REQUESTS") == {"a.py:GET /api/users:route"}
