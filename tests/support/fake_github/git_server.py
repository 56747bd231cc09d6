"""Git's protocol version 2 over HTTP."""

import base64
import gzip
import subprocess
from dataclasses import dataclass, field, replace

from tests.support.fake_github import access
from tests.support.fake_github.web import HttpError, Reply, not_found, route

THROTTLED = b"ERR GitHub is temporarily limiting some unauthenticated downloads."


@dataclass
class GitServer:
    requests: list = field(default_factory=list)
    # GitHub does so at times, and never asks for credentials, so a credential helper is not used.
    throttles_anonymous: bool = False
    # The address that a request is sent on to, less its path.
    redirects_to: str | None = None


def challenge():
    return HttpError(401, "Authentication failed", {"WWW-Authenticate": 'Basic realm="GitHub"'})


def caller_of(hub, request):
    """Unlike the API, git takes a token only as the password of basic authentication."""
    header = request.headers.get("authorization")
    if header is None:
        return None
    if "," in header:
        raise HttpError(400, 'Duplicate header: "Authorization"')
    scheme, _, encoded = header.partition(" ")
    if scheme.lower() != "basic":
        raise challenge()
    token = base64.b64decode(encoded).decode().partition(":")[2]
    if token not in hub.tokens:
        raise challenge()
    return access.identify(hub, replace(request, headers={"authorization": f"Bearer {token}"}))


@route("GET", "/{owner}/{repo}.git/info/refs")
@route("POST", "/{owner}/{repo}.git/git-upload-pack")
def upload_pack(hub, request, owner, name):
    server = hub.git_server
    server.requests.append(request)
    if server.redirects_to:
        location = f"{server.redirects_to}{request.path}?service=git-upload-pack"
        return Reply(b"", 301, {"Location": location})
    request.caller = caller_of(hub, request)
    repo = hub.repository(f"{owner}/{name}")
    if repo is None or not access.can_see(request.caller, repo):
        raise not_found() if request.caller else challenge()
    is_greeting = request.method == "GET"
    kind = "advertisement" if is_greeting else "result"
    headers = {"Content-Type": f"application/x-git-upload-pack-{kind}"}
    if server.throttles_anonymous and request.caller is None:
        return Reply(b"%04x%s" % (len(THROTTLED) + 4, THROTTLED), headers=headers)
    options = ["-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true"]
    options += ["upload-pack", "--stateless-rpc", *["--advertise-refs"] * is_greeting]
    is_packed = request.headers.get("content-encoding") == "gzip"
    output = subprocess.run(
        ["env", "GIT_PROTOCOL=version=2", "git", *options, repo.git.folder],
        input=gzip.decompress(request.body) if is_packed else request.body,
        capture_output=True,
    ).stdout
    return Reply(output, headers=headers)
