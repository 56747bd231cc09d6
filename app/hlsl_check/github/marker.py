"""The hidden first line by which the App knows what each of its comments is."""

import re
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    PROGRESS = "progress"
    # With the commit that was reviewed, as a force-push can change a review's own.
    REVIEW = "review"
    # With a digest of what the comment says, then the key of each finding that it has raised.
    FINDINGS = "findings"
    # With the id of the comment that holds the command.
    REPLY = "reply"


# In place of that digest, once none of a comment's findings is left.
CLOSED = "closed"


class Marker(NamedTuple):
    kind: Kind
    values: tuple[str, ...] = ()

    def above(self, text: str) -> str:
        return f"<!-- hlsl-check {' '.join([self.kind, *self.values])} -->\n\n{text}"


_MARKER = re.compile(rf"<!-- hlsl-check ({'|'.join(Kind)})((?: [\w.-]+)*) -->\s*")


def split_marker(body: str) -> tuple[Marker | None, str]:
    found = _MARKER.match(body)
    if found is None:
        return None, body
    return Marker(Kind(found[1]), tuple(found[2].split())), body[found.end() :]
