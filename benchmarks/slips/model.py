"""What a slip is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hlsl_check.model import Edit


class Variant(NamedTuple):
    """One way to make a kind of slip in a function."""

    edits: Sequence[Edit]
    # A message that has one of these names the cause.
    words: Iterable[str]


class Slip(NamedTuple):
    link: str
    kind: str
    function: str
    edits: tuple[Edit, ...]
    words: tuple[str, ...]
    # Whether to bring it in with the whole function, if that pull request has its lines.
    is_first_draft: bool

    @property
    def paths(self):
        return sorted({edit.path for edit in self.edits})

    def applied_to(self, files):
        return applied(files, self.edits)


def applied(files, edits):
    by_path = defaultdict(list)
    for edit in edits:
        by_path[edit.path].append(edit)
    result = dict(files)
    for path, in_file in by_path.items():
        for _, start, end, text in sorted(set(in_file), reverse=True):
            result[path] = result[path][:start] + text + result[path][end:]
    return result
