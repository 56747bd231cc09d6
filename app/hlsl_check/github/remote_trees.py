"""Chooses between git and the API, to read a repository's commits for the command line."""

from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hlsl_check.errors import InputError
from hlsl_check.git import GitError
from hlsl_check.github.client import Client, web_url
from hlsl_check.github.git_tree import GitTree
from hlsl_check.github.tree import GitHubTree, MemoryCache
from hlsl_check.source.tree import Tree


class RemoteTrees:
    """Git spares the API's rate limit, but starts with megabytes of folders."""

    def __init__(self, client: Client, token: str, repository: Any, scratch: Path) -> None:
        self._client = client
        self._token = token
        self._repository = repository
        self._scratch = scratch
        self._cache = MemoryCache()
        self.for_many_files = cache(self._by_git_if_possible)

    def for_few_files(self, commit: str) -> Tree:
        # GraphQL takes no anonymous requests.
        return self.for_many_files(commit) if self._client.is_anonymous else self._by_api(commit)

    def _by_git_if_possible(self, commit: str) -> Tree:
        if self._repository["private"]:
            return self._by_api(commit)
        url = self._repository["clone_url"]
        is_tokens_host = url.startswith(f"{web_url(self._client.api_url)}/")
        folder = Path(mkdtemp(dir=self._scratch))
        try:
            return GitTree(url, commit, folder, self._token if is_tokens_host else "")
        except GitError as error:
            if self._client.is_anonymous:
                raise InputError(f"{error} (with GITHUB_TOKEN set, git is not needed)") from None
            return self._by_api(commit)

    def _by_api(self, commit: str) -> Tree:
        return GitHubTree(self._client, self._repository["full_name"], commit, self._cache)
