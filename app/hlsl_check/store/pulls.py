"""Each pull request's latest review, and what became of its findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, func, insert, select

from hlsl_check.model import Review
from hlsl_check.store.database import Database, in_chunks
from hlsl_check.store.tables import OutcomeRow, PullFunctionRow, PullRow


class PullState(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    MERGED = "merged"


@dataclass(frozen=True)
class PullRecord:
    repository_id: int
    number: int
    title: str
    author: str
    state: PullState
    draft: bool
    head_sha: str
    # None when the pull request is not about HLSL.
    review: Review | None = None
    # None in a row of release 0.2 or earlier, as is the fingerprint.
    base_branch: str | None = None
    # Of the pull request as it was looked at. None after a survey, which told it nothing.
    fingerprint: str | None = None
    # Why the latest look gave no review. `review` is then the last one that could run, if any.
    failure: str | None = None


class Outcome(StrEnum):
    OPEN = "open"
    FIXED = "fixed"
    IGNORED = "ignored"
    RESOLVED = "resolved"


@dataclass(frozen=True)
class FindingOutcome:
    # Any short text that identifies the finding within its pull request.
    finding: str
    rule: str
    outcome: Outcome


@dataclass(frozen=True)
class FailedLook:
    """An open pull request whose review could not run."""

    number: int
    since: datetime
    last_tried_at: datetime
    is_of_survey: bool


# A review is stored as JSON: a new field in it needs a default, and a renamed one a migration.
_RECORD = TypeAdapter(PullRecord)
_IS_OPEN = PullRow.state == PullState.OPEN
_IS_LISTED = _IS_OPEN & (PullRow.review.is_not(None) | PullRow.failure.is_not(None))


@dataclass(frozen=True)
class Pulls:
    database: Database

    def get(self, repository_id: int, number: int) -> PullRecord | None:
        found = self.find(repository_id, PullRow.number == number)
        return found[0] if found else None

    def find(self, repository_id: int, *conditions: ColumnElement[bool]) -> list[PullRecord]:
        """Newest first."""
        query = select(PullRow).filter_by(repository_id=repository_id).where(*conditions)
        with self.database.read() as connection:
            rows = connection.execute(query.order_by(PullRow.number.desc())).mappings()
            return [_RECORD.validate_python(dict(row)) for row in rows]

    def open_heads(self, repository_id: int) -> dict[int, str]:
        """The head commit of each pull request that was open when last seen, by number."""
        query = select(PullRow.number, PullRow.head_sha).filter_by(
            repository_id=repository_id, state=PullState.OPEN
        )
        with self.database.read() as connection:
            return dict(connection.execute(query).all())

    def fingerprints(self, repository_id: int, numbers: Sequence[int]) -> dict[int, str | None]:
        """Of those that were looked at, by number."""
        query = select(PullRow.number, PullRow.fingerprint).filter_by(repository_id=repository_id)
        with self.database.read() as connection:
            return {
                row.number: row.fingerprint
                for chunk in in_chunks(numbers)
                for row in connection.execute(query.where(PullRow.number.in_(chunk)))
            }

    def failed_looks(self, repository_id: int) -> list[FailedLook]:
        query = select(PullRow.number, PullRow.failing_since, PullRow.saved_at, PullRow.fingerprint)
        query = query.filter_by(repository_id=repository_id, state=PullState.OPEN)
        with self.database.read() as connection:
            rows = connection.execute(query.where(PullRow.failing_since.is_not(None)))
            return [
                FailedLook(row.number, row.failing_since, row.saved_at, row.fingerprint is None)
                for row in rows
            ]

    def open_without_base(self, repository_id: int) -> set[int]:
        """Those that were last looked at by release 0.2 or earlier."""
        query = select(PullRow.number).filter_by(repository_id=repository_id, base_branch=None)
        with self.database.read() as connection:
            return set(connection.scalars(query.where(_IS_OPEN)))

    def open_listed(self, repository_id: int) -> list[PullRecord]:
        """Those that have a review, or should have."""
        return self.find(repository_id, _IS_LISTED)

    def open_stamp(self, repository_id: int) -> dict[int, datetime]:
        """When each of `open_listed` was saved, by number. It is far quicker to read."""
        query = select(PullRow.number, PullRow.saved_at).filter_by(repository_id=repository_id)
        with self.database.read() as connection:
            rows = connection.execute(query.where(_IS_LISTED))
            return {row.number: row.saved_at for row in rows}

    def finished_for(self, repository_id: int, function: str) -> list[PullRecord]:
        numbers = select(PullFunctionRow.number).filter_by(
            repository_id=repository_id, function=function
        )
        return self.find(repository_id, ~_IS_OPEN, PullRow.number.in_(numbers))

    def save(self, pull: PullRecord) -> None:
        row = _RECORD.dump_python(pull, mode="json")
        now = self.database.now()
        row |= {"saved_at": now, "failing_since": None}
        subject = {"repository_id": pull.repository_id, "number": pull.number}
        names: set[str] = set()
        if pull.review:
            names.update(progress.name for progress in pull.review.all_progress)
            names.update(pull.review.removed)
        with self.database.write() as connection:
            if pull.failure:
                earlier = connection.scalar(select(PullRow.failing_since).filter_by(**subject))
                row["failing_since"] = earlier or now
            self.database.upsert(connection, PullRow, [row])
            connection.execute(delete(PullFunctionRow).filter_by(**subject))
            if names:
                functions = [subject | {"function": name} for name in sorted(names)]
                connection.execute(insert(PullFunctionRow), functions)

    def outcomes(self, repository_id: int, number: int) -> list[FindingOutcome]:
        query = select(OutcomeRow).filter_by(repository_id=repository_id, number=number)
        with self.database.read() as connection:
            rows = connection.execute(query.order_by(OutcomeRow.finding))
            return [FindingOutcome(row.finding, row.rule, Outcome(row.outcome)) for row in rows]

    def outcomes_by_rule(self, repository_id: int) -> dict[str, Counter[str]]:
        query = select(OutcomeRow.rule, OutcomeRow.outcome, func.count())
        query = query.where(OutcomeRow.repository_id == repository_id)
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        with self.database.read() as connection:
            rows = connection.execute(query.group_by(OutcomeRow.rule, OutcomeRow.outcome))
            for rule, outcome, count in rows:
                counts[rule][outcome] = count
        return dict(counts)

    def save_outcomes(
        self, repository_id: int, number: int, outcomes: Iterable[FindingOutcome]
    ) -> None:
        """Findings that are not named keep their outcome."""
        subject = {"repository_id": repository_id, "number": number}
        rows = {outcome.finding: subject | asdict(outcome) for outcome in outcomes}
        with self.database.write() as connection:
            self.database.upsert(connection, OutcomeRow, list(rows.values()))

    def prune(self, closed_for: timedelta) -> None:
        """Drops finished pull requests that were never reviewed. The rest are history."""
        old = PullRow.saved_at < self.database.now() - closed_for
        with self.database.write() as connection:
            connection.execute(delete(PullRow).where(old, ~_IS_OPEN, PullRow.review.is_(None)))
