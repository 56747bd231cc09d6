"""The dashboard's sessions. Each is known by a digest, from which its cookie cannot be made."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, insert, select

from hlsl_check.store.database import Database
from hlsl_check.store.tables import SessionRow


@dataclass(frozen=True)
class Sessions:
    database: Database

    def add(self, digest: str, lifetime: timedelta) -> None:
        expires_at = self.database.now() + lifetime
        with self.database.write() as connection:
            connection.execute(insert(SessionRow).values(digest=digest, expires_at=expires_at))

    def is_live(self, digest: str) -> bool:
        unexpired = select(SessionRow.digest).where(SessionRow.expires_at > self.database.now())
        with self.database.read() as connection:
            return connection.scalar(unexpired.filter_by(digest=digest)) is not None

    def remove(self, digest: str) -> None:
        with self.database.write() as connection:
            connection.execute(delete(SessionRow).filter_by(digest=digest))

    def prune(self) -> None:
        expired = SessionRow.expires_at <= self.database.now()
        with self.database.write() as connection:
            connection.execute(delete(SessionRow).where(expired))
