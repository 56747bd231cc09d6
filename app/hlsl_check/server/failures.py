"""An error in words for people."""

from typing import NamedTuple

from hlsl_check.errors import InputError
from hlsl_check.github.errors import GitHubError, RateLimited, RetryLater
from hlsl_check.server.logs import redact

_DOCTOR = "`hlsl-check doctor` says more."


class Explanation(NamedTuple):
    # Fit for whoever may see the job's repository.
    error: str
    # The cause and the remedy. It repeats nothing that GitHub said, so anyone may read it.
    advice: str


WORKER_STOPPED = Explanation(
    "the worker stopped during the job", "Check whether the server runs out of memory."
)


def explain(error: Exception) -> Explanation:
    """An unexpected error's own words go to the log alone."""
    if isinstance(error, GitHubError):
        return Explanation(redact(str(error))[:500], _advice(error))
    if isinstance(error, InputError):
        return Explanation(redact(str(error))[:500], f"The bot cannot use its input. {_DOCTOR}")
    return Explanation(
        f"internal error ({type(error).__name__}); the server's log has the details",
        "This is a fault in hlsl-check or its database.",
    )


def _advice(error: GitHubError) -> str:
    status = error.status
    if isinstance(error, RateLimited):
        return "GitHub limits the rate of requests. The bot waits, and then goes on."
    if isinstance(error, RetryLater):
        cause = f"GitHub answers {status}." if status else "GitHub gives no usable answer."
        return (
            f"{cause} The bot keeps trying. "
            "If it lasts, check GitHub's status page and the server's network."
        )
    if status == 401:
        return (
            "GitHub answers 401: it does not accept the App's credentials. "
            f"Check the App's id, its private key and the server's clock. {_DOCTOR}"
        )
    if status == 403:
        return (
            "GitHub answers 403. Check that the installation has accepted the App's permissions "
            f"and is not suspended, and that no IP allow list bars the server. {_DOCTOR}"
        )
    cause = f"GitHub answers {status}." if status else "GitHub does not have what the bot asks for."
    return f"{cause} {_DOCTOR}"
