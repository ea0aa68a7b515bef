"""The languages that have no extractor, so that an answer can say what it did not read."""

from typing import Final

# The name of a language, by each of its extensions.
UNREAD_LANGUAGES: Final = {
    extension: name
    for name, extensions in {
        "clojure": ".clj .cljs .cljc",
        "css": ".css .scss .sass .less",
        "dart": ".dart",
        "elixir": ".ex .exs",
        "erlang": ".erl .hrl",
        "fortran": ".f .f90",
        "fsharp": ".fs",
        "groovy": ".groovy",
        "haskell": ".hs",
        "html": ".html .htm",
        "julia": ".jl",
        "objective-c": ".m .mm",
        "ocaml": ".ml .mli",
        "perl": ".pl .pm",
        "powershell": ".ps1",
        "r": ".r",
        "zig": ".zig",
        "zsh": ".zsh",
    }.items()
    for extension in extensions.split()
}
