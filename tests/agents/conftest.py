import pytest

MOVERS = "CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME KIMI_SHARE_DIR KIMI_CODE_HOME"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home folder, so that no test meets a real user's agents."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(folder))
    for name in *MOVERS.split(), "OPENCLAW_STATE_DIR":
        monkeypatch.delenv(name, raising=False)
    return folder
