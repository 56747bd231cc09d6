"""What a failed request means for the work that made it."""


class GitHubError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        # None if GitHub did not answer, or if no one request is at fault.
        self.status = status


class RetryLater(GitHubError):
    """The same work may succeed later. A write may have happened: look before repeating it."""

    def __init__(self, message: str, status: int | None = None, delay: float = 0) -> None:
        super().__init__(message, status)
        # The least number of seconds to wait.
        self.delay = delay


class RateLimited(RetryLater):
    """No request with these credentials will pass until the delay is over."""


class UntimedLimit(RateLimited):
    """GitHub did not say how long it lasts, so the delay is only the least that it asks for."""


class Gone(GitHubError):
    """The thing does not exist, or these credentials may not know that it does."""


class Refused(GitHubError):
    """GitHub understood the request and will not carry it out."""
