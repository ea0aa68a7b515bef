"""Mounts and requests that a loop over a written list repeats."""

import pytest

from tests.fixture import derive
from tests.languages.http.reading import requests, served

PYTHON = """
--- a.py
@router.get("/one")
def one(): ...
router = make()
--- main.py
import a
from fastapi import FastAPI
for router, prefix in [(a.router, "/a"), (a.router, "/b")]:
    FastAPI().include_router(router, prefix=prefix)
def ask(client):
    for url in "/b/one", "/c/one":
        client.get(url)
"""
SCRIPT = """
--- a.js
export const a = require("express").Router().get("/one", function one() {});
--- main.js
import { a } from "./a";
const mounted = [{ path: "/a", routes: a }, { path: "/b", routes: a }];
mounted.forEach((each) => app.use(each.path, each.routes));
function ask() { for (const { url } of [{ url: "/b/one" }, { url: "/c/one" }]) fetch(url); }
"""
GO = """
--- a.go
package a
import "net/http"
func one() { http.HandleFunc("GET /a/one", one); http.HandleFunc("GET /b/one", one) }
func ask() {
    for _, each := range []Case{{url: "/b/one"}, {url: "/c/one"}} { http.Get(each.url) }
}
"""


@pytest.mark.parametrize("project", [PYTHON, SCRIPT, GO], ids=["python", "javascript", "go"])
def test_loops(project):
    graph = derive(project)
    assert served(graph) == {"GET /a/one": "one", "GET /b/one": "one"}
    assert requests(graph) == {"ask": "(unmatched) one"}
