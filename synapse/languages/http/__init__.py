"""Finding routes and requests in a file of any language, after its walker has read it.

Frameworks differ in their names, and hardly in their ideas, so the names are data: a table for each
library beside its language (`tables.py`). A language adds only the shapes of its syntax
(`shapes.py`). This is a pass of its own because it reads little: it starts from the words that
the tables name and from texts that look like URLs, and works backwards to what they depend on. Most
files have neither, and cost a few searches.

`reader.py` has the state and the order of the pass. `values.py` says what a node means, `calls.py`
applies the tables, `routes.py` reads registrations, and `symbols.py` gives them their ids.
What they state is in `synapse.routing`.
"""
