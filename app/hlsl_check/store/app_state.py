"""What is known of the App as a whole."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import delete, exists, select

from hlsl_check.store.database import Database
from hlsl_check.store.tables import AppStateRow, DeliveryRow, SuspensionRow


@dataclass(frozen=True)
class Suspension:
    installation_id: int
    account: str
    since: datetime


@dataclass(frozen=True)
class AppState:
    database: Database

    def probe(self) -> None:
        """Raises unless the database can be written. A write that changed nothing could pass."""
        self._set(probed_at=self.database.now())

    def log_read_to(self) -> datetime | None:
        with self.database.read() as connection:
            return connection.scalar(select(AppStateRow.log_read_to))

    def mark_log_read(self, moment: datetime) -> None:
        self._set(log_read_to=moment)

    def note_webhook_status(self, status: int | None, checked_at: datetime) -> None:
        """Of the latest delivery in GitHub's log. None if it has none."""
        self._set(webhook_status=status, webhook_checked_at=checked_at)

    def webhook_failure(self) -> int | None:
        """That status, unless it is a success or a delivery has come through since."""
        status = AppStateRow.webhook_status
        is_mended = exists().where(DeliveryRow.received_at > AppStateRow.webhook_checked_at)
        with self.database.read() as connection:
            return connection.scalar(select(status).where(~status.between(200, 299), ~is_mended))

    def suspensions(self) -> list[Suspension]:
        query = select(SuspensionRow).order_by(SuspensionRow.since)
        with self.database.read() as connection:
            return [Suspension(**row._asdict()) for row in connection.execute(query)]

    def replace_suspensions(self, suspensions: Sequence[Suspension]) -> None:
        with self.database.write() as connection:
            connection.execute(delete(SuspensionRow))
            self.database.upsert(connection, SuspensionRow, [asdict(one) for one in suspensions])

    def _set(self, **values: object) -> None:
        with self.database.write() as connection:
            self.database.upsert(connection, AppStateRow, [{"id": 1, **values}])
