"""The switches in C++ that list the wave intrinsics, and those that the scalarizer splits."""

import re
from collections.abc import Iterator

from hlsl_check.expected.intrinsic import SCALARIZABLE, is_scalarizable, is_wave
from hlsl_check.expected.scalarizer import SCALAR_HOOK, operand_needs
from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.apply.names import mapped
from hlsl_check.guide.apply.op_calls import patterns_of
from hlsl_check.guide.apply.placing import line_for
from hlsl_check.guide.intrinsic import marks_scalarizable
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.model import Edit
from hlsl_check.source.builtins import Intrinsic

_LAST_PARAMETER = re.compile(r"(\w++)\s*+\)[\s\w]*+$")
_SWITCH = re.compile(r"\bswitch\s*+\(\w++\)\s*+\{ *+\n")
_LONGEST_HEAD = 100


def wave_list(draft: Draft) -> Iterator[Edit]:
    if is_wave(draft.function):
        names = [each.name for each in mapped(draft) if each.name in draft.source.intrinsics]
        yield from _listed(draft, "dx-shader-flags", "checkWaveOps", names, "true")


def scalarizer_lists(draft: Draft) -> Iterator[Edit]:
    defined = draft.source.intrinsics
    split = [defined[e.name] for e in mapped(draft) if e.name in defined and is_split(draft, e)]
    names = [each.name for each in split if not _is_marked(each)]
    if not marks_scalarizable(draft.source):
        hook = "isTargetIntrinsicTriviallyScalarizable"
        yield from _listed(draft, "dx-scalarizer", hook, names, "true")
    elif names and not draft.source.place("dx-scalarizer").cases(names[0]):
        raise CannotWriteError(f"First give `int_{names[0]}` the property `{SCALARIZABLE}`.")
    # The variants of a function have their scalar and overloaded operands in the same places.
    for hook, operands, _ in operand_needs(split[0]) if split else ():
        answer = _is_one_of(operands if hook == SCALAR_HOOK else operands[:1])
        yield from _listed(draft, "dx-scalarizer", hook, [each.name for each in split], answer)


def is_split(draft: Draft, owed: OwedIntrinsic) -> bool:
    """Whether both the function and its intrinsic work on each element of a vector."""
    patterns = patterns_of(draft, owed)
    return bool(patterns and not patterns[0].is_fixed_scalar and is_scalarizable(draft.function))


def _is_one_of(indices: list[int]) -> str:
    """`{index}` stands for the hook's own name for its parameter."""
    first, last = indices[0], indices[-1]
    if first < last and len(indices) == last - first + 1:
        return f"{{index}} >= {first} && {{index}} <= {last}"
    return " || ".join(f"{{index}} == {each}" for each in indices)


def _is_marked(intrinsic: Intrinsic) -> bool:
    properties = intrinsic.signature[2] if intrinsic.signature else []
    return SCALARIZABLE in map(str, properties)


def _listed(draft: Draft, place: str, switch: str, names: list[str], answer: str) -> Iterator[Edit]:
    """Makes the switch return `answer` for those that it does not mention. Old trees have none."""
    for file in draft.source.place(place).files if names else ():
        for body in file.function_bodies(switch):
            code = file.code[body.start : body.end]
            new = sorted(name for name in names if not re.search(rf"\b{name}\b", code))
            if not new:
                continue
            draft.place(place)
            labels = "\n".join(f"  case Intrinsic::{name}:" for name in new)
            index = _LAST_PARAMETER.search(file.code, body.start - _LONGEST_HEAD, body.start)
            statement = f"return {answer.format(index=index and index[1])};"
            alike = [
                (case.value, file.site(case.value, case.offset))
                for group in file.label_groups
                if body.start < group.start < body.end and not group.why_unreadable
                for case in group.cases
                if case.body.code.split() == statement.split()
                and file.code_on(file.line_at(case.offset)).endswith(":")
            ]
            if alike:
                yield file.edit_lines(line_for(new[0], alike, file.path), 0, labels)
            elif index and (opening := _SWITCH.search(file.code, body.start, body.end)):
                line = file.line_at(opening.end())
                yield file.edit_lines(line, 0, f"{labels}\n    {statement}")
            else:
                raise CannotWriteError(f"We cannot find a place for it in `{switch}`.")
