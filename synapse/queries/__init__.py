"""Questions about the code: who calls what, what a change breaks, where things are.

Each query is a function of one `Snapshot`, so it sees a single generation throughout, and returns
frozen records from `synapse.model`. Most read the SQLite catalog, not the graph engine, which takes
longer to load than they take to answer. Inside, symbols go by their numbers in the catalog, and
become ids and records only for the answer.

No query changes the index. Two keep a cache beside it: the communities and the embeddings. What a
query must know of one language, it asks of `synapse.languages.conventions`.
"""
