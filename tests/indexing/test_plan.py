"""What finding out that nothing changed does not cost."""

from synapse.scan import bases


def test_unchanged_configuration_is_not_decoded_again(project, monkeypatch):
    config = '{"extends": "./made/base.json"}'.encode("utf-16")
    project.save({"tsconfig.json": config, ".gitignore": "made/", "made/base.json": "{}"})
    monkeypatch.setattr(bases, "decode", None)
    report = project.index.reindex()
    assert (report.mode, report.files.total) == ("unchanged", 2)
