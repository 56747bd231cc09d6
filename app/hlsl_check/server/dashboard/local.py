"""The board of a local checkout, traced again whenever the checkout has changed."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock

from starlette.requests import Request

from hlsl_check.change.relevance import relevant_paths
from hlsl_check.config import CONFIG_PATH
from hlsl_check.dashboard.backfill import CheckoutHistory
from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.checkout import checkout_board
from hlsl_check.dashboard.links import Links
from hlsl_check.dashboard.pages import Frame
from hlsl_check.errors import InputError
from hlsl_check.git import run_git
from hlsl_check.server.dashboard.visit import View
from hlsl_check.source.checkout import CheckoutTree


class LocalSource:
    def __init__(self, root: Path, history: CheckoutHistory | None = None) -> None:
        self._root = root
        self._history = history
        self._lock = Lock()
        self._stamp = _stamp(root)
        self._board = self._board_after(Board())

    def frame(self, request: Request) -> Frame:
        name = self._board.origin.name if self._board.origin else ""
        return Frame(Links(), is_served=True, repositories=[name])

    def view(self, request: Request, repository: str | None) -> View | None:
        if repository and repository not in self.frame(request).repositories:
            return None
        return View(self._current_board())

    def _current_board(self) -> Board:
        with self._lock:
            stamp = _stamp(self._root)
            if stamp != self._stamp:
                self._board = self._board_after(self._board)
                self._stamp = stamp
            return self._board

    def _board_after(self, last: Board) -> Board:
        """Its history is that of the commit that is checked out. Uncommitted work is no history."""
        board = checkout_board(self._root)
        if not (self._history and board.commit):
            return board
        if board.commit == last.commit:
            return replace(board, history=last.history)
        commits = self._history.commits(board.commit.sha)
        return replace(board, history=self._history.entries(commits))


def _stamp(root: Path) -> list[object]:
    """Differs once a file that the board depends on is saved, or a commit is made or pushed."""
    stamp: list[object] = []
    paths = relevant_paths()
    for path in (CONFIG_PATH, *paths, *CheckoutTree(root).files_under(paths)):
        with suppress(OSError):
            facts = os.stat(os.path.join(root, path))
            stamp.append((path, facts.st_mtime_ns, facts.st_size))
    with suppress(InputError):
        stamp.append(run_git(root, "rev-parse", "HEAD", "--remotes", "--abbrev-ref", "HEAD"))
    return stamp
