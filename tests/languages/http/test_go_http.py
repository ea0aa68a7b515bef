"""Go: the routes of Gin, chi and `net/http`, and requests."""

import pytest

from tests.fixture import derive
from tests.languages.http.reading import requests, served

HANDLERS = """\
package main
import "github.com/gin-gonic/gin"
type Users struct{}
func (Users) Show(c *gin.Context) {}
func show(c *gin.Context) {}
func guard(c *gin.Context) {}
func page(name string) gin.HandlerFunc { return nil }
"""


def routes(code, imports='"github.com/gin-gonic/gin"'):
    graph = derive({"h.go": HANDLERS, "a.go": f"package main\nimport {imports}\n{code}\n"})
    found = {s.name: s.id for s in graph.symbols.values() if s.kind == "route"}
    return graph, {name: graph.targets(id, "ROUTES_TO") for name, id in found.items()}


@pytest.mark.parametrize(
    "code",
    [
        'func f() { r := gin.Default(); r.GET("/u/:id", guard, show) }',
        'func f(r *gin.Engine) { v := r.Group("/u").Use(guard); v.GET(`/:id`, show) }',
        'func f(r gin.IRouter) { r.Handle(http.MethodGet, "/u/:id", show) }',
        'func f() { var r *gin.RouterGroup; r = nil; r.Handle("GET", "/u/:id", show) }',
        'func f() { r.GET("/u/:id", show) }\nvar r = gin.New()',
        'func f(s S) { s.r.GET("/u/:id", show) }\ntype S struct {\n\tr *gin.Engine\n}',
        'func f() { made().GET("/u/:id", show) }\nfunc made() *gin.Engine { return nil }',
    ],
)
def test_engines_and_groups(code):
    graph, found = routes(code)
    assert found == {"GET /u/:id": {"h.go:show:function"}}
    assert graph.symbols["a.go:f.GET /u/%3Aid:route"].tags == ("entry",)


def test_handlers():
    graph, found = routes(
        """func f(r *web.Engine, u Users) {
            r.POST("/method", u.Show).Any("/made", page("x"))
            r.PUT("/inline", func(c *web.Context) { show(c) })
        }""",
        imports='web "github.com/gin-gonic/gin"',
    )
    assert found == {
        "POST /method": {"h.go:Users.Show:method"},
        "ANY /made": {"h.go:page:function"},
        "PUT /inline": {"h.go:show:function"},
    }
    assert graph.targets("a.go:f:function") == {"h.go:page:function", "h.go:show:function"}


@pytest.mark.parametrize(
    "code",
    [
        'func f(r Client) { r.GET("/u", show) }',
        'func f(r *gin.Engine) { { r := client(); r.GET("/u", show) } }',
        'func f(gin Client) { gin.New().GET("/u", show) }',
        "func f(r *gin.Engine, path string) { r.GET(path, show) }",
    ],
)
def test_lookalikes_are_no_routes(code):
    assert routes(code)[1] == {}


SHOP = """
--- go.mod
module shop
--- api/paths.go
package api
const Prefix = "/api/" + "v1"
--- api/orders.go
package api
import ("net/http"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5")
func Orders(group *gin.RouterGroup) {
    orders := group.Group("/orders")
    orders.GET("/:id", order)
    orders.GET("/latest", latest)
    orders.POST("", place)
}
func Admin() chi.Router {
    r := chi.NewRouter()
    r.Route("/users", func(r chi.Router) { r.Delete("/{id}", ban) })
    return r
}
type Files struct{}
func (Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
func order(c *gin.Context) {}
func latest(c *gin.Context) {}
func place(c *gin.Context) {}
func ban(w http.ResponseWriter, r *http.Request) {}
--- main.go
package main
import ("net/http"; "github.com/gin-gonic/gin"; "github.com/go-chi/chi/v5"; "shop/api")
func main() {
    api.Orders(gin.Default().Group(api.Prefix))
    chi.NewRouter().Mount("/admin", api.Admin())
    mux := http.NewServeMux()
    mux.HandleFunc("PUT /items/{id}", logged(item))
    mux.Handle("/files/", api.Files{})
}
func logged(h http.HandlerFunc) http.HandlerFunc { return h }
func item(w http.ResponseWriter, r *http.Request) {}
--- send_test.go
package main
import "net/http/httptest"
func send(method, path string) { httptest.NewRequest(method, path, nil) }
--- main_test.go
package main
import ("fmt"; "net/http"; "net/http/httptest"; "shop/api")
func TestOrder() { httptest.NewRequest("GET", fmt.Sprintf("%s/orders/%d", api.Prefix, 1), nil) }
func TestLatest() { send(http.MethodGet, "/api/v1/orders/latest?x=1") }
func TestPlace(s *httptest.Server) { http.Post(s.URL+"/api/v1/orders", "", nil) }
func TestBan(id string) { send("DELETE", "/admin/users/"+id) }
func TestFiles() { http.Get("http://localhost:80/files/a/b") }
func TestMethod() { send("GET", "/items/1") }
func TestForeign() { http.Get("https://example.com/files/a") }
"""


def test_whole_urls_and_requests_across_files():
    graph = derive(SHOP)
    assert served(graph) == {
        "GET /api/v1/orders/:id": "order",
        "GET /api/v1/orders/latest": "latest",
        "POST /api/v1/orders": "place",
        "DELETE /admin/users/{id}": "ban",
        "PUT /items/{id}": "item",
        "ANY /files/": "Files.ServeHTTP",
    }
    assert "api/orders.go:Orders.GET /orders/latest:route" in graph.symbols
    assert requests(graph) == {
        "TestOrder": "order",
        "TestLatest": "latest",
        "TestPlace": "place",
        "TestBan": "ban",
        "TestFiles": "Files.ServeHTTP",
        "TestMethod": "(unmatched)",
        "TestForeign": "(foreign)",
    }


def test_echo():
    graph = derive("""
        --- a.go
        package a
        import "github.com/labstack/echo/v4"
        func show() {}
        func f(cache Cache) {
            echo.New().Group("/v1").GET("/u/:id", show, guard)
            cache.GET("/cached", show)
        }
    """)
    assert served(graph) == {"GET /v1/u/:id": "show"}
