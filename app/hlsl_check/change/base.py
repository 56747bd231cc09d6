"""Finds the commits that the work in a checkout is compared with."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hlsl_check.change.operation import operation_in
from hlsl_check.errors import InputError
from hlsl_check.git import GitError, run_git

MAX_COMMITS = 250
# Of one piece of work. Upstream has more within an hour.
_MAX_AUTHORS = 3

_MAIN_GLOBS = ("--glob=refs/*/main", "--glob=refs/*/master")
# The globs also match branches such as `origin/users/alice/main`.
_MAIN_REF = re.compile(r"refs/(?:heads|remotes/(?P<remote>[^/]+))/(?:main|master)")
_UPSTREAM_NAMES = ("upstream", "llvm")
_UPSTREAM_SETTING = re.compile(
    r"remote\.(\S+)\.url .*[/:]llvm/llvm-project(?:\.git)?/?", re.IGNORECASE
)


class Main(NamedTuple):
    ref: str
    tip: str
    # None for a local branch.
    remote: str | None = None

    @property
    def name(self) -> str:
        return self.ref.removeprefix("refs/heads/").removeprefix("refs/remotes/")


class Base(NamedTuple):
    # Several if the work takes in histories that have diverged. No line of any is the author's.
    commits: list[str]
    # The branches that they were looked for on.
    mains: Sequence[Main]


class History:
    """In mid-merge, the work is what the merge will hold once it is committed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        # One process lists these twice: as commits, then by name.
        refs = ("HEAD", *_MAIN_GLOBS)
        git_folder, *lines = self._git(
            "rev-parse", "--git-dir", *refs, "--symbolic-full-name", *refs
        )
        self.head, *tips = lines[: len(lines) // 2]
        branch, *names = lines[len(lines) // 2 :]
        self._operation = operation_in(root / git_folder)
        self._branch = self._operation.rebased_branch or branch
        mains = [
            Main(name, tip, found["remote"])
            for name, tip in zip(names, tips, strict=True)
            if (found := _MAIN_REF.fullmatch(name))
        ]
        # A base is named after the first that holds it.
        self._mains = sorted(mains, key=lambda main: (main.remote != "upstream", not main.remote))

    def usual_base(self) -> Base:
        if not self._mains:
            raise InputError(
                "the checkout has no main branch to compare with; name one with --base"
            )
        # Commits made on main itself count as work if a remote's main lacks them.
        return self._base_on(self._usual_mains() or [Main(self._branch, self.head)])

    def requested_base(self, revision: str) -> Base:
        return self._base_on([Main(revision, revision)], is_requested=True)

    def upstream_base(self) -> Base | None:
        """For when the nearest main holds HEAD. None unless what upstream lacks is the user's work.

        It may be upstream's own, if the fork was synced and upstream has not been fetched since.
        """
        authors = self._authors_past_upstream
        is_shared_work = 1 < len(authors) <= _MAX_AUTHORS and self._user_name() in authors
        return self._base_on(self._upstream_mains) if len(authors) == 1 or is_shared_work else None

    def commits_since(self, base: Base) -> list[str]:
        """As arguments of `git log`."""
        heads = (self.head, *self._operation.incoming)
        return [f"-{MAX_COMMITS}", "--no-merges", *heads, "--not", *base.commits, "--"]

    def describe(self, base: Base) -> str:
        """Such as `upstream/main at 0123456789ab`."""
        return " and ".join(
            f"{self._name_of(commit, base.mains)} at {commit[:12]}" for commit in base.commits
        )

    def _usual_mains(self) -> list[Main]:
        others = [main for main in self._mains if main.ref != self._branch]
        has_choice = len({main.tip for main in others}) > 1
        if _MAIN_REF.fullmatch(self._branch) and has_choice and self._is_one_authors_fork():
            return self._upstream_mains
        return others

    def _is_one_authors_fork(self) -> bool:
        """A fork's main is then only a copy of the work. With others' commits, it is a base."""
        return bool(self._upstream_mains) and len(self._authors_past_upstream) <= 1

    @cached_property
    def _authors_past_upstream(self) -> set[str]:
        if not self._upstream_mains:
            return set()
        tips = [main.tip for main in self._upstream_mains]
        commits = self.commits_since(Base(tips, self._upstream_mains))
        return set(self._git("log", "--no-show-signature", "--format=%aN", *commits))

    def _user_name(self) -> str | None:
        return next(iter(self._git_if_found("config", "user.name")), None)

    @cached_property
    def _upstream_mains(self) -> list[Main]:
        """Those of the remotes that are LLVM's by name or address; failing that, of all."""
        settings = self._git_if_found("config", "--get-regexp", r"^remote\..*\.url$")
        remotes = {found[1] for line in settings if (found := _UPSTREAM_SETTING.fullmatch(line))}
        remote_mains = [main for main in self._mains if main.remote]
        known = [main for main in remote_mains if main.remote in {*_UPSTREAM_NAMES, *remotes}]
        return known or remote_mains

    def _base_on(self, mains: list[Main], *, is_requested: bool = False) -> Base:
        try:
            commits = self._git(*_merge_bases(self.head, mains))
        except GitError as error:
            names = " or ".join(main.name for main in mains)
            raise InputError(f"HEAD has no merge base with {names}: {error}") from None
        operation = self._operation
        if not (operation.incoming or operation.picked):
            return Base(commits, mains)
        # Whatever base was asked for, what comes in from main is not the author's.
        if is_requested:
            mains = [*mains, *self._usual_mains()]
        tips = {main.tip for main in self._mains}
        mains = [*mains, *(Main("FETCH_HEAD", tip) for tip in {*operation.pulled_mains} - tips)]
        for commit in operation.incoming:
            commits += self._git_if_found(*_merge_bases(commit, mains))
        commits = self._git("merge-base", "--independent", *commits)
        # Unlike a merge, a pick brings none of the commits before it, so it replaces no base.
        if operation.picked and self._holds(mains, operation.picked):
            commits.append(operation.picked)
        return Base(commits, mains)

    def _name_of(self, commit: str, mains: Sequence[Main]) -> str:
        if len({main.tip for main in mains}) == 1:
            return mains[0].name
        at_commit = [main for main in mains if main.tip == commit]
        holders = at_commit or (main for main in mains if self._holds([main], commit))
        return next(iter(holders)).name

    def _holds(self, mains: Iterable[Main], commit: str) -> bool:
        return self._git_if_found(*_merge_bases(commit, mains)) == [commit]

    def _git(self, *arguments: str) -> list[str]:
        return os.fsdecode(run_git(self._root, *arguments)).split("\n")[:-1]

    def _git_if_found(self, *arguments: str) -> list[str]:
        try:
            return self._git(*arguments)
        except GitError as error:
            if error.found_nothing:
                return []
            raise


def _merge_bases(commit: str, mains: Iterable[Main]) -> list[str]:
    # Given several, git answers with the nearest, so a fork's stale main does no harm.
    return ["merge-base", "--all", "--end-of-options", commit, *(main.tip for main in mains)]
