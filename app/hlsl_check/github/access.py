"""Who may write to a repository."""

from collections.abc import Callable
from functools import cache, partial

from hlsl_check.github.client import Client
from hlsl_check.github.errors import Gone


def write_access_to(client: Client, repository: str) -> Callable[[str], bool]:
    """Asks GitHub about each person once."""
    return cache(partial(has_write_access, client, repository))


def has_write_access(client: Client, repository: str, login: str) -> bool:
    """`login` is empty for a deleted account."""
    if not login:
        return False
    try:
        answer = client.get(f"/repos/{repository}/collaborators/{login}/permission")
    except Gone:
        return False
    # On a public repository, everyone has `read`.
    return answer["permission"] in ("admin", "write")
