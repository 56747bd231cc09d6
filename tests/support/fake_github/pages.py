"""What github.com itself serves to git."""

import gzip
import subprocess

from tests.support.fake_github.web import Reply, not_found, route


@route("GET", "/{owner}/{repo}.git/info/refs")
@route("POST", "/{owner}/{repo}.git/git-upload-pack")
def upload_pack(hub, request, owner, name):
    """Git's protocol version 2, for public repositories."""
    repo = hub.repository(f"{owner}/{name}")
    if repo is None or repo.private:
        raise not_found()
    is_greeting = request.method == "GET"
    options = ["-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true"]
    options += ["upload-pack", "--stateless-rpc", *["--advertise-refs"] * is_greeting]
    is_packed = request.headers.get("content-encoding") == "gzip"
    output = subprocess.run(
        ["env", "GIT_PROTOCOL=version=2", "git", *options, repo.git.folder],
        input=gzip.decompress(request.body) if is_packed else request.body,
        capture_output=True,
    ).stdout
    kind = "advertisement" if is_greeting else "result"
    return Reply(output, headers={"Content-Type": f"application/x-git-upload-pack-{kind}"})
