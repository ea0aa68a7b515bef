"""What agents hand to a hook, and what each takes as an answer."""

import time
from typing import Any, NamedTuple

from synapse.agents.touches import (
    SHAPE_ERRORS,
    Deed,
    Json,
    Touch,
    absolute,
    has_failed,
    text,
    touches_of,
    with_result,
    words_of,
)

_AFTER_A_TOOL = frozenset({"PostToolUse", "AfterTool", "postToolUse"})
_PROMPTS = frozenset({"UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt"})


class Event(NamedTuple):
    """A `prompt`, or the `touches` of a call. Each subagent is a `listener` of its own."""

    name: str
    agent: str
    run: str
    listener: str
    cwd: str
    call: str
    touches: list[Touch]
    prompt: str | None

    @property
    def listens(self) -> bool:
        """Whether an answer would reach the model."""
        return self.agent != "kimi"

    def deed(self, touch: Touch) -> Deed:
        """One of its touches, as of now."""
        return Deed(self.agent, self.run, self.call, int(time.time()), "", touch)

    def answer(self, context: str) -> dict[str, Any]:
        """Context for the model, and never a decision."""
        if self.agent == "cursor":
            return {"additional_context": context}
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}}


def read_event(payload: Any) -> Event | None:
    """`None` for what is neither a prompt nor a read or an edit that succeeded."""
    try:
        event = _event(payload)
    except SHAPE_ERRORS:
        return None
    return event if event.touches or event.prompt is not None else None


def _event(payload: Json) -> Event:
    name, agent = payload["hook_event_name"], _agent(payload)
    cwd = text(payload.get("cwd") or next(iter(payload.get("workspace_roots") or ()), "."))
    touches = _touches(agent, payload) if name in _AFTER_A_TOOL else []
    return Event(
        name,
        agent,
        run=text(payload.get("conversation_id") or payload["session_id"]),
        listener=text(payload.get("agent_id") or ""),
        cwd=cwd,
        call=text(payload.get("tool_use_id") or payload.get("tool_call_id") or ""),
        touches=[absolute(touch, cwd) for touch in touches],
        prompt=words_of(payload["prompt"]) if name in _PROMPTS else None,
    )


def _agent(payload: Json) -> str:
    """By the payload alone, since Cursor also runs the hooks that were set up for Claude Code."""
    if "conversation_id" in payload or "cursor_version" in payload:
        return "cursor"
    if payload["hook_event_name"] in ("AfterTool", "BeforeAgent"):
        return "gemini"
    if "turn_id" in payload and "client_type" not in payload:
        return "codex"
    is_like_claude = "transcript_path" in payload or "tool_use_id" in payload
    return "claude-code" if is_like_claude and "client_type" not in payload else "kimi"


def _touches(agent: str, payload: Json) -> list[Touch]:
    response = payload.get("tool_response")
    if agent == "codex" and has_failed(response or ""):
        return []
    if agent == "gemini" and isinstance(response, dict):
        if response.get("error"):
            return []
        response = response.get("returnDisplay")
    touches = touches_of(payload["tool_name"], payload["tool_input"])
    return [with_result(touch, response) for touch in touches]
