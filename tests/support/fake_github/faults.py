"""Failures to inject into API requests."""

import random
import re
import threading
import time
from dataclasses import dataclass

from tests.support.fake_github.web import HttpError, Reply

# Those that end in `after` let the request take effect first.
FAULT_KINDS = (
    "error-before",
    "error-after",
    "hang-up-after",
    "unprocessable",
    "rate-limit",
    "secondary-limit",
)
# These last for minutes or until someone acts, so they are never drawn at random.
LASTING_FAULTS = {
    "bad-credentials": (401, "Bad credentials"),
    "forbidden": (403, "Resource not accessible by integration"),
    "untimed-limit": (403, "You have exceeded a secondary rate limit."),
}


@dataclass
class Fault:
    # A kind, or a function to call before the request is served.
    action: object
    method: str | None
    path: str
    times: int


class Faults:
    def __init__(self):
        self._lock = threading.Lock()
        # How long a rate limit says that it lasts.
        self.limit_seconds = 1
        self.clear()

    def clear(self):
        self._planned = []
        self._random = None

    def add(self, kind, method=None, path="", times=1):
        assert kind in FAULT_KINDS or kind in LASTING_FAULTS
        self._planned.append(Fault(kind, method, path, times))

    def run(self, callback, method=None, path="", times=1):
        self._planned.append(Fault(callback, method, path, times))

    def randomly(self, seed, rate, kinds=FAULT_KINDS):
        self._random = (random.Random(seed), rate, kinds)

    def draw(self, request):
        """The kind of fault that this request meets, if any."""
        with self._lock:
            action = self._planned_for(request) or self._random_for(request)
        if callable(action):
            action()
            return None
        return action

    def reply(self, kind, request):
        if kind in LASTING_FAULTS:
            return HttpError(*LASTING_FAULTS[kind]).reply
        if kind == "unprocessable":
            errors = ["Line could not be resolved"]
            return HttpError(422, "Unprocessable Entity", errors=errors).reply
        if kind == "secondary-limit":
            message = "You have exceeded a secondary rate limit."
            headers = {"retry-after": self.limit_seconds}
            if request.path == "/graphql":
                return Reply({"errors": [{"message": message}]}, 200, headers)
            return HttpError(429, message, headers).reply
        if kind == "rate-limit":
            reset = int(time.time()) + self.limit_seconds
            headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": reset}
            message = "API rate limit exceeded for installation."
            if request.path == "/graphql":
                errors = [{"type": "RATE_LIMITED", "message": message}]
                return Reply({"errors": errors}, 200, headers)
            return HttpError(403, message, headers).reply
        return Reply(b"<html>Bad Gateway</html>", 502, {"Content-Type": "text/html"})

    def _planned_for(self, request):
        for fault in self._planned:
            is_meant = fault.method in (None, request.method)
            if fault.times and is_meant and re.search(fault.path, request.path):
                fault.times -= 1
                return fault.action
        return None

    def _random_for(self, request):
        if not self._random:
            return None
        generator, rate, kinds = self._random
        kind = generator.choice(kinds) if generator.random() < rate else None
        is_review = request.is_write and request.path.endswith("/reviews")
        return None if kind == "unprocessable" and not is_review else kind
