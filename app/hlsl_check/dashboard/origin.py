"""Where a tree came from, and which of its lines can be opened on GitHub."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Self

from hlsl_check.report.inline import links_below


@dataclass(frozen=True)
class Origin:
    # `owner/name`, or a folder's name.
    name: str
    branch: str | None = None
    # The repository's page on GitHub.
    url: str | None = None
    # Where GitHub shows the tree's files: `URL/blob/COMMIT`.
    blob_url: str | None = None
    # The files that are the same there as in the tree. None means all.
    published_files: Container[str] | None = None
    # The commits that only a local checkout has.
    unpublished_commits: Container[str] = ()
    has_uncommitted_changes: bool = False

    def at(self, commit: str) -> Self:
        """The same repository, at a commit that GitHub has."""
        return replace(self, blob_url=f"{self.url}/blob/{commit}", published_files=None)

    def line_url(self, path: str, line: int) -> str | None:
        is_published = self.published_files is None or path in self.published_files
        return links_below(self.blob_url)(path, line) if self.blob_url and is_published else None

    def commit_url(self, sha: str) -> str | None:
        is_published = self.url and sha not in self.unpublished_commits
        return f"{self.url}/commit/{sha}" if is_published else None

    def pull_url(self, number: int) -> str:
        return f"{self.url}/pull/{number}"
