"""A cache of what never changes: git blobs and trees, by SHA."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, func, select, update

from hlsl_check.store.database import Database, in_chunks
from hlsl_check.store.tables import ObjectRow

# Noting every use would turn each read into a write.
_USE_RESOLUTION = timedelta(days=1)


@dataclass(frozen=True)
class Objects:
    database: Database

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """Those of the keys that are cached."""
        query = select(ObjectRow.key, ObjectRow.content, ObjectRow.used_at)
        with self.database.read() as connection:
            rows = [
                row
                for chunk in in_chunks(keys)
                for row in connection.execute(query.where(ObjectRow.key.in_(chunk)))
            ]
        now = self.database.now()
        if stale := [key for key, _, used_at in rows if now - used_at > _USE_RESOLUTION]:
            with self.database.write() as connection:
                for chunk in in_chunks(stale):
                    # Rows that another process is touching are left to it, or the two could
                    # deadlock.
                    free = select(ObjectRow.key).where(ObjectRow.key.in_(chunk))
                    touched = ObjectRow.key.in_(free.with_for_update(skip_locked=True))
                    connection.execute(update(ObjectRow).where(touched).values(used_at=now))
        return {key: content for key, content, _ in rows}

    def put(self, contents: Mapping[str, bytes]) -> None:
        now = self.database.now()
        # In one order everywhere, so that two processes cannot deadlock.
        rows = [
            {"key": key, "used_at": now, "size": len(contents[key]), "content": contents[key]}
            for key in sorted(contents)
        ]
        if rows:
            with self.database.write() as connection:
                connection.execute(self.database.insert(ObjectRow).on_conflict_do_nothing(), rows)

    def prune(self, unused_for: timedelta, max_bytes: int) -> None:
        """Drops what is old, and then the least recently used until the rest fits."""
        newest_first = (ObjectRow.used_at.desc(), ObjectRow.key)
        total = func.sum(ObjectRow.size).over(order_by=newest_first).label("total")
        running = select(ObjectRow.key, total).subquery()
        beyond_limit = ObjectRow.key.in_(select(running.c.key).where(running.c.total > max_bytes))
        old = ObjectRow.used_at < self.database.now() - unused_for
        with self.database.write() as connection:
            connection.execute(delete(ObjectRow).where(old | beyond_limit))
