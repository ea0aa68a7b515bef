from synapse.index.history import History


class Questions(History):
    pass
