"""The export as GraphML, for Gephi, yEd and networkx."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import escape, quoteattr

from synapse.cli.output import print_text
from synapse.model.records import Edge, Symbol

_NODE_KEYS = {
    "file": "string",
    "name": "string",
    "qualified_name": "string",
    "kind": "string",
    "start_line": "int",
    "end_line": "int",
    "content_hash": "string",
}
_EDGE_KEYS = {"kind": "string", "confidence": "double"}


def print_graphml(records: Iterable[Symbol | Edge]) -> None:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{of}.{name}" for="{of}" attr.name="{name}" attr.type="{kind}"/>'
            for of, keys in (("node", _NODE_KEYS), ("edge", _EDGE_KEYS))
            for name, kind in keys.items()
        ),
        '<graph edgedefault="directed">',
    ]
    for record in records:
        if isinstance(record, Symbol):
            tag, keys, attributes = "node", _NODE_KEYS, f"id={quoteattr(record.id)}"
        else:
            tag, keys = "edge", _EDGE_KEYS
            attributes = f"source={quoteattr(record.source)} target={quoteattr(record.target)}"
        data = (f'<data key="{tag}.{k}">{escape(str(getattr(record, k)))}</data>' for k in keys)
        lines.append(f"<{tag} {attributes}>{''.join(data)}</{tag}>")
    text = "\n".join([*lines, "</graph>", "</graphml>", ""])
    print_text(re.sub("[\ufffe\uffff]", "\ufffd", text))  # XML has no way to write these two
