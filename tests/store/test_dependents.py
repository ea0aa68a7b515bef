"""An edit finds the files that looked its names up, wherever they are among the others."""


def test_a_new_definition_reaches_each_file_that_missed_it(project):
    def user(number):
        unrelated = "".join(f"lib.other_{number}_{n}()\n" for n in range(20))
        return f"import lib\n{unrelated}lib.f{number % 31}()\n"

    project.save({"lib.py": ""} | {f"m{number}.py": user(number) for number in range(100)})
    project.save({"m5.py": "import lib\nlib.f0()\n", "late.py": user(0), "m31.py": None})
    project.save({"lib.py": "def f0(): ...\n"})
    callers = {symbol.file for symbol in project.index.callers("f0").symbols}
    assert callers == {"m0.py", "m5.py", "m62.py", "m93.py", "late.py"}
