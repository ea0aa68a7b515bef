"""How Rust is written."""

from synapse.languages.notations.notation import Notation

NOTATION = Notation(
    common_words=(
        "fn struct enum trait type impl const let mut pub static async await return if else for "
        "while in as match self Self super crate inline true false str bool usize err None Ok Err "
        "Some todo unimplemented"
    ),
    conventional_names=r"new|default|main|fmt|from|drop|clone|eq|cmp|hash|next|deref",
)
