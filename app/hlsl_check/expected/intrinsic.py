"""The properties that a function's target intrinsic needs, and those that it must not have."""

from enum import Enum, auto

from hlsl_check.expected.ops import all_ops, own_ops
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.source.target import Target

CONVERGENT = "IntrConvergent"
NO_MEMORY = "IntrNoMem"
READS_MEMORY = "IntrReadMem"
NO_RETURN = "IntrNoReturn"
SCALARIZABLE = "IntrTriviallyScalarizable"


class Need(Enum):
    REQUIRED = auto()
    # The guide writes it, as LLVM does, but no rule asks for it.
    USUAL = auto()
    FREE = auto()
    FORBIDDEN = auto()


def expected_properties(function: Function, target: Target, has_operands: bool) -> dict[str, Need]:
    """In the order in which LLVM lists them. `is_scalarizable` decides one more."""
    attributes = {op.attribute for op in all_ops(function)}
    only_reads = attributes == {"ReadOnly"} and not is_wave(function)
    return {
        CONVERGENT: _convergence(function, target),
        NO_MEMORY: _no_memory(function, has_operands),
        READS_MEMORY: Need.USUAL if only_reads else Need.FREE,
        NO_RETURN: Need.USUAL if attributes == {"NoReturn"} else Need.FREE,
    }


def is_wave(function: Function) -> bool:
    """Quad functions count, as they do for DXC's shader flag."""
    return any("wave" in op.flags for op in all_ops(function))


def is_scalarizable(function: Function) -> bool:
    """Whether a call on vectors is a call of the function's op on each of their elements."""
    for signature in signatures_of(function.name):
        shaped = [each for each in (signature.result, *signature.parameters) if each.shape == "any"]
        input_count = sum(each.direction == "in" for each in shaped)
        has_output = any(each.direction == "out" for each in shaped)
        if has_output and any(_takes_elements(op, input_count) for op in own_ops(function)):
            return True
    return False


def _takes_elements(op: DxilOp, input_count: int) -> bool:
    """An op that takes the place of a value, such as a row and a column, does not."""
    return "$o" in op.arguments or 0 < len(op.arguments) == input_count


def _convergence(function: Function, target: Target) -> Need:
    ops = [op for op in all_ops(function) if "wave" in op.flags or "barrier" in op.flags]
    # A lane count is the same for all lanes. SPIR-V reads the lane index from a variable.
    exempt = ("ReadNone", "ReadOnly") if target is Target.SPIRV else ("ReadNone",)
    if any(op.attribute not in exempt for op in ops):
        return Need.REQUIRED
    return Need.USUAL if ops else Need.FREE


def _no_memory(function: Function, has_operands: bool) -> Need:
    is_read_none = all(op.attribute == "ReadNone" for op in all_ops(function))
    if is_wave(function):
        if has_operands:
            return Need.REQUIRED
        return Need.USUAL if is_read_none else Need.FREE
    if function.has_dxil and is_read_none:
        return Need.REQUIRED
    if function.is_direct and all(op.attribute != "ReadNone" for op in all_ops(function)):
        return Need.FORBIDDEN
    return Need.FREE
