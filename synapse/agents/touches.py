"""What one call of an agent's tool did to one file, whichever agent it was."""

import json
import os
from collections import Counter
from collections.abc import Mapping
from typing import Any, Final, Literal, NamedTuple

from synapse.agents.hunks import Hunk, hunks_of_diff
from synapse.model.errors import InvalidInputError
from synapse.queries.lookup import project_path

Action = Literal["read", "edit"]
Json = Mapping[str, Any]

# What a row of another shape than the expected one raises.
SHAPE_ERRORS: Final = (AttributeError, LookupError, TypeError, ValueError, RecursionError)

_READING = frozenset({"read", "readfile", "read_file"})
_REPLACING = frozenset({"edit", "multiedit", "replace", "strreplace", "strreplacefile"})
_WRITING = frozenset({"write", "writefile", "write_file"})
_PATCH_START = "*** Begin Patch"
_FAILURES = "apply_patch verification failed", "patch rejected", "error", "Error", "aborted"


class Touch(NamedTuple):
    """A read of the `lines` of a file, or of all of it; or an edit.

    An edit has `hunks`, or the whole `content`, or neither if the agent does not say. `before` is
    the text that it met, where that was recorded.
    """

    action: Action
    path: str
    lines: range | None = None
    hunks: tuple[Hunk, ...] = ()
    content: str | None = None
    before: str | None = None
    moved_from: str = ""

    def essence(self) -> str:
        """What two records of this touch have in common, be one a patch and the other a diff."""
        if self.action == "read":
            return self.action
        added = Counter((self.content or "").split("\n"))
        for hunk in self.hunks:
            added.update(hunk.new.split("\n"))
            added.subtract(hunk.old.split("\n"))
        return repr(sorted((line, count) for line, count in added.items() if line and count))


class Deed(NamedTuple):
    """A touch that succeeded, in a `run` of an `agent`. `call` is the agent's id for it, if any."""

    agent: str
    run: str
    call: str
    time: int
    request: str
    touch: Touch


def touches_of(tool: str, arguments: Any) -> list[Touch]:
    """What a call does, with paths as the agent spelled them. Most tools touch nothing."""
    if isinstance(arguments, str) and not arguments.startswith(_PATCH_START):
        arguments = json.loads(arguments) if arguments.startswith("{") else {}
    name = tool.lower()
    if name not in _READING | _REPLACING | _WRITING | {"delete"}:
        patch = _patch_among(arguments)
        return touches_of_patch(patch) if patch else []
    path = text(_first(arguments, "file_path", "path", "absolute_path", "target_file"))
    if name in _READING:
        return [Touch("read", path, _lines(arguments))]
    if name in _REPLACING:
        return [Touch("edit", path, hunks=_replacements(arguments))]
    if name == "delete":
        return [Touch("edit", path, content="")]
    content = _first(arguments, "content", "contents")
    if content is not None and arguments.get("mode") == "append":
        return [Touch("edit", path, hunks=(Hunk("", text(content)),))]
    return [Touch("edit", path, content=None if content is None else text(content))]


def touches_of_patch(patch: str) -> list[Touch]:
    """Those of the envelope that Codex's `apply_patch` takes."""
    touches = []
    body = text(patch).partition(_PATCH_START)[2].partition("\n*** End Patch")[0]
    for section in body.replace("\n*** End of File", "").split("\n*** ")[1:]:
        head, _, lines = section.partition("\n")
        verb, _, path = head.partition(": ")
        if verb == "Add File":
            content = "".join(line[1:] + "\n" for line in lines.splitlines())
            touches.append(Touch("edit", path.strip(), content=content, before=""))
        elif verb == "Delete File":
            touches.append(Touch("edit", path.strip(), content=""))
        elif verb == "Update File":
            touches.append(Touch("edit", path.strip(), hunks=hunks_of_diff(lines)))
        elif verb == "Move to":
            source = touches.pop().path
            touches.append(
                Touch("edit", path.strip(), hunks=hunks_of_diff(lines), moved_from=source)
            )
    return touches


def with_result(touch: Touch, result: Any) -> Touch:
    """Add what a tool's result records: the earlier text, or the lines that were really read."""
    if not isinstance(result, Mapping):
        return touch
    if touch.action == "read":
        file = result.get("file")
        if not isinstance(file, Mapping) or file.get("numLines") == file.get("totalLines"):
            return touch
        return touch._replace(lines=range(file["startLine"], file["startLine"] + file["numLines"]))
    before = _first(result, "originalFile", "originalFileContents", "originalContent")
    if result.get("type") == "create" or result.get("isNewFile"):
        before = ""
    if len(touch.hunks) == 1 and (patch := result.get("structuredPatch")):
        touch = touch._replace(hunks=(touch.hunks[0]._replace(line=patch[0]["newStart"]),))
    return touch._replace(before=text(before)) if isinstance(before, str) else touch


def absolute(touch: Touch, cwd: str) -> Touch:
    """A touch whose paths no longer depend on the agent's folder."""
    moved_from = touch.moved_from and os.path.join(cwd, touch.moved_from)
    return touch._replace(path=os.path.join(cwd, touch.path), moved_from=moved_from)


def in_project(touch: Touch, root: str) -> Touch | None:
    """An `absolute` touch with its paths as the index has them; `None` outside the project."""
    try:
        moved_from = touch.moved_from and project_path(root, touch.moved_from)
        return touch._replace(path=project_path(root, touch.path), moved_from=moved_from)
    except InvalidInputError:
        return None


def has_failed(output: Any) -> bool:
    """Whether the output of one of Codex's calls tells of a failure. Nothing else in it does."""
    said = words_of(output) if isinstance(output, str | list) else json.dumps(output)
    if said.startswith("{"):
        return bool(json.loads(said).get("metadata", {}).get("exit_code"))
    return said.startswith(_FAILURES) or (said.startswith("Exit code: ") and said[11:12] != "0")


def text(value: Any) -> str:
    """A string of a row, with `\\n` for line ends and fit to encode."""
    if not isinstance(value, str):
        raise TypeError(f"text was expected, not {type(value).__name__}")
    return value.replace("\r\n", "\n").encode(errors="replace").decode().removeprefix("\ufeff")


def words_of(content: Any) -> str:
    """The text of a message, which is a string or a list of parts."""
    if isinstance(content, str):
        return text(content)
    return "\n".join(text(part["text"]) for part in content if part.get("text"))


def _first(arguments: Json, *keys: str) -> Any:
    return next((arguments[key] for key in keys if arguments.get(key) is not None), None)


def _lines(arguments: Json) -> range | None:
    first = _first(arguments, "offset", "line_offset", "start_line")
    count, last = _first(arguments, "limit", "n_lines"), arguments.get("end_line")
    start = int(first or 1)
    if start < 0 or (start == 1 and count is None and last is None):  # a negative one is a tail
        return None
    if last is not None:
        return range(start, int(last) + 1)
    return range(start, 2**31 if count is None else start + int(count))


def _replacements(arguments: Json) -> tuple[Hunk, ...]:
    edits = _first(arguments, "edits", "edit") or arguments
    if isinstance(edits, str):
        edits = json.loads(edits)
    hunks = []
    for edit in [edits] if isinstance(edits, Mapping) else edits:
        old = _first(edit, "old_string", "old", "oldText")
        new = _first(edit, "new_string", "new", "newText")
        if old is not None:
            everywhere = bool(_first(edit, "replace_all", "allow_multiple"))
            hunks.append(Hunk(text(old), text(new or ""), everywhere=everywhere))
    return tuple(hunks)


def _patch_among(arguments: Any) -> str:
    """A patch may be the whole input, or an argument of a shell command."""
    values = arguments.values() if isinstance(arguments, Mapping) else [arguments]
    words = (word for value in values for word in (value if isinstance(value, list) else [value]))
    for word in words:
        if isinstance(word, str) and _PATCH_START in word:
            before = word.partition(_PATCH_START)[0]
            if not before.strip() or "apply_patch" in before:
                return word
    return ""
