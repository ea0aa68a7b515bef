"""The files that the tests hold the product against.

`python -m tests.promises.generated` writes them anew. Read their diff: a line that leaves
`surface.txt` breaks programs written against an earlier release.
"""

import argparse
import inspect
import json
import typing
from pathlib import Path

import msgspec
from blake3 import blake3

import synapse
from synapse.cli import COMMANDS, load
from synapse.lsp import make_server
from synapse.lsp.ticker import STATUS
from synapse.mcp.tools import TOOLS
from synapse.model.decoding import decode
from synapse.model.settings import Settings
from tests.fixture import derive, files

ROOT = Path(__file__).parents[2]
SURFACE = ROOT / "tests/promises/surface.txt"
DIGESTS = ROOT / "tests/promises/feature_versions.json"
REFERENCE = ROOT / "docs/cli.md"

INTRODUCTION = """# Command reference

`synapse [-C DIR] COMMAND`, where `-C` runs as if started in `DIR`. Results go to stdout, progress
and warnings to stderr. The exit status is 0 on success, 1 on a fault, and 2 on wrong usage.

`--json` prints one object, which may gain keys in later releases and never loses one.
[Symbol ids](identity.md#naming-a-symbol) says how to give a `SYMBOL`.
This page is written from the commands' own help by `python -m tests.promises.generated`.
"""


def parsers():
    """The parser of each command, and of each verb of those that have verbs."""
    for name in (name for group in COMMANDS.values() for name in group):
        parser = load(name)[1]
        verbs = [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]
        yield from verbs[0].choices.values() if verbs else [parser]


def arguments(parser):
    """Each argument as it is typed, with its help."""
    for action in parser._actions[1:]:
        value = (
            "|".join(action.choices) if action.choices else action.metavar or action.dest.upper()
        )
        if action.option_strings:
            yield ", ".join(action.option_strings) + f" {value}" * (action.nargs != 0), action.help
        else:
            shape = {"?": "[{}]", "*": "[{} ...]", "+": "{} ..."}.get(action.nargs, "{}")
            yield shape.format(value), action.help


def reference():
    pages = [INTRODUCTION]
    for parser in parsers():
        rows = [f"| `{name}` | {text} |".replace("%%", "%") for name, text in arguments(parser)]
        rows = [
            "| " + row[2:-2].replace("|", "\\|").replace(" \\| ", " | ", 1) + " |" for row in rows
        ]
        table = "\n".join(["| Argument | Meaning |", "|---|---|", *rows, ""]) if rows else ""
        example = parser.epilog.split("\n  ", 1)[1].replace("%%", "%")
        heading = parser.prog.removeprefix("synapse ")
        pages.append(
            f"## {heading}\n\n{parser.description} Example: `{example}`\n\n{table}".strip() + "\n"
        )
    return "\n".join(pages)


def public_classes():
    """The exported classes that have methods of their own."""
    exported = (getattr(synapse, name) for name in synapse.__all__)
    classes = (kind for kind in exported if isinstance(kind, type))
    return [kind for kind in classes if kind is synapse.SymbolId or kind.__bases__ == (object,)]


def surface():
    """Public names, signatures, the fields of records (which are the JSON keys), and commands."""
    lines, seen = [*served()], set()

    def record(kind):
        for inner in typing.get_args(kind):
            record(inner)
        if isinstance(kind, type) and issubclass(kind, msgspec.Struct) and kind not in seen:
            seen.add(kind)
            for field in msgspec.structs.fields(kind):
                lines.append(f"field {kind.__name__}.{field.name}")
                record(field.type)

    for name in synapse.__all__:
        lines.append(f"name {name}")
        record(getattr(synapse, name))
    record(Settings)
    for owner in public_classes():
        for name, member in inspect.getmembers(owner):
            if not name.startswith("_") and (callable(member) or isinstance(member, property)):
                lines.append(f"member {owner.__name__}.{name}{_signature(member)}")
    for parser in parsers():
        lines += [
            f"command {parser.prog}",
            *(f"command {parser.prog} {a}" for a, _ in arguments(parser)),
        ]
    return "".join(f"{line}\n" for line in sorted(lines))


def served():
    """The language server's commands and notification, and MCP's tools, with their arguments."""
    for name, parameters in make_server(".", poll=False).parameters.items():
        yield f"lsp {name}({', '.join(parameters)})"
    yield f"lsp {STATUS}"
    for name, tool in TOOLS.items():
        yield f"mcp {name}"
        yield from (f"mcp {name} {argument}" for argument in tool.schema()["properties"])


def extraction_digest():
    """Of the facts and edges that the sample projects of every language come to."""
    cases = json.loads((ROOT / "tests/data/cases.json").read_text(encoding="utf-8"))
    forms = files((ROOT / "tests/data/forms.txt").read_text(encoding="utf-8"))
    digest = blake3()
    for project in forms, *(case["files"] for case in cases):
        graph = derive({path: decode(text.encode()) for path, text in project.items()})
        parts = graph.facts, sorted(graph.edges.items()), sorted(graph.unbound)
        digest.update(msgspec.json.encode(parts))
    return digest.hexdigest(16)


def _signature(member):
    if isinstance(member, property):
        return ""
    parameters = inspect.signature(member).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


if __name__ == "__main__":
    SURFACE.write_text(surface(), encoding="utf-8")
    REFERENCE.write_text(reference(), encoding="utf-8")
    digests = json.loads(DIGESTS.read_text())
    digests.setdefault(str(synapse.INDEX_FEATURE_VERSION), extraction_digest())
    DIGESTS.write_text(json.dumps(digests, indent=1) + "\n")
