"""The hook and MCP settings of each agent, and merging them into its files."""

import json
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any, Final, NamedTuple

import tomlkit

from synapse.agents.transcripts.reader import home_of
from synapse.model.agents import AgentSetup, SettingsFile
from synapse.model.decoding import decode
from synapse.model.errors import InvalidInputError
from synapse.system import programs
from synapse.system.files import write_whole

NAMES: Final = ("claude-code", "codex", "gemini", "cursor", "kimi")

# A version that lacks the command would exit with 2, which blocks the agent's tool.
_HOOK = "synapse agent hook || exit 0"
_SERVER = {"synapse": {"command": "synapse", "args": ["mcp"]}}
_SECONDS = 10
_NOTES = {
    "codex": "Codex reads these files only in a trusted project; trust the hooks in /hooks",
    "kimi": "Kimi ignores a hook's answer, so its reads and edits are only recorded",
}


class _Wanted(NamedTuple):
    path: Path
    settings: dict[str, Any]


def setup(root: str, agent: str, write: bool) -> AgentSetup:
    """`Agents.setup`. Every file is read before any is written."""
    if agent not in NAMES:
        raise InvalidInputError(f"there is no agent {agent!r}; give one of {', '.join(NAMES)}")
    wanted = _wanted(Path(root), agent)
    merged = [_merged(Path(root), each) if write else None for each in wanted]
    files = []
    for (path, settings), text in zip(wanted, merged, strict=True):
        if text is not None:
            _replace(path, text)
        files.append(SettingsFile(str(path), _dumped(path, settings), text is not None))
    notes = [_NOTES[agent]] if agent in _NOTES else []
    if not programs.find("synapse"):
        notes.append("the agent must find `synapse` on its PATH, and it is not on this one")
    return AgentSetup(agent, tuple(files), tuple(notes))


def _wanted(root: Path, agent: str) -> list[_Wanted]:
    servers = {"mcpServers": _SERVER}
    if agent == "claude-code":
        hooks = _grouped("PostToolUse", "Read|Edit|MultiEdit|Write", "UserPromptSubmit", _SECONDS)
        return [
            _Wanted(root / ".claude/settings.json", hooks),
            _Wanted(root / ".mcp.json", servers),
        ]
    if agent == "codex":
        hooks = _grouped("PostToolUse", "apply_patch|Edit|Write", "UserPromptSubmit", _SECONDS)
        return [
            _Wanted(root / ".codex/hooks.json", hooks),
            _Wanted(root / ".codex/config.toml", {"mcp_servers": _SERVER}),
        ]
    if agent == "gemini":
        hooks = _grouped(
            "AfterTool", "read_file|replace|write_file", "BeforeAgent", _SECONDS * 1000
        )
        return [_Wanted(root / ".gemini/settings.json", hooks | servers)]
    if agent == "cursor":
        events = {event: [{"command": _HOOK}] for event in ("postToolUse", "beforeSubmitPrompt")}
        server = {"command": "synapse", "args": ["-C", "${workspaceFolder}", "mcp"]}
        return [
            _Wanted(root / ".cursor/hooks.json", {"version": 1, "hooks": events}),
            _Wanted(root / ".cursor/mcp.json", {"mcpServers": {"synapse": server}}),
        ]
    return _for_kimi(servers)


def _for_kimi(servers: dict[str, Any]) -> list[_Wanted]:
    """Kimi has hooks only in its home. The older Kimi CLI is set up where it is the only one."""
    home, older = home_of("KIMI_CODE_HOME", ".kimi-code"), home_of("KIMI_SHARE_DIR", ".kimi")
    if older.is_dir() and not home.is_dir():
        home = older
    tools = "Read|Edit|Write|StrReplaceFile"
    hooks = [
        {"event": "PostToolUse", "matcher": tools, "command": _HOOK, "timeout": _SECONDS},
        {"event": "UserPromptSubmit", "command": _HOOK, "timeout": _SECONDS},
    ]
    return [_Wanted(home / "config.toml", {"hooks": hooks}), _Wanted(home / "mcp.json", servers)]


def _grouped(after: str, tools: str, prompt: str, timeout: int) -> dict[str, Any]:
    hooks = [{"type": "command", "command": _HOOK, "timeout": timeout}]
    return {"hooks": {after: [{"matcher": tools, "hooks": hooks}], prompt: [{"hooks": hooks}]}}


def _merged(root: Path, wanted: _Wanted) -> str | None:
    """The file's new text; `None` if it lacks nothing."""
    path = wanted.path
    if path.is_relative_to(root) and not path.resolve().is_relative_to(root):
        raise InvalidInputError(f"{path} is a link out of the project, and is not followed")
    data = path.read_bytes() if path.exists() else b""
    try:
        is_toml = path.suffix == ".toml"
        settings = tomlkit.parse(decode(data)) if is_toml else json.loads(decode(data) or "{}")
        is_changed = _merge(settings, wanted.settings, "")
    except ValueError as error:
        raise InvalidInputError(
            f"cannot merge into {path}: {error}",
            remedy="nothing was written; mend it, or add by hand what is printed without --write",
        ) from error
    if not is_changed:
        return None
    text = _dumped(path, settings)
    return text.replace("\n", "\r\n") if b"\r\n" in data else text


def _merge(theirs: Any, ours: dict[str, Any], owner: str) -> bool:
    """Add what is missing, and tell whether anything was. What the user set stays as it is."""
    if not isinstance(theirs, MutableMapping):
        raise ValueError(f"{owner or 'the file'} is not an object")
    is_changed = False
    for key, value in ours.items():
        if key not in theirs:
            theirs[key], is_changed = value, True
        elif isinstance(value, dict) and key != "synapse":
            is_changed |= _merge(theirs[key], value, key)
        elif isinstance(value, list):
            if not isinstance(theirs[key], list):
                raise ValueError(f"{key} is not a list")
            missing = [hook for hook in value if not _has_hook(theirs[key], hook.get("event"))]
            theirs[key].extend(missing)
            is_changed |= bool(missing)
    return is_changed


def _has_hook(entries: list[Any], event: str | None) -> bool:
    ours = (e for e in entries if "synapse" in str(e) and "agent hook" in str(e))
    return any(event is None or event in str(entry) for entry in ours)


def _dumped(path: Path, settings: Any) -> str:
    if path.suffix == ".toml":
        return tomlkit.dumps(settings)
    return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"


def _replace(path: Path, text: str) -> None:
    """At once or not at all, and with the permissions that the file had."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    write_whole(target, text.encode(), target.stat().st_mode if target.exists() else None)
