"""History reads past versions for their symbols alone, which must be those of a whole reading."""

import textwrap

import pytest

from synapse.languages import Classifier
from synapse.model.settings import Limits
from synapse.scan.extraction import Extract, extract
from tests.indexing.test_edit_machine import PIECES, kinds_in


def outline(path, text, outline_only):
    data = text.encode()
    job = Extract(path, Classifier({})(path, data), data, Limits(), outline_only)
    return [(d.id, d.start, d.end, d.signature, d.content_hash) for d in extract(job).outline]


@pytest.mark.parametrize("file", PIECES, ids=lambda file: file.stem)
def test_an_outline_alone_is_that_of_a_whole_reading(file):
    for path, kind in kinds_in(file).items():
        text = kind.head + "\n".join(kind.pieces) + "\n"
        if Classifier({})(path, text.encode()):
            assert outline(path, text, True) == outline(path, text, False), path


def test_what_a_function_defines_is_in_it():
    text = textwrap.dedent("""
        def create(client):
            from flask import Blueprint
            shop = Blueprint("shop", __name__, url_prefix="/shop")
            client.get("/shop/items")
            if client:
                @shop.get("/items")
                def items(): ...
            shop.add_url_rule("/more", view_func=items)
    """)
    found = outline("app.py", text, True)
    assert found == outline("app.py", text, False)
    assert [symbol for symbol, *_ in found[2:]] == [
        "app.py:create.items:function",
        "app.py:create.GET /shop/items:route",
        "app.py:create.GET /shop/more:route",
    ]
