from contextlib import closing
from datetime import timedelta

from hlsl_check.store import Store
from hlsl_check.store.write_turns import BURST

SECOND = timedelta(seconds=1)


def test_writes_past_a_burst_wait_in_turn_whichever_process_makes_them(store, database_url, clock):
    with closing(Store.open(database_url, now=clock)) as other:
        waits = [(store, other)[n % 2].write_turns.take(10, SECOND) for n in range(BURST + 3)]
    assert [wait.total_seconds() for wait in waits] == [0] * BURST + [1, 2, 3]
    assert not store.write_turns.take(11, SECOND)


def test_a_quiet_time_earns_one_burst_and_no_more(store, clock):
    store.write_turns.take(10, SECOND)
    clock.advance(hours=1)
    waits = [store.write_turns.take(10, SECOND) for _ in range(BURST + 1)]
    assert waits[-2:] == [timedelta(), SECOND]
