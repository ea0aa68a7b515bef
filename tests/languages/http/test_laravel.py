import pytest

from tests.fixture import derive
from tests.languages.http.reading import requests, served

APPLICATION = r"""
    --- bootstrap/app.php
    <?php
    return Application::configure(basePath: dirname(__DIR__))
        ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php')
        ->create();
    --- app/Providers/Routes.php
    <?php
    class Routes { function boot() {
        Route::middleware('web')->prefix('admin')->group(base_path('routes/admin.php'));
    } }
    --- app/Http/Controllers/all.php
    <?php
    namespace App\Http\Controllers;
    class Posts { function index() {} function show() {} function update() {} function feed() {} }
    class Home { function __invoke() {} }
    function ping() {}
    namespace App\Http\Controllers\Admin;
    class Users { function list() {} }
    --- routes/web.php
    <?php
    use App\Http\Controllers\{Home, Posts};
    use Illuminate\Support\Facades\Route;
    Route::get('/', Home::class)->name('home');
    Route::view('about/', 'about');
    Route::match(['get', 'post'], '/ping', fn () => \App\Http\Controllers\ping());
    Route::prefix('blog')->name('blog.')->group(function () {
        Route::get('/', [Posts::class, 'index']);
        Route::controller(Posts::class)->group(function () {
            Route::middleware('auth')->get('{post}/feed', 'feed')->name('feed');
        });
    });
    Cache::get('/not/a/route', fn () => 1);
    --- routes/api.php
    <?php
    Route::apiResource('categories.posts', App\Http\Controllers\Posts::class)
        ->only('show', 'update');
    --- routes/admin.php
    <?php
    Route::group(['prefix' => 'users', 'namespace' => 'Admin'], function () {
        Route::get('all', ['uses' => 'Users@list', 'as' => 'users']);
    });
    --- tests/WebTest.php
    <?php
    class Post { function url($path = '') {
        $parts = ['blog', urlencode($this->slug), trim($path, '/')];
        return url('/' . implode('/', $parts));
    } }
    class WebTest extends TestCase {
        function testUrl(Post $post) { $this->get($post->url('/feed')); }
        function testBelow($parts) { $this->get('/about/' . implode('/', $parts)); }
        function testFeed() { $this->actingAs($user)->get(route('blog.feed', 1)); }
        function testShow() { $this->getJson("/api/categories/1/posts/{$post->id}"); }
        function testUsers() { $url = '/admin/users/all'; $this->call('GET', $url); }
        function testCache() { $this->cache->get('/ping'); }
    }
    """


def test_routes_and_requests():
    graph = derive(APPLICATION)
    assert served(graph) == {
        "GET /": "Home.__invoke",
        "GET /about": "",
        "GET /ping": "ping",
        "POST /ping": "ping",
        "GET /blog": "Posts.index",
        "GET /blog/{post}/feed": "Posts.feed",
        "GET /api/categories/{category}/posts/{post}": "Posts.show",
        "PUT /api/categories/{category}/posts/{post}": "Posts.update",
        "PATCH /api/categories/{category}/posts/{post}": "Posts.update",
        "GET /admin/users/all": "Users.list",
    }
    assert "routes/admin.php:GET /users/all:route" in graph.symbols
    assert requests(graph) == {
        "WebTest.testBelow": "(unmatched)",
        "WebTest.testUrl": "Posts.feed",
        "WebTest.testFeed": "Posts.feed",
        "WebTest.testShow": "Posts.show",
        "WebTest.testUsers": "Users.list",
    }


@pytest.mark.parametrize(
    ("resource", "parameter"),
    [("houses", "house"), ("buses", "bus"), ("people", "person"), ("line-items", "line_item")],
)
def test_the_parameter_of_a_resource_is_its_singular(resource, parameter):
    graph = derive({"routes/web.php": f"<?php Route::resource('{resource}', Things::class);"})
    assert f"routes/web.php:GET /{resource}/{{{parameter}}}:route" in graph.symbols
