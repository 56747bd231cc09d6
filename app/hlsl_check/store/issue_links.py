"""Which upstream issue is which function's checklist."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import func, select

from hlsl_check.reference.functions import functions
from hlsl_check.store.database import Database
from hlsl_check.store.tables import IssueLinkRow


@dataclass(frozen=True)
class IssueLink:
    number: int
    # None for an issue that is not, or no longer, a checklist.
    function: str | None
    updated_at: datetime


@dataclass(frozen=True)
class IssueLinks:
    database: Database

    def save(self, links: Iterable[IssueLink]) -> None:
        rows = {link.number: asdict(link) for link in links}
        with self.database.write() as connection:
            self.database.upsert(connection, IssueLinkRow, list(rows.values()))

    def seen_up_to(self) -> datetime | None:
        with self.database.read() as connection:
            return connection.scalar(select(func.max(IssueLinkRow.updated_at)))

    def by_function(self) -> dict[str, int]:
        """Of several issues for a function, the one that we ship counts, or else the first."""
        query = select(IssueLinkRow.function, IssueLinkRow.number).order_by(IssueLinkRow.number)
        with self.database.read() as connection:
            rows = connection.execute(query.where(IssueLinkRow.function.is_not(None))).all()
        chosen: dict[str, int] = {}
        for name, number in rows:
            if name and (name not in chosen or _is_shipped(name, number)):
                chosen[name] = number
        return chosen


def _is_shipped(name: str, number: int) -> bool:
    return name in functions() and functions()[name].issue == number
