"""Whether the intrinsics that codegen emits for a builtin take a call's types."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from hlsl_check.coverage.model import ACCEPTED, Response
from hlsl_check.expected.ir_types import ir_type_of
from hlsl_check.model import Acceptance
from hlsl_check.source.argument_values import ArgumentValues, helpers_of
from hlsl_check.source.intrinsic_types import IrType, dangling, first_misfit, read_patterns
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import BuiltinLinks
from hlsl_check.trace.intrinsic_calls import (
    CallReader,
    IntrinsicCall,
    builds_plain_ir,
    intrinsics_in,
)
from hlsl_check.trace.signedness import Kind, TypeTests
from hlsl_check.trace.wording import spelt

_CLANG_VECTOR = re.compile(r"(?:get|cast)As<[\w:]*VectorType>|is(?:Ext)?VectorType\(")


class Emitted:
    """What one builtin becomes on one target."""

    def __init__(self, source: LlvmSource, links: BuiltinLinks, target: Target) -> None:
        self._source, self._links, self._target = source, links, target
        self.emission = links.emissions[target]
        self._by_kind: dict[Kind, Sequence[str]] = {}

    def _intrinsics_for(self, element: str) -> Sequence[str]:
        """Where a case chooses by the type, as between `fdot` and `udot`, those that it may."""
        emitted, kind = self.emission.intrinsics, Kind.of(element)
        if len(emitted) < 2:
            return emitted
        if kind not in self._by_kind:
            self._by_kind[kind] = emitted
            with suppress(UnreadableError):
                tests = TypeTests(self._values.flow)
                code = tests.code_for(self._links.codegen, self._target, kind)
                named = intrinsics_in(code, self._source.getters, self._target)
                self._by_kind[kind] = [each for each in emitted if each in named]
        return self._by_kind[kind]

    def fitting(self, arguments: Sequence[Type | None]) -> list[str]:
        """Those that the case may choose, and whose records take the types."""
        typed = next(filter(None, arguments), None)
        names = self._intrinsics_for(typed.element) if typed else self.emission.intrinsics
        return [name for name in names if not next(self._refusals(name, arguments), None)]

    def response(self, arguments: Sequence[Type | None]) -> Response | None:
        """None for plain IR. Of several intrinsics, one that fits is taken to be the one."""
        if self.emission.doubt:
            return Response(Acceptance.UNKNOWN, "we cannot tell what codegen emits for it")
        if any(each and len(each.sizes) == 2 for each in arguments) and self._knows_only_vectors:
            cause = "codegen looks for a vector there, and has no way for a matrix"
            return Response(Acceptance.UNKNOWN, cause, self._links.codegen[0].site)
        if fitting := self.fitting(arguments):
            if any(map(self._is_readable, fitting)):
                return ACCEPTED
            return Response(Acceptance.UNKNOWN, f"we cannot read what `{spelt(fitting[0])}` takes")
        # Such as a product, for the `dot` of two scalars.
        if self._may_build_plain_ir:
            return None
        names = self.emission.intrinsics
        return next((each for name in names for each in self._refusals(name, arguments)), None)

    def _is_readable(self, name: str) -> bool:
        """Whether we could have seen its record refuse a type. One with no record has its step."""
        definition = self._source.intrinsics.get(name) if is_target_intrinsic(name) else None
        if definition is None:
            return True
        with suppress(UnreadableError):
            return bool(definition.signature) and any(name in c.intrinsics for c in self._calls)
        return False

    def _refusals(self, name: str, arguments: Sequence[Type | None]) -> Iterator[Response]:
        """A generic intrinsic takes any scalar or vector that Sema lets through."""
        definition = self._source.intrinsics.get(name) if is_target_intrinsic(name) else None
        with suppress(UnreadableError):
            if not (definition and (signature := definition.signature)):
                return
            results, parameters, _ = signature
            patterns = read_patterns([*results, *parameters])
            calls = [each for each in self._calls if name in each.intrinsics]
            if not patterns or dangling(patterns) or len(calls) != 1:
                return
            if len(calls[0].operands) == len(parameters):
                types = (*[None] * len(results), *_operand_types(calls[0], arguments))
                if (at := first_misfit(patterns, types)) is not None:
                    needed = types[at] or next(filter(None, types))
                    cause = f"`{spelt(name)}` does not take `{needed}`"
                    yield Response(Acceptance.REFUSES, cause, definition.site)

    @cached_property
    def _values(self) -> ArgumentValues:
        return ArgumentValues(self.emission.code)

    @cached_property
    def _calls(self) -> list[IntrinsicCall]:
        reader = CallReader(self._values, self._source.getters, self._target)
        return list(reader.calls(self.emission.intrinsics))

    @cached_property
    def _knows_only_vectors(self) -> bool:
        """A matrix is a vector in IR, but not to clang, so such code takes it for a scalar."""
        cases = [case.body for case in self._links.codegen if not case.why_unreadable]
        code = "".join(each.code for each in (*cases, *helpers_of(self.emission.code)))
        return bool(_CLANG_VECTOR.search(code)) and "Matrix" not in code

    @cached_property
    def _may_build_plain_ir(self) -> bool:
        return builds_plain_ir(self.emission.code)


def _operand_types(call: IntrinsicCall, arguments: Sequence[Type | None]) -> list[IrType | None]:
    """We know the type of what goes through codegen unchanged, and no other."""
    by_position = dict(enumerate(arguments))
    unchanged = [each.source if each.is_unchanged else None for each in call.operands]
    types = [source and by_position.get(source.argument) for source in unchanged]
    return [each and ir_type_of(each) for each in types]
