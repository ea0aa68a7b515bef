"""Go: Gin's routes."""

import pytest

from tests.fixture import derive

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
        'func f(r *gin.Engine) { v := r.Group("/v1").Use(guard); v.GET(`/u/:id`, show) }',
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
        "PUT /inline": set(),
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
