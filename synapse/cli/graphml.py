"""The export as GraphML, for Gephi, yEd and networkx."""

import io
import re
from collections.abc import Iterable

import networkx

from synapse.cli.output import print_text
from synapse.model.records import Edge, Symbol

_NODE_KEYS = "file", "name", "qualified_name", "kind", "start_line", "end_line", "content_hash"
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def print_graphml(records: Iterable[Symbol | Edge]) -> None:
    """Print a directed graph whose nodes are keyed by their symbols' ids."""
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for number, record in enumerate(records):
        if isinstance(record, Symbol):
            graph.add_node(record.id, **{key: getattr(record, key) for key in _NODE_KEYS})
        else:  # the key becomes the edge's id, which must be unique in the document
            attributes = {"kind": record.kind, "confidence": record.confidence}
            graph.add_edge(record.source, record.target, number, **attributes)
    document = io.BytesIO()
    networkx.write_graphml_xml(graph, document, prettyprint=False)
    print_text(_NOT_IN_XML.sub("\ufffd", document.getvalue().decode()) + "\n")
