"""What is known of the App as a whole."""

from dataclasses import dataclass

from hlsl_check.store.database import Database
from hlsl_check.store.tables import AppStateRow


@dataclass(frozen=True)
class AppState:
    database: Database

    def probe(self) -> None:
        """Raises unless the database can be written. A write that changed nothing could pass."""
        self._set(probed_at=self.database.now())

    def _set(self, **values: object) -> None:
        with self.database.write() as connection:
            self.database.upsert(connection, AppStateRow, [{"id": 1, **values}])
