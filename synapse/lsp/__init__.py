"""The language server, on standard input and output.

It only translates: between the protocol's positions and the `Index`, whose public side is all that
it uses. `server.py` is the loop, and the other files hold the handlers by subject.
"""

from synapse.lsp import annotations, commands, navigation, session
from synapse.lsp.server import Server
from synapse.lsp.wire import claim_standard_streams


def serve(folder: str, *, poll: bool = False) -> int:
    """Serve the client's project, or else that in `folder`, until it goes. Gives an exit status."""
    server = Server(folder, poll)
    for module in session, navigation, annotations, commands:
        module.register(server)
    return server.serve(*claim_standard_streams())
