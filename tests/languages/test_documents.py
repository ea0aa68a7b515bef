import pytest

from synapse.languages.markdown.sections import slug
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
