"""Codegen chooses the signed intrinsic for signed operands, and the unsigned one for unsigned.

LLVM's integers have no sign, so the wrong choice compiles and validates. It only shows for values
whose top bit is set. Note that `isUnsignedIntegerType()` is false for every vector. Where the sign
does not change the bits, as in a sum, that mistake is a warning: the DXIL still differs from DXC's.

Bad:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
-    if (E->getArg(0)->getType()->hasSignedIntegerRepresentation())
+    if (E->getArg(0)->getType()->hasUnsignedIntegerRepresentation())
       return emitOne(*this, E, RT.getFirstBitSHighIntrinsic());
```

Good:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
-    if (E->getArg(0)->getType()->hasSignedIntegerRepresentation())
+    if (!E->getArg(0)->getType()->hasUnsignedIntegerRepresentation())
       return emitOne(*this, E, RT.getFirstBitSHighIntrinsic());
```
"""

from collections.abc import Iterator
from functools import cached_property

from hlsl_check.model import Severity
from hlsl_check.reference.operands import operand_facts
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import not_inherited
from hlsl_check.rules.operands._builtins import (
    OwnBuiltin,
    is_own_intrinsic,
    one_a_line,
    own_builtins,
    twins,
)
from hlsl_check.rules.operands._declared import first_parameters
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.target import Target
from hlsl_check.trace.intrinsic_calls import intrinsics_in
from hlsl_check.trace.signedness import Kind, Twins, TypeTests
from hlsl_check.trace.wording import spelt

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from one_a_line(context, not_inherited(context, _problems))


def _problems(context: Context) -> Iterator[Problem]:
    for builtin in own_builtins(context):
        for target in builtin.values:
            emitted = builtin.links.emissions[target].intrinsics
            for pair in dict.fromkeys(map(twins(context).get, emitted)):
                if pair and (problem := _Choice(context, builtin, target, pair).problem()):
                    yield problem


class _Choice:
    """How a case chooses between two intrinsics on one target."""

    def __init__(self, context: Context, builtin: OwnBuiltin, target: Target, pair: Twins) -> None:
        self._context, self._builtin, self._target, self._twins = context, builtin, target, pair
        self._function = builtin.chain.name
        self._tests = TypeTests(builtin.values[target].flow)

    def problem(self) -> Problem | None:
        for kind in Kind:
            if (code := self._wrong_choice(kind)) and self._is_declared(kind):
                return self._swapped(kind, code)
        blind = self._tests.blind_to_vectors
        # SPIR-V has one instruction for both signs of such a function.
        if not blind or (self._gives_same_bits and self._target is Target.SPIRV):
            return None
        for kind in (Kind.UNSIGNED, Kind.SIGNED):
            if self._wrong_choice(kind, is_vector=True) and self._is_declared(kind, is_vector=True):
                return self._blind(kind, blind)
        return None

    @property
    def _gives_same_bits(self) -> bool:
        return self._function.endswith(tuple(operand_facts().sign_blind))

    def _wrong_and_right(self, kind: Kind) -> tuple[str, str]:
        signed, unsigned = self._twins
        return (signed, unsigned) if kind is Kind.UNSIGNED else (unsigned, signed)

    def _wrong_choice(self, kind: Kind, *, is_vector: bool = False) -> list[Fragment]:
        """The statements that name the wrong twin, if such operands can reach no other."""
        if kind is Kind.FLOAT and not self._twins.is_signed_for_floats_too:
            return []
        cases, getters = self._builtin.links.codegen, self._context.source.getters
        code = self._tests.code_for(cases, self._target, kind, is_vector=is_vector)
        wrong, _ = self._wrong_and_right(kind)
        reached = intrinsics_in(code, getters, self._target)
        if reached.intersection(self._twins) != {wrong} or not self._is_own:
            return []
        return [each for each in code if wrong in intrinsics_in([each], getters, self._target)]

    @cached_property
    def _is_own(self) -> bool:
        return is_own_intrinsic(self._context, self._function, self._twins.unsigned)

    def _is_declared(self, kind: Kind, *, is_vector: bool = False) -> bool:
        types = first_parameters(self._context, self._builtin)
        return any(Kind.of(t.element) is kind and (t.sizes or not is_vector) for t in types)

    def _swapped(self, kind: Kind, code: list[Fragment]) -> Problem:
        wrong, right = self._wrong_and_right(kind)
        builtin = self._builtin
        message = (
            f"For {kind} operands, the codegen of `{self._function}` emits `{spelt(wrong)}`, "
            f"which is the {'signed' if kind is Kind.UNSIGNED else 'unsigned'} intrinsic. "
            f"They need `{spelt(right)}`."
        )
        getters = builtin.links.emissions[self._target].getters
        choosing = [builtin.site(each) for each in (*code, *self._tests.all)]
        sites = [*choosing, *getters, *(case.site for case in builtin.links.codegen)]
        site = next(filter(self._context.is_changed, sites), sites[0])
        # A branch that is deleted leaves no line of its own.
        around = choosing[0]._replace(first_line=choosing[0].first_line - 1)
        return builtin.problem(site, message, [*sites, around])

    def _blind(self, kind: Kind, tests: list[Fragment]) -> Problem:
        wrong, right = self._wrong_and_right(kind)
        test = next((each for each in tests if "igned" in each.code), tests[0])
        passing = operand_facts().scalar_tests[test.code]
        better = next(k for k, kinds in operand_facts().element_tests.items() if kinds == passing)
        harm = " The bits are the same, but DXC passes the op the operand's sign."
        message = (
            f"`{test.code}()` is false for every vector, so `{self._function}` of {kind} vectors "
            f"emits `{spelt(wrong)}`, not `{spelt(right)}`."
            f"{harm if self._gives_same_bits else ''} Use `{better}()`."
        )
        problem = self._builtin.problem(self._builtin.site(test), message)
        edits = (test.file.edit(test.start, test.end, better),)
        return problem._replace(
            topic=f"{problem.topic} on {self._target}",
            edits=edits,
            severity=Severity.WARNING if self._gives_same_bits else None,
        )
