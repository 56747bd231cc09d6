"""Reading repositories, issues and pull requests."""

import base64
import re
from datetime import UTC, datetime

from tests.support.fake_github import payloads
from tests.support.fake_github.access import can_see, moved, open_repository
from tests.support.fake_github.conversation import Pull
from tests.support.fake_github.web import REPO, HttpError, Reply, not_found, page_of, route

MAX_DIFF_FILES = 300
MAX_DIFF_LINES = 20_000
MAX_LISTED_FILES = 3000
MAX_PATCH_BYTES = 500_000


def find_pull(repo, number):
    pull = repo.conversations.get(int(number))
    if not isinstance(pull, Pull):
        raise not_found()
    return pull


def find_issue(repo, number):
    """Pull requests are issues too, even where issues are off."""
    issue = repo.conversations.get(int(number))
    if not repo.has_issues and not isinstance(issue, Pull):
        raise HttpError(repo.disabled_issue_status, "Issues are disabled for this repo")
    if issue is None:
        raise not_found()
    return issue


def serves_patch(pull, file):
    is_small = file.patch is not None and len(file.patch) <= MAX_PATCH_BYTES
    return is_small and file.path not in pull.withheld_patches


def listed(request, items, default_state=None):
    """Applies the filters and the order that lists share."""
    query = request.query
    state = query.get("state", default_state)
    items = [item for item in items if state in (None, "all") or item.state == state]
    items = [item for item in items if payloads.time(item.updated_at) >= query.get("since", "")]
    order = "updated_at" if query.get("sort") == "updated" else "id"
    is_descending = query.get("direction", "desc" if default_state else "asc") == "desc"
    return sorted(items, key=lambda item: getattr(item, order), reverse=is_descending)


def commit(repo, sha):
    url = f"{payloads.api_url(repo)}/commits/{sha}"
    tree = {"sha": repo.git.find(f"{sha}^{{tree}}").sha, "url": url}
    seconds = re.search(rb"^committer .*> (\d+) ", repo.git.find(sha).content, re.MULTILINE)[1]
    date = f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%dT%H:%M:%SZ}"
    person = {"name": "A", "email": "a@example.invalid", "date": date}
    people = payloads.each("author committer", person)
    return {
        **payloads.each("url html_url comments_url", url),
        **payloads.each("author committer", payloads.user(repo.hub, repo.owner)),
        "sha": sha,
        "node_id": f"C_{sha}",
        "parents": [],
        "commit": {"url": url, "message": "", "comment_count": 0, "tree": tree, **people},
    }


def revision(repo, name):
    """`OWNER:BRANCH` is a branch of another repository of the network."""
    owner, _, branch = name.rpartition(":")
    network = (one for one in repo.hub.repositories if one.source is repo.source)
    return next((one for one in network if one.owner == owner), repo).branches.get(branch, branch)


def file_entry(url, file, with_patch):
    result = {"filename": file.path, "status": file.status, "sha": file.sha}
    result |= payloads.links(url, "blob contents raw")
    result |= payloads.each("additions deletions changes", 0)
    if file.status == "renamed":
        result["previous_filename"] = file.old_path
    if with_patch:
        added, deleted = file.count("+"), file.count("-")
        result |= {"additions": added, "deletions": deleted, "changes": added + deleted}
        result["patch"] = file.patch
    return result


def encoded(blob):
    content = {"content": base64.encodebytes(blob.content).decode(), "encoding": "base64"}
    return content | {"sha": blob.sha, "size": len(blob.content)}


@route("GET", REPO)
def get_repository(hub, request, owner, name):
    repo = open_repository(hub, request, owner, name, "metadata:read")
    return Reply(payloads.full_repository(repo))


@route("GET", REPO + "/branches/{branch}")
def get_branch(hub, request, owner, name, branch):
    repo = open_repository(hub, request, owner, name, "contents:read")
    if branch not in repo.branches:
        raise HttpError(404, "Branch not found")
    url = f"{payloads.api_url(repo)}/branches/{branch}"
    protection = {"protected": False, "protection": {}, "protection_url": url}
    tip = {"name": branch, "commit": commit(repo, repo.branches[branch])}
    return Reply(tip | protection | {"_links": {"html": url, "self": url}})


@route("GET", REPO + "/collaborators/{username}/permission")
def get_permission(hub, request, owner, name, login):
    repo = open_repository(hub, request, owner, name, "metadata:read")
    if request.caller is None:
        raise HttpError(401, "Requires authentication")
    if request.caller not in (repo.installation, *repo.collaborators):
        raise HttpError(403, "Must have push access to view collaborator permission.")
    role = repo.collaborators.get(login, "none" if repo.private else "read")
    permission = {"maintain": "write", "triage": "read"}.get(role, role)
    user = payloads.user(hub, login) | {"role_name": role}
    return Reply({"permission": permission, "role_name": role, "user": user})


@route("GET", REPO + "/compare/{basehead}")
def compare(hub, request, owner, name, basehead):
    repo = open_repository(hub, request, owner, name, "contents:read")
    base, head = (revision(repo, side) for side in basehead.split("..."))
    # It has one commit, and what a page past the last holds is not documented.
    if not (repo.git.find(base) and repo.git.find(head)) or request.query.get("page", "1") != "1":
        raise not_found()
    url = f"{payloads.api_url(repo)}/compare/{basehead}"
    merge_base = repo.git.merge_base(base, head)
    counts = repo.git.text("rev-list", "--count", "--left-right", f"{base}...{head}")
    behind, ahead = map(int, counts.split())
    files = repo.git.diff(merge_base, head)[:MAX_DIFF_FILES]
    return Reply(
        payloads.each("url html_url permalink_url diff_url patch_url", url)
        | {"ahead_by": ahead, "behind_by": behind, "total_commits": ahead}
        | {"status": "diverged", "commits": [commit(repo, head)], "base_commit": commit(repo, base)}
        | {"merge_base_commit": commit(repo, merge_base)}
        | {"files": [file_entry(url, file, file.patch is not None) for file in files]}
    )


@route("GET", REPO + "/contents/{path}")
def get_file(hub, request, owner, name, path):
    repo = open_repository(hub, request, owner, name, "contents:read")
    ref = request.query.get("ref", repo.default_branch)
    blob = repo.git.find(f"{repo.branches.get(ref, ref)}:{path}")
    if blob is None or blob.type != "blob":
        raise not_found()
    url = f"{payloads.api_url(repo)}/contents/{path}"
    return Reply(
        encoded(blob)
        | payloads.each("url git_url html_url download_url", url)
        | {"type": "file", "name": path.rpartition("/")[2], "path": path}
        | {"_links": payloads.each("git html self", url)}
    )


@route("GET", REPO + "/git/matching-refs/{ref}")
def list_matching_refs(hub, request, owner, name, start):
    repo = open_repository(hub, request, owner, name, "contents:read")
    if not repo.branches:
        raise HttpError(409, "Git Repository is empty.")
    url = f"{payloads.api_url(repo)}/git/refs"
    return Reply(
        [
            {"ref": f"refs/heads/{branch}", "node_id": "R", "url": url}
            | {"object": {"type": "commit", "sha": sha, "url": url}}
            for branch, sha in repo.branches.items()
            if f"heads/{branch}".startswith(start)
        ]
    )


@route("GET", REPO + "/git/blobs/{file_sha}")
def get_blob(hub, request, owner, name, sha):
    repo = open_repository(hub, request, owner, name, "contents:read")
    blob = repo.git.find(sha)
    if blob is None or blob.type != "blob":
        raise not_found()
    return Reply(
        encoded(blob) | {"url": f"{payloads.api_url(repo)}/git/blobs/{sha}", "node_id": "B"}
    )


@route("GET", REPO + "/issues")
def list_issues(hub, request, owner, name):
    repo = open_repository(hub, request, owner, name, "issues:read")
    labels = set(filter(None, request.query.get("labels", "").split(",")))
    issues = [one for one in repo.conversations.values() if labels <= set(one.labels)]
    return page_of(hub, request, listed(request, issues, "open"), payloads.issue)


@route("GET", REPO + "/issues/{issue_number}")
def get_issue(hub, request, owner, name, number):
    issue = find_issue(open_repository(hub, request, owner, name, "issues:read"), number)
    if target := issue.transferred_to:
        if not can_see(request.caller, target.repository):
            raise not_found()
        raise moved(hub, request, f"/repositories/{target.repository.id}/issues/{target.number}")
    return Reply(payloads.issue(issue))


@route("GET", REPO + "/issues/comments")
def list_all_comments(hub, request, owner, name):
    repo = open_repository(hub, request, owner, name, "issues:read", "pull_requests:read")
    if not repo.has_issues:
        # Whether GitHub lists those of pull requests even so is not documented.
        raise HttpError(repo.disabled_issue_status, "Issues are disabled for this repo")
    homes = {comment: one for one in repo.conversations.values() for comment in one.comments}
    comments = listed(request, homes)
    return page_of(hub, request, comments, lambda one: payloads.comment(homes[one], one))


@route("GET", REPO + "/issues/{issue_number}/comments")
def list_comments(hub, request, owner, name, number):
    repo = open_repository(hub, request, owner, name, "issues:read", "pull_requests:read")
    issue = find_issue(repo, number)
    comments = listed(request, issue.comments)
    return page_of(hub, request, comments, lambda one: payloads.comment(issue, one))


@route("GET", REPO + "/pulls")
def list_pulls(hub, request, owner, name):
    repo = open_repository(hub, request, owner, name, "pull_requests:read")
    return page_of(hub, request, listed(request, repo.pulls, "open"), payloads.listed_pull)


@route("GET", REPO + "/pulls/{pull_number}")
def get_pull(hub, request, owner, name, number):
    pull = find_pull(open_repository(hub, request, owner, name, "pull_requests:read"), number)
    if "diff" not in request.headers.get("accept", ""):
        return Reply(payloads.pull(pull))
    diff = pull.repository.git.run("diff-tree", "-M", "-p", pull.merge_base, pull.head)
    if len(pull.diff()) > MAX_DIFF_FILES or diff.count(b"\n") > MAX_DIFF_LINES:
        errors = [{"resource": "PullRequest", "field": "diff", "code": "too_large"}]
        raise HttpError(406, "Sorry, the diff exceeded the maximum size.", errors=errors)
    return Reply(diff, headers={"Content-Type": "application/vnd.github.diff; charset=utf-8"})


@route("GET", REPO + "/pulls/{pull_number}/files")
def list_files(hub, request, owner, name, number):
    pull = find_pull(open_repository(hub, request, owner, name, "pull_requests:read"), number)
    files = pull.diff()[:MAX_LISTED_FILES]
    return page_of(
        hub, request, files, lambda file: file_entry(pull.html_url, file, serves_patch(pull, file))
    )
