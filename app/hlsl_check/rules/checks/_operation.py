"""What a function's tests must name, if they are to show that it works."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hlsl_check.model import StepId
from hlsl_check.source.check_runs import CheckRun
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target
from hlsl_check.trace.tests import TestUse

# `CreateFMul` builds an `fmul`, and `CreateFCmpUNE` an `fcmp`.
_BUILDER_CALL = re.compile(r"\bCreate(?:NSW|NUW)?([FI]Cmp|[A-Z]\w*+)")
_INSTRUCTION = re.compile(r"(?<![\w%@.])[a-z]{2,}+\b")


class Operation(NamedTuple):
    """What a function becomes in one step, for one target."""

    step: StepId
    target: Target
    # The intrinsic that is lowered, or the function itself.
    origin: str
    # A test must name one of them.
    names: list[str]
    # The most telling first.
    tests: list[TestUse]
    runs_of: Callable[[LitTest], list[CheckRun]]
    is_named_by: Callable[[CheckRun], bool]
    # Whether a run that does not name it may still be checking another part of the work.
    is_touched_by: Callable[[CheckRun], bool]


def instructions_built(code: Iterable[Fragment]) -> list[str]:
    """Roughly as IR spells them."""
    return [name.lower() for fragment in code for name in _BUILDER_CALL.findall(fragment.code)]


def expects_instruction(run: CheckRun, built: list[str]) -> bool:
    words = set(_INSTRUCTION.findall(run.expected)) if built else set()
    return any(name.startswith(word) for name in built for word in words)
