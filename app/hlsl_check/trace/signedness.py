"""Which intrinsics are for signed or unsigned operands, and which a case chooses for each."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from hlsl_check.reference.operands import operand_facts
from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.cpp import Case, Fragment
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.flow import Flow
from hlsl_check.source.target import Target
from hlsl_check.trace.names import signed_forms
from hlsl_check.trace.tracer import Tracer

_NO_ARGUMENTS = r"\s*+\(\s*+\)"
_TEST = re.compile(
    rf"(?:\b(?P<variable>\w++)|(?P<call>\)))\s*+(?:->|\.)\s*+(?P<name>\w++){_NO_ARGUMENTS}"
)
_FLAG = re.compile(r"(?:const\s++)?(?:bool|auto)\s++(?P<name>\w++)\s*+=(?P<value>[^;]*+);")
_ARGUMENT_TYPE = re.compile(
    rf"(?:\w++\s*+->getArg\s*+\(\s*+\d++\s*+\)|Arg\w*+)\s*+->\s*+getType{_NO_ARGUMENTS}"
)


class Kind(StrEnum):
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    FLOAT = "float"

    @classmethod
    def of(cls, element: str) -> Kind:
        """Of an HLSL type. Clang takes `bool` for unsigned."""
        if element in ("half", "float", "double"):
            return cls.FLOAT
        return cls.SIGNED if element.startswith("int") else cls.UNSIGNED


class Twins(NamedTuple):
    """Two intrinsics of one function: `dx_sclamp` and `dx_uclamp`."""

    signed: str
    unsigned: str

    @property
    def is_signed_for_floats_too(self) -> bool:
        """As `dx_wave_reduce_max` is, whose name has no letter in place of the `u`."""
        return len(self.signed) < len(self.unsigned)

    def kinds_of(self, intrinsic: str) -> set[Kind]:
        """The operands that one of the two is for."""
        if intrinsic == self.unsigned:
            return {Kind.UNSIGNED}
        return {Kind.SIGNED, Kind.FLOAT} if self.is_signed_for_floats_too else {Kind.SIGNED}


def all_twins(tracer: Tracer) -> dict[str, Twins]:
    """By either of their names."""
    defined = tracer.source.intrinsics
    pairs = [Twins(*each) for each in operand_facts().unsigned_intrinsics.items()]
    for name in defined:
        signed = [each for each in signed_forms(name) if each in defined]
        # `dot4add_u8packed` is a function of its own.
        if signed and not tracer.namesakes.exactly(name):
            pairs.append(Twins(signed[0], name))
    return {name: pair for pair in pairs for name in pair}


class TypeTests:
    """The tests of an operand's type in the code of a case."""

    def __init__(self, flow: Flow) -> None:
        facts = operand_facts()
        self._passing = {**facts.element_tests, **facts.scalar_tests}
        self._flags = {f["name"]: f["value"] for s in flow.code if (f := _FLAG.fullmatch(s.code))}
        self.all: list[Fragment] = []
        # Those that are for scalars, and are put to the whole type of an argument.
        self.blind_to_vectors: list[Fragment] = []
        for file, start, end in flow.code:
            for test in _TEST.finditer(file.code, start, end):
                if test["name"] in self._passing:
                    self.all.append(Fragment(file, *test.span("name")))
                if test["name"] not in facts.scalar_tests:
                    continue
                if test["variable"]:
                    types = flow.origins(Fragment(file, *test.span("variable")))
                    is_whole = all(_ARGUMENT_TYPE.fullmatch(each.code) for each in types)
                else:
                    before = _ARGUMENT_TYPE.finditer(file.code, start, test.end("call"))
                    is_whole = any(each.end() == test.end("call") for each in before)
                if is_whole:
                    self.blind_to_vectors.append(self.all[-1])

    def code_for(
        self, cases: Sequence[Case], target: Target, kind: Kind, *, is_vector: bool = False
    ) -> list[Fragment]:
        """What can run for such operands. Raises UnreadableError."""
        seeing = {each.code for each in self.all if each not in self.blind_to_vectors}

        def holds(part: str) -> Truth:
            test = re.search(rf"(?:->|\.)(\w++){_NO_ARGUMENTS}\Z", part.strip())
            if not test or test[1] not in self._passing or re.search("[=!]=", part):
                return Truth.EITHER
            is_blind = is_vector and test[1] not in seeing
            return Truth.of(kind in self._passing[test[1]] and not is_blind)

        def assume(part: str) -> Truth:
            return decide(self._flags[part], holds) if part in self._flags else holds(part)

        known = {"Triple": target.architecture}
        return [each for case in cases for each in reachable_code(case, known, assume=assume)]
