from contextlib import closing

import pytest
import requests

from hlsl_check.store import Store
from tests.support.database import read_only_connections
from tests.support.server import running_server, wait_until


@pytest.fixture
def status(github, tmp_path, database_url):
    with running_server(github, tmp_path, jobs=0, DATABASE_URL=database_url) as server:
        yield lambda: requests.get(f"{server.url}/healthz").status_code


def test_it_is_503_while_the_database_is_read_only(status):
    assert status() == 200
    with read_only_connections():
        assert status() == 503
    assert status() == 200


def test_it_does_not_wait_for_a_writer_that_hangs(status, database_url):
    with closing(Store.open(database_url)) as other, other.database.write() as connection:
        if not other.database.is_sqlite:
            connection.exec_driver_sql("LOCK TABLE app_state IN EXCLUSIVE MODE")
        assert [status(), status()] == [503, 503]
    wait_until(lambda: status() == 200)
