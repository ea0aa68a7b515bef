import pytest

from synapse.languages import language
from synapse.languages.markdown.sections import slug
from synapse.model.settings import Limits
from tests.fixture import derive


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [
        ("Step 2: pay", "step-2-pay"),
        ("The `__init__` *method*", "the-__init__-method"),
        ("[Links](http://example.com) & _more_", "links--more"),
        ("snake_case_name", "snake_case_name"),
        ("Café 天気 ☔", "café-天気-"),
    ],
)
def test_anchors_are_githubs(heading, anchor):
    assert slug(heading) == anchor


def test_sections_nest_by_level_and_end_at_their_last_text():
    text = "Top\n===\nIntro.\n\n### Deep ###\nx\n\n## Next\n```\n# code\n```\n\n\n# Other\n"
    spans = {i: (s.start_line, s.end_line) for i, s in derive({"a.md": text}).symbols.items()}
    assert spans == {
        "a.md:<module>:module": (1, 14),
        "a.md:top:section": (1, 11),
        "a.md:top.deep:section": (5, 6),
        "a.md:top.next:section": (8, 11),
        "a.md:other:section": (14, 14),
    }


def test_links_and_unambiguous_names():
    graph = derive("""
        --- docs/guide.md
        # Guide
        Use `Cart.total()`, `run`, `os.sleep` and `job.py`; see [again][second],
        [home](../README.md), [away](https://example.com/cart.py),
        [missing](gone.md), [c](/setup.cfg).

        | `shop.cart.run` |
        |---|

        [second]: notes%20two.md#example-1
        --- docs/notes two.md
        # A
        ## Example
        # B
        ## Example
        --- setup.cfg
        --- README.md
        Nothing.
        --- shop/cart.py
        class Cart:
            def total(self): ...
        class Bill:
            def total(self): ...
        def run(): ...
        --- job.py
        def run(): ...
        def sleep(): ...
    """)
    assert graph.targets("docs/guide.md:guide:section", "LINKS_TO") == {
        "shop/cart.py:Cart.total:method",
        "shop/cart.py:run:function",
        "job.py:<module>:module",
        "README.md:<module>:module",
        "docs/notes two.md:b.example:section",
    }


def test_a_new_namesake_takes_the_link_away(project):
    def links():
        return [r.target for r in project.index.export() if r.kind == "LINKS_TO"]

    project.save({"a.md": "# A\nCall `pay`.\n", "a.py": "def pay(): ...\n"})
    assert links() == ["a.py:pay:function"]
    project.save({"b.py": "def pay(): ...\n"})
    assert links() == []


def test_yaml_keys_two_levels_deep():
    text = '"on": {push: 1}\njobs:\n  test:\n    steps: []\n\n# about\nlist:\n  - item: 1\n'
    text += "---\njobs: 2\n"
    spans = {i: (s.start_line, s.end_line) for i, s in derive({"ci.yml": text}).symbols.items()}
    assert spans == {
        "ci.yml:<module>:module": (1, 10),
        "ci.yml:on:key": (1, 1),
        "ci.yml:on.push:key": (1, 1),
        "ci.yml:jobs:key": (2, 4),
        "ci.yml:jobs.test:key": (3, 4),
        "ci.yml:list:key": (7, 8),
        "ci.yml:jobs:key:1": (10, 10),
    }


def test_templated_yaml_keeps_its_keys():
    text = "{{- if .Values.on }}\nkind: Job\nspec:\n  name: {{ .Name }}\n{{- end }}\n"
    assert {"t.yaml:kind:key", "t.yaml:spec.name:key"} <= derive({"t.yaml": text}).symbols.keys()


def test_yaml_in_pieces_reads_as_it_does_whole(monkeypatch):
    block = (
        "# note\ntop{0}:\n  list:\n  - a: 1\n    b: 2\n  - c\n\n  text: |\n    x: 1\n    y\n"
        "  deep:\n    a:\n" + "      b: 1\n" * 30 + "  last: 1\nitems{0}:\n" + "- k: v\n" * 25
    )
    source = ("".join(map(block.format, range(3))) + "---\nnext: 1").encode()
    whole = language("yaml").extract("a.yml", source, Limits())
    for most in range(4, 60, 3):
        monkeypatch.setattr("synapse.languages.yaml.pieces.MOST_LINES", most)
        assert language("yaml").extract("a.yml", source, Limits()) == whole, most


def test_yaml_past_the_lines_that_its_grammar_can_count():
    source = b"all:\n  first:\n" + b"    k: 1\n" * 33_000 + b"  second: 1\nend: 1\n"
    facts = language("yaml").extract("a.yml", source, Limits())
    spans = [(key.qualified_name, key.start_line, key.end_line) for key in facts.outline[1:]]
    assert not facts.diagnostics and spans == [
        ("all", 1, 33_003),
        ("all.first", 2, 33_002),
        ("all.second", 33_003, 33_003),
        ("end", 33_004, 33_004),
    ]
