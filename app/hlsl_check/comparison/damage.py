"""What a change breaks: the steps that were settled at the base, and are not at the head."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from hlsl_check.checklist.judge import judge
from hlsl_check.comparison.causes import Act, Cause, CauseFinder
from hlsl_check.comparison.remains import remains_of
from hlsl_check.comparison.sides import Sides
from hlsl_check.model import State, StepId
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.links import getter_sites, own_sites
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tests import BACK_END_TESTS

_FRONT_END = (StepId.CODEGEN, StepId.BUILTIN, StepId.HEADER)
# In the order of the chain, each with the steps that lead to it, nearest first.
_LEADS_TO = {
    StepId.HEADER: (),
    StepId.BUILTIN: (StepId.HEADER,),
    StepId.SEMA: (StepId.BUILTIN, StepId.HEADER),
    StepId.CODEGEN: (StepId.BUILTIN, StepId.HEADER),
    StepId.DX_INTRINSIC: _FRONT_END,
    StepId.DXIL_OP: (StepId.DX_INTRINSIC, *_FRONT_END),
    StepId.SPV_INTRINSIC: _FRONT_END,
    StepId.SPV_LOWERING: (StepId.SPV_INTRINSIC, *_FRONT_END),
}


class Loss(NamedTuple):
    """A step that one function loses."""

    subject: Subject
    step: StepId
    cause: Cause
    # If its declaration is gone: the links and tests that stay.
    remains: tuple[Site, ...] = ()


class Damage:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._losses: list[Loss] = []
        # The functions that are taken out whole.
        self.removed: list[Subject] = []
        self._obscured: dict[Subject, None] = {}
        # The files that links have moved to, and that we do not read.
        self.unread_homes: dict[str, None] = {}
        self._test_steps = [step for step in StepId if step.is_test and self._changes_a_test(step)]
        # By their sites at the base, the links of the functions that lose their declaration.
        self._gone: dict[Site, Subject] = {}
        for subject in sides.all_reached:
            self._compare(subject)

    @property
    def regressions(self) -> list[list[Loss]]:
        """The losses, grouped by their cause."""
        by_cause: dict[object, list[Loss]] = {}
        told: set[tuple[Subject, Subject]] = set()
        for loss in self._losses:
            # A function that borrows several links of one that is gone is named for the first.
            if lender := self._gone.get(loss.cause.link.site):
                if (loss.subject, lender) in told:
                    continue
                told.add((loss.subject, lender))
            by_cause.setdefault(loss.cause.place, []).append(loss)
        return _with_tests_joined(by_cause.values())

    @property
    def obscured(self) -> list[Subject]:
        """The functions with a step that was settled, and of which we can no longer tell."""
        return list(self._obscured)

    @cached_property
    def broken(self) -> list[Subject]:
        return list(dict.fromkeys(loss.subject for loss in self._losses))

    def _changes_a_test(self, step: StepId) -> bool:
        prefixes = layout().suites[step].prefixes
        return any((file.old_path or "").startswith(prefixes) for file in self._sides.files)

    def _compare(self, subject: Subject) -> None:
        sides = self._sides
        head = sides.head
        is_all_new = all(map(sides.introduces, own_sites(head.chain(subject))))
        if is_all_new and subject not in sides.reached_by_removals and not self._test_steps:
            return
        # What is settled at the head needs no look at the base.
        open_steps = [
            step for step in _LEADS_TO if not head.verdict(subject, step).state.is_settled
        ]
        open_steps += [
            s for s in self._test_steps if head.verdict(subject, s).state is not State.DONE
        ]
        if not open_steps:
            return
        is_undeclared = head.verdict(subject, StepId.HEADER).state is State.MISSING
        if is_undeclared and self._note_removal(subject):
            return
        lost = [step for step in open_steps if self._counted_before(subject, step)]
        if lost:
            self._blame(subject, lost)

    def _note_removal(self, subject: Subject) -> bool:
        """For a function that no header declares. Returns whether that says all about it."""
        before = self._sides.base.chain(subject)
        sites = own_sites(before)
        if not sites:
            return True
        if before.is_declared:
            self._gone.update(dict.fromkeys([*sites, *getter_sites(before)], subject))
        remains = tuple(remains_of(self._sides, subject))
        # A type that merely stops getting a method, which others keep, has lost it.
        deleted = [each.site for each in before.front_end.overloads] or sites
        if not remains and any(map(self._sides.lost_lines, deleted)):
            self.removed.append(subject)
            return True
        if not before.is_declared:
            return False
        causes = _source_causes(CauseFinder(self._sides, subject), StepId.HEADER, lost=[])
        # Its helpers may go with it.
        causes.sort(key=lambda cause: cause.link.site.symbol != subject.name)
        self._note(subject, StepId.HEADER, causes[:1], remains)
        return True

    def _counted_before(self, subject: Subject, step: StepId) -> bool:
        """Whether the step was settled, and is not new work that another route brings with it."""
        sides = self._sides
        before, after = sides.base.chain(subject), sides.head.chain(subject)
        state = sides.base.verdict(subject, step).state
        # It did not compile, as it called a function that the change only now declares.
        if not set(before.front_end.undefined_callees).isdisjoint(after.front_end.callees):
            return False
        if step in (StepId.SPV_LOWERING, StepId.SPV_TEST) and _keeps_only_a_pattern(before, after):
            return False
        if state.is_settled and self._lacks_only_new_work(before, after, step):
            return False
        if step.is_test:
            return state is State.DONE and _tests_same_links(before, after, step)
        if step is StepId.SEMA:
            return state is State.DONE and _builtins(after) <= _builtins(before)
        return state is State.DONE or (state is State.NOT_NEEDED and before.front_end.is_linked)

    def _lacks_only_new_work(self, before: Chain, after: Chain, step: StepId) -> bool:
        """A method's further overloads may come one target at a time, as its first ones did."""
        old = {each.signature for each in before.front_end.overloads}
        gains_overload = any(each.signature not in old for each in after.front_end.overloads)
        gains_target = not all(route.is_known for route in before.routes.values())
        if not (after.subject.is_method and (gains_overload or gains_target)):
            return False
        head = self._sides.head
        return judge(head.source, head.tests, _older_part(before, after), step).state.is_settled

    def _blame(self, subject: Subject, lost: list[StepId]) -> None:
        sides = self._sides
        finder = CauseFinder(sides, subject)
        was_declared = sides.base.chain(subject).is_declared
        for step in lost:
            is_unknown = sides.head.verdict(subject, step).state is State.UNKNOWN
            if step.is_test:
                causes = [] if is_unknown else finder.changed_tests(step)
            elif is_unknown:
                # Of what we can no longer follow, only these are sure to be broken.
                causes = finder.deleted_file(step) or finder.removed_helpers(step)
            elif not was_declared:
                # Nothing worked yet, so only taking a link away is a step back.
                causes = finder.removed_links(step)
            else:
                causes = finder.removed_helpers(step) or _source_causes(finder, step, lost)
            self._note(subject, step, causes)
            if is_unknown and sides.base.verdict(subject, step).sites:
                self._obscured[subject] = None

    def _note(
        self, subject: Subject, step: StepId, causes: list[Cause], remains: tuple[Site, ...] = ()
    ) -> None:
        symbols = [cause.link.site.symbol for cause in causes if cause.act is Act.REMOVES]
        if not step.is_test and (home := self._sides.unread_home_of(symbols)):
            self.unread_homes[home] = None
            self._obscured[subject] = None
        else:
            self._losses += [Loss(subject, step, cause, remains) for cause in causes]


def _with_tests_joined(regressions: Iterable[list[Loss]]) -> list[list[Loss]]:
    """Several tests that together cost the same functions the same step are one cause."""
    joined: dict[object, list[Loss]] = {}
    for losses in regressions:
        first = losses[0]
        subjects = frozenset(loss.subject for loss in losses)
        key = (first.step, first.cause.act, subjects) if first.step.is_test else first.cause.place
        joined.setdefault(key, []).extend(losses)
    return list(joined.values())


def _source_causes(finder: CauseFinder, step: StepId, lost: list[StepId]) -> list[Cause]:
    """There is none for a step that only follows from one that is lost earlier in the chain."""
    if removed := finder.removed_links(step):
        return removed
    if any(earlier in lost for earlier in _LEADS_TO[step]):
        return []
    for find in (finder.edited_link, finder.edited_file):
        for suspect in (step, *_LEADS_TO[step]):
            if cause := find(suspect):
                return [cause]
    return []


def _keeps_only_a_pattern(before: Chain, after: Chain) -> bool:
    """Whether the function has moved to the header, where it needs its SPIR-V intrinsic no more."""
    old, new = before.routes[Target.SPIRV], after.routes[Target.SPIRV]
    was_emitted = any(use.is_emitted for use in old.own)
    is_pattern = new.is_known and bool(new.own) and not any(use.is_emitted for use in new.own)
    borrowed_are_whole = all(use.lowering.is_finished for use in new.intrinsics if use.via)
    return was_emitted and is_pattern and borrowed_are_whole


def _older_part(before: Chain, after: Chain) -> Chain:
    """The head's chain, without the builtins and intrinsics that the base's lacks."""
    builtins = [use for use in after.front_end.builtins if use.links.spelling in _builtins(before)]
    routes = {
        target: route._replace(
            intrinsics=tuple(use for use in route.own if use.name in _intrinsics(before, target))
        )
        for target, route in after.routes.items()
    }
    return after._replace(
        front_end=after.front_end._replace(builtins=tuple(builtins)), routes=routes
    )


def _tests_same_links(before: Chain, after: Chain, step: StepId) -> bool:
    """A test may go when the builtin or the intrinsic that it tests does."""
    if step is StepId.SEMA_TEST:
        return _builtins(before) <= _builtins(after)
    for target, its_step in BACK_END_TESTS.items():
        if step is its_step:
            return _intrinsics(before, target) <= _intrinsics(after, target)
    return True


def _builtins(chain: Chain) -> set[str]:
    return {use.links.spelling for use in chain.front_end.builtins}


def _intrinsics(chain: Chain, target: Target) -> set[str]:
    return {use.name for use in chain.routes[target].own}
