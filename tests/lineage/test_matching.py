"""Tables of old code, new code, and which symbol became which."""

import pytest

from synapse.languages import language
from synapse.lineage import likeness, scoring
from synapse.lineage.fingerprint import fingerprints, same_code
from synapse.lineage.matching import match, trace, trace_each
from synapse.model.settings import Limits
from tests.lineage.bodies import MEAN, PARSE, A, B, function

DOC = '    """Split one line of settings into its keys and values, without checking either."""\n'
TINY = "    def __init__(self):\n        pass\n"


def taken(files):
    files = {"m.py": files} if isinstance(files, str) else files
    found = []
    for path, text in files.items():
        facts = language("python").extract(path, text.encode(), Limits())
        found += fingerprints(facts.outline, text.encode())
    return found


def short(symbol_id):
    for part in "m.py:", ":function", ":method", ":class":
        symbol_id = symbol_id.replace(part, "")
    return symbol_id


def changes(old, new, **options):
    """The old symbols that do not keep their ids, with what they became."""
    found = match(taken(old), taken(new), **options)
    fates = {f.id: found.get(f.id) for f in taken(old)}
    return {short(a): b and short(b) for a, b in fates.items() if a != b}


METHOD_A, METHOD_B = function("a", PARSE, "    "), function("b", MEAN, "    ")
CASES = {
    "an edit": (A, A + "    print(text)\n", {}),
    "a rewrite in place": (A, function("a", MEAN), {}),
    "a rename": (A + B, function("c", PARSE) + B, {"a": "c"}),
    "a rename with an edit": (A + B, function("c", "    log(text)\n" + PARSE) + B, {"a": "c"}),
    "a tiny rename": ("def a(): return 0\n" + B, "def c(): return 0\n" + B, {"a": "c"}),
    "a swap": (A + B, function("b", PARSE) + function("a", MEAN), {"a": "b", "b": "a"}),
    "a chain": (A + B, function("b", PARSE) + function("c", MEAN), {"a": "b", "b": "c"}),
    "a name taken over": (A, function("c", PARSE) + function("a", MEAN), {"a": "c"}),
    "a name taken from the dead": (A + B, function("b", PARSE), {"a": "b", "b": None}),
    "a namesake above": (A, "def a(): ...\n" + A, {"a": "a:1"}),
    "a namesake gone": (function("a", MEAN) + A, A, {"a": None, "a:1": "a"}),
    "into a class": (A, "class K:\n" + function("a", PARSE, "    "), {"a": "K.a"}),
    "made a class": (A, "class a:\n" + function("run", PARSE, "    "), {"a": "a"}),
    "to another file": (A + B, {"m.py": B, "n.py": A}, {"a": "n.py:a"}),
    "a deletion": (A + B, B, {"a": None}),
    "a replacement": (A, function("c", MEAN), {"a": None}),
    "a copy": (A, {"m.py": A, "n.py": A}, {}),
    "a backup before an edit": (A, function("a_old", PARSE) + A + "    print(1)\n", {}),
    "two copies and no original": (A + B, {"m.py": B, "n.py": A, "o.py": A}, {"a": None}),
    "the copy of a survivor": (
        function("c", PARSE + "    done()\n") + A,
        A + function("d", PARSE),
        {"c": None},
    ),
    "tiny functions far apart": (
        "def a(): pass\n" + B,
        {"m.py": B, "n.py": "def c(): pass\n"},
        {"a": None},
    ),
    "one of a series": (
        "def is_14(db):\n    return db.version >= 14\n",
        "def is_17(db):\n    return db.version >= 17\n",
        {"is_14": None},
    ),
    "renamed and rewritten, as its callers tell": (
        "def is_done(x):\n    return x.end\ndef run(x):\n    if x and is_done(x):\n        go()\n",
        "def check_done(x):\n    stop(x)\ndef run(x):\n    if x and check_done(x):\n        go()\n",
        {"is_done": "check_done"},
    ),
    "replaced, with no caller to tell otherwise": (
        "def is_done(x):\n    return x.end\n" + B,
        "def check_done(x):\n    stop(x)\n" + B,
        {"is_done": None},
    ),
    "moved and documented": (
        function("parse_ctx", PARSE) + B,
        {"m.py": B, "n.py": function("parse_context", DOC + PARSE)},
        {"parse_ctx": "n.py:parse_context"},
    ),
    "an overload whose body went to a new one": (
        A + "def a(): ...\n",
        "def a(text, more):\n" + PARSE + "def a(text):\n    return a(text, 1)\ndef a(): ...\n",
        {"a": "a:1", "a:1": "a:2"},
    ),
    "a renamed class": (
        f"class K:\n{TINY}{METHOD_A}",
        f"class L:\n{TINY}{METHOD_A}",
        {"K": "L", "K.__init__": "L.__init__", "K.a": "L.a"},
    ),
    "boilerplate in an unrelated class": (
        f"class K:\n{TINY}{METHOD_A}",
        f"class L:\n{TINY}{METHOD_B}{function('c', MEAN, '    ')}",
        {"K": None, "K.__init__": None, "K.a": None},
    ),
    "swapped classes": (
        f"class K:\n{TINY}{METHOD_A}class L:\n{TINY}{METHOD_B}",
        f"class L:\n{TINY}{METHOD_A}class K:\n{TINY}{METHOD_B}",
        {"K": "L", "K.__init__": "L.__init__", "K.a": "L.a"}
        | {"L": "K", "L.__init__": "K.__init__", "L.b": "K.b"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_what_became_of_each_symbol(case):
    old, new, expected = CASES[case]
    assert changes(old, new) == expected


STUB = "def {}(doc):\n    raise NotImplementedError\n"
SERVICE = "class {}:\n    def __init__(self, db):\n        self.db = db.open(retries, timeout)\n"


@pytest.mark.parametrize(
    ("old", "new", "thin"),
    [
        (A + B, function("c", PARSE) + B, set()),
        (STUB.format("export") + B, STUB.format("send") + B, {"export"}),
        (f"class K:\n{TINY}{METHOD_A}", f"class L:\n{TINY}{METHOD_A}", set()),
        (STUB.format("export") + B, {"n.py": STUB.format("export") + B}, set()),
        (
            SERVICE.format("K") + METHOD_A + "class L:\n" + METHOD_B,
            "class K:\n" + METHOD_A + SERVICE.format("L") + METHOD_B,
            {"K.__init__"},
        ),
    ],
)
def test_thin_evidence_is_told_unless_a_container_vouches(old, new, thin):
    lineage = trace(taken(old), taken(new))
    assert len(lineage.became) == len(taken(old))
    assert set(map(short, lineage.thin)) == thin


def test_the_copy_of_a_symbol_in_an_unchanged_file_is_no_candidate():
    old, new = A + B, {"m.py": B, "n.py": A}
    assert changes(old, new, is_copy=lambda symbol_id: True) == {"a": None}


def test_two_versions_of_one_id_are_each_found():
    lost = [taken(A)[1], taken(function("a", MEAN))[1], taken(A)[1]]
    found = trace_each(lost, taken({"n.py": A, "o.py": function("a", MEAN)}), cautious=True)
    assert [each.id for each in found] == ["n.py:a:function", "o.py:a:function", "n.py:a:function"]


def test_a_thousand_renames_are_not_compared_pair_by_pair(monkeypatch):
    def module(prefix):
        body = "    x{0} = load(text, y{0})\n    return z{0}(x{0})\n"
        return "".join(function(f"{prefix}_{n}x", body.format(n)) for n in range(1000))

    compared = []
    count = lambda a, b: compared.append(a) or likeness.code_likeness(a, b)  # noqa: E731
    monkeypatch.setattr(scoring, "code_likeness", count)
    expected = {f"old_{n}x": f"new_{n}x" for n in range(1000)}
    assert changes(module("old"), module("new")) == expected
    assert len(compared) < 20_000


LOOP = "def f(xs):\n    for x in xs:\n        g(x, 1)\n        h(x)\n"


@pytest.mark.parametrize(
    ("new", "same"),
    [
        ("\n\n" + LOOP.replace("    ", "\t").replace(", ", ","), True),
        (LOOP.replace("g(x, 1)", "g(\n            x,\n            1,\n        )"), True),
        (LOOP.replace("def f", "def other"), True),
        (LOOP.replace("        h", "    h"), False),
        (LOOP.replace("1", "2"), False),
    ],
)
def test_only_a_change_of_meaning_is_a_change_of_code(new, same):
    assert same_code(taken(LOOP)[1], taken(new)[1]) == same


def test_a_rename_may_reach_its_recursive_calls_and_spare_a_namesake():
    old = "def close(x):\n    x.close()\n    close(x.next)\n"
    assert same_code(taken(old)[1], taken("def shut(x):\n    x.close()\n    shut(x.next)\n")[1])
    assert not same_code(taken(old)[1], taken("def shut(x):\n    x.stop()\n    shut(x.next)\n")[1])
