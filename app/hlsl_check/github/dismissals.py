"""Which findings of a review people have set aside, and whether their word is enough."""

from collections.abc import Callable
from dataclasses import replace

from hlsl_check.github.pairing import Pairing
from hlsl_check.model import Directives, Finding, Review, Severity, State
from hlsl_check.plurals import plural


class Dismissals:
    def __init__(
        self,
        review: Review,
        directives: Directives,
        pairing: Pairing,
        may_write: Callable[[str], bool],
        block_merge: bool,
    ) -> None:
        self._review = review
        # These two are left out of what the pull request shows.
        self.resolved: list[Finding] = []
        self.ignored: list[Finding] = []
        # Errors that only someone without write access has set aside. With `block-merge` they stay.
        self._disputed: list[Finding] = []
        # Such a rule has findings only if it was ignored without write access.
        ignored_rules = {waiver.target for waiver in directives.ignored_rules}
        for finding in review.findings:
            thread = pairing.thread_of(finding)
            resolver = thread.resolved_by if thread and thread.is_resolved else None
            if resolver is None and finding.rule not in ignored_rules:
                continue
            if finding.severity is Severity.ERROR and not (resolver and may_write(resolver)):
                self._disputed.append(finding)
                if block_merge:
                    continue
            (self.ignored if resolver is None else self.resolved).append(finding)
        steps = (step for progress in review.all_progress for step in progress.all_steps)
        waived = {step.id for step in steps if step.state is State.WAIVED}
        self._disputed_steps = [
            waiver.target
            for waiver in directives.skipped_steps
            if waiver.target in waived and not may_write(waiver.author)
        ]

    @property
    def await_agreement(self) -> bool:
        """Whether a green check would rest on the word of someone without write access."""
        return bool(self._disputed or self._disputed_steps)

    @property
    def standing(self) -> Review:
        """The review, less what is left out."""
        left_out = {*self.resolved, *self.ignored}
        kept = tuple(finding for finding in self._review.findings if finding not in left_out)
        notes = list(self._review.notes)
        if self.resolved:
            notes.append(f"Left out, as resolved by hand: {plural(len(self.resolved), 'finding')}.")
        if self._disputed:
            command = f"ignore {self._disputed[0].rule}"
            notes.append(_awaiting(plural(len(self._disputed), "error"), command))
        if self._disputed_steps:
            command = f"skip {self._disputed_steps[0]}"
            notes.append(_awaiting(plural(len(self._disputed_steps), "step"), command))
        return replace(self._review, findings=kept, notes=tuple(notes))


def _awaiting(what: str, command: str) -> str:
    return (
        f"Set aside without write access: {what}. The check is not green until someone with that "
        f"access agrees, such as by `/hlsl-check {command} REASON`."
    )
