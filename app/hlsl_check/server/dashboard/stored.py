"""The boards of the repositories that the App is installed on."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from starlette.requests import Request

from hlsl_check.dashboard.board import Board, Pull
from hlsl_check.dashboard.links import Links
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.pages import Frame
from hlsl_check.github.issues import LLVM
from hlsl_check.server.dashboard.access import Gate
from hlsl_check.server.dashboard.visit import View
from hlsl_check.store import Store
from hlsl_check.store.pulls import PullRecord
from hlsl_check.store.repositories import Repository
from hlsl_check.store.scans import Scan


class StoredSource:
    """Boards are kept between requests. Who may see them is asked of the database each time."""

    def __init__(self, store: Store, gate: Gate, web_url: str) -> None:
        self.store = store
        self.gate = gate
        self._web_url = web_url
        # By repository: what the board was made from, and the board.
        self._boards: dict[int, tuple[Scan | None, Hashable, Board]] = {}

    def repositories(self, request: Request) -> list[Repository]:
        visible = self.store.repositories.installed(include_private=self.gate.admits(request))
        return sorted(visible, key=lambda repository: repository.full_name != LLVM)

    def frame(self, request: Request) -> Frame:
        return Frame(
            Links(),
            is_served=True,
            is_app=True,
            repositories=[repository.full_name for repository in self.repositories(request)],
            is_signed_in=self.gate.admits(request),
            now=self.store.database.now(),
        )

    def view(self, request: Request, repository: str | None) -> View | None:
        for each in self.repositories(request):
            if not repository or each.full_name.lower() == repository.lower():
                return View(
                    self._board(each),
                    partial(self._merged_pulls, each.id),
                    partial(self.store.pulls.outcomes_by_rule, each.id),
                )
        return None if repository else View(Board(issues=self.store.issue_links.by_function()))

    def _board(self, repository: Repository) -> Board:
        store = self.store
        # Read before what they stand for, so that a change in between shows next time.
        scan = store.scans.latest(repository.id)
        rest = (repository, store.pulls.open_stamp(repository.id), store.issue_links.seen_up_to())
        known_scan, known_rest, board = self._boards.get(repository.id, (None, None, Board()))
        if scan != known_scan:
            snapshot = store.scans.snapshot(repository.id)
            board = Board(snapshot=snapshot, history=store.scans.history(repository.id))
        elif rest == known_rest:
            return board
        origin = Origin(
            repository.full_name,
            repository.default_branch,
            f"{self._web_url}/{repository.full_name}",
        )
        commit = board.snapshot and board.snapshot.commit
        board = replace(
            board,
            origin=origin.at(commit.sha) if commit else origin,
            pulls=_pulls(store.pulls.open_reviewed(repository.id)),
            issues=store.issue_links.by_function(),
        )
        self._boards[repository.id] = scan, rest, board
        return board

    def _merged_pulls(self, repository_id: int, function: str) -> list[Pull]:
        return _pulls(self.store.pulls.merged_for(repository_id, function))


def _pulls(records: list[PullRecord]) -> list[Pull]:
    return [
        Pull(each.number, each.title, each.author, each.draft, each.head_sha, each.review)
        for each in records
        if each.review
    ]
