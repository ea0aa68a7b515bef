"""Questions follow requests across languages, and `changes` tells when one loses its route."""

import pytest

SHOP = """
--- api/config.py
API = "/api/v1"
--- api/items.py
from fastapi import APIRouter
router = APIRouter(prefix="/items")
def load(): ...
@router.get("/latest")
def latest(): return load()
@router.get("/{key}")
def read(key): return 1
@router.post("/{key}/a")
@router.post("/{other}/a")
def twin(key): return 2
--- api/main.py
from fastapi import FastAPI
from api import items
from api.config import API
app = FastAPI()
app.include_router(items.router, prefix=API)
--- tests/test_items.py
from api.config import API
def test_latest(client): client.get(f"{API}/items/latest")
def test_read(client): client.get(f"{API}/items/1")
def test_twin(client): client.post(f"{API}/items/1/a")
--- web/page.tsx
const latest = () => fetch("/api/v1/items/latest");
export const Page = () => <button onClick={() => latest()} />;
export const stars = () => fetch("https://example.com/stars");
"""
LATEST = "api/items.py:GET /items/latest:route"


@pytest.fixture
def shop(project):
    project.save(SHOP)
    project.commit()
    return project


def edit(project, path, old, new):
    project.save({path: project.read(path).replace(old, new)})
    return project.index.changes()


def test_questions_follow_requests(indexed):
    shop = indexed(SHOP)
    shown = shop.json("show", "GET /api/v1/items/latest")
    assert (shown["symbol"]["id"], shown["urls"]) == (LATEST, ["GET /api/v1/items/latest"])
    assert "GET /api/v1/items/latest" in shop.cli("show", LATEST).out
    assert "requests" in shop.cli("path", "Page", "load").out
    reached = {row["name"] for row in shop.json("impact", "load", "--depth", "5")["symbols"]}
    assert {"Page", "test_latest"} <= reached and "test_read" not in reached
    assert "test_latest" in shop.cli("flows", "load").out
    assert shop.json("status")["requests"] == {"linked": 3, "foreign": 1, "tie": 1}


def test_tests_are_selected_through_requests_and_ties(shop):
    changes = edit(shop, "api/items.py", "return 1", "return 3")
    assert [(test.name, test.certain) for test in changes.tests] == [("test_read", True)]
    shop.commit()
    changes = edit(shop, "api/items.py", "return 2", "return 4")
    assert [(test.name, test.certain) for test in changes.tests] == [("test_twin", False)]
    assert not changes.broken


def test_a_request_loses_its_route(shop):
    changes = edit(shop, "api/config.py", "v1", "v2")
    assert [(b.id, b.line, b.target, b.certain) for b in changes.broken] == [
        ("web/page.tsx:latest:function", 1, LATEST, True)
    ]
    assert "no route serves that URL now" in shop.cli("changes").out
    shop.git("checkout", ".")
    changes = edit(shop, "api/items.py", "/latest", "/newest")
    assert [(b.name, b.certain) for b in changes.broken] == [
        ("test_latest", False),
        ("latest", False),
    ]
    assert "test_latest" in [test.name for test in changes.tests]


def test_requests_cross_the_clones_of_a_folder(projects):
    folder = projects("work")
    sources = {"api/app.py": '@app.get("/ping")\ndef ping(): ...\n'}
    folder.write(sources | {"web/a.js": 'export const probe = () => fetch("/ping");\n'})
    for clone in "api", "web":
        for command in ["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"]:
            folder.git("-C", clone, *command)
    folder.index.reindex()
    assert "requests" in folder.cli("path", "probe", "ping").out
    changes = edit(folder, "api/app.py", "get", "post")
    assert [(b.name, b.certain) for b in changes.broken] == [("probe", True)]
