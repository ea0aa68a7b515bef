"""Java, C# and Rust: the routes of Spring, ASP.NET and axum, and requests."""

from tests.fixture import derive
from tests.languages.http.reading import requests, served


def test_spring():
    graph = derive("""
        --- shop/Paths.java
        package shop;
        public class Paths { public static final String API = "/api", BY_ID = "/{id}"; }
        --- shop/Crud.java
        package shop;
        import org.springframework.web.bind.annotation.DeleteMapping;
        import static shop.Paths.BY_ID;
        abstract class Crud { @DeleteMapping(BY_ID) void remove() {} }
        --- shop/Books.java
        package shop;
        import org.springframework.web.bind.annotation.*;
        @RestController @RequestMapping(Paths.API + "/books")
        class Books extends Crud {
            static final String ONE = "/{id:\\\\d+}";
            @GetMapping(value = ONE, produces = "text/plain") String find() { return ""; }
            @PostMapping void add() {}
            @RequestMapping(path = {"/a", "/b"}, method = RequestMethod.PUT) void both() {}
        }
        @FeignClient(name = "books")
        interface Remote { @PostMapping("/api/books") void add(); }
        --- shop/BooksTest.java
        package shop;
        import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
        import org.springframework.boot.test.web.client.TestRestTemplate;
        class BooksTest {
            private static final String BOOKS = "/api/books";
            private static String ONE = BOOKS + "/{id}";
            private TestRestTemplate rest;
            void finds() { mvc.perform(get(ONE, 1)); }
            void removes() { mvc.perform(delete(String.format("/api/books/%d", id))); }
            void exchanges() { rest.exchange(BOOKS + "/a", HttpMethod.PUT, null); }
            void flows() { web.post().uri(BOOKS).exchange(); }
            void looksUp(Map<String, String> map) { map.get("/api/books/1"); }
        }
    """)
    assert served(graph) == {
        r"GET /api/books/{id:\\d+}": "Books.find",
        "POST /api/books": "Books.add",
        "PUT /api/books/a": "Books.both",
        "PUT /api/books/b": "Books.both",
        "DELETE /api/books/{id}": "Crud.remove",
    }
    assert "shop/Crud.java:Crud.DELETE /${BY_ID}:route" in graph.symbols
    assert "shop/Books.java:Books.POST /books:route" in graph.symbols
    assert requests(graph) == {
        "Remote.add": "Books.add",
        "BooksTest.finds": "Books.find",
        "BooksTest.removes": "Crud.remove",
        "BooksTest.exchanges": "Books.both",
        "BooksTest.flows": "Books.add",
    }


def test_aspnet():
    graph = derive("""
        --- Base.cs
        [ApiController, Route("api/[controller]")]
        public class Base : ControllerBase {}
        --- Todos.cs
        public class TodosController : Base {
            [HttpGet("{id:int}", Name = "one")] public void Find(int id) {}
            [HttpPost] [Route("[action]")] public void CloseAsync() {}
            [Route("~/health")] public void Health() {}
        }
        public class HomeController : Controller { [HttpPost] public void Login() {} }
        public static class Notes {
            public static RouteGroupBuilder MapNotes(this RouteGroupBuilder group) {
                group.MapDelete("{id}", Remove);
                return group;
            }
            public static void Remove() {}
            public static void List() {}
        }
        --- Program.cs
        var app = WebApplication.CreateBuilder(args).Build();
        var notes = app.MapGroup("/notes").WithTags("notes");
        notes.MapGet("/", () => Notes.List());
        notes.MapNotes();
        --- Tests.cs
        class Tests {
            async Task Finds(int id) { await _client.GetFromJsonAsync<Todo>($"api/todos/{id}"); }
            async Task Removes() { await _client.DeleteAsync("/notes/1"); }
        }
    """)
    assert served(graph) == {
        "GET /api/Todos/{id:int}": "TodosController.Find",
        "POST /api/Todos/Close": "TodosController.CloseAsync",
        "ANY /health": "TodosController.Health",
        "POST /Home/Login": "HomeController.Login",
        "GET /notes": "Notes.List",
        "DELETE /notes/{id}": "Notes.Remove",
    }
    assert requests(graph) == {
        "Tests.Finds": "TodosController.Find",
        "Tests.Removes": "Notes.Remove",
    }


def test_axum():
    graph = derive("""
        --- Cargo.toml
        [package]
        name = "shop"
        --- src/users.rs
        use axum::{routing::get, Router};
        pub fn router() -> Router<State> {
            Router::new()
                .route("/", get(list).post(add).layer(limit()))
                .route("/{id}", axum::routing::delete(|| async { remove() }))
        }
        async fn list() {}
        async fn add() {}
        fn remove() {}
        pub fn ping() {}
        --- src/main.rs
        mod users;
        use axum::{http::Request, routing::get, Router};
        const API: &str = "/api";
        fn app() -> Router {
            let api = Router::new().nest("/users", users::router()).layer(trace());
            let probes = Router::new().route("/ping", get(users::ping));
            Router::new().nest(API, api.merge(probes))
        }
        fn adds() { Request::post("/api/users"); }
        async fn removes(id: u32) {
            reqwest::Client::new().delete(format!("http://localhost:3000{}/users/{id}", API));
        }
    """)
    assert served(graph) == {
        "GET /api/users": "list",
        "POST /api/users": "add",
        "DELETE /api/users/{id}": "remove",
        "GET /api/ping": "ping",
    }
    assert requests(graph) == {"adds": "add", "removes": "remove"}
