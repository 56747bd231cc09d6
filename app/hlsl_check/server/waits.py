"""How long work waits after each kind of failure."""

import random
from datetime import timedelta

from hlsl_check.github.errors import RateLimited, UntimedLimit
from hlsl_check.store.repositories import Pause, Repositories

LONGEST_REST = timedelta(days=1)
_LONGEST_LIMIT = timedelta(hours=1)
# A limit that returns this soon after a pause never ended.
_SAME_LIMIT = timedelta(minutes=10)


def backoff(attempt: int) -> timedelta:
    """About 1, 2, 4... seconds, spread so that jobs that failed together do not return together."""
    return _doubled(timedelta(seconds=random.uniform(0.75, 1.25)), attempt - 1)


def rest_after(failing_for: timedelta) -> timedelta:
    """Before work that was given up is tried again. What has long failed is unlikely to pass."""
    return min(failing_for / 2, LONGEST_REST)


def limit_wait(limit: RateLimited, repeats: int = 0) -> timedelta:
    """GitHub asks for waits that grow exponentially when it gives no time."""
    wait = timedelta(seconds=max(limit.delay, 1))
    return min(_doubled(wait, repeats), _LONGEST_LIMIT) if isinstance(limit, UntimedLimit) else wait


def pause_installation(
    repositories: Repositories, installation_id: int, limit: RateLimited
) -> timedelta:
    """Gives the pause's length. It grows whichever of the installation's jobs meets the limit."""
    wait = limit_wait(limit)
    if isinstance(limit, UntimedLimit):
        now, last = repositories.database.now(), repositories.untimed_pause(installation_id)
        if last and now < last.end:
            return last.end - now  # Another worker met it at the same time.
        repeats = last.repeats + 1 if last and now < last.end + _SAME_LIMIT else 0
        wait = limit_wait(limit, repeats)
        repositories.note_untimed_pause(installation_id, Pause(now + wait, repeats))
    repositories.pause(installation_id, wait)
    return wait


def _doubled(wait: timedelta, times: int) -> timedelta:
    return wait * (1 << min(times, 16))
