"""What a worker hands to a job."""

from collections.abc import Callable
from dataclasses import dataclass

from hlsl_check.github.app import GitHubApp
from hlsl_check.store import Store


@dataclass(frozen=True)
class Assignment:
    """An issue or a pull request to look at again."""

    installation_id: int
    repository_id: int
    # As last known.
    repository: str
    number: int
    # The head that the newest webhook named. The API can lag behind it.
    expected_head: str | None = None
    # Only the dashboard wants this look, so it writes nothing to GitHub.
    is_survey: bool = False


@dataclass(frozen=True)
class JobContext:
    app: GitHubApp
    store: Store
    # Waits for a turn to write. Raises once the job belongs to another worker.
    before_write: Callable[[], None]
