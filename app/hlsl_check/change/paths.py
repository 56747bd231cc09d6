"""Paths as diffs spell them."""

import codecs
import re

_QUOTED = r'"(?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})*"'
_QUOTED_PATH = re.compile(_QUOTED)
_QUOTED_PAIR = re.compile(f"({_QUOTED}) ({_QUOTED})")
NO_FILE = "/dev/null"


def unquote(name: str) -> str:
    """Git quotes an unusual path as C does, with octal escapes for its bytes."""
    if not _QUOTED_PATH.fullmatch(name):
        return name
    escaped = codecs.decode(name[1:-1].encode(), "unicode_escape")
    return escaped.encode("latin-1").decode(errors="replace")


def path_in_git_header(names: str) -> str | None:
    """The path in `a/PATH b/PATH`, with any prefixes or none. None if the two sides differ."""
    if pair := _QUOTED_PAIR.fullmatch(names):
        return _shared_path(unquote(pair[1]), unquote(pair[2]))
    # The path may hold spaces, and even ` b/`.
    splits = ((names[: space.start()], names[space.end() :]) for space in re.finditer(" ", names))
    return next(filter(None, (_shared_path(old, new) for old, new in splits)), None)


def path_in_file_headers(old_name: str, new_name: str) -> str:
    """The path that the `---` and `+++` lines name, as in `diff -u file.orig file`."""
    old, new = (unquote(name).removeprefix("./") for name in (old_name, new_name))
    return _shared_path(old, new) or re.sub("^[ab]/", "", old if new == NO_FILE else new)


def _shared_path(old: str, new: str) -> str | None:
    if old == new:
        return new
    path = new.partition("/")[2]
    return path if path and old.partition("/")[2] == path else None
