"""How Python is written."""

from synapse.languages.notations.notation import Notation

NOTATION = Notation(
    common_words=(
        "def class async await return yield pass if else elif for while in is not and or as try "
        "except raise with match self cls super None True False int str bool type args kwargs "
        "NotImplementedError"
    ),
    conventional_names=r"__\w+__",
)
