"""The branches on which a merge queue tests each pull request before it merges it."""

import re

QUEUE_BRANCHES = "gh-readonly-queue/"
# Such as `gh-readonly-queue/main/pr-123-SHA`.
_QUEUED_PULL = re.compile(rf"(?:refs/heads/)?{QUEUE_BRANCHES}.+/pr-([0-9]{{1,9}})-\w+")


def queued_number(branch: str) -> int | None:
    """The pull request that the branch is for. None for any other branch."""
    found = _QUEUED_PULL.fullmatch(branch)
    return int(found[1]) if found else None
