"""The one line that is kept of a user's request."""

import re

_LONGEST = 160
_MOST_READ = 4000
_MARK = "[removed]"
_SECRET_NAME = r"[\w.-]*(?:pass(?:word|wd|phrase)?|pwd|secret|token|credential|api.?key|_key)s?"
_SECRETS = re.compile(
    rf"""
      (?P<kept>
          \b{_SECRET_NAME}["']?\s*[:=]\s*       # a setting
        | --{_SECRET_NAME}\s+                   # a flag
        | \bpass(?:word|phrase)\s+is\s+
        | \b(?:bearer|basic)\s+(?=[\w+/.=-]{{12}})
      )
      (?:"[^"]*"|'[^']*'|\S+)
    | (?P<scheme>://)[^\s/@]+(?=@)              # a login in a URL
    | -----BEGIN.*
    | \b(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|AKIA|ASIA|AIza|eyJ)
      (?=[\w.-]*(?-i:[\dA-Z]))[\w.-]{{12,}}     # the prefixes of well-known keys
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONG_WORD = re.compile(r"[A-Za-z0-9+/_=-]{20,}")
_SWITCH = re.compile(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])")
_LEAST_SWITCHES = 4  # between letters and digits, which names and paths seldom make


def request_line(prompt: str) -> str:
    """Its first line that says anything, without what looks like a secret."""
    line = next((line for line in prompt[:_MOST_READ].splitlines() if line.strip()), "")
    line = line.partition("```")[0]
    line = _SECRETS.sub(lambda found: (found["kept"] or found["scheme"] or "") + _MARK, line)
    line = " ".join(_LONG_WORD.sub(_unless_random, line).split())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


def _unless_random(word: re.Match[str]) -> str:
    return _MARK if len(_SWITCH.findall(word[0])) >= _LEAST_SWITCHES else word[0]
