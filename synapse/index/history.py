from synapse.index.notes import Notes


class History(Notes):
    pass
