"""Tells a pull request's own work from the commits that it brings in from upstream."""

from collections.abc import Callable
from urllib.parse import quote

from hlsl_check.change.model import Change
from hlsl_check.github.client import Client
from hlsl_check.github.diff import PullRange, diff_of
from hlsl_check.github.errors import Gone, Refused
from hlsl_check.github.model import PullRequest
from hlsl_check.source.tree import Tree

# LLVM gains more in an hour or two, so a shorter pull request is not worth three more requests.
MIN_COMMITS = 10
# A comparison lists no more.
MAX_COMPARED_FILES = 300


def change_from_upstream(
    client: Client, pull: PullRequest, tree_at: Callable[[str], Tree]
) -> Change | None:
    """How the head differs from the last upstream commit in it.

    None if the pull request brings in no such commit, or if GitHub cannot say.
    """
    if len(pull.lineage.names) == 1 or pull.commit_count < MIN_COMMITS:
        return None
    compare = f"/repos/{pull.repository}/compare"
    try:
        upstream = client.get(f"/repos/{pull.repository}").get("source")
        if upstream is None:
            return None
        branch = quote(f"{upstream['owner']['login']}:{upstream['default_branch']}", safe=":")
        own = client.get(f"{compare}/{branch}...{pull.head}", per_page=1)
        shared = own["merge_base_commit"]["sha"]
        brought_in = client.get(f"{compare}/{pull.range.base}...{shared}", per_page=1)["ahead_by"]
    except Gone, Refused:
        return None
    files = own.get("files", [])
    if not brought_in or len(files) >= MAX_COMPARED_FILES:
        return None
    span = PullRange(pull.repository, pull.number, shared, pull.head, len(files))
    return Change(diff_of(files, client, span, tree_at).files, pull.title, pull.body)
