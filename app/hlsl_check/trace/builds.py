"""What a case of the SPIR-V selector is given, and the instructions that it builds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hlsl_check.source.cpp import Fragment
from hlsl_check.source.evaluation.values import Lazy, Value


class Given(NamedTuple):
    """What we take the instruction that is being selected to be. None is unknown."""

    # `OpTypeFloat` or `OpTypeInt`, and the bits of each component.
    operand_type: str | None = None
    width: int | None = None
    # The result may be narrower than the operand, as that of `firstbitlow` is.
    result_width: int | None = None
    # With its result and the intrinsic's ID.
    operand_count: int | None = None


class Operand(NamedTuple):
    # `addImm`, `addUse`...
    method: str
    argument: Fragment
    lazy: Lazy


@dataclass(eq=False)
class Build:
    """One instruction that is built, or one built-in that is loaded."""

    opcode: Value
    code: Fragment
    operands: list[Operand] = field(default_factory=list)
    # Whether more operands may follow those.
    is_open: bool = False
    # Those of the runner when it was begun.
    guesses: tuple[object, ...] = ()
    # Whether it makes the result straight from the intrinsic's operands, as no formula does.
    is_direct: bool = False
