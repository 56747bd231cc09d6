"""Looks at a pull request again: answers its commands, reviews it, and writes what differs.

Everything is worked out from what GitHub has now, so the job can run any number of times, and can
stop at any point.
"""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property

from hlsl_check.change.relevance import may_concern_hlsl
from hlsl_check.config_salvage import config_as_meant
from hlsl_check.errors import InputError
from hlsl_check.github.access import write_access_to
from hlsl_check.github.client import Client
from hlsl_check.github.diff import TooManyFiles
from hlsl_check.github.dismissals import Dismissals
from hlsl_check.github.errors import GitHubError, RateLimited, RetryLater
from hlsl_check.github.pairing import Pairing
from hlsl_check.github.publisher import Publisher
from hlsl_check.github.reader import Reader
from hlsl_check.github.thread_plan import plan_threads
from hlsl_check.github.writer import Writer
from hlsl_check.model import Review
from hlsl_check.report.headline import headline
from hlsl_check.report.summary import NOTHING_TO_REVIEW
from hlsl_check.server.answers import CommandDesk
from hlsl_check.server.commands import command_lines
from hlsl_check.server.instructions import Command, Instructions, Verb, add_up
from hlsl_check.server.job import Assignment, JobContext
from hlsl_check.server.pull_review import PullReviewer, Reviewed
from hlsl_check.store.pulls import FindingOutcome, Outcome, PullRecord, PullState

LAG_SECONDS = 2

_log = logging.getLogger(__name__)


def look_at_pull_request(context: JobContext, assignment: Assignment) -> None:
    with context.app.client(assignment.installation_id) as client:
        _Look(context, assignment, client).run()


def report_failure(context: JobContext, assignment: Assignment, reason: str) -> None:
    """Shows on the pull request that attempts have run out, unless one got as far as a check."""
    with context.app.client(assignment.installation_id) as client:
        look = _Look(context, assignment, client)
        if look.lacks_a_check:
            look.report_not_reviewed(f"The review failed again and again: {reason}")


class _Look:
    def __init__(self, context: JobContext, assignment: Assignment, client: Client) -> None:
        self._context = context
        self._store = context.store
        self._assignment = assignment
        self._client = client
        self._reader = Reader(context.app, client, assignment.repository_id, assignment.repository)
        self.pull = self._reader.pull_request(assignment.number)
        self._config, self._config_notes = config_as_meant(self.pull.config_text)
        if assignment.is_survey:
            self._config = replace(self._config, dry_run=True)
        self._may_write = write_access_to(client, self.pull.repository)
        self._reviewer = PullReviewer(
            client, self._reader, self._store.objects, self.pull, self._config, self._may_write
        )

    def run(self) -> None:
        if self._assignment.expected_head not in (None, self.pull.head):
            raise RetryLater("GitHub does not show the pushed head yet", delay=LAG_SECONDS)
        instructions = self._answer_commands()
        if self.pull.state != PullState.OPEN:
            self._record(self._last_review())
            return
        try:
            self._review(instructions)
        except InputError as error:
            self.report_not_reviewed(f"The review could not run: {error}")

    @property
    def lacks_a_check(self) -> bool:
        groups = self.pull.merge_groups if self._config.block_merge else ()
        return self.pull.check_run is None or any(group.check_run is None for group in groups)

    def report_not_reviewed(self, cause: str) -> None:
        _log.warning("not reviewed: %s", cause)
        last_review = self._last_review()
        is_awaited = self.pull.state == PullState.OPEN and self._is_awaited()
        if is_awaited:
            self._publisher.report_not_reviewed(cause, last_review)
        self._record(last_review, failure=cause if is_awaited else None)

    def _is_awaited(self) -> bool:
        """Whether someone would miss a review."""
        is_asked = any(command_lines(one.text) for one in self.pull.comments if not one.is_by_bot)
        if is_asked or self.pull.progress or self._config.block_merge:
            return True
        if self._config.on_request:
            return False
        try:
            return may_concern_hlsl(self._reviewer.change)
        except TooManyFiles:
            return False
        except InputError:
            # Only a file that a review would read can be at fault.
            return True
        except GitHubError as error:
            # The list of files may be the very thing that keeps failing.
            if isinstance(error, RateLimited) or "hlsl" not in self.pull.title.lower():
                raise
            return True

    def _answer_commands(self) -> Instructions:
        repository_id = self._assignment.repository_id
        if self._assignment.is_survey:
            # A command that it took without a word would never be answered.
            handled = self._store.commands.handled(repository_id, self.pull.number)
            return add_up(handled, self.pull.author)
        writer = Writer(self._client, self.pull, self._context.before_write, self._config)
        desk = CommandDesk(self._may_write, writer, self.pull, self._store.commands, repository_id)
        return add_up(desk.answer_all(self._respond), self.pull.author)

    def _respond(self, commands: Sequence[Command], author: str) -> str | None:
        if self.pull.state != PullState.OPEN:
            return f"This pull request is {self.pull.state}: no review follows."
        is_ignoring = any(command.verb is Verb.IGNORE for command in commands)
        if is_ignoring and self._config.block_merge and not self._may_write(author):
            return "That leaves out warnings and nits. Here, lifting an error needs write access."
        return None

    def _review(self, instructions: Instructions) -> None:
        is_engaged = instructions.is_review_requested or self.pull.progress is not None
        if self._config.on_request and not is_engaged:
            self._await_request()
            return
        reviewed = self._reviewer.run(instructions, self._config_notes)
        # A crash can leave a review without its progress comment.
        if reviewed.whole.is_empty and not (is_engaged or self.pull.threads):
            self._stay_silent(NOTHING_TO_REVIEW)
        else:
            self._publish(reviewed)

    def _publish(self, reviewed: Reviewed) -> None:
        whole, own, directives = reviewed
        if self._config.dry_run:
            _log.info("reviewed without writing: %s", headline(own))
        rules_off = {rule for rule, severity in self._config.rules.items() if severity is None}
        rules_off |= {waiver.target for waiver in directives.ignored_rules}
        diff = self._reviewer.diff
        pairing = Pairing(self.pull.threads, whole.findings, diff)
        dismissals = Dismissals(own, directives, pairing, self._may_write, self._config.block_merge)
        threads = plan_threads(self.pull, diff, whole, pairing, dismissals, rules_off)
        if reviewed.is_sync:
            self._publisher.report_sync(threads, whole)
        else:
            self._publisher.publish(threads, dismissals, directives)
        self._record(None if own.is_empty else dismissals.standing)
        if not self._assignment.is_survey:
            self._record_outcomes(own, pairing, dismissals, rules_off)

    def _await_request(self) -> None:
        if mistake := self._reviewer.config_mistake():
            self._publisher.report_config_mistake(mistake)
            self._record(None)
        else:
            self._stay_silent("Comment `/hlsl-check` for a review.")

    def _stay_silent(self, reason: str) -> None:
        # A check that is required and never comes would hold up every other pull request.
        if self._config.block_merge:
            self._publisher.report_skipped(reason)
        self._record(None)

    @cached_property
    def _publisher(self) -> Publisher:
        # Once, and only if there is something to write.
        require_unmoved = cache(lambda: self._reader.require_unmoved(self.pull))

        def before_write() -> None:
            require_unmoved()
            self._context.before_write()

        writer = Writer(self._client, self.pull, before_write, self._config)
        return Publisher(writer, self.pull, self._config.block_merge)

    def _last_review(self) -> Review | None:
        earlier = self._store.pulls.get(self._assignment.repository_id, self.pull.number)
        return earlier.review if earlier else None

    def _record(self, result: Review | None, failure: str | None = None) -> None:
        record = PullRecord(
            repository_id=self._assignment.repository_id,
            number=self.pull.number,
            title=self.pull.title,
            author=self.pull.author,
            state=PullState(self.pull.state),
            draft=self.pull.is_draft,
            head_sha=self.pull.head,
            review=result,
            base_branch=self.pull.base_branch,
            fingerprint=None if self._assignment.is_survey else self.pull.fingerprint,
            failure=failure,
        )
        self._store.pulls.save(record)

    def _record_outcomes(
        self, result: Review, pairing: Pairing, dismissals: Dismissals, rules_off: Collection[str]
    ) -> None:
        subject = self._assignment.repository_id, self.pull.number
        outcomes = [
            replace(one, outcome=Outcome.IGNORED if one.rule in rules_off else Outcome.FIXED)
            for one in self._store.pulls.outcomes(*subject)
            if one.outcome is not Outcome.FIXED
        ]
        for finding in result.findings:
            outcome = Outcome.OPEN
            if finding in dismissals.resolved:
                outcome = Outcome.RESOLVED
            elif finding in dismissals.ignored:
                outcome = Outcome.IGNORED
            outcomes.append(FindingOutcome(pairing.key_of(finding), finding.rule, outcome))
        self._store.pulls.save_outcomes(*subject, outcomes)
