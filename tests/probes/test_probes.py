import json
import sys

from probes import arms, bloat, churn


def test_the_churn_probe_shows_none_beside_the_old_figures(engine, tmp_path, capsys):
    data, picture = tmp_path / "churn.json", tmp_path / "churn.png"
    options = ["--rounds=2", f"--engine={engine}", f"--json={data}", f"--plot={picture}"]
    assert churn.main(options) == 0
    series = json.loads(data.read_text())["series"]
    assert {(s["ids"], s["arm"]): (s["slots"][2] - s["slots"][0]) * 16 for s in series} == {
        ("stable", "line_add"): 0,
        ("stable", "line_remove"): 0,
        ("stable", "body_edit"): 0,
        ("stable", "rename"): 32,
        ("stable", "collision"): 0,
        ("line-keyed", "line_add"): 256,
        ("line-keyed", "body_edit"): 32,
    }
    saves = [size for s in series if s["arm"] != "rename" for size in s["save_written"]]
    assert len(saves) == 8 and (sys.platform == "darwin" or all(0 < n < 200_000 for n in saves))
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert "GO: a line shift costs 0 " in capsys.readouterr().out


def test_churn_where_none_belongs_is_a_no_go(monkeypatch, capsys):
    monkeypatch.setattr(churn, "ARMS", {"line_add": arms.Arm(arms.ARMS["rename"].source, 0)})
    assert churn.main(["--rounds=1", "--engine=ladybug"]) == 1
    assert "NO-GO" in capsys.readouterr().out


def test_the_bloat_probe_works_in_a_clone(project, capsys):
    project.write({"a.py": arms.chain()})
    project.commit()
    assert bloat.main([str(project.root), "4"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 7
    assert project.read("a.py") == arms.chain() and not (project.root / ".synapse").exists()
