"""The files of a commit in a public repository, fetched with git.

Git needs no token and spends none of the API's rate limit. It fetches the commit's folders once,
and then only the files that are read.
"""

import io
import os
import subprocess
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from hlsl_check.errors import InputError
from hlsl_check.github.limits import Allowance
from hlsl_check.source.tree import decode

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-auto-gc", "--filter=blob:none")
_LOCAL_VARIABLES = {"GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE"}


class GitTree:
    """`folder` is an empty one to fetch into."""

    def __init__(self, clone_url: str, commit: str, folder: Path) -> None:
        self._clone_url = clone_url
        self._commit = commit
        self._folder = folder
        self._fetched: set[str] = set()
        self._allowance = Allowance()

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

    @cached_property
    def _blobs(self) -> dict[str, str]:
        """The SHA of each regular file."""
        self._git("init", "--quiet", "--bare", "--template=")
        self._git("remote", "add", "--", "origin", self._clone_url)
        self._git(*_FETCH, "--depth=1", "--", "origin", self._commit)
        listing = self._git("ls-tree", "-rz", self._commit).decode(errors="replace")
        entries = (entry.partition("\t") for entry in listing.split("\0"))
        return {path: facts.split()[2] for facts, _, path in entries if facts.startswith("100")}

    def _git(self, *arguments: str, lines: Collection[str] = ()) -> bytes:
        # A hook's environment names the user's own repository, index and objects.
        environment = {key: os.environ[key] for key in os.environ.keys() - _LOCAL_VARIABLES}
        environment |= {"GIT_DIR": str(self._folder), "GIT_TERMINAL_PROMPT": "0"}
        stdin = "".join(f"{line}\n" for line in lines).encode()
        try:
            result = subprocess.run(
                ["git", *arguments], input=stdin, env=environment, capture_output=True
            )
        except FileNotFoundError:
            raise InputError("git is not on the PATH") from None
        if result.returncode:
            reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"git cannot fetch {self._commit} of {self._clone_url}: {reason}")
        return result.stdout
