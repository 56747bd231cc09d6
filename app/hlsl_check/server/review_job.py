"""Looks at a pull request again: answers its commands, reviews it, and writes what differs.

Everything is worked out from what GitHub has now, so the job can run any number of times, and can
stop at any point.
"""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property

from hlsl_check.change.model import Change
from hlsl_check.change.relevance import is_relevant_path, may_concern_hlsl
from hlsl_check.config import Config, parse_config
from hlsl_check.errors import InputError
from hlsl_check.github.client import Client
from hlsl_check.github.diff import Diff, read_diff
from hlsl_check.github.errors import GitHubError, RateLimited, RetryLater
from hlsl_check.github.issues import read_linked, references_in
from hlsl_check.github.publisher import Publisher, resolved_keys, without_resolved
from hlsl_check.github.reader import Reader
from hlsl_check.github.threads import finding_key
from hlsl_check.github.tree import GitHubTree
from hlsl_check.github.writer import Writer
from hlsl_check.model import Directives, Review
from hlsl_check.report.summary import NOTHING_TO_REVIEW, headline
from hlsl_check.review import review
from hlsl_check.server.answers import CommandDesk
from hlsl_check.server.commands import command_lines
from hlsl_check.server.instructions import Command, Instructions, add_up
from hlsl_check.server.job import Assignment, JobContext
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
        if look.pull.check_run is None:
            look.report_not_reviewed(f"The review failed again and again: {reason}")


class _Look:
    def __init__(self, context: JobContext, assignment: Assignment, client: Client) -> None:
        self._context = context
        self._store = context.store
        self._assignment = assignment
        self._client = client
        self._reader = Reader(context.app, client, assignment.repository_id, assignment.repository)
        self.pull = self._reader.pull_request(assignment.number)
        self._config, self._config_error = Config(), None
        try:
            self._config = parse_config(self.pull.config_text)
        except InputError as error:
            self._config_error = str(error)
        self._is_silent = self._config.dry_run or self.pull.is_read_only or assignment.is_survey

    def run(self) -> None:
        if self._assignment.expected_head not in (None, self.pull.head):
            raise RetryLater("GitHub does not show the pushed head yet", delay=LAG_SECONDS)
        # A config that cannot be read may have asked for a dry run, so nothing is commented.
        cause = self._config_error
        instructions = Instructions() if cause else self._answer_commands()
        if self.pull.state != PullState.OPEN:
            self._record(self._last_review())
            return
        if cause is None:
            try:
                self._review(instructions)
                return
            except InputError as error:
                cause = str(error)
        self.report_not_reviewed(f"The review could not run: {cause}")

    def report_not_reviewed(self, cause: str) -> None:
        _log.warning("not reviewed: %s", cause)
        is_awaited = self.pull.state == PullState.OPEN and self._is_awaited()
        if is_awaited:
            self._publisher.report_not_reviewed(cause)
        self._record(self._last_review(), failure=cause if is_awaited else None)

    def _is_awaited(self) -> bool:
        """Whether someone would miss a review."""
        is_asked = any(command_lines(one.text) for one in self.pull.comments if not one.is_by_bot)
        if is_asked or self.pull.progress or self._config.block_merge:
            return True
        if self._config.on_request or self.pull.range.is_too_large:
            return False
        try:
            return may_concern_hlsl(self._change)
        except InputError:
            # Only a file that a review would read can be at fault.
            return True
        except GitHubError as error:
            # The list of files may be the very thing that keeps failing.
            if isinstance(error, RateLimited) or "hlsl" not in self.pull.title.lower():
                raise
            return True

    def _answer_commands(self) -> Instructions:
        if self._assignment.is_survey:
            # A command that it took without a word would never be answered.
            repository_id = self._assignment.repository_id
            return add_up(self._store.commands.handled(repository_id, self.pull.number))

        def respond(_: Sequence[Command]) -> str | None:
            is_open = self.pull.state == PullState.OPEN
            return (
                None if is_open else f"This pull request is {self.pull.state}: no review follows."
            )

        writer = Writer(self._client, self.pull, self._context.before_write, self._is_silent)
        repository_id = self._assignment.repository_id
        desk = CommandDesk(self._client, writer, self.pull, self._store.commands, repository_id)
        return add_up(desk.answer_all(respond))

    def _review(self, instructions: Instructions) -> None:
        is_engaged = instructions.is_review_requested or self.pull.progress is not None
        if self._config.on_request and not is_engaged:
            self._stay_silent("Comment `/hlsl-check` for a review.")
            return
        result, directives = self._compute(instructions)
        # A crash can leave a review without its progress comment.
        if result.is_empty and not (is_engaged or self.pull.threads):
            self._stay_silent(NOTHING_TO_REVIEW)
            return
        rules_off = {rule for rule, severity in self._config.rules.items() if severity is None}
        rules_off |= instructions.ignored.keys()
        if self._is_silent:
            _log.info("reviewed without writing: %s", headline(result))
        self._publisher.publish(result, self._diff, directives, rules_off, self._config.block_merge)
        self._record(None if result.is_empty else without_resolved(result, self.pull))
        if not self._assignment.is_survey:
            self._record_outcomes(result, rules_off)

    def _stay_silent(self, reason: str) -> None:
        # A check that is required and never comes would hold up every other pull request.
        if self._config.block_merge:
            self._publisher.report_skipped(reason)
        self._record(None)

    def _compute(self, instructions: Instructions) -> tuple[Review, Directives]:
        named = instructions.issues
        if not (instructions.functions or named or may_concern_hlsl(self._change)):
            return Review(), instructions.directives()
        references = [*named, *references_in(self._change, self._client.api_url)]
        linked = read_linked(self._client, self.pull.lineage, references)
        found = [linked.checklists[one].function for one in named if one in linked.checklists]
        if len(found) < len(named):
            linked.notes.append(
                "An issue named by `/hlsl-check` was not used: it is no HLSL function's checklist "
                "in this repository or its upstream."
            )
        directives = instructions.directives(found)
        tree = self._tree_at(self.pull.head, list(filter(is_relevant_path, self._change.files)))
        checklists = list(dict.fromkeys(linked.checklists.values()))
        result = review(self._change, tree, checklists, self._config, directives)
        return replace(result, notes=(*result.notes, *linked.notes)), directives

    @cached_property
    def _diff(self) -> Diff:
        return read_diff(self._client, self.pull.range, self._tree_at)

    @cached_property
    def _change(self) -> Change:
        return Change(self._diff.files, self.pull.title, self.pull.body)

    def _tree_at(self, commit: str, changed_paths: Collection[str] = ()) -> GitHubTree:
        cache = self._store.objects
        return GitHubTree(self._client, self.pull.repository, commit, cache, changed_paths)

    @cached_property
    def _publisher(self) -> Publisher:
        # Once, and only if there is something to write.
        require_unmoved = cache(lambda: self._reader.require_unmoved(self.pull))

        def before_write() -> None:
            require_unmoved()
            self._context.before_write()

        return Publisher(Writer(self._client, self.pull, before_write, self._is_silent), self.pull)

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

    def _record_outcomes(self, result: Review, rules_off: Collection[str]) -> None:
        subject = self._assignment.repository_id, self.pull.number
        outcomes = [
            replace(one, outcome=Outcome.IGNORED if one.rule in rules_off else Outcome.FIXED)
            for one in self._store.pulls.outcomes(*subject)
            if one.outcome is not Outcome.FIXED
        ]
        resolved = resolved_keys(self.pull)
        for finding in result.findings:
            key = finding_key(finding)
            outcome = Outcome.RESOLVED if key in resolved else Outcome.OPEN
            outcomes.append(FindingOutcome(key, finding.rule, outcome))
        self._store.pulls.save_outcomes(*subject, outcomes)
