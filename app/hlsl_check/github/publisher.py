"""Works out what a pull request should show of a review, and writes the difference."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from hlsl_check.github.diff import Diff
from hlsl_check.github.errors import Refused, RetryLater
from hlsl_check.github.marker import Kind, Marker
from hlsl_check.github.model import CheckRun, PullRequest
from hlsl_check.github.threads import Commenter, NewComment, finding_key
from hlsl_check.github.writer import Writer
from hlsl_check.model import Directives, Finding, Review, Severity, State
from hlsl_check.report.escape import prose
from hlsl_check.report.inline import Link, links_below
from hlsl_check.report.markdown import progress_comment
from hlsl_check.report.summary import count_findings, headline, is_complete, plural

MAX_TITLE_LENGTH = 250


@dataclass(frozen=True)
class Publisher:
    writer: Writer
    pull: PullRequest

    def publish(
        self,
        review: Review,
        diff: Diff,
        directives: Directives,
        rules_off: Collection[str],
        block_merge: bool,
    ) -> None:
        saw_all = _saw_all(review, directives)
        commenter = Commenter(diff, self.pull.head, self._link, rules_off, saw_all)
        unraised = {finding_key(finding): finding for finding in review.findings}
        inline: list[Finding] = []
        edits = {}
        for thread in self.pull.threads:
            left = [unraised.pop(key) for key in thread.finding_keys if key in unraised]
            if body := commenter.updated_body(thread, left):
                edits[thread.comment_id] = body
            # GitHub hides an outdated comment from the diff, so the progress comment repeats it.
            if thread.anchor and not thread.is_resolved:
                inline += left

        # The review goes first, straight after the check of the head: it cannot be taken back.
        refusal = None
        if not (self.pull.is_draft or self.pull.is_reviewed):
            try:
                inline += self._post_review(commenter.new_comments(unraised.values(), inline))
            except Refused as error:
                refusal = error
        for comment_id, body in edits.items():
            self.writer.edit_review_comment(comment_id, body)

        standing = without_resolved(review, self.pull)
        self._set_progress(standing, directives, inline)
        summary = progress_comment(standing, link=self._link, directives=directives)
        self._set_check_run(_conclusion(standing, block_merge), _title(standing), summary)
        if refusal:
            # Nothing is lost: the progress comment has the findings until an attempt succeeds.
            raise RetryLater(str(refusal), refusal.status)

    def report_not_reviewed(self, cause: str) -> None:
        summary = f"{prose(cause)}\n\nTo try again, re-run this check or comment `/hlsl-check`."
        self._set_check_run("neutral", "Not reviewed", summary)

    def report_skipped(self, reason: str) -> None:
        self._set_check_run("skipped", "Not reviewed", reason)

    @property
    def _link(self) -> Link:
        return links_below(f"{self.pull.repository_url}/blob/{self.pull.head}")

    def _post_review(self, comments: Sequence[NewComment]) -> list[Finding]:
        findings = [finding for comment in comments for finding in comment.findings]
        if findings:
            earlier = ", beside its earlier comments" if self.pull.threads else ""
            text = f"hlsl-check found {count_findings(findings)} in {self.pull.head[:10]}{earlier}."
            self.writer.post_review(self.pull.head, text, comments)
        return findings

    def _set_progress(self, review: Review, directives: Directives, inline: list[Finding]) -> None:
        command = f"hlsl-check review {self.pull.url}"
        text = progress_comment(
            review, link=self._link, directives=directives, inline=inline, command=command
        )
        footer = f"As of {self.pull.head[:10]}. Comment `/hlsl-check help` for the commands."
        self.writer.set_comment(Marker(Kind.PROGRESS), f"{text}\n\n<sub>{footer}</sub>")

    def _set_check_run(self, conclusion: str, title: str, summary: str) -> None:
        run = CheckRun(conclusion, title[:MAX_TITLE_LENGTH].strip(), summary.strip())
        if run != self.pull.check_run:
            self.writer.post_check_run(self.pull.head, run)


def resolved_keys(pull: PullRequest) -> set[str]:
    return {key for thread in pull.threads if thread.is_resolved for key in thread.finding_keys}


def without_resolved(review: Review, pull: PullRequest) -> Review:
    resolved = resolved_keys(pull)
    kept = tuple(finding for finding in review.findings if finding_key(finding) not in resolved)
    if len(kept) == len(review.findings):
        return review
    note = f"Left out, as resolved by hand: {plural(len(review.findings) - len(kept), 'finding')}."
    return replace(review, findings=kept, notes=(*review.notes, note))


def _saw_all(review: Review, directives: Directives) -> bool:
    """Whether a finding that this review lacks must have been fixed."""
    states = {step.state for progress in review.intrinsics for step in progress.steps}
    if State.UNKNOWN in states or directives.functions:
        return False
    # An error that the change no longer touches draws no finding, but it is still there.
    return review.has_errors or State.WRONG not in states


def _title(review: Review) -> str:
    return "Nothing to review" if review.is_empty else headline(review)


def _conclusion(review: Review, block_merge: bool) -> str:
    """Only `failure` holds up a merge, so a step that was wrong before the change is `neutral`."""
    if review.has_errors and block_merge:
        return "failure"
    is_clean = all(finding.severity is Severity.NIT for finding in review.findings)
    return "success" if is_clean and all(map(is_complete, review.intrinsics)) else "neutral"
