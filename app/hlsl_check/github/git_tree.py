"""The files of a commit in a public repository, fetched with git.

Git spends none of the API's rate limit. It fetches the commit's folders once, and then only the
files that are read.
"""

import io
import re
from collections.abc import Collection
from pathlib import Path

from hlsl_check.git import GitError, run_git
from hlsl_check.github.git_environment import fetch_environment
from hlsl_check.github.limits import Allowance
from hlsl_check.source.tree import decode

# For `fetch --stdin`, `--no-write-fetch-head` and the negotiation `noop`.
LEAST_VERSION = (2, 29)
# An older git takes no settings from the environment, and would fetch anonymously.
LEAST_VERSION_FOR_TOKEN = (2, 31)

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-auto-gc", "--filter=blob:none")


class GitTree:
    """Making one fetches the commit's folders into `folder`, which is empty or absent."""

    def __init__(self, clone_url: str, commit: str, folder: Path, token: str = "") -> None:
        self._clone_url = clone_url
        self._commit = commit
        self._folder = folder
        self._environment = fetch_environment(folder, clone_url, token)
        self._fetched: set[str] = set()
        self._allowance = Allowance()
        folder.mkdir(exist_ok=True)
        self._require_version(LEAST_VERSION_FOR_TOKEN if token else LEAST_VERSION)
        self._blobs = self._fetch_folders()

    def read(self, paths: Collection[str]) -> dict[str, str]:
        shas = {path: self._blobs[path] for path in paths if path in self._blobs}
        if missing := set(shas.values()) - self._fetched:
            # Otherwise the server would take the commit as proof that we have its files.
            options = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--no-write-fetch-head")
            self._git(*options, "--stdin", "origin", lines=missing)
            self._fetched |= missing
        listed = self._git("cat-file", "--batch-check=%(objectsize)", lines=shas.values())
        self._allowance.take(dict(zip(shas, map(int, listed.split()), strict=True)))
        output = io.BytesIO(self._git("cat-file", "--batch=%(objectsize)", lines=shas.values()))
        return {path: decode(output.read(int(output.readline()) + 1)[:-1]) for path in shas}

    def files_under(self, folders: Collection[str]) -> list[str]:
        prefixes = tuple(f"{folder}/" for folder in folders)
        return sorted(path for path in self._blobs if path.startswith(prefixes))

    def _fetch_folders(self) -> dict[str, str]:
        """Returns the SHA of each regular file."""
        self._git("init", "--quiet", "--bare", "--template=")
        self._git("remote", "add", "--", "origin", self._clone_url)
        self._git(*_FETCH, "--depth=1", "--", "origin", self._commit)
        listing = self._git("ls-tree", "-rz", self._commit).decode(errors="replace")
        entries = (entry.partition("\t") for entry in listing.split("\0"))
        return {path: facts.split()[2] for facts, _, path in entries if facts.startswith("100")}

    def _require_version(self, least: tuple[int, int]) -> None:
        found = re.search(r"(\d+)\.(\d+)", self._git("version").decode(errors="replace"))
        if found and (int(found[1]), int(found[2])) < least:
            raise GitError(f"git {found[0]} is too old; this needs {least[0]}.{least[1]} or later")

    def _git(self, *arguments: str, lines: Collection[str] = ()) -> bytes:
        stdin = "".join(f"{line}\n" for line in lines).encode()
        try:
            return run_git(self._folder, *arguments, stdin=stdin, environment=self._environment)
        except GitError as error:
            message = f"git cannot fetch {self._commit} of {self._clone_url}"
            raise GitError(f"{message}: {error.reason or error}") from None
