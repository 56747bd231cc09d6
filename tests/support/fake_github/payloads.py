"""The JSON that GitHub gives for each thing, with every field that its schemas require."""

import zlib

LONG_AGO = "2024-01-01T00:00:00Z"
NO_COMMIT = "0" * 40
USER_LINKS = "avatar events followers following gists organizations received_events repos starred"
REPOSITORY_LINKS = """archive assignees blobs branches collaborators comments commits compare
contents contributors deployments downloads events forks git_commits git_refs git_tags git hooks
issue_comment issue_events issues keys labels languages merges milestones notifications pulls
releases ssh stargazers statuses subscribers subscription svn tags teams trees"""
REPOSITORY_COUNTS = """forks forks_count open_issues open_issues_count size stargazers_count
watchers watchers_count"""
PULL_LINKS = "comments commits html issue review_comment review_comments self statuses"
UNLISTED_PULL_FIELDS = """additions changed_files comments commits deletions maintainer_can_modify
mergeable mergeable_state merged merged_by review_comments"""
REACTIONS = "+1 -1 laugh confused heart hooray rocket eyes"


def time(moment):
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def each(names, value):
    return dict.fromkeys(names.split(), value)


def links(url, names):
    return {f"{name}_url": f"{url}/{name}" for name in names.split()}


def identity(number, url, html_url=None):
    return {"id": number, "node_id": f"N_{number}", "url": url, "html_url": html_url or url}


def api_url(repo):
    return f"{repo.hub.api_url}/repos/{repo.full_name}"


def user(hub, login):
    url = f"{hub.api_url}/users/{login.removesuffix('[bot]')}"
    return {
        **identity(zlib.crc32(login.encode()) >> 4, url),
        **links(url, f"{USER_LINKS} subscriptions"),
        "login": login,
        "type": "Bot" if login.endswith("[bot]") else "User",
        "gravatar_id": "",
        "site_admin": False,
    }


def app(hub):
    return {
        "id": hub.app.id,
        "node_id": "A_1",
        "slug": hub.app.slug,
        "name": hub.app.slug,
        "owner": user(hub, "owner"),
        "description": None,
        "permissions": hub.app.permissions,
        "events": hub.app.events,
        **each("html_url external_url", f"{hub.url}/apps/{hub.app.slug}"),
        **each("created_at updated_at", LONG_AGO),
    }


def installation(hub, one):
    # The schema asks for the fields of an enterprise too.
    account = user(hub, one.account) | each("name slug", one.account)
    account |= each("created_at updated_at", LONG_AGO)
    return {
        **links(f"{hub.api_url}/app/installations/{one.id}", "access_tokens repositories"),
        "id": one.id,
        "html_url": f"{hub.url}/settings/installations/{one.id}",
        "app_id": hub.app.id,
        "app_slug": hub.app.slug,
        "account": account,
        "target_id": account["id"],
        "target_type": "User",
        "repository_selection": "selected",
        "permissions": one.permissions,
        "events": hub.app.events,
        "suspended_at": LONG_AGO if one.is_suspended else None,
        **each("single_file_name suspended_by", None),
        **each("created_at updated_at", time(one.created_at)),
    }


def short_repository(repo):
    name = repo.full_name.partition("/")[2]
    names = {"name": name, "full_name": repo.full_name, "private": repo.private}
    return {"id": repo.id, "node_id": f"N_{repo.id}", **names}


def repository(repo):
    """As in webhooks and lists, which do not name the parent."""
    html_url = f"{repo.hub.url}/{repo.full_name}"
    return {
        **identity(repo.id, api_url(repo), html_url),
        **short_repository(repo),
        **links(api_url(repo), REPOSITORY_LINKS),
        "clone_url": f"{html_url}.git",
        "owner": user(repo.hub, repo.owner),
        "default_branch": repo.default_branch,
        "fork": repo.parent is not None,
        "archived": repo.archived,
        "has_issues": repo.has_issues,
        "visibility": "private" if repo.private else "public",
        "topics": [],
        **each(REPOSITORY_COUNTS, 0),
        **each("disabled has_discussions has_downloads has_pages has_projects has_wiki", False),
        **each("description homepage language license mirror_url", None),
        "pushed_at": time(repo.pushed_at),
        **each("created_at updated_at", time(repo.created_at)),
    }


def full_repository(repo):
    full = repository(repo) | each("network_count subscribers_count", 0)
    if repo.parent:
        full |= {"parent": repository(repo.parent), "source": repository(repo.source)}
    return full


def _conversation(one, url):
    return {
        **identity(one.id, url, one.html_url),
        "number": one.number,
        "title": one.title,
        "body": one.body,
        "state": one.state,
        "locked": one.locked,
        "user": user(one.hub, one.author),
        "author_association": one.association,
        "comments": len(one.comments),
        "created_at": time(one.created_at),
        "updated_at": time(one.updated_at),
        "closed_at": time(one.updated_at) if one.state == "closed" else None,
        "labels": [
            {"id": 1, "node_id": "L_1", "url": url, "name": name, "color": "ffffff"}
            | {"default": False, "description": ""}
            for name in one.labels
        ],
        "assignees": [],
        **each("active_lock_reason assignee milestone", None),
    }


def _reactions(url):
    return {"url": f"{url}/reactions", "total_count": 0, **each(REACTIONS, 0)}


def issue(one):
    url = f"{api_url(one.repository)}/issues/{one.number}"
    result = _conversation(one, url) | links(url, "comments events labels")
    result |= {"repository_url": api_url(one.repository), "reactions": _reactions(url)}
    if one in one.repository.pulls:
        result["pull_request"] = each("url html_url diff_url patch_url", one.html_url)
    return result


def pull(one):
    repo = one.repository
    url = f"{api_url(repo)}/pulls/{one.number}"
    head_repo = repository(repo)
    if one.from_fork:
        head_repo |= {"id": 1, "full_name": f"{one.author}/{head_repo['name']}", "fork": True}

    def side(ref, sha, payload):
        return {"label": ref, "ref": ref, "sha": sha, "repo": payload, "user": payload["owner"]}

    return {
        **_conversation(one, url),
        **links(url, "comments commits diff issue patch review_comment review_comments statuses"),
        "_links": each(PULL_LINKS, {"href": url}),
        "base": side(one.base, one.base_sha, repository(repo)),
        "head": side(f"topic-{one.number}", one.head, head_repo),
        "draft": one.draft,
        "merged": one.merged,
        "merged_at": time(one.updated_at) if one.merged else None,
        "changed_files": one.file_count,
        "additions": sum(file.count("+") for file in one.diff()),
        "deletions": sum(file.count("-") for file in one.diff()),
        "commits": len(one.heads),
        "review_comments": len(one.threads),
        "maintainer_can_modify": False,
        "mergeable_state": "unknown",
        **each("requested_reviewers requested_teams", []),
        **each("auto_merge merge_commit_sha mergeable merged_by", None),
    }


def listed_pull(one):
    """A list leaves out what is costly to work out, and even `merged`."""
    unlisted = UNLISTED_PULL_FIELDS.split()
    return {name: value for name, value in pull(one).items() if name not in unlisted}


def _remark(conversation, one, url, anchor):
    return {
        **identity(one.id, url, f"{conversation.html_url}#{anchor}{one.id}"),
        "user": user(conversation.hub, one.author),
        "body": one.body,
        "author_association": "NONE",
        "created_at": time(one.created_at),
        "updated_at": time(one.updated_at),
        "reactions": _reactions(url),
    }


def comment(conversation, one):
    hub, issues = conversation.hub, f"{api_url(conversation.repository)}/issues"
    return _remark(conversation, one, f"{issues}/comments/{one.id}", "issuecomment-") | {
        "issue_url": f"{issues}/{conversation.number}",
        "performed_via_github_app": app(hub) if one.author == hub.app.login else None,
    }


def review(pull_request, one):
    url = f"{api_url(pull_request.repository)}/pulls/{pull_request.number}"
    return {
        **identity(one.id, url, pull_request.html_url),
        "user": user(pull_request.hub, one.author),
        "body": one.body,
        "state": one.state,
        "commit_id": one.commit_id,
        "pull_request_url": url,
        "author_association": "NONE",
        "_links": each("html pull_request", {"href": url}),
    }


def review_comment(thread, one):
    pulls = f"{api_url(thread.pull.repository)}/pulls"
    return _remark(thread.pull, one, f"{pulls}/comments/{one.id}", "discussion_r") | {
        "pull_request_review_id": thread.review.id,
        "pull_request_url": f"{pulls}/{thread.pull.number}",
        "path": thread.path,
        "side": thread.side,
        "diff_hunk": "@@",
        **each("line original_position position", thread.original_lines[-1]),
        **each("start_line original_start_line", None),
        "start_side": thread.side,
        "commit_id": thread.pull.head,
        "original_commit_id": thread.review.commit_id,
        "original_line": thread.original_lines[-1],
        "_links": each("self html pull_request", {"href": pulls}),
    }


def _pulls_at(repo, sha):
    """GitHub leaves out pull requests whose head is in another fork."""
    where = {"id": repo.id, "url": api_url(repo), "name": short_repository(repo)["name"]}
    return [
        {"id": one.id, "number": one.number, "url": f"{api_url(repo)}/pulls/{one.number}"}
        | {"head": {"ref": f"topic-{one.number}", "sha": sha, "repo": where}}
        | {"base": {"ref": one.base, "sha": one.base_sha, "repo": where}}
        for one in repo.pulls
        if one.head == sha and not one.from_fork
    ]


def _commit(sha):
    person = {"name": "A", "email": "a@example.invalid"}
    facts = {"id": sha, "tree_id": sha, "message": "", "timestamp": LONG_AGO}
    return facts | each("author committer", person)


def check_suite(repo, sha):
    pulls = _pulls_at(repo, sha)
    return {
        **identity(1, f"{api_url(repo)}/check-suites/1"),
        **links(api_url(repo), "check_runs"),
        # The schema's list of events here lacks some that exist.
        "app": app(repo.hub) | {"events": []},
        "head_sha": sha,
        "head_branch": pulls[0]["head"]["ref"] if pulls else None,
        "head_commit": _commit(sha),
        "pull_requests": pulls,
        "status": "queued",
        "latest_check_runs_count": 1,
        **each("before after conclusion", None),
        **each("created_at updated_at", LONG_AGO),
    }


def check_run(repo, run):
    url = f"{api_url(repo)}/check-runs/{run.id}"
    output = each("title summary text", None) | run.output
    return {
        **identity(run.id, url),
        **{name: getattr(run, name) for name in ("name", "head_sha", "status", "conclusion")},
        "external_id": run.external_id,
        "details_url": url,
        "output": output | {"annotations_count": 0, "annotations_url": url},
        "app": app(repo.hub),
        "check_suite": check_suite(repo, run.head_sha),
        "pull_requests": _pulls_at(repo, run.head_sha),
        **each("started_at completed_at", LONG_AGO),
    }


def push(repo, branch, before, after):
    files = repo.git.diff(before, after) if before else []
    commit = _commit(after) | {"distinct": True, "url": f"{api_url(repo)}/commits/{after}"}
    for status in ("added", "removed", "modified"):
        commit[status] = [file.path for file in files if file.status == status]
    return {
        "ref": f"refs/heads/{branch}",
        "before": before or NO_COMMIT,
        "after": after,
        "created": before is None,
        "commits": [commit],
        "head_commit": commit,
        "compare": commit["url"],
        "pusher": {"name": repo.owner},
        "base_ref": None,
        **each("deleted forced", False),
    }
