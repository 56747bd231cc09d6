"""Which findings of a review people have set aside, and whether their word is enough."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from hlsl_check.github.pairing import Pairing
from hlsl_check.model import Finding, Review, Severity
from hlsl_check.report.summary import plural


@dataclass
class Dismissals:
    # These two are left out of what the pull request shows.
    resolved: list[Finding] = field(default_factory=list)
    ignored: list[Finding] = field(default_factory=list)
    # Errors that only someone without write access has set aside. With `block-merge` they stay.
    disputed: list[Finding] = field(default_factory=list)

    def applied_to(self, review: Review) -> Review:
        left_out = {*self.resolved, *self.ignored}
        kept = tuple(finding for finding in review.findings if finding not in left_out)
        notes = list(review.notes)
        if self.resolved:
            notes.append(f"Left out, as resolved by hand: {plural(len(self.resolved), 'finding')}.")
        if self.disputed:
            notes.append(
                f"Set aside without write access: {plural(len(self.disputed), 'error')}. "
                "The check is not green until someone with that access agrees, such as by "
                f"`/hlsl-check ignore {self.disputed[0].rule} REASON`."
            )
        return replace(review, findings=kept, notes=tuple(notes))


def find_dismissals(
    findings: Iterable[Finding],
    pairing: Pairing,
    ignored_without_access: Collection[str],
    may_write: Callable[[str], bool],
    block_merge: bool,
) -> Dismissals:
    """`ignored_without_access` are rules. One that someone with access ignores has not run."""
    dismissals = Dismissals()
    for finding in findings:
        thread = pairing.thread_of(finding)
        resolver = thread.resolved_by if thread and thread.is_resolved else None
        if resolver is None and finding.rule not in ignored_without_access:
            continue
        if finding.severity is Severity.ERROR and not (resolver and may_write(resolver)):
            dismissals.disputed.append(finding)
            if block_merge:
                continue
        (dismissals.ignored if resolver is None else dismissals.resolved).append(finding)
    return dismissals
