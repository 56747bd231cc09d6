"""Webhook deliveries, reduced to the jobs that they call for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from sqlalchemy import Executable, delete, select

from hlsl_check.store.database import Database
from hlsl_check.store.queue import JobKey, JobRequest, Queue
from hlsl_check.store.repositories import Repositories, Repository
from hlsl_check.store.tables import DeliveryRow


@dataclass(frozen=True, slots=True)
class Delivery:
    guid: str
    event: str
    repository: Repository | None = None
    requests: tuple[JobRequest, ...] = ()


@dataclass(frozen=True)
class Deliveries:
    database: Database
    repositories: Repositories
    queue: Queue

    def record(self, deliveries: Sequence[Delivery], on_contradiction: JobKey) -> None:
        """Stores the deliveries and queues their jobs, in one transaction.

        A redelivery queues its job again: that is how a person revives a failed one, and a job
        that finds nothing new writes nothing. `on_contradiction` is queued when a delivery
        describes a known repository differently.
        """
        now = self.database.now()
        by_guid = {delivery.guid: delivery for delivery in deliveries}
        rows = [
            {
                "guid": guid,
                "event": delivery.event,
                "received_at": now,
                "repository_id": delivery.repository and delivery.repository.id,
            }
            for guid, delivery in sorted(by_guid.items())
        ]
        repositories = dict.fromkeys(d.repository for d in deliveries if d.repository)
        requests = [request for delivery in deliveries for request in delivery.requests]
        with self.database.write() as connection:
            connection.execute(self._insert, rows)
            news = self.repositories.news(connection, repositories)
            if news.is_contradiction:
                requests.append(JobRequest(on_contradiction))
            # Jobs first, as in a worker's transaction, or the two could deadlock.
            self.queue.add_within(connection, requests)
            self.repositories.put_within(connection, news.repositories)

    @cached_property
    def _insert(self) -> Executable:
        return self.database.insert(DeliveryRow).on_conflict_do_nothing()

    def has(self, guid: str) -> bool:
        with self.database.read() as connection:
            return connection.scalar(select(DeliveryRow.guid).filter_by(guid=guid)) is not None

    def prune(self, older_than: timedelta) -> None:
        old = DeliveryRow.received_at < self.database.now() - older_than
        with self.database.write() as connection:
            connection.execute(delete(DeliveryRow).where(old))
