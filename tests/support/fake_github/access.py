"""Who is calling, and what they may see and do."""

import time

import jwt

from tests.support.fake_github.repository import App, Installation, key_pair
from tests.support.fake_github.web import HttpError, not_found

ANONYMOUS_LIMIT = 60
IP_REFUSAL = "Although you appear to have the correct authorization credentials, your IP is barred."


def identify(hub, request):
    credentials = request.headers.get("authorization", "").partition(" ")[2]
    if not credentials:
        hub.anonymous_requests += 1
        if hub.anonymous_requests > ANONYMOUS_LIMIT:
            headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3600}
            raise HttpError(403, "API rate limit exceeded for 127.0.0.1.", headers)
        return None
    if credentials.startswith("eyJ"):
        return _app_that_signed(hub, credentials)
    caller, expiry = hub.tokens.get(credentials, (None, 0))
    if expiry < time.time():
        raise HttpError(401, "Bad credentials")
    if isinstance(caller, Installation) and caller.is_suspended:
        raise HttpError(403, "This installation has been suspended")
    return caller


def _app_that_signed(hub, token):
    try:
        key = jwt.Key.load(key_pair()[1], "RS256")
        claims = jwt.decode(token, key, ["RS256"], {"require": ["exp", "iat", "iss"]})
    except jwt.PyJWTError as error:
        raise HttpError(401, "A JSON web token could not be decoded") from error
    if claims["exp"] > time.time() + 600:
        raise HttpError(401, "'Expiration time' claim ('exp') is too far in the future")
    if str(claims["iss"]) != str(hub.app.id):
        raise HttpError(404, "Integration not found")
    return hub.app


def require_app(request):
    if not isinstance(request.caller, App):
        raise HttpError(401, "A JSON web token could not be decoded")


def can_see(caller, repo):
    if isinstance(caller, Installation):
        return not repo.private or repo in caller.repositories
    return not repo.private or (isinstance(caller, str) and caller in repo.collaborators)


def has_permission(caller, repo, permission):
    """`permission` is such as `issues:write`. Public data needs none to be read."""
    name, _, level = permission.partition(":")
    if level == "read" and not (repo.private and isinstance(caller, Installation)):
        return True
    is_installed = isinstance(caller, Installation) and repo in caller.repositories
    return is_installed and caller.permissions.get(name) in (level, "write")


def open_repository(hub, request, owner, name, *any_permission):
    if isinstance(request.caller, App):
        raise HttpError(401, "Bad credentials")
    repo = hub.repository(f"{owner}/{name}")
    if repo is None or not can_see(request.caller, repo):
        raise not_found()
    if repo.full_name.lower() != f"{owner}/{name}".lower():
        rest = request.path.removeprefix(f"/repos/{owner}/{name}")
        raise moved(hub, request, f"/repositories/{repo.id}{rest}")
    if repo.refuses_tokens and request.caller:
        raise HttpError(403, IP_REFUSAL)
    if not any(has_permission(request.caller, repo, one) for one in any_permission):
        raise HttpError(403, "Resource not accessible by integration")
    if repo.archived and request.is_write:
        raise HttpError(403, "Repository was archived so is read-only.")
    return repo


def moved(hub, request, path):
    query = "&".join(f"{name}={value}" for name, value in request.query.items())
    url = hub.api_url + path + (f"?{query}" if query else "")
    status = 301 if request.method == "GET" else 307
    return HttpError(status, "Moved Permanently", {"Location": url}, url=url)
