"""What finding out which files changed does not cost."""

from synapse.scan import bases


def test_unchanged_configuration_is_not_decoded_again(project, monkeypatch):
    config = '{"extends": "./made/base.json"}'.encode("utf-16")
    project.save({"tsconfig.json": config, ".gitignore": "made/", "made/base.json": "{}"})
    monkeypatch.setattr(bases, "decode", None)
    report = project.index.reindex()
    assert (report.mode, report.files.total) == ("unchanged", 2)


def test_saving_a_json_file_looks_at_configuration_and_not_at_code(project):
    config = '{"extends": "../made/base.json"}'
    project.save({"web/tsconfig.json": config, ".gitignore": "made/", "web/a.ts": "let a = 1"})
    project.write({"made/base.json": "{}", "data.json": "[]", "web/a.ts": "let b = 1"})
    report = project.index.update(["data.json"])
    assert (report.files.total, report.files.parsed, report.symbols.added) == (3, 1, 0)

    project.write({"web/tsconfig.json": None})
    assert project.index.update(["web/tsconfig.json"]).files.total == 1
