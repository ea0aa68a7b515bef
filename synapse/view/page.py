"""An atlas, with the style and the scripts that draw it, as one document."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Final

from msgspec import json

from synapse.view.atlas import Atlas

# They are joined in this order into one module, so each sees the names of those before it.
_SCRIPTS: Final = ("text", "model", "layout", "colours", "paint", "map", "panel", "search", "main")


def render(atlas: Atlas) -> bytes:
    """The page. The project's text is only data in it, and its content security policy lets nothing
    but our own script and style run or load."""
    style = _asset("page.css")
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'"
    )
    data = json.encode(atlas).decode().replace("<", "\\u003c")  # only `<` can end the element
    page = Template(_asset("page.html"))
    return page.substitute(policy=policy, style=style, script=script, atlas=data).encode()


def _asset(name: str) -> str:
    return files("synapse.view").joinpath("assets", name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
