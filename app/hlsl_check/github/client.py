"""Requests to GitHub's REST and GraphQL APIs."""

import json
import time
from collections.abc import Iterator, Mapping
from typing import Any, Protocol, Self, TypeGuard
from urllib.parse import urlsplit

import requests
from github import Github

from hlsl_check.github.errors import (
    GitHubError,
    Gone,
    RateLimited,
    Refused,
    RetryLater,
    UntimedLimit,
)

DEFAULT_API_URL = "https://api.github.com"
API_VERSION = "2022-11-28"
PAGE_SIZE = 100
TIMEOUT_SECONDS = 20
# What GitHub asks for when a rate limit does not say how long it lasts.
DEFAULT_LIMIT_SECONDS = 60

Headers = Mapping[str, str]


class Credentials(Protocol):
    def token(self) -> str: ...

    def discard(self, token: str) -> None:
        """GitHub has rejected it."""


def web_url(api_url: str) -> str:
    """GitHub Enterprise Server has its API below `/api/v3`; the others, on a host of its own."""
    url = urlsplit(api_url)
    host = url.netloc if url.path.strip("/") else url.netloc.removeprefix("api.")
    return f"{url.scheme}://{host}"


class Client:
    """For one thread: PyGithub keeps the request in flight on its connection."""

    def __init__(self, api_url: str, token: str | Credentials | None = None) -> None:
        self.api_url = api_url.rstrip("/")
        self._credentials = token
        # PyGithub's defaults sleep between requests and send a failed POST again.
        self._requester = Github(
            base_url=self.api_url,
            user_agent="hlsl-check",
            api_version=API_VERSION,
            timeout=TIMEOUT_SECONDS,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._requester.close()

    @property
    def is_anonymous(self) -> bool:
        return not self._credentials

    def get(self, path: str, **parameters: Any) -> Any:
        return self._request("GET", path, parameters)[0]

    def post(self, path: str, body: Mapping[str, Any] | None = None) -> Any:
        return self._request("POST", path, body=body)[0]

    def patch(self, path: str, body: Mapping[str, Any]) -> Any:
        return self._request("PATCH", path, body=body)[0]

    def delete(self, path: str) -> Any:
        return self._request("DELETE", path)[0]

    def pages(self, path: str, key: str | None = None, **parameters: Any) -> Iterator[Any]:
        """The items of every page. `key` names the list, where a page is an object."""
        url: str | None = path
        parameters = {"per_page": PAGE_SIZE, **parameters}
        while url:
            page, headers = self._request("GET", url, parameters)
            yield from page[key] if key else page
            links = requests.utils.parse_header_links(headers.get("link", ""))
            url = next((link["url"] for link in links if link.get("rel") == "next"), None)

    def graphql(self, query: str, **variables: Any) -> Any:
        """Null stands for what does not exist, and for a fork's parent that refuses us.

        Any other error raises, even beside partial data.
        """
        body = {"query": query, "variables": variables}
        answer, headers = self._request("POST", self._requester.graphql_url, body=body)
        for error in answer.get("errors") or ():
            kind, message = error.get("type"), f"GraphQL: {error['message']}"
            # The docs promise a message and headers for a limit, and no type.
            if kind != "NOT_FOUND" and _is_limit(message, headers):
                raise _limit(message, None, headers)
            if kind in ("FORBIDDEN", "INSUFFICIENT_SCOPES"):
                if "parent" in (error.get("path") or ()):
                    continue
                raise Refused(message, 403)
            if kind != "NOT_FOUND":
                raise RetryLater(message)
        if answer.get("data") is None:
            raise RetryLater("GraphQL: the answer has no data")
        return answer["data"]

    def _request(
        self,
        method: str,
        url: str,
        parameters: dict[str, Any] | None = None,
        body: Mapping[str, Any] | None = None,
        is_repeat: bool = False,
    ) -> tuple[Any, Headers]:
        credentials, action = self._credentials, f"{method} {urlsplit(url).path}"
        token = credentials.token() if _is_renewable(credentials) else credentials
        sent = {"Accept": "application/vnd.github+json"}
        if token:
            sent["Authorization"] = f"Bearer {token}"
        try:
            status, headers, text = self._requester.requestJson(method, url, parameters, sent, body)
        except requests.RequestException as error:
            raise RetryLater(f"{action}: no answer ({type(error).__name__})") from None
        except RuntimeError as error:
            # PyGithub follows no redirect to another host.
            raise Refused(f"{action}: {error}", 301) from None
        if status == 401 and _is_renewable(credentials) and not is_repeat:
            credentials.discard(str(token))
            return self._request(method, url, parameters, body, is_repeat=True)
        if status >= 300:
            raise _error(f"{action}: {status} {_explanation(text)}".strip(), status, headers)
        try:
            return json.loads(text or "null"), headers
        except ValueError:
            raise RetryLater(f"{action}: the answer is not JSON", status) from None


def _is_renewable(credentials: str | Credentials | None) -> TypeGuard[Credentials]:
    return not isinstance(credentials, str | None)


def _explanation(text: str) -> str:
    try:
        answer = json.loads(text)
        # Each of the errors is a string or an object.
        details = (e.get("message") if isinstance(e, dict) else e for e in answer.get("errors", ()))
        return "; ".join(filter(None, [answer.get("message"), *details]))
    except ValueError, AttributeError:
        return ""


def _error(message: str, status: int, headers: Headers) -> GitHubError:
    if status == 429 or (status == 403 and _is_limit(message, headers)):
        return _limit(message, status, headers)
    # A write is redirected when its repository has just been renamed.
    if status >= 500 or status in (307, 408):
        return RetryLater(message, status)
    if status in (404, 410, 451) or (status == 403 and "suspended" in message):
        return Gone(message, status)
    return Refused(message, status)


def _is_limit(message: str, headers: Headers) -> bool:
    is_spent = headers.get("x-ratelimit-remaining") == "0" or "retry-after" in headers
    return is_spent or "rate limit" in message.lower()


def _limit(message: str, status: int | None, headers: Headers) -> RateLimited:
    if headers.get("retry-after", "").isdigit():
        return RateLimited(message, status, float(headers["retry-after"]))
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        delay = max(float(headers["x-ratelimit-reset"]) - time.time(), 1)
        return RateLimited(message, status, delay)
    return UntimedLimit(message, status, DEFAULT_LIMIT_SECONDS)
