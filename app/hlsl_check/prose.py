"""The prose of a Markdown text: what is left without code blocks, comments and markup."""

import re

CODE_SPAN = r"(?<!`)`++[^`\n]++`++"
LINK = r"\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\((?P<target>[^()\s]*+)[^()\n]*+\)"

# Whichever starts first hides the others' openers. Left open, a block runs to the end.
_BLOCK = (
    r"(?ms)^[ \t>]*+(?:[-*+] )?(?P<fence>`{3,}+|~{3,}+)[^`~\n]*+$"
    r".*?(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)"
    rf"|(?P<span>{CODE_SPAN})"
    r"|<!--.*?(?:-->|\Z)"
)


def prose_of(markdown: str) -> str:
    """Without fenced code and HTML comments, and with `\\n` between lines."""
    text = "\n".join(markdown.removeprefix("\ufeff").splitlines())
    return re.sub(_BLOCK, r"\g<span>", text)


def without_markup(line: str) -> str:
    """The words of a line as the page shows them, with single spaces."""
    line = re.sub(LINK, r"\g<label>", line)
    line = re.sub(r"[`*]|\\(?=[\W_])|</?(?:b|i|em|strong|code|summary|details)>", "", line)
    return " ".join(line.split())
