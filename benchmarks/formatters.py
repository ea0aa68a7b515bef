"""How many symbols of real code keep their meaning when a real formatter rewrites them.

    python -m benchmarks.formatters django .py -- black -q -l 60

The command is given the paths of all files with these endings, and must rewrite them in place.
"""

import argparse
import subprocess
from difflib import unified_diff

from benchmarks.corpora import scratch_copy
from synapse.languages import language
from synapse.languages.notations import notation, usual_language
from synapse.lineage.fingerprint import Fingerprint, fingerprints, language_of, same_code
from synapse.model.decoding import normalise
from synapse.model.settings import Limits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("endings", help="with commas between them")
    parser.add_argument("command", nargs="+")
    parser.add_argument("--verbose", action="store_true", help="show what differs in each miss")
    args = parser.parse_args()
    rewritten = stale = 0
    with scratch_copy(args.corpus) as root:
        paths = [p for p in root.rglob("*") if p.suffix in args.endings.split(",") and p.is_file()]
        before = {path: path.read_bytes() for path in paths}
        subprocess.run([*args.command, *paths], cwd=root, capture_output=True, check=False)
        for path, old in before.items():
            if (new := path.read_bytes()) == old:
                continue
            name = path.relative_to(root).as_posix()
            was, now = _taken(name, old), _taken(name, new)
            for symbol_id in was.keys() & now.keys():
                if was[symbol_id].text == now[symbol_id].text:
                    continue
                rewritten += 1
                if not same_code(was[symbol_id], now[symbol_id]):
                    stale += 1
                    if args.verbose:
                        print(symbol_id, _first_difference(was[symbol_id], now[symbol_id]))
    if not rewritten:
        raise SystemExit("the command rewrote no symbol")
    print(f"{stale} of {rewritten} rewritten symbols would be stale")


def _taken(path: str, data: bytes) -> dict[str, Fingerprint]:
    source = normalise(data)
    outline = language(usual_language(path)).extract(path, source, Limits()).outline
    return {fingerprint.id: fingerprint for fingerprint in fingerprints(outline, source)}


def _first_difference(was: Fingerprint, now: Fingerprint) -> str:
    canonical = notation(language_of(was)).canonical or str.split
    try:
        old, new = (list(canonical((f.text or b"").decode())) for f in (was, now))
    except ValueError as error:
        return repr(error)
    lines = list(unified_diff(old, new, n=6))[3:24]
    return repr(" ".join(line[1:] if line[0] == " " else f"«{line}»" for line in lines))[:260]


if __name__ == "__main__":
    main()
