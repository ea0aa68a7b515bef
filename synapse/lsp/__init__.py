"""The language server, on standard input and output.

It only translates: between the protocol's positions and the `Index`, whose public side is all that
it uses. `server.py` is the loop, `projects.py` has an index for each workspace folder, and the
other files hold the handlers by subject. Whatever an editor can do with Synapse is done here, so
that the VS Code extension only draws.
"""

from synapse.lsp import annotations, commands, dialogues, lenses, navigation, runes, session
from synapse.lsp.server import Server
from synapse.lsp.wire import claim_standard_streams


def serve(folder: str, *, poll: bool = False) -> int:
    """Serve the client's folders, or else `folder`, until it goes. Gives an exit status."""
    return make_server(folder, poll).serve(*claim_standard_streams())


def make_server(folder: str, poll: bool) -> Server:
    """A server with all its handlers, which has not started."""
    server = Server(folder, poll)
    for module in session, navigation, annotations, lenses, commands, runes, dialogues:
        module.register(server)
    return server
