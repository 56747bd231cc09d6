"""The comments on lines that a pull request is to gain, and the edits of those that it has."""

from collections.abc import Collection
from typing import NamedTuple

from hlsl_check.github.diff import Diff
from hlsl_check.github.dismissals import Dismissals
from hlsl_check.github.model import PullRequest
from hlsl_check.github.pairing import Pairing
from hlsl_check.github.threads import Commenter, NewComment
from hlsl_check.model import Finding, Review, State


class ThreadPlan(NamedTuple):
    new_comments: list[NewComment]
    # The new body of each, by the comment's id.
    edits: dict[int, str]
    # The findings that a comment in the diff shows already.
    commented: list[Finding]


def plan_threads(
    pull: PullRequest,
    diff: Diff,
    whole: Review,
    pairing: Pairing,
    dismissals: Dismissals,
    rules_off: Collection[str],
) -> ThreadPlan:
    """`whole` includes what a sync brings in, which draws no comment but is not fixed either."""
    commenter = Commenter(diff, pull.head, pull.link, rules_off, _saw_all(whole))
    standing = dismissals.standing.findings
    edits: dict[int, str] = {}
    commented: list[Finding] = []
    for thread in pull.threads:
        present = pairing.present_in(thread).items()
        left = {key: finding for key, finding in present if finding not in dismissals.ignored}
        own = [finding for finding in left.values() if pairing.thread_of(finding) is thread]
        gone_keys = [key for key in thread.finding_keys if key not in left]
        if body := commenter.updated_body(thread, own, gone_keys):
            edits[thread.comment_id] = body
        # GitHub hides an outdated comment from the diff, so the progress comment repeats it.
        if thread.anchor and not thread.is_resolved:
            commented += [finding for finding in own if finding in standing]
    unraised = [finding for finding in standing if pairing.thread_of(finding) is None]
    return ThreadPlan(commenter.new_comments(unraised, commented), edits, commented)


def _saw_all(review: Review) -> bool:
    """Whether a finding that this review lacks must have been fixed."""
    messages = tuple(finding.message for finding in review.findings)
    for step in (step for progress in review.all_progress for step in progress.all_steps):
        # An error that the change no longer touches draws no finding, but it is still there.
        hides_error = step.state is State.WRONG and not step.reason.startswith(messages)
        if hides_error or step.state is State.UNKNOWN:
            return False
    return True
