"""Works out all that can be written of a function, one part after another.

Each part is planned on a tree that has the earlier ones, so it cannot tell our work from the
author's. No two parts share a file, so all edits fit the tree that we began with.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hlsl_check.analysis import Analysis
from hlsl_check.errors import InputError
from hlsl_check.guide.apply.builtin import builtin_record
from hlsl_check.guide.apply.directx import dx_intrinsics, op_record
from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.apply.getters import getters
from hlsl_check.guide.apply.lists import scalarizer_lists, wave_list
from hlsl_check.guide.apply.lit_test import dx_test
from hlsl_check.guide.apply.model import Application, Skipped, Written
from hlsl_check.guide.apply.overloads import overloads
from hlsl_check.guide.apply.spirv import spv_intrinsics
from hlsl_check.guide.prerequisites import blockers
from hlsl_check.guide.record import has_signatures
from hlsl_check.guide.variants import has_selectors
from hlsl_check.model import Edit, StepId
from hlsl_check.source.limits import UnreadableError
from hlsl_check.trace.subject import Subject


class _Part(NamedTuple):
    name: str
    write: Callable[[Draft], Iterator[Edit]]
    # None for the lists, which no checklist mentions.
    step: StepId | None
    # It cannot work while this step cannot: the function has to be declared, or its op recorded.
    waits_for: StepId


_PARTS = (
    _Part("the builtin", builtin_record, StepId.BUILTIN, StepId.HEADER),
    _Part("the overloads", overloads, StepId.HEADER, StepId.HEADER),
    _Part("the DirectX intrinsic", dx_intrinsics, StepId.DX_INTRINSIC, StepId.DXIL_OP),
    _Part("the op record", op_record, StepId.DXIL_OP, StepId.DXIL_OP),
    _Part("the wave list", wave_list, None, StepId.DXIL_OP),
    _Part("the scalarizer's lists", scalarizer_lists, None, StepId.DXIL_OP),
    _Part("the DirectX test", dx_test, StepId.DX_TEST, StepId.DXIL_OP),
    _Part("the SPIR-V intrinsic", spv_intrinsics, StepId.SPV_INTRINSIC, StepId.HEADER),
    _Part("the getter", getters, StepId.CODEGEN, StepId.HEADER),
)


def plan_application(analysis: Analysis, subject: Subject) -> Application:
    """Raises InputError for a subject of which nothing follows from the facts."""
    function = subject.facts
    see = f"`hlsl-check guide {subject}` says what it needs."
    if subject.is_method:
        raise InputError(f"{subject} is a method, and --apply writes only free functions. {see}")
    if function is None or not function.own_opcodes:
        raise InputError(
            f"{subject} has no DXIL op of its own, so DXC's tables do not say what to write. {see}"
        )
    draft, application = Draft(analysis, function), Application()
    blocked = _blocked(draft)
    for part in _PARTS:
        try:
            if part.waits_for not in blocked:
                edits = list(part.write(draft))
            elif part.step and draft.owes(part.step):
                raise CannotWriteError(blocked[part.waits_for])
            else:
                continue
        except (CannotWriteError, UnreadableError) as reason:
            application.skipped.append(Skipped(part.name, str(reason)))
            continue
        if edits:
            application.edits += edits
            application.written.append(Written(edits[0].path, part.name))
            draft = draft.after(edits)
    return application


def _blocked(draft: Draft) -> dict[StepId, str]:
    """The steps that cannot be written, each with why."""
    blocked: dict[StepId, str] = {}
    for text, (step, *_) in blockers(draft.analysis, draft.chain.subject):
        blocked[step] = f"{blocked.get(step, '')} {text}".lstrip()
    source, needs_selectors = draft.source, bool(draft.function.constant_arguments)
    if not has_signatures(source) or (needs_selectors and not has_selectors(source)):
        reason = source.place("dxil-ops").doubt or "This tree's `DXIL.td` is too old to express it."
        blocked.setdefault(StepId.DXIL_OP, reason)
    if not draft.function.is_direct:
        blocked.setdefault(StepId.HEADER, "DXC lowers some of its overloads to a formula.")
    if not draft.calls or "::" in draft.function.name:
        reason = "We declare only functions with one signature, which takes numbers by value."
        blocked.setdefault(StepId.HEADER, reason)
    return blocked
