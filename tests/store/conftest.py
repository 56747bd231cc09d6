from datetime import UTC, datetime, timedelta

import pytest

from hlsl_check.store import Store
from hlsl_check.store.repositories import Repository


class Clock:
    def __init__(self):
        self.moment = datetime(2026, 1, 1, tzinfo=UTC)

    def __call__(self):
        return self.moment

    def advance(self, **duration):
        self.moment += timedelta(**duration)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(database_url, clock):
    """On each kind of database, with a public repository 1 and a private repository 2."""
    opened = Store.open(database_url, now=clock)
    opened.repositories.put(
        Repository(1, "team/llvm-project", 10, False, "main"),
        Repository(2, "team/secret", 20, True, "main"),
    )
    yield opened
    opened.close()
