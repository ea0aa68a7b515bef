def source(name, number):
    return f"def {name}(row):\n    return {name}_step(row, {number})\n"


def test_habits_are_foretold_and_the_backtest_does_not_look_ahead(project):
    def commit(names, number):
        project.write({f"{name}.py": source(name, number) for name in names})
        project.commit()

    commit(["load", "dump", "draw", "send", *(letter * 3 for letter in "abcdefghijklmn")], 0)
    for number in range(1, 7):
        commit(["load", "dump"] if number % 2 else ["draw", "send"], number)
    commit(["aaa", "bbb"], 1)
    project.save({"load.py": source("load", 99)})

    for given in ["load.py:load:function"], []:
        first = project.index.forecast(given).symbols[0]
        assert first.id == "dump.py:dump:function"
        assert first.reasons[0].startswith("changed with load in ")
    test = project.index.backtest(3)
    assert (test.commits, test.recall) == (3, 0.667)


def test_without_history_the_graph_and_the_names_speak(project):
    project.save("""
        --- shop.py
        def round_price(price): ...
        --- test_shop.py
        from shop import round_price
        def test_round_price(): round_price(1)
        --- other.py
        def unrelated(): ...
    """)
    rows = {row.name: row for row in project.index.forecast(["round_price"]).symbols}
    assert "uses round_price" in rows["test_round_price"].reasons and "unrelated" not in rows
    assert "No symbol is edited" in project.cli("forecast").out


def test_rare_names_in_common_count_and_changes_offers_the_best_rows(project):
    def shell(name, option):
        return f"""
def write_{name}(out):
    out.write("{option} --no_descriptions --keep_order --filter_dirs --no_space --active_help")
"""

    others = "".join(source(letter * 3, 0) for letter in "abcdefghijkl")
    project.write({"shells.py": shell("bash", "-a") + others + shell("fish", "-a")})
    project.commit()
    project.save({"shells.py": shell("bash", "-b") + others + shell("fish", "-a")})

    first = project.index.forecast().symbols[0]
    assert first.name == "write_fish"
    assert "shares no_descriptions and active_help with write_bash" in first.reasons
    assert project.index.changes().forecast == (first,)
    assert "May have to change too" in project.cli("changes").out
