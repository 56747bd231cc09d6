"""Everything that the server keeps, in SQLite or PostgreSQL."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Self

from sqlalchemy.exc import DBAPIError

from hlsl_check.errors import InputError
from hlsl_check.store.app_state import AppState
from hlsl_check.store.commands import Commands
from hlsl_check.store.database import Database, open_engine, utc_now
from hlsl_check.store.deliveries import Deliveries
from hlsl_check.store.issue_links import IssueLinks
from hlsl_check.store.migrate import migrate
from hlsl_check.store.objects import Objects
from hlsl_check.store.pulls import Pulls
from hlsl_check.store.queue import LEASE, Job, Queue
from hlsl_check.store.repositories import Repositories
from hlsl_check.store.scans import Scans
from hlsl_check.store.sessions import Sessions
from hlsl_check.store.write_turns import WriteTurns

KEEP_DELIVERIES = timedelta(days=7)
KEEP_UNUSED = timedelta(days=30)
MAX_CACHE_BYTES = 1 << 30


class Store:
    """Safe to share between threads. Each call is one transaction."""

    def __init__(self, database: Database, lease: timedelta = LEASE) -> None:
        self.database = database
        self.app_state = AppState(database)
        self.commands = Commands(database)
        self.issue_links = IssueLinks(database)
        self.objects = Objects(database)
        self.write_turns = WriteTurns(database)
        self.pulls = Pulls(database)
        self.queue = Queue(database, lease)
        self.repositories = Repositories(database)
        self.scans = Scans(database)
        self.sessions = Sessions(database)
        self.deliveries = Deliveries(database, self.repositories, self.queue)

    @classmethod
    def open(
        cls, url: str, *, lease: timedelta = LEASE, now: Callable[[], datetime] = utc_now
    ) -> Self:
        """Creates or migrates the schema as needed."""
        engine = open_engine(url)
        try:
            migrate(engine)
        except DBAPIError as error:
            cause = " ".join(str(error.orig).split())
            place = engine.url.set(query={}).render_as_string(hide_password=True)
            raise InputError(f"cannot use the database {place}: {cause}") from error
        return cls(Database(engine, now), lease)

    def close(self) -> None:
        self.database.engine.dispose()

    def fenced_by(self, job: Job) -> Self:
        """A view whose writes raise LeaseLost once the job belongs to another worker."""
        fenced = replace(self.database, fence=lambda within: self.queue.renew_within(within, job))
        return type(self)(fenced, self.queue.lease)

    def prune(self) -> None:
        self.sessions.prune()
        self.deliveries.prune(KEEP_DELIVERIES)
        self.queue.prune(KEEP_UNUSED)
        self.pulls.prune(KEEP_UNUSED)
        self.repositories.prune(KEEP_UNUSED)
        self.objects.prune(KEEP_UNUSED, MAX_CACHE_BYTES)
