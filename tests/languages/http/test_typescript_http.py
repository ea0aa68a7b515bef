"""TypeScript and JavaScript: the routes of servers, and the requests of browsers and tests."""

import pytest

from tests.fixture import derive
from tests.languages.http.reading import requests, served


def routes(code):
    derived = derive({"a.ts": f"function show() {{}}\nfunction auth() {{}}\n{code}"})
    return {
        symbol.name: {derived.symbols[t].name for t in derived.targets(symbol.id, "ROUTES_TO")}
        for symbol in derived.symbols.values()
        if symbol.kind == "route" and "entry" in symbol.tags
    }


@pytest.mark.parametrize(
    "code",
    [
        'const app = require("express")(); app.get("/u/:id", auth, show);',
        'import e from "express"; const r = e.Router(); r.use(auth).get(`/u/:id`, show);',
        'const { Router: R } = require("express"); const r = new R(); r.get("/u/:id", show);',
        'import { Express } from "express"; function f(app: Express) { app.get("/u/:id", show); }',
        'import e from "express"; class A { r = e.Router(); f() { this.r.get("/u/:id", show) } }',
        'import * as e from "express"; e().get("/u/:id", wrap(show));',
        'import e from "express"; e().get("/u/:id", show.bind(null));',
        'import e from "express"; e().get("/u/:id", auth(), (req, res) => res.send(show()));',
    ],
)
def test_a_route_leads_to_its_handler(code):
    assert routes(code) == {"GET /u/:id": {"show"}}


def test_chained_routes_and_lists_of_paths():
    code = """
        import express from "express";
        const app = express();
        app.route("/a").get(show).post(auth);
        app.all(["/b", "/c"], function named() { const inner = () => {}; });
    """
    expected = {"GET /a": {"show"}, "POST /a": {"auth"}, "ALL /b": {"named"}, "ALL /c": {"named"}}
    assert routes(code) == expected
    assert "a.ts:named.inner:function" in derive({"a.ts": code}).symbols


@pytest.mark.parametrize(
    "code",
    [
        'import express from "express"; express().get("view engine");',
        'import express from "express"; new Map().get("/cached", show);',
        'import express from "express"; const r = express(); (r) => r.get("/x", show);',
        'import express from "./express"; express().get("/x", show);',
    ],
)
def test_what_is_not_evidently_express_is_no_route(code):
    assert routes(code) == {}


def test_express_across_files():
    graph = derive("""
        --- users.js
        const router = require("express").Router();
        function list() {}
        router.get("/", list);
        module.exports = router;
        --- teams.js
        const control = require("./control");
        module.exports = (app) => { app.post("/teams/:id", control.join); };
        --- control.js
        exports.join = () => {};
        exports.guard = () => {};
        --- app.js
        const express = require("express");
        const { guard } = require("./control");
        const app = express(), api = express.Router();
        api.use("/users", guard, require("./users"));
        require("./teams")(api);
        app.use("/api", api);
        app.get("/gate", async () => { await fetch("http://users:80/api/users"); });
        module.exports = app;
        --- app.test.js
        const request = require("supertest");
        const app = require("./app");
        const join = (id) => request(app).post(`/api/teams/${id}`).expect(200);
    """)
    assert served(graph) == {
        "GET /api/users": "list",
        "POST /api/teams/:id": "join",
        "GET /gate": "",
    }
    assert requests(graph) == {"join": "join", "GET /gate": "list"}


def test_fastify_and_hono():
    graph = derive("""
        --- plugin.ts
        import fp from "fastify-plugin";
        function read() {}
        function write() {}
        export default async function routes(fastify) {
          fastify.get("/:id", { schema: {} }, read);
          fastify.route({ method: ["PUT", "POST"], url: "/", handler: write });
        }
        --- server.ts
        import Fastify from "fastify";
        import routes from "./plugin";
        const made = Fastify();
        made.register(routes, { prefix: "/notes" });
        function probe() { made.inject({ method: "PUT", url: "/notes" }); }
        --- books.ts
        import { Hono } from "hono";
        function book() {}
        export default new Hono().get("/:id", (c) => c.json(book()));
        --- edge.ts
        import { Hono } from "hono";
        import books from "./books";
        const edge = new Hono().basePath("/v2");
        edge.route("/books", books);
        function ask() { edge.request("/v2/books/1"); }
    """)
    assert served(graph) == {
        "GET /notes/:id": "read",
        "PUT /notes": "write",
        "POST /notes": "write",
        "GET /v2/books/:id": "book",
    }
    assert requests(graph) == {"probe": "write", "ask": "book"}


def test_nestjs_with_a_global_prefix_and_versions():
    graph = derive("""
        --- api/src/main.ts
        import { NestFactory } from "@nestjs/core";
        async function start() {
          const app = await NestFactory.create(Root);
          app.setGlobalPrefix("api");
          app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
        }
        --- api/src/cats/cats.ts
        import { Controller, Get, Post, Version } from "@nestjs/common";
        @Controller("cats")
        export class Cats {
          @Get(":id") @Guarded() find() {}
          @Post() @Version("2") adopt() {}
        }
        @Controller({ path: "dogs", version: "3" })
        class Dogs { @Get() all() {} }
        --- api/test/cats.spec.ts
        import * as request from "supertest";
        const find = () => request(app.getHttpServer()).get("/cats/1");
        --- web/cats.ts
        import { HttpClient } from "@angular/common/http";
        export class Service {
          private base = "/api/v2/cats";
          constructor(private wire: HttpClient) {}
          adopt() { return this.wire.post<Cat>(this.base, {}); }
        }
    """)
    assert served(graph) == {
        "GET /api/v1/cats/:id": "Cats.find",
        "POST /api/v2/cats": "Cats.adopt",
        "GET /api/v3/dogs": "Dogs.all",
    }
    assert requests(graph) == {"find": "Cats.find", "Service.adopt": "Cats.adopt"}


def test_routes_that_paths_give():
    graph = derive("""
        --- src/app/(shop)/api/items/[id]/route.ts
        export async function GET() {}
        const remove = () => {};
        export { remove as DELETE };
        export const dynamic = "force-dynamic";
        --- pages/api/login/index.js
        export default function login() {}
        --- src/routes/ping/+server.ts
        export const POST = async () => {};
        --- src/page.ts
        const drop = (id) => fetch("/api/items/" + id, { method: "DELETE" });
    """)
    assert served(graph) == {
        "GET /api/items/[id]": "GET",
        "DELETE /api/items/[id]": "remove",
        "ANY /api/login": "login",
        "POST /ping": "POST",
    }
    assert requests(graph) == {"drop": "remove"}


def test_clients_and_their_wrappers():
    graph = derive("""
        --- api.py
        @app.get("/api/orders/{key}")
        def order(key): ...
        @app.put("/api/orders/{key}")
        @app.post("/api/orders")
        def place(): ...
        @app.get("/api/twin/{a}")
        def one(a): ...
        @app.get("/api/twin/{b}")
        def other(b): ...
        --- web/core.ts
        import axios from "axios";
        const BASE = import.meta.env.BASE ?? "/api";
        export default axios.create({ baseURL: BASE });
        export const hub = axios.create({ baseURL: "https://example.com/api" });
        export enum Path { Orders = "/orders" }
        export const paths = { order: (key) => `/orders/${key}` };
        function send(path, options) { return fetch(BASE + path, { method: "GET", ...options }); }
        export const api = { post: (path) => send(path, { method: "POST" }) };
        --- web/use.ts
        import wire, { api, hub, Path, paths } from "./core";
        const byInstance = () => wire.get(paths.order(1));
        const byRecord = () => wire({ url: Path.Orders, method: "post" });
        const byWrapper = () => api.post("/orders");
        const generated = (o) => (o.client ?? client).get<A>({ url: "/api/orders/{key}", ...o });
        const older = () => run(Config, { method: "POST", url: "/api/orders" });
        function returned(key) {
          const localVarPath = `/api/orders/{key}`.replace("{key}", key);
          const address = new URL(localVarPath, BASE);
          const localVarRequestOptions = { method: "PUT", ...options };
        }
        const unknownBase = () => fetch(`${process.env.API}/orders/1?full`);
        const foreign = () => hub.get("/orders/1");
        const tie = () => fetch("/api/twin/1");
        const link = () => menu.push({ url: "/api/orders/1" });
        const lookup = (cache) => cache.get("/api/orders/1");
    """)
    assert requests(graph) == {
        "byInstance": "order",
        "byRecord": "place",
        "byWrapper": "place",
        "generated": "order",
        "older": "place",
        "returned": "place",
        "unknownBase": "order",
        "foreign": "(foreign)",
        "tie": "(tie)",
    }


def test_a_generator_keeps_its_results_to_itself():
    graph = derive("""
        --- a.ts
        import express from "express";
        const app = express();
        app.get("/api/users", () => {});
        app.get("/api/other", () => {});
        function url() { return "/api/users"; function* inner() { return "/api/other"; } }
        function load() { fetch(url()); }
    """)
    assert graph.targets("a.ts:load:function", "REQUESTS") == {"a.ts:GET /api/users:route"}
