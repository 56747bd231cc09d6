"""Requests, replies and routes."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlencode

API_PREFIX = "/api/v3"
REPO = "/repos/{owner}/{repo}"
ROUTES = []


@dataclass(eq=False)
class Request:
    method: str
    # Without the API's prefix, so as in GitHub's documentation.
    path: str
    query: dict
    headers: dict
    body: bytes
    status: int = 0
    # Whom the credentials name: the App, one of its installations, a person's login, or None.
    caller: object = None

    @property
    def json(self):
        return json.loads(self.body or "{}")

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))

    @property
    def is_write(self):
        """Whether it could change a repository. The fake's GraphQL has no mutations."""
        return self.method != "GET" and self.path.startswith(("/repos/", "/repositories/"))

    def __repr__(self):
        return f"{self.method} {self.path} {self.status}"


@dataclass
class Reply:
    # Bytes, or anything else to send as JSON.
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class HttpError(Exception):
    def __init__(self, status, message, headers=None, **fields):
        body = {"message": message, "documentation_url": "https://docs.github.com/rest", **fields}
        self.reply = Reply(body, status, headers or {})


def not_found():
    return HttpError(404, "Not Found")


def route(method, template):
    """Registers `handler(hub, request, *parameters)`. Templates are spelt as in the OpenAPI."""

    def register(handler):
        pattern = re.sub(r"\{\w+_(id|number)\}", r"(\\d+)", template)
        pattern = re.sub(r"\{\w+\}", "([^/]+)", re.sub(r"\{(path|ref)\}", "(.+)", pattern))
        ROUTES.append((method, re.compile(pattern), template, handler))
        return handler

    return register


def find_route(request):
    for method, pattern, template, handler in ROUTES:
        if method == request.method and (match := pattern.fullmatch(request.path)):
            return template, handler, [unquote(part) for part in match.groups()]
    raise not_found()


def page_of(hub, request, items, render=lambda item: item, key=None, cursor=False):
    """One page, with the `Link` to the next."""
    size = min(int(request.query.get("per_page", 30)), 100)
    name = "cursor" if cursor else "page"
    number = int(request.query.get(name, 1))
    headers = {}
    if len(items) > number * size:
        path = request.path
        if match := re.match(r"/repos/([^/]+/[^/]+)", path):
            path = f"/repositories/{hub.repository(match[1]).id}{path[match.end() :]}"
        query = urlencode(request.query | {name: number + 1})
        headers["Link"] = f'<{hub.api_url}{path}?{query}>; rel="next"'
    page = [render(item) for item in items[(number - 1) * size : number * size]]
    return Reply({"total_count": len(items), key: page} if key else page, headers=headers)
