"""History from a checkout's commits. It reads git's objects and leaves the working tree alone."""

import io
from collections.abc import Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from functools import partial
from itertools import pairwise, takewhile
from multiprocessing import get_context
from os import cpu_count
from pathlib import Path

from hlsl_check.analysis import Analysis
from hlsl_check.change.relevance import relevant_paths
from hlsl_check.config import CONFIG_PATH
from hlsl_check.config_salvage import config_as_meant
from hlsl_check.dashboard.checkout import git_lines, read_commits
from hlsl_check.encoding import decode_saved
from hlsl_check.errors import InputError
from hlsl_check.git import run_git
from hlsl_check.history.entries import Entry, entries_for
from hlsl_check.history.letters import States, states_in
from hlsl_check.history.snapshot import Commit
from hlsl_check.review import status
from hlsl_check.source.tree import decode

_MAX_PROCESSES = 8


class CommitTree:
    def __init__(self, root: Path, commit: str) -> None:
        self._root = root
        listing = git_lines(root, "ls-tree", "-z", "-r", commit, CONFIG_PATH, *relevant_paths())
        entries = (entry.partition("\t") for entry in listing)
        self._blobs = {path: about.split()[2] for about, _, path in entries if about[:3] == "100"}

    def read(self, paths: Collection[str]) -> dict[str, str]:
        return {path: decode(content) for path, content in self.contents(paths).items()}

    def contents(self, paths: Collection[str]) -> dict[str, bytes]:
        found = [path for path in paths if path in self._blobs]
        shas = "".join(f"{self._blobs[path]}\n" for path in found).encode()
        output = io.BytesIO(run_git(self._root, "cat-file", "--batch=%(objectsize)", stdin=shas))
        return {path: output.read(int(output.readline()) + 1)[:-1] for path in found}

    def files_under(self, folders: Collection[str]) -> list[str]:
        prefixes = tuple(f"{folder}/" for folder in folders)
        return sorted(path for path in self._blobs if path.startswith(prefixes))


class CheckoutHistory:
    """The history up to any commit of a checkout. It remembers what it has traced."""

    def __init__(self, root: Path, since: date) -> None:
        self._root = root
        self._since = since
        # By the sha before and the commit's own. None if nothing changed between them.
        self._entries: dict[tuple[str, str], Entry | None] = {}

    def commits(self, tip: str) -> list[Commit]:
        """Those up to `tip` that touch a file that a review reads, oldest first.

        The last one before `since` is among them: it gives the state that the history starts from.
        """
        root = self._root
        selection = ("--first-parent", tip, "--", CONFIG_PATH, *relevant_paths())
        start = read_commits(root, "-1", f"--until={self._since} 00:00:00 +0000", *selection)
        later = read_commits(root, "--reverse", *(f"^{each.sha}" for each in start), *selection)
        if not (start or later):
            raise InputError(f"no commit in {root} touches LLVM's HLSL files")
        return start + later

    def entries(self, commits: Sequence[Commit]) -> list[Entry]:
        keys = list(pairwise(["", *(commit.sha for commit in commits)]))
        known = list(takewhile(lambda key: key in self._entries, keys))
        earlier = [entry for key in known if (entry := self._entries[key])]
        if len(known) == len(keys):
            return earlier
        traced = _trace(self._root, commits[len(known) :], earlier)
        by_sha = {entry.commit.sha: entry for entry in traced}
        for before, sha in keys[len(known) :]:
            self._entries[before, sha] = by_sha.get(sha)
        return earlier + traced


def _trace(root: Path, commits: Sequence[Commit], earlier: Sequence[Entry]) -> list[Entry]:
    processes = min(_MAX_PROCESSES, cpu_count() or 1, len(commits))
    pool = ProcessPoolExecutor(processes, get_context("spawn"))
    try:
        states = pool.map(partial(_states_at, root), commits)
        return entries_for(zip(commits, states, strict=True), earlier)
    finally:
        pool.shutdown(cancel_futures=True)


def _states_at(root: Path, commit: Commit) -> States:
    tree = CommitTree(root, commit.sha)
    config = config_as_meant(
        decode_saved(tree.contents([CONFIG_PATH]).get(CONFIG_PATH, b""))
    ).config
    return states_in(status(Analysis(tree), config=config))
