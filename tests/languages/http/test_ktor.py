"""Routes and requests in Kotlin: Ktor's and Spring's."""

from tests.fixture import derive

APPLICATION = """
    --- App.kt
    import io.ktor.server.routing.*
    const val API = "/api"
    fun Application.module() {
        routing {
            get("/health") { check() }
            route("$API/v1") { authenticate { users() } }
            get<Books.One> { val cached = get("/no/route") { } }
        }
    }
    fun check() {}
    --- Books.kt
    import io.ktor.resources.Resource
    @Resource("/books")
    class Books { @Resource("{id}") class One(val parent: Books) }
    --- Users.kt
    import io.ktor.server.routing.*
    object Paths { const val USERS = "/users" }
    fun Route.users() {
        route(Paths.USERS) {
            post { }
            delete("{id}") { }
            method(HttpMethod.Put) { handle { } }
        }
    }
    --- AppTest.kt
    import io.ktor.client.request.*
    fun removes(id: Int) = testApplication { client.delete("/api/v1/users/$id") }
    fun reads() = testApplication { client.get("/books/1") { accept(Json) } }
"""


def routes(graph):
    return {symbol.split(":")[1] for symbol in graph.symbols if ":route" in symbol}


def test_ktor_routes_take_the_prefixes_around_them_and_of_their_callers():
    graph = derive(APPLICATION)
    assert routes(graph) == {
        "Application.module.GET /health",
        "Application.module.GET /${One}",
        "Route.users.POST /users",
        "Route.users.DELETE /users/{id}",
        "Route.users.PUT /users",
    }
    health = "App.kt:Application.module.GET /health:route"
    assert graph.targets(health, "ROUTES_TO") == {"App.kt:check:function"}
    assert graph.pairs("REQUESTS") == {
        ("AppTest.kt:removes:function", "Users.kt:Route.users.DELETE /users/{id}:route"),
        ("AppTest.kt:reads:function", "App.kt:Application.module.GET /${One}:route"),
    }


def test_spring_routes():
    graph = derive("""
        --- Owners.kt
        import org.springframework.web.bind.annotation.*
        @RestController
        @RequestMapping("/owners")
        class Owners {
            @GetMapping("/{id}") fun one(@PathVariable id: Int) = id
            @RequestMapping(value = ["/new"], method = [RequestMethod.POST])
            fun add() {}
            @DeleteMapping
            fun clear() {}
        }
    """)
    assert {(s.split(":")[1], t.split(":")[1]) for s, t in graph.pairs("ROUTES_TO")} == {
        ("Owners.GET /owners/{id}", "Owners.one"),
        ("Owners.POST /owners/new", "Owners.add"),
        ("Owners.DELETE /owners", "Owners.clear"),
    }
