"""Paces the writes to GitHub of all processes, as GitHub limits them by installation."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import select, update

from hlsl_check.store.database import Database
from hlsl_check.store.tables import WriteTurnRow

# So many writes need not wait, which is all those of a few reviews.
BURST = 15


@dataclass(frozen=True)
class WriteTurns:
    database: Database

    def take(self, installation_id: int, interval: timedelta) -> timedelta:
        """Books one write, and gives how long it must wait."""
        row = {"installation_id": installation_id}
        with self.database.write() as connection:
            now = self.database.now()
            first = self.database.insert(WriteTurnRow).on_conflict_do_nothing()
            connection.execute(first, row | {"booked_until": now})
            query = select(WriteTurnRow.booked_until).filter_by(**row).with_for_update()
            until = max(connection.execute(query).scalar_one(), now) + interval
            connection.execute(update(WriteTurnRow).filter_by(**row).values(booked_until=until))
        return max(until - now - BURST * interval, timedelta())
