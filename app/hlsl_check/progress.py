"""Puts progress together: the twelve steps of a function or a method, and its overloads."""

from collections.abc import Sequence
from dataclasses import replace

from hlsl_check.checklist.progress import Remarks, progress_of, waived
from hlsl_check.comparison.methods import new_signatures
from hlsl_check.coverage.cells import overload_cells
from hlsl_check.coverage.matrix_steps import matrix_steps
from hlsl_check.coverage.signatures import signature_cells, signature_states
from hlsl_check.model import Progress, Shape, StepId, Waiver
from hlsl_check.rules.context import Context
from hlsl_check.rules.run import Errors
from hlsl_check.source.file import Site
from hlsl_check.trace.subject import Subject


def steps_of(
    context: Context, subject: Subject, errors: Errors, waivers: Sequence[Waiver] = ()
) -> Progress:
    analysis, sides = context.analysis, context.sides
    chain = analysis.chain(subject)
    remarks = Remarks(
        analysis.checklists.get(chain.name),
        errors.by_step(chain.name, analysis.links(subject)),
        waivers,
        is_new=sides.introduces if sides else lambda _: False,
    )
    verdicts = {step: analysis.verdict(subject, step) for step in StepId}
    return progress_of(chain, verdicts, remarks)


def _with_signatures(context: Context, method: Subject, progress: Progress) -> Progress:
    analysis, sides = context.analysis, context.sides
    new = new_signatures(sides, method) if sides else set()
    states = signature_states(analysis.source, analysis.tests, analysis.chain(method), new)
    # Set-up code is shared, so no one line of it tells whether the change declares the method.
    steps = (
        replace(step, in_change=bool(new))
        if step.id is StepId.HEADER and method.is_method
        else step
        for step in progress.steps
    )
    cells = signature_cells(progress.name, states)
    return replace(progress, steps=tuple(steps), signatures=states, overloads=cells)


def with_overloads(
    context: Context, subject: Subject, progress: Progress, waivers: Sequence[Waiver]
) -> Progress:
    if subject.type_name:
        return _with_signatures(context, subject, progress)
    coverage, sides = context.analysis.coverage(subject), context.sides
    change = context.overload_change(subject)
    changed = {*change.gained, *change.lost} if change else set()
    checklist = context.analysis.checklists.get(progress.name)
    shape = checklist.shape if checklist else None
    is_asked = change is not None and shape is not None and change.is_old_function
    is_about_overloads = is_asked or (change is not None and change.is_about_overloads)
    progress = replace(
        progress,
        overloads=overload_cells(coverage, progress.steps, changed),
        is_about_overloads=is_about_overloads,
        notes=(*progress.notes, *(change.notes if change else ())),
    )
    gains_matrices = change and (
        change.has_matrix_test or any(cell.shape is Shape.MATRIX for cell in change.gained)
    )
    if shape is not Shape.MATRIX and not (is_about_overloads and gains_matrices):
        return progress

    def is_changed(site: Site) -> bool:
        return sides is not None and bool(sides.new_lines(site))

    steps = matrix_steps(coverage, progress.steps, checklist if shape else None, is_changed)
    return replace(progress, matrix_steps=tuple(waived(step, waivers) for step in steps))
