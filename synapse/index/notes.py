from synapse.index.core import Core


class Notes(Core):
    pass
