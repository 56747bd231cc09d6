"""GraphQL. Each node is a dict, whose functions are called with the field's arguments."""

from functools import partial

from graphql import GraphQLError, graphql_sync

from tests.support.fake_github import payloads
from tests.support.fake_github.access import IP_REFUSAL, can_see, has_permission
from tests.support.fake_github.conversation import Pull
from tests.support.fake_github.repository import App
from tests.support.fake_github.web import HttpError, Reply, route

TRUNCATION_BYTES = 512_000
ENTRY_TYPES = {0o040000: "tree", 0o160000: "commit"}


def failure(kind, message):
    return GraphQLError(message, extensions={"type": kind})


def connection(items, render):
    def resolve(_, first=None, last=None, after=None, **__):
        if not 1 <= (first or last or 0) <= 100:
            raise failure("EXCESSIVE_PAGINATION", "`first` or `last` must be from 1 to 100.")
        start = int(after or 0) if first else max(len(items) - last, 0)
        stop = start + (first or last)
        page_info = {"hasNextPage": stop < len(items), "endCursor": str(stop)}
        nodes = [render(item) for item in items[start:stop]]
        return {"nodes": nodes, "pageInfo": page_info, "totalCount": len(items)}

    return resolve


def actor(login):
    """A bot's login lacks the `[bot]` that REST gives it."""
    kind = "Bot" if login.endswith("[bot]") else "User"
    return {"__typename": kind, "login": login.removesuffix("[bot]")}


def remarks(conversation, items, state_of=None):
    def render(one):
        return {
            "fullDatabaseId": str(one.id),
            "author": actor(one.author),
            "body": one.body,
            "createdAt": lambda _: payloads.time(one.created_at),
            "url": f"{conversation.html_url}#{one.id}",
            "state": lambda _: state_of(one),
        }

    return connection(items, render)


class Query:
    def __init__(self, hub, caller):
        self._hub = hub
        self._caller = caller
        self.blobs_read = 0

    def repository(self, _, owner, name, **__):
        repo = self._hub.repository(f"{owner}/{name}")
        if repo is None or not can_see(self._caller, repo):
            raise failure("NOT_FOUND", f"Could not resolve to a Repository named '{owner}/{name}'.")
        return self._repository(repo)

    def _require(self, repo, permission):
        if not has_permission(self._caller, repo, permission):
            raise failure("FORBIDDEN", "Resource not accessible by integration")

    def _repository(self, repo):
        if repo.refuses_tokens:
            raise failure("FORBIDDEN", IP_REFUSAL)
        has_parent = repo.parent and can_see(self._caller, repo.parent)
        return {
            "databaseId": repo.id,
            "nameWithOwner": repo.full_name,
            "url": f"{self._hub.url}/{repo.full_name}",
            "isPrivate": repo.private,
            "isArchived": repo.archived,
            "isFork": repo.parent is not None,
            "refs": partial(self._refs, repo),
            "parent": lambda _: self._repository(repo.parent) if has_parent else None,
            "defaultBranchRef": lambda _: self._ref(repo, repo.default_branch),
            "object": lambda _, expression=None, oid=None: self._object(repo, oid or expression),
            "issue": lambda _, number: self._issue(repo, number),
            "pullRequest": lambda _, number: self._pull(repo, number),
        }

    def _ref(self, repo, name):
        return {"name": name, "target": self._object(repo, repo.branches[name])}

    def _refs(self, repo, info, **arguments):
        """Each is named without the prefix."""
        folder = arguments["refPrefix"].removeprefix("refs/heads/")
        names = [name for name in repo.branches if name.startswith(folder)]
        names = [name for name in names if arguments.get("query", "") in name]
        refs = [self._ref(repo, name) | {"name": name.removeprefix(folder)} for name in names]
        return connection(refs, dict)(info, **arguments)

    def _object(self, repo, expression):
        self._require(repo, "contents:read")
        revision, colon, path = expression.partition(":")
        found = repo.git.find(repo.branches.get(revision, revision) + colon + path)
        if found is None:
            return None
        fields = {"blob": self._blob, "tree": self._tree, "commit": self._commit}[found.type]
        return {"__typename": found.type.title(), "oid": found.sha, **fields(repo, found)}

    def _blob(self, repo, blob):
        self.blobs_read += 1
        is_binary = b"\0" in blob.content[:8000]
        return {
            "byteSize": len(blob.content),
            "isBinary": is_binary,
            "isTruncated": len(blob.content) > TRUNCATION_BYTES,
            "text": None if is_binary else blob.content[:TRUNCATION_BYTES].decode(errors="replace"),
        }

    def _tree(self, repo, tree):
        def entry(mode, name, sha):
            kind = ENTRY_TYPES.get(mode, "blob")
            size = repo.git.size(sha) if kind == "blob" else 0
            return {"name": name, "mode": mode, "type": kind, "oid": sha, "size": size}

        return {"entries": lambda _: [entry(*one) for one in repo.git.entries(tree)]}

    def _commit(self, repo, commit):
        def file(_, path):
            if found := self._object(repo, f"{commit.sha}:{path}"):
                return {"object": found}
            raise failure("NOT_FOUND", f"Could not resolve file for path '{path}'.")

        def run(one):
            fields = {"externalId": one.external_id, "conclusion": (one.conclusion or "").upper()}
            return fields | one.output

        runs = [one for one in repo.check_runs if one.head_sha == commit.sha]
        status = "QUEUED" if commit.sha in repo.queued_suites or not runs else "COMPLETED"

        def check_runs(info, **arguments):
            # The schema promises no order, and no default for the type.
            is_latest = arguments.get("filterBy", {}).get("checkType") == "LATEST"
            listed = list({one.name: one for one in runs}.values()) if is_latest else runs[::-1]
            return connection(listed, run)(info, **arguments)

        suite = {"status": status, "checkRuns": check_runs}
        return {"file": file, "checkSuites": connection([suite], dict)}

    def _issue(self, repo, number):
        self._require(repo, "issues:read")
        issue = repo.conversations.get(number)
        # Whether GraphQL follows a transfer is not documented, so this takes the worse case.
        issue = (issue and issue.transferred_to) or issue
        is_issue = repo.has_issues and issue and not isinstance(issue, Pull)
        if not (is_issue and can_see(self._caller, issue.repository)):
            raise failure("NOT_FOUND", f"Could not resolve to an Issue with the number {number}.")
        return self._conversation(issue)

    def _conversation(self, one):
        return {
            "title": one.title,
            "body": one.body or "",
            "url": one.html_url,
            "state": one.state.upper(),
            "locked": one.locked,
            "author": actor(one.author),
            "authorAssociation": one.association,
            "comments": remarks(one, one.comments),
        }

    def _pull(self, repo, number):
        self._require(repo, "pull_requests:read")
        pull = repo.conversations.get(number)
        if not isinstance(pull, Pull):
            raise failure("NOT_FOUND", f"Could not resolve to a PullRequest numbered {number}.")

        def thread(one):
            lines = one.lines
            state = "PENDING" if one.review.state == "PENDING" else "SUBMITTED"
            return {
                "path": one.path,
                "diffSide": one.side,
                "line": lines and lines[-1],
                "startLine": lines[0] if lines and len(lines) > 1 else None,
                "isOutdated": lines is None,
                "isResolved": one.is_resolved,
                "resolvedBy": one.resolved_by and actor(one.resolved_by),
                "comments": remarks(pull, one.comments, lambda _: state),
            }

        return self._conversation(pull) | {
            "state": "MERGED" if pull.merged else pull.state.upper(),
            "isDraft": pull.draft,
            "changedFiles": pull.file_count,
            "headRefOid": pull.head,
            "baseRefOid": pull.base_sha,
            "baseRefName": pull.base,
            "baseRef": lambda _: self._ref(repo, pull.base),
            "commits": connection(pull.commits, lambda sha: {"commit": self._object(repo, sha)}),
            "reviews": remarks(pull, pull.reviews, lambda review: review.state),
            "reviewThreads": connection(pull.threads, thread),
        }


@route("POST", "/graphql")
def answer(hub, request):
    if request.caller is None or isinstance(request.caller, App):
        raise HttpError(401, "This endpoint requires you to be authenticated.")
    query, fields = Query(hub, request.caller), request.json
    result = graphql_sync(
        hub.schemas.graphql, fields["query"], query, variable_values=fields.get("variables")
    )
    if query.blobs_read > hub.graphql_blob_limit:
        raise HttpError(502, "We couldn't respond to your request in time.")
    errors = []
    for error in result.errors or []:
        if "type" not in error.extensions:
            hub.schemas.violations.append(f"GraphQL: {error}")
        errors.append({"message": error.message, "path": error.path, **error.extensions})
    # Errors come with status 200, beside whatever could be answered.
    return Reply({"data": result.data} | ({"errors": errors} if errors else {}))
