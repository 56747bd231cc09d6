"""Works out what a pull request should show of a review, and writes the difference."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from hlsl_check.github.dismissals import Dismissals
from hlsl_check.github.errors import Refused, RetryLater
from hlsl_check.github.marker import Kind, Marker
from hlsl_check.github.model import CheckRun, PullRequest
from hlsl_check.github.thread_plan import ThreadPlan
from hlsl_check.github.threads import NewComment
from hlsl_check.github.writer import Writer
from hlsl_check.model import Directives, Finding, Review, Severity
from hlsl_check.report.escape import prose
from hlsl_check.report.headline import headline
from hlsl_check.report.markdown import progress_comment, sync_summary
from hlsl_check.report.summary import count_findings, leaves_nothing_open

MAX_TITLE_LENGTH = 250


@dataclass(frozen=True)
class Publisher:
    writer: Writer
    pull: PullRequest
    block_merge: bool

    def publish(self, threads: ThreadPlan, dismissals: Dismissals, directives: Directives) -> None:
        # The review goes first, straight after the check of the head: it cannot be taken back.
        inline, refusal = list(threads.commented), None
        if not (self.pull.is_draft or self.pull.is_reviewed):
            try:
                inline += self._post_review(threads.new_comments)
            except Refused as error:
                refusal = error
        self._edit(threads)
        standing = dismissals.standing
        describe = partial(
            progress_comment,
            standing,
            link=self.pull.link,
            repository_url=self.pull.repository_url,
            directives=directives,
        )
        self._set_progress(describe(inline=inline, command=self._command))
        self._set_check_run(self._conclusion(standing, dismissals), _title(standing), describe())
        if refusal:
            # Nothing is lost: the progress comment has the findings until an attempt succeeds.
            raise RetryLater(str(refusal), refusal.status)

    def report_sync(self, threads: ThreadPlan, review: Review) -> None:
        self._edit(threads)
        summary = sync_summary(review, self._command)
        self._set_progress(summary)
        self._set_check_run("neutral", "A sync with upstream: not reviewed line by line", summary)

    def report_config_mistake(self, mistake: Finding) -> None:
        """For a pull request that gets no review."""
        conclusion = "failure" if self.block_merge else "neutral"
        self._set_check_run(conclusion, "A mistake in the config", prose(mistake.message))

    def report_not_reviewed(self, cause: str, last_review: Review | None) -> None:
        summary = f"{prose(cause)}\n\nTo try again, re-run this check or comment `/hlsl-check`."
        # Otherwise anyone could lift an error by making the review fail.
        if self.block_merge and last_review and last_review.has_errors:
            self._set_check_run("failure", "Not reviewed; the last review found errors", summary)
        else:
            self._set_check_run("neutral", "Not reviewed", summary)

    def report_skipped(self, reason: str) -> None:
        self._set_check_run("skipped", "Not reviewed", reason)

    @property
    def _command(self) -> str:
        return f"hlsl-check review {self.pull.url}"

    def _conclusion(self, review: Review, dismissals: Dismissals) -> str:
        """Only `failure` holds up a merge, so a step that was wrong already is `neutral`."""
        if review.has_errors and self.block_merge:
            return "failure"
        is_clean = all(finding.severity is Severity.NIT for finding in review.findings)
        is_done = is_clean and all(map(leaves_nothing_open, review.all_progress))
        return "success" if is_done and not dismissals.await_agreement else "neutral"

    def _post_review(self, comments: Sequence[NewComment]) -> list[Finding]:
        findings = [finding for comment in comments for finding in comment.findings]
        if findings:
            if self.pull.pending_review_id:
                self.writer.discard_pending_review(self.pull.pending_review_id)
            earlier = ", beside its earlier comments" if self.pull.threads else ""
            text = f"hlsl-check found {count_findings(findings)} in {self.pull.head[:10]}{earlier}."
            self.writer.post_review(self.pull.head, text, comments)
        return findings

    def _edit(self, threads: ThreadPlan) -> None:
        for comment_id, body in threads.edits.items():
            self.writer.edit_review_comment(comment_id, body)

    def _set_progress(self, text: str) -> None:
        footer = f"As of {self.pull.head[:10]}. Comment `/hlsl-check help` for the commands."
        self.writer.set_comment(Marker(Kind.PROGRESS), f"{text}\n\n<sub>{footer}</sub>")

    def _set_check_run(self, conclusion: str, title: str, summary: str) -> None:
        run = CheckRun(conclusion, title[:MAX_TITLE_LENGTH].strip(), summary.strip())
        if run != self.pull.check_run:
            self.writer.post_check_run(self.pull.head, run)
        # A merge queue waits for a required check on commits of its own.
        for group in self.pull.merge_groups if self.block_merge else ():
            if run != group.check_run:
                self.writer.post_check_run(group.head, run)


def _title(review: Review) -> str:
    return "Nothing to review" if review.is_empty else headline(review)
