"""Writing comments, reviews, reactions and check runs."""

from tests.support.fake_github import payloads
from tests.support.fake_github.access import has_permission, open_repository
from tests.support.fake_github.conversation import CheckRun, Comment, Pull, Review, Thread, now
from tests.support.fake_github.rest_app import with_id
from tests.support.fake_github.rest_reads import find_issue, find_pull, serves_patch
from tests.support.fake_github.web import REPO, HttpError, Reply, not_found, route

MAX_BODY_CHARACTERS = 65_536
MAX_OUTPUT_BYTES = 65_535
MAX_ANNOTATIONS = 50
EITHER = ("issues:write", "pull_requests:write")
REVIEW_STATES = {
    None: "PENDING",
    "COMMENT": "COMMENTED",
    "APPROVE": "APPROVED",
    "REQUEST_CHANGES": "CHANGES_REQUESTED",
}


def invalid(field, message):
    errors = [{"resource": "Request", "field": field, "code": "custom", "message": message}]
    return HttpError(422, "Validation Failed", errors=errors)


def body_of(fields):
    body = fields.get("body", "")
    if not 0 < len(body) <= MAX_BODY_CHARACTERS:
        raise invalid("body", "Body is blank or too long (maximum is 65536 characters)")
    return body.strip()


def require_writable(request, conversation):
    """The permission for pull requests does not reach comments on issues."""
    repo = conversation.repository
    if not (isinstance(conversation, Pull) or has_permission(request.caller, repo, "issues:write")):
        raise HttpError(403, "Resource not accessible by integration")
    if conversation.locked:
        raise HttpError(403, "Unable to create comment because issue is locked.")


def find_comment(holders, comment_id):
    for holder in holders:
        for comment in holder.comments:
            if comment.id == int(comment_id):
                return holder, comment
    raise not_found()


def edit(comment, request):
    comment.body, comment.updated_at = body_of(request.json), now()


@route("POST", REPO + "/issues/{issue_number}/comments")
def create_comment(hub, request, owner, name, number):
    issue = find_issue(open_repository(hub, request, owner, name, *EITHER), number)
    require_writable(request, issue)
    comment = issue.comment(body_of(request.json), hub.app.login)
    return Reply(payloads.comment(issue, comment), 201)


@route("PATCH", REPO + "/issues/comments/{comment_id}")
def edit_comment(hub, request, owner, name, comment_id):
    repo = open_repository(hub, request, owner, name, *EITHER)
    issue, comment = find_comment(repo.conversations.values(), comment_id)
    require_writable(request, issue)
    edit(comment, request)
    return Reply(payloads.comment(issue, comment))


@route("POST", REPO + "/issues/comments/{comment_id}/reactions")
def react(hub, request, owner, name, comment_id):
    repo = open_repository(hub, request, owner, name, *EITHER)
    issue, comment = find_comment(repo.conversations.values(), comment_id)
    require_writable(request, issue)
    content = request.json["content"]
    if content not in payloads.REACTIONS.split():
        raise invalid("content", "Not a reaction")
    is_new = (hub.app.login, content) not in comment.reactions
    if is_new:
        comment.reactions.append((hub.app.login, content))
    body = {"id": 1, "node_id": "R_1", "content": content, "created_at": payloads.LONG_AGO}
    return Reply(body | {"user": payloads.user(hub, hub.app.login)}, 201 if is_new else 200)


def lines_in_diff(pull, commit_id, comment):
    """The comment's lines, if one served hunk holds them all. The left is for removed lines."""
    side = comment.get("side", "RIGHT")
    first, last = comment.get("start_line", comment["line"]), comment["line"]
    if "start_line" in comment and (first >= last or comment.get("start_side") != side):
        return None
    for file in pull.diff(commit_id):
        is_served = file.path == comment["path"] and serves_patch(pull, file)
        hunks = file.removed_lines if side == "LEFT" else file.new_ranges
        if is_served and any(first in hunk and last in hunk for hunk in hunks):
            return range(first, last + 1)
    return None


@route("POST", REPO + "/pulls/{pull_number}/reviews")
def create_review(hub, request, owner, name, number):
    pull = find_pull(open_repository(hub, request, owner, name, "pull_requests:write"), number)
    fields, login = request.json, hub.app.login
    commit_id = fields.get("commit_id", pull.head)
    if commit_id not in pull.heads:
        raise HttpError(422, "Unprocessable Entity", errors=["The commitOID is not part of the PR"])
    if pull.locked:
        raise HttpError(422, "Unprocessable Entity", errors=["lock prevents review"])
    if any(review.state == "PENDING" for review in pull.reviews):
        raise HttpError(422, "Unprocessable Entity", errors=["Only one pending review is allowed"])
    state = REVIEW_STATES[fields.get("event")]
    review = Review(hub.new_id(), login, body_of(fields), commit_id, state)
    threads = []
    for comment in fields.get("comments", []):
        lines = lines_in_diff(pull, commit_id, comment)
        if lines is None:
            if hub.keeps_refused_reviews:
                pull.reviews.append(review)
            raise HttpError(422, "Unprocessable Entity", errors=["Line could not be resolved"])
        opening = Comment(hub.new_id(), login, body_of(comment))
        side = comment.get("side", "RIGHT")
        threads.append(
            Thread(pull, review, comment["path"], lines, [opening], side, pull.merge_base)
        )
    review.threads = threads
    pull.reviews.append(review)
    return Reply(payloads.review(pull, review))


@route("DELETE", REPO + "/pulls/{pull_number}/reviews/{review_id}")
def delete_review(hub, request, owner, name, number, review_id):
    pull = find_pull(open_repository(hub, request, owner, name, "pull_requests:write"), number)
    review = with_id(pull.reviews, review_id)
    if review.state != "PENDING":
        raise HttpError(422, "Unprocessable Entity", errors=["Can not delete a non-pending review"])
    pull.reviews.remove(review)
    return Reply(payloads.review(pull, review))


@route("PATCH", REPO + "/pulls/comments/{comment_id}")
def edit_review_comment(hub, request, owner, name, comment_id):
    repo = open_repository(hub, request, owner, name, "pull_requests:write")
    thread, comment = find_comment((one for pull in repo.pulls for one in pull.threads), comment_id)
    require_writable(request, thread.pull)
    edit(comment, request)
    return Reply(payloads.review_comment(thread, comment))


@route("POST", REPO + "/check-runs")
def create_check_run(hub, request, owner, name):
    repo = open_repository(hub, request, owner, name, "checks:write")
    fields = request.json
    sha, conclusion, output = fields["head_sha"], fields.get("conclusion"), fields.get("output", {})
    status = "completed" if conclusion else fields.get("status", "queued")
    if repo.git.find(sha) is None:
        raise invalid("head_sha", "No commit found for SHA")
    if conclusion == "stale" or (status == "completed" and not conclusion):
        raise invalid("conclusion", "Missing or reserved conclusion")
    if any(len(output.get(part, "").encode()) > MAX_OUTPUT_BYTES for part in ("summary", "text")):
        raise invalid("summary", "Only 65535 characters are allowed")
    if len(output.get("annotations", [])) > MAX_ANNOTATIONS:
        raise invalid("annotations", "No more than 50 items are allowed")
    external_id = fields.get("external_id", "")
    run = CheckRun(hub.new_id(), fields["name"], sha, external_id, status, conclusion, output)
    repo.check_runs.append(run)
    repo.queued_suites.discard(sha)
    return Reply(payloads.check_run(repo, run), 201)
