"""Finds the `/hlsl-check` lines in a comment. Webhook intake uses this, so it stays light."""

import re

from hlsl_check.prose import prose_of

PREFIX = "/hlsl-check"
MAX_COMMANDS_A_COMMENT = 10

# Four spaces would make it a code block.
_COMMAND = re.compile(rf" {{0,3}}{PREFIX}(?:\s+(.*))?", re.IGNORECASE)
# Left open, such a block runs to the end.
_QUOTED_HTML = re.compile(r"<(blockquote|pre|code)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL)


def mentions_command(body: str) -> bool:
    """Cheap, and never false for a comment that holds a command."""
    return PREFIX in body.lower()


def command_lines(body: str) -> list[str]:
    """Those outside quotes and code, each as the prefix and its words with single spaces."""
    if not mentions_command(body):
        return []
    lines = []
    is_quoted = False
    for line in _QUOTED_HTML.sub("code", prose_of(body)).split("\n"):
        # A quote goes on to the end of its paragraph, with or without `>`.
        is_quoted = line.lstrip().startswith(">") or (is_quoted and bool(line.strip()))
        if not is_quoted and (found := _COMMAND.fullmatch(line)):
            lines.append(" ".join([PREFIX, *(found[1] or "").replace("\0", "").split()]))
    return lines
