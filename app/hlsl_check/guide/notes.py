"""What DXC's tables say of a function, and the lists in C++ that no checklist mentions."""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.coverage.wording import cells_text
from hlsl_check.expected.declaration import emulated_op
from hlsl_check.expected.differences import why_left_out
from hlsl_check.expected.intrinsic import is_scalarizable, is_wave
from hlsl_check.expected.overloads import cells_of
from hlsl_check.guide.intrinsic import marks_scalarizable, scalar_operands
from hlsl_check.guide.variants import OwedIntrinsic, has_selectors
from hlsl_check.model import Shape
from hlsl_check.reference.dxil_names import STAGES
from hlsl_check.reference.model import Function
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.trace.wording import listed

_INDEX = re.compile(r"^(?:input)?(?:row|col)", re.IGNORECASE)


def function_notes(function: Function) -> Iterator[str]:
    if function.shader_model > (6, 0):
        yield f"It needs shader model 6.{function.shader_model[1]}, in the header and in tests."
    if op := emulated_op(function):
        yield f"Its op needs shader model 6.{op.shader_model[1]}. DXC emulates it before that."
    yield from stage_notes(function)


def stage_notes(function: Function) -> Iterator[str]:
    if function.stages and set(function.stages) != STAGES:
        stages = ", ".join(function.stages)
        yield f"A test's triple must name a stage that DXC allows it in: {stages}."


def owed_overloads(function: str) -> Iterator[str]:
    cells = [cell for cell in cells_of(function) if not why_left_out(function, cell)]
    if owed := [cell for cell in cells if cell.shape in (Shape.SCALAR, Shape.VECTOR)]:
        later = " Its other shapes can follow later." if owed != cells else ""
        yield f"Its header owes {cells_text(owed)}.{later}"


def op_notes(
    source: LlvmSource, function: Function, intrinsics: Sequence[OwedIntrinsic]
) -> Iterator[str]:
    """For the variants of one op."""
    op = intrinsics[0].variant.op
    if not has_selectors(source):
        for argument, values in function.constant_arguments:
            constants = " or ".join(f"{value} (`{name}`)" for name, value in values.items())
            yield f"Records here pass no constants, so codegen passes {constants} as `{argument}`."
    indices = [name for name in op.argument_names if _INDEX.search(name)]
    if op.result == "$o" and indices:
        yield (
            f"`{op.name}` returns one element, chosen by {listed(indices)}, "
            "so the lowering calls it once for each."
        )

    def listing(place_name: str, switch: str, purpose: str) -> Iterator[str]:
        cases = listed(f"case Intrinsic::{each.name}:" for each in intrinsics)
        for file in source.place(place_name).files:
            if any(file.function_bodies(switch)):
                yield f"Add {cases} to `{switch}` in `{file.path}`, {purpose}."

    if is_scalarizable(function) and not marks_scalarizable(source):
        switch = "isTargetIntrinsicTriviallyScalarizable"
        yield from listing("dx-scalarizer", switch, "so that a call on a vector is split")
    if is_scalarizable(function) and (scalars := scalar_operands(intrinsics[0])):
        purpose = f"so that the split leaves {listed(scalars)} alone"
        yield from listing("dx-scalarizer", "isTargetIntrinsicWithScalarOpAtArg", purpose)
    if is_wave(function):
        yield from listing("dx-shader-flags", "checkWaveOps", "which sets the wave shader flag")
