"""The calls of intrinsics that a codegen case builds, each with its operands."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hlsl_check.expected.operands import Operand
from hlsl_check.reference.operands import operand_facts
from hlsl_check.source.argument_values import ArgumentValues
from hlsl_check.source.arguments import Invocation, split_list
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.execution import calls_in
from hlsl_check.source.getters import Getter
from hlsl_check.source.target import Target
from hlsl_check.trace.emission import intrinsics_named

# `{A, B}`, `ArrayRef<Value *>{A, B}` or `ArrayRef({A, B})`
_LIST = re.compile(r"[\w\s:<>*,]*+\(?\{(?P<items>.*)\}\)?", re.DOTALL)
_NO_LIST = re.compile(r'nullptr|std::nullopt|"[^"]*+"')
_TYPE_ENDINGS = ("Ty", "Ty()", "Type()")
_VARIABLE = re.compile(r"(?<![\w.>:])[A-Za-z_]\w*+(?!\s*+(?:[(.]|::|->))")
# What comes before the name of a call whose value is returned, or kept in a new variable.
_RETURNED = re.compile(r"return\s[\w\s.>-]*+")
_KEPT = re.compile(r"[\w:]++\s*+\*\s*+(\w++)\s*+=[\w\s.>-]*+")
_EVALUATION = re.compile(r"(?:\w++(?:\.|->))?EmitScalarExpr\(\s*+(?:\w++|\w++->getArg\(\d++\))\)")
# The index is written as `0`, `(uint64_t)0` or `Builder.getSize(0)`.
_ELEMENT = re.compile(
    r"[\w.>-]*CreateExtractElement\(\s*+\w++,\s*+(?:[\w.>-]++\(|\(\w++\))?(?P<index>\d)\)?[,)]"
)


class Passed(NamedTuple):
    """One operand of a call."""

    written: Fragment
    # None unless it is made from one argument alone.
    source: Operand | None
    is_unchanged: bool


class IntrinsicCall(NamedTuple):
    whole: Fragment
    # Several if a condition chooses among them.
    intrinsics: tuple[str, ...]
    operands: tuple[Passed, ...]
    # Whether its value is what the builtin gives.
    is_result: bool


def intrinsics_in(
    code: Sequence[Fragment], getters: Mapping[str, Getter], target: Target
) -> set[str]:
    """Those that the code names, itself or by a getter."""
    calls = (call.name for each in code for call in calls_in(each.code))
    by_getter = {getters[name].intrinsics[target] for name in calls if name in getters}
    return by_getter.union(intrinsics_named(code))


def builds_plain_ir(code: Sequence[Fragment]) -> bool:
    names = (call.name for each in code for call in calls_in(each.code))
    builds = (name for name in names if name.startswith("Create"))
    return any(not name.endswith(("Intrinsic", "Call")) for name in builds)


class CallReader:
    def __init__(
        self, values: ArgumentValues, getters: Mapping[str, Getter], target: Target
    ) -> None:
        self._values = values
        self._flow = values.flow
        self._getters = getters
        self._target = target

    def calls(self, emitted: Sequence[str]) -> Iterator[IntrinsicCall]:
        """Leaves out those whose intrinsic or operands we cannot tell. Raises UnreadableError."""
        facts = operand_facts()
        if any(call.name == "swap" for call in self._flow.invocations):
            return
        for call in self._flow.invocations:
            if call.name not in facts.builders and call.name not in facts.fixed_builders:
                continue
            for position, argument in enumerate(call.arguments[:2]):
                named = intrinsics_in(self._behind(argument), self._getters, self._target)
                intrinsics = tuple(each for each in emitted if each in named)
                # An operand may be the value of another intrinsic.
                if not intrinsics or self._values.sources(argument) or self._items(argument):
                    continue
                operands = self._operands(call, call.arguments[position + 1 :])
                if operands is not None:
                    passed = tuple(map(self._passed, operands))
                    yield IntrinsicCall(call.whole, intrinsics, passed, self._is_result(call))
                break

    def _behind(self, expression: Fragment) -> list[Fragment]:
        """With the values of its variables, and what runs in the helpers that it calls."""
        found = [expression]
        for file, start, end in found:
            more = []
            for name in _VARIABLE.finditer(file.code, start, end):
                more += self._values.values(Fragment(file, *name.span()))
            for call in calls_in(file.code[start:end]):
                for body in () if call.is_member else file.function_bodies(call.name):
                    more += [each for each in self._flow.code if body.start < each.start < body.end]
            found += [each for each in dict.fromkeys(more) if each not in found]
        return found

    def _operands(self, call: Invocation, rest: Sequence[Fragment]) -> Sequence[Fragment] | None:
        """A list of overload types may come first. It is told from the operands by its items."""
        if count := operand_facts().fixed_builders.get(call.name):
            return rest[:count]
        lists = [self._items(each) for each in rest[:2]]
        for items in lists:
            if items and any(map(self._values.sources, items)):
                return items
        pairs = zip(rest, lists, strict=False)
        is_empty = all(
            _NO_LIST.fullmatch(each.code) if items is None else all(map(self._is_type, items))
            for each, items in pairs
        )
        return () if is_empty else None

    def _is_type(self, item: Fragment) -> bool:
        return all(each.code.endswith(_TYPE_ENDINGS) for each in self._flow.origins(item))

    def _items(self, argument: Fragment) -> tuple[Fragment, ...] | None:
        """None for anything but a list that is written out in one place."""
        if self._is_filled_in(argument):
            return None
        origin, *others = self._flow.origins(argument) or [argument]
        written = _LIST.fullmatch(origin.file.code, origin.start, origin.end)
        if not written or others or "..." in written["items"]:
            return None
        items = split_list(origin.file, *written.span("items"))
        # A container in braces is that container, and no list of one.
        if len(items) == 1 and (self._is_filled_in(items[0]) or self._is_a_list(items[0])):
            return None
        return items

    def _is_filled_in(self, name: Fragment) -> bool:
        """Whether it is a container that gets its items one by one."""
        if not name.code.isidentifier():
            return False
        change = re.compile(rf"\b{name.code}(?:\.|\[\w++\]\s*+=\s*+[^{{])")
        return any(change.search(each.code) for each in self._flow.code)

    def _is_a_list(self, expression: Fragment) -> bool:
        return any(_LIST.fullmatch(each.code) for each in self._flow.origins(expression))

    def _passed(self, operand: Fragment) -> Passed:
        argument, *others = self._values.sources(operand) or [None]
        if argument is None or others:
            return Passed(operand, None, is_unchanged=False)
        origins = self._flow.origins(operand)
        element = _ELEMENT.match(origins[0].code) if len(origins) == 1 else None
        source = Operand(argument, int(element["index"]) if element else None)
        return Passed(operand, source, all(_EVALUATION.fullmatch(each.code) for each in origins))

    def _is_result(self, call: Invocation) -> bool:
        """Whether it is returned as it is, by each helper on the way and by the case."""
        file, start, end = call.whole
        statement = next(s for s in self._flow.code if s.file is file and s.start <= start < s.end)
        before = file.code[statement.start : start]
        variable = _KEPT.fullmatch(before)
        is_returned = _RETURNED.fullmatch(before) or (
            variable and file.code[end : end + 200].split()[1:3] == ["return", f"{variable[1]};"]
        )
        if not is_returned or not file.code.startswith(";", end):
            return False
        helper = file.definition_above(start)
        callers = [each for each in self._flow.invocations if helper and each.name == helper.name]
        return all(each.whole.start > start and self._is_result(each) for each in callers)
