"""The boards of the repositories that the App is installed on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from starlette.requests import Request

from hlsl_check.dashboard.board import Board, Gaps
from hlsl_check.dashboard.links import Links
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.pages import Frame
from hlsl_check.dashboard.rows import Pull
from hlsl_check.github.issues import LLVM
from hlsl_check.model import Review
from hlsl_check.server.dashboard.access import Gate
from hlsl_check.server.dashboard.gaps import find_gaps
from hlsl_check.server.dashboard.visit import View
from hlsl_check.store import Store
from hlsl_check.store.health import read_owed_jobs
from hlsl_check.store.pulls import PullRecord, PullState
from hlsl_check.store.repositories import Knowledge, Repository
from hlsl_check.store.scans import Scan
from hlsl_check.store.tables import PullRow

# Past this many, reading them all is as quick, and keeps the query's parameters few.
_MAX_PULLS_BY_NUMBER = 100
# By whether a repository holds LLVM.
_PLACES = {True: 0, None: 1, False: 2}


@dataclass(frozen=True)
class _Stamp:
    """Differs whenever the board would, and is far quicker to read."""

    repository: Repository | None = None
    scan: Scan | None = None
    # When each open pull request was saved, by number.
    pulls: Mapping[int, datetime] = field(default_factory=dict)
    issues_seen_up_to: datetime | None = None
    gaps: Gaps = field(default_factory=Gaps)


class StoredSource:
    """Boards are kept between requests. Who may see them is asked of the database each time."""

    def __init__(
        self, store: Store, gate: Gate, web_url: str, is_set_up: Callable[[], bool]
    ) -> None:
        self.store = store
        self.gate = gate
        self._web_url = web_url
        self._is_set_up = is_set_up
        self._boards: dict[int, tuple[_Stamp, Board]] = {}

    def repositories(self, request: Request) -> dict[Repository, Knowledge]:
        """Upstream first, then the others that hold LLVM, and last those that do not."""
        visible = self.store.repositories.installed(include_private=self.gate.admits(request))
        known = self.store.repositories.knowledge()
        visible.sort(key=lambda one: (one.full_name != LLVM, _PLACES[known[one.id].is_llvm]))
        return {one: known[one.id] for one in visible}

    def frame(self, request: Request) -> Frame:
        return Frame(
            Links(),
            is_served=True,
            is_app=True,
            is_set_up=self._is_set_up(),
            repositories=[repository.full_name for repository in self.repositories(request)],
            is_signed_in=self.gate.admits(request),
            now=self.store.database.now(),
        )

    def view(self, request: Request, repository: str | None) -> View | None:
        visible = self.repositories(request)
        for each, knowledge in visible.items():
            is_default = not repository and knowledge.is_llvm is not False
            if is_default or each.full_name.lower() == (repository or "").lower():
                board = self._board(each, knowledge)
                return View(
                    board,
                    partial(self._finished_pulls, each.id, board),
                    partial(self.store.pulls.outcomes_by_rule, each.id),
                )
        if repository:
            return None
        gaps = Gaps(is_not_llvm=bool(visible))
        return View(Board(issues=self.store.issue_links.by_function(), gaps=gaps))

    def _board(self, repository: Repository, knowledge: Knowledge) -> Board:
        store = self.store
        # Read before what it stands for, so that a change in between shows next time.
        stamp = _Stamp(
            repository,
            store.scans.latest(repository.id),
            store.pulls.open_stamp(repository.id),
            store.issue_links.seen_up_to(),
            find_gaps(repository, knowledge, read_owed_jobs(store.database, repository.id)),
        )
        known, board = self._boards.get(repository.id, (_Stamp(), Board()))
        if stamp == known:
            return board
        snapshot, history = board.snapshot, board.history
        if stamp.scan != known.scan:
            snapshot = store.scans.snapshot(repository.id)
            history = store.scans.history(repository.id)
        name = repository.full_name
        branch = knowledge.scanned_branch or repository.default_branch
        origin = Origin(name, branch, f"{self._web_url}/{name}")
        if snapshot and snapshot.commit:
            origin = origin.at(snapshot.commit.sha)
        kept = [p for p in board.pulls if stamp.pulls.get(p.number) == known.pulls.get(p.number)]
        if board.origin and board.origin.branch != branch:
            kept = []  # Those whose base was not known have just been given one.
        pulls = self._open_pulls(repository.id, stamp, kept)
        board = Board(origin, snapshot, history, pulls, store.issue_links.by_function(), stamp.gaps)
        self._boards[repository.id] = stamp, board
        return board

    def _open_pulls(self, repository_id: int, stamp: _Stamp, kept: list[Pull]) -> list[Pull]:
        """Reads only those that have changed."""
        changed = stamp.pulls.keys() - {pull.number for pull in kept}
        if len(changed) > _MAX_PULLS_BY_NUMBER:
            pulls = _pulls(self.store.pulls.open_listed(repository_id))
            return [pull for pull in pulls if pull.number in stamp.pulls]
        read = _pulls(self.store.pulls.find(repository_id, PullRow.number.in_(changed)))
        return sorted([*kept, *read], key=lambda pull: -pull.number)

    def _finished_pulls(self, repository_id: int, board: Board, function: str) -> list[Pull]:
        pulls = _pulls(self.store.pulls.finished_for(repository_id, function))
        return list(filter(board.is_for_branch, pulls))


def _pulls(records: list[PullRecord]) -> list[Pull]:
    return [
        Pull(
            number=each.number,
            title=each.title,
            author=each.author,
            is_draft=each.draft,
            head_sha=each.head_sha,
            review=each.review or Review(),
            base_branch=each.base_branch,
            failure=each.failure,
            is_merged=each.state is PullState.MERGED,
        )
        for each in records
        if each.review or each.failure
    ]
