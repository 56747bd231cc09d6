"""The views of an analysis: the review of a change, and the status and the audit of a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hlsl_check.analysis import Analysis
from hlsl_check.change.model import Change
from hlsl_check.checklist.model import Checklist
from hlsl_check.comparison.damage import Damage
from hlsl_check.comparison.methods import new_doubts
from hlsl_check.comparison.overloads import OverloadChanges
from hlsl_check.comparison.sides import Sides
from hlsl_check.comparison.subjects import find_subjects
from hlsl_check.config import Config
from hlsl_check.model import Directives, Finding, Progress, Review, Severity, Waiver
from hlsl_check.progress import steps_of, with_overloads
from hlsl_check.rules.context import ChangeContext, Context, LinksContext
from hlsl_check.rules.run import Errors, Found, Severities, findings_of, run_rules
from hlsl_check.selection import EVERYTHING, Selection
from hlsl_check.source.tree import Tree
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import listed


def review(
    change: Change,
    tree: Tree,
    checklists: Sequence[Checklist] = (),
    config: Config | None = None,
    directives: Directives | None = None,
) -> Review:
    """`tree` is the head. The base is that with the change taken back."""
    directives = directives or Directives()
    head = Analysis(tree, checklists, directives.functions)
    sides = Sides(head, change)
    damage = Damage(sides)
    named = [
        each for each in map(Subject.named, directives.functions) if each not in damage.removed
    ]
    overloads = OverloadChanges(sides)
    found_subjects = find_subjects(sides, damage, overloads, checklists)
    about = [*named, *sorted(found_subjects, key=Subject.sort_key)]
    ignored = dict.fromkeys(waiver.target for waiver in directives.ignored_rules)
    severities = {**(config or Config()).rules, **ignored}
    context = ChangeContext(sides, damage, overloads, list(dict.fromkeys(about)))
    found = run_rules(context, severities)
    # A step is wrong whether the error on it is this change's or an older one.
    shown = list(dict.fromkeys([*about, *damage.broken, *damage.obscured]))
    errors = [*found, *_errors_on_links(head, shown, severities)]
    progress = _progress(context, shown, errors, directives.skipped_steps)
    findings = tuple(findings_of(context, found))
    if directives.functions:
        # Names take the place of guesses, and hide nothing that the change does or gets wrong.
        kept = {*map(str, (*named, *damage.broken, *damage.obscured))}
        kept.update(name for finding in findings for name in finding.functions)
        kept.update(each.name for each in progress if any(step.in_change for step in each.steps))
        kept.update(each.name for each in progress if each.is_about_overloads)
        progress = tuple(each for each in progress if each.name in kept)
    notes, removed = (*_notes(damage), *new_doubts(sides)), tuple(map(str, damage.removed))
    return replace(_review_of(progress, findings), notes=notes, removed=removed)


def status(
    analysis: Analysis,
    names: Sequence[str] = (),
    config: Config | None = None,
    *,
    steps_only: bool = False,
    selection: Selection = EVERYTHING,
) -> Review:
    """The progress of those functions and methods, or of all.

    Raises InputError for an unknown name. `steps_only` leaves out the overloads, for a caller that
    does not show them.
    """
    named = [subject for name in names for subject in analysis.tracer.resolve(name)]
    subjects = list(dict.fromkeys(named)) or _all_subjects(analysis)
    subjects = [each for each in subjects if selection.admits(each.facts)]
    errors = _errors_on_links(analysis, subjects, (config or Config()).rules)
    progress = _progress(Context(analysis, subjects), subjects, errors, steps_only=steps_only)
    return _review_of(list(filter(selection.keeps, progress)))


def audit(analysis: Analysis, config: Config | None = None, *, steps_only: bool = False) -> Review:
    """The progress of every function and method, and every rule over the whole tree."""
    subjects = _all_subjects(analysis)
    context = Context(analysis, subjects)
    found = run_rules(context, (config or Config()).rules)
    progress = _progress(context, subjects, found, steps_only=steps_only)
    return _review_of(progress, findings_of(context, found))


def _all_subjects(analysis: Analysis) -> list[Subject]:
    tracer = analysis.tracer
    return [*(chain.subject for chain in tracer.all_chains()), *tracer.method_subjects]


def _review_of(progress: Sequence[Progress], findings: Sequence[Finding] = ()) -> Review:
    return Review(
        tuple(each for each in progress if "::" not in each.name),
        tuple(findings),
        methods=tuple(each for each in progress if "::" in each.name),
    )


def _errors_on_links(
    analysis: Analysis, subjects: Sequence[Subject], severities: Severities
) -> list[Found]:
    if not subjects:
        return []
    return run_rules(LinksContext(analysis, subjects), severities, errors_only=True)


def _progress(
    context: Context,
    subjects: Sequence[Subject],
    found: Sequence[Found],
    waivers: Sequence[Waiver] = (),
    steps_only: bool = False,
) -> tuple[Progress, ...]:
    errors = Errors(found)
    steps = {subject: steps_of(context, subject, errors, waivers) for subject in subjects}
    lesser = Errors([f for f in found if f.rule.severity is Severity.ERROR], Severity.WARNING)
    for subject, each in steps.items():
        if faulted := lesser.by_step(each.name, context.analysis.links(subject)):
            steps[subject] = replace(each, faulted_steps=tuple(faulted))
    if steps_only:
        return tuple(steps.values())
    return tuple(with_overloads(context, *each, waivers) for each in steps.items())


def _notes(damage: Damage) -> Iterator[str]:
    if damage.removed:
        yield f"This change removes {listed(map(str, damage.removed))}."
    if damage.unread_homes:
        yield (
            f"This change moves links to {listed(damage.unread_homes)}, which we do not read. "
            "Steps that are shown as open may be done there."
        )
