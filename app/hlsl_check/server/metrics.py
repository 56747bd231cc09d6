"""Prometheus metrics. No label names a repository, a pull request or a person."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from hlsl_check.store.database import Database
from hlsl_check.store.health import read_health


class Metrics:
    """Kept twice, as even a count would tell a visitor that there is a private repository."""

    def __init__(self, database: Database) -> None:
        self._public = _Instruments(database, include_private=False)
        self._whole = _Instruments(database, include_private=True)

    def registry(self, *, include_private: bool) -> CollectorRegistry:
        return (self._whole if include_private else self._public).registry

    def count_webhook(self, status: int, *, is_public: bool) -> None:
        for instruments in self._concerned(is_public):
            instruments.webhooks.labels(status).inc()

    def count_attempt(self, kind: str, outcome: str, seconds: float, *, is_public: bool) -> None:
        for instruments in self._concerned(is_public):
            instruments.attempts.labels(kind, outcome).inc()
            instruments.durations.labels(kind).observe(seconds)

    def _concerned(self, is_public: bool) -> list[_Instruments]:
        return [self._whole, self._public] if is_public else [self._whole]


class _Instruments:
    """The counters are this process's own. The gauges come from the shared database."""

    def __init__(self, database: Database, include_private: bool) -> None:
        self.registry = CollectorRegistry()
        self.webhooks = Counter(
            "hlsl_check_webhooks", "Webhooks, by HTTP status", ["status"], registry=self.registry
        )
        self.attempts = Counter(
            "hlsl_check_job_attempts",
            "Runs of jobs, by how they ended",
            ["kind", "outcome"],
            registry=self.registry,
        )
        self.durations = Histogram(
            "hlsl_check_job_seconds",
            "How long a run of a job took",
            ["kind"],
            buckets=(0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300),
            registry=self.registry,
        )
        self.registry.register(_QueueCollector(database, include_private))
        ProcessCollector(registry=self.registry)


class _QueueCollector(Collector):
    def __init__(self, database: Database, include_private: bool) -> None:
        self._database = database
        self._include_private = include_private

    def collect(self) -> Iterator[Metric]:
        health = read_health(self._database, include_private=self._include_private)
        jobs = GaugeMetricFamily("hlsl_check_jobs", "Jobs in the queue", labels=["state"])
        jobs.add_metric(["waiting"], health.waiting)
        jobs.add_metric(["running"], health.running)
        jobs.add_metric(["failed"], health.failed)
        yield jobs
        now = self._database.now()
        yield GaugeMetricFamily(
            "hlsl_check_queue_delay_seconds",
            "How long the most overdue job has waited",
            (now - (health.overdue_since or now)).total_seconds(),
        )
        if health.last_delivery_at:
            yield GaugeMetricFamily(
                "hlsl_check_last_delivery_timestamp_seconds",
                "When the latest webhook was stored",
                health.last_delivery_at.timestamp(),
            )
