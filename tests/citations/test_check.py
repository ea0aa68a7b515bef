CODE = """
    --- shop/cart.py
    class Base: ...
    class Cart(Base):
        def total(self, items):
            return apply_tax(sum(item.price * item.count for item in items))
        def empty(self):
            self.items.clear()
        def path(self): ...
    def apply_tax(amount):
        return round(amount * RATES.get("vat", 1.2), 2)
    class hook:
        def before(self, order): ...
    def ship(weight):
        return 5 if weight < 2 else 9 + weight * 0.4
    --- shop/old.py
    def legacy_price(item): return item.price * 100 + item.surcharge
"""
LATER = """
    --- shop/cart.py
    class Base:
        def empty(self):
            self.items.clear()
    class Cart(Base):
        def owed(self, items):
            return apply_tax(sum(item.price * item.count for item in items))
    HOOKS = {"hook.before": print}
    def apply_tax(amount):
        return round(amount * RATES.get("vat", 1.25), 2)
"""
GUIDE = """# Guide

Call `Cart.total()`, `Cart.empty`, `hook.before` and `apply_tax` with a `path`.

## Post

Use `ship`, not `never_was`, or [the old way](shop/old.py).

```python
`Cart.total`
```

## Removed in 2.0

`ship`
"""
DOCS = {"README.md": GUIDE, "CHANGELOG.md": "`ship`\n", "docs/adr/0001-a.md": "`ship`\n"}
DOCS["docs/sip-3.md"] = "---\nStatus: Implemented\n---\n# Post\n\n`ship`\n"
DOCS["docs/tuning.md"] = "# Tuning (Historical)\n\n`ship`\n"
DOCS["docs/2026-04-20-post-design.md"] = "`ship`\n"
OUTDATED = [
    ("README.md", 3, "Cart.total()", "renamed", "shop/cart.py:Cart.owed:method"),
    ("README.md", 7, "ship", "gone", None),
    ("README.md", 7, "shop/old.py", "gone", None),
]


def rows(findings):
    return [(each.file, each.line, each.text, each.state, each.became) for each in findings]


def test_older_manuals_and_names_that_the_code_still_has_are_no_findings(project):
    docs = {f"docs/{version}/guide.md": "`ship_all`\n" for version in ("1.x", "v2.9", "2.10")}
    code = "DEFAULT_CSS = 1\nMIN_ROWS = 0\ndef ship_all(): ...\n"
    project.save(docs | {"shop.py": code, "README.md": "`DEFAULT_CSS` and `MIN_ROWS`\n"})
    project.commit()
    project.save(
        {"shop.py": "# MIN_ROWS was here\n", "view.py": "class View:\n    DEFAULT_CSS = 1\n"}
    )
    project.commit()
    found = [(each.file, each.text) for each in project.index.check_docs().findings]
    assert found == [("README.md", "MIN_ROWS"), ("docs/2.10/guide.md", "ship_all")]


def test_a_diff_and_then_history_show_what_is_outdated(project, projects):
    project.write(CODE)
    project.save(DOCS)
    project.commit()
    assert project.cli("docs", "check").status == 0

    project.write({"shop/old.py": None})
    project.save(LATER)
    assert rows(project.index.changes().outdated_docs) == OUTDATED
    assert rows(project.index.check_docs().findings) == OUTDATED
    project.commit()
    project.save({"README.md": GUIDE.replace("# Guide", "# Guide\n\n## Sums")})
    project.commit()
    done = project.cli("docs", "check")
    assert (done.status, "README.md:9" in done.out, "Cart.total" in done.out) == (1, True, False)

    shallow = projects("shallow")
    shallow.git("clone", "-q", "--depth", "1", project.root.as_uri(), ".")
    done = shallow.cli("docs", "check")
    assert (done.status, "--unshallow" in done.err) == (0, True)


def test_a_caller_that_a_diff_broke_does_not_vouch_for_a_name(project):
    user = "from shop import ship_all\ndef run(): ship_all()\n"
    project.save({"shop.py": "def ship_all(): ...\n", "run.py": user, "README.md": "`ship_all`\n"})
    project.commit()
    project.save({"shop.py": ""})
    assert [each.text for each in project.index.changes().outdated_docs] == ["ship_all"]


def test_it_says_that_it_needs_git(project):
    project.save(DOCS)
    done = project.cli("docs", "check")
    assert (done.status, "no git repository" in done.err) == (1, True)
