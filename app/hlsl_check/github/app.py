"""The App's identity, and the tokens that it gets for its installations."""

import threading
import time
from collections.abc import Callable
from functools import partial

import jwt
from github import Auth

from hlsl_check.errors import InputError
from hlsl_check.github.client import DEFAULT_API_URL, Client
from hlsl_check.github.errors import Gone, Refused

PERMISSIONS = {
    "checks": "write",
    "contents": "read",
    # To answer a command on an issue.
    "issues": "write",
    # To hear of a merge group.
    "merge_queues": "read",
    "metadata": "read",
    "pull_requests": "write",
}
EVENTS = (
    "check_run",
    "check_suite",
    "issue_comment",
    "merge_group",
    "pull_request",
    "pull_request_review_thread",
    "push",
    "repository",
)

# Each is renewed well before it ends: PyGithub's JWT after 5 minutes, a token after an hour.
JWT_SECONDS = 3 * 60
TOKEN_SECONDS = 50 * 60


class _Renewing:
    """Credentials that threads share."""

    def __init__(self, issue: Callable[[], str], lifetime: float) -> None:
        self._issue = issue
        self._lifetime = lifetime
        self._lock = threading.Lock()
        self._token = ""
        self._expiry = 0.0

    def token(self) -> str:
        with self._lock:
            if time.time() >= self._expiry:
                self._token = self._issue()
                self._expiry = time.time() + self._lifetime
            return self._token

    def discard(self, token: str) -> None:
        with self._lock:
            if token == self._token:
                self._expiry = 0.0


class GitHubApp:
    """Safe to share between threads. Its clients are not."""

    def __init__(self, app_id: int, private_key: str, api_url: str = DEFAULT_API_URL) -> None:
        self.id = app_id
        self.api_url = api_url
        self._private_key = private_key
        self._jwt = _Renewing(self._sign, JWT_SECONDS)
        self._tokens: dict[int, _Renewing] = {}
        self._slug: str | None = None

    def has_slug(self, slug: str) -> bool:
        """Its comments are by `slug[bot]` in REST, and by `slug` in GraphQL."""
        # Renaming the App changes the author of all that it has written.
        if slug != self._slug:
            with self.own_client() as client:
                self._slug = str(client.get("/app")["slug"])
        return slug == self._slug

    def own_client(self) -> Client:
        return Client(self.api_url, self._jwt)

    def client(self, installation_id: int) -> Client:
        fresh = _Renewing(partial(self._create_token, installation_id), TOKEN_SECONDS)
        return Client(self.api_url, self._tokens.setdefault(installation_id, fresh))

    def _sign(self) -> str:
        try:
            # PyGithub would pass the key as text, which PyJWT has deprecated.
            sign = partial(jwt.encode, key=jwt.Key.load(self._private_key, "RS256"))
            return Auth.AppAuth(self.id, sign_func=sign).create_jwt()
        except jwt.PyJWTError, ValueError, TypeError, AttributeError:
            raise InputError("the App's private key is not an RSA private key in PEM") from None

    def _create_token(self, installation_id: int) -> str:
        with self.own_client() as client:
            try:
                answer = client.post(f"/app/installations/{installation_id}/access_tokens")
            except Gone as error:
                # A wrong App id gets 404 too, and must not pass for an uninstall.
                if "Integration not found" in str(error):
                    raise Refused(str(error), error.status) from None
                raise
        return str(answer["token"])
