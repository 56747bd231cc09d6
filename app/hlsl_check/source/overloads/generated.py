"""The overloads that clang-tblgen makes from a record of `HLSLIntrinsics.td`."""

import re
from collections.abc import Sequence

from hlsl_check.model import Edit
from hlsl_check.reference.model import ShaderModel
from hlsl_check.source.file import SourceFile, Span
from hlsl_check.source.header import Declaration
from hlsl_check.source.overloads.model import FIRST_WITH_16_BIT, Overload, OverloadSet, Part
from hlsl_check.source.overloads.patterns import Pattern
from hlsl_check.source.overloads.table import TYPE_RECORDS, TableEntry, resolve
from hlsl_check.source.overloads.types import INTEGERS_16, TYPES_16, Sizes, Type
from hlsl_check.source.tablegen.records import Record

_FIELDS = {
    Part.RESULT: ("ReturnType", "Args", "VaryingTypes"),
    Part.PARAMETERS: ("Args", "VaryingVecSizes", "VaryingMatDims", "VaryingScalar"),
    Part.ELEMENTS: ("VaryingTypes", "Args"),
    Part.AVAILABILITY: ("Availability",),
    Part.CONVERGENCE: ("IsConvergent",),
}
# The table has records for 6.0 to 6.9.
_LAST_VERSION_RECORD = (6, 9)
# By the free sizes that `TableEntry` gives a long vector, and all matrices.
_CONDITIONS: dict[Sizes, tuple[str, ...]] = {("N",): ("N > 4",), ("R", "C"): ("R > 1 || C > 1",)}
_CLOSING_LINE = re.compile(r"\n[ \t]*\}\Z")


class GeneratedOverloads(OverloadSet):
    def __init__(self, file: SourceFile, declaration: Declaration, record: Record) -> None:
        super().__init__(file, declaration)
        self._record = record
        entry = TableEntry(record)
        self._variants = entry.variants
        version, is_convergent = entry.availability, bool(record.get("IsConvergent"))
        self.overloads = []
        for variant in self._variants:
            types = [resolve(each, variant) for each in (entry.result, *entry.arguments)]
            elements = {each.element for each in types if each}
            version_16 = (
                max(version or (0, 0), FIRST_WITH_16_BIT) if elements & TYPES_16 else version
            )
            is_guarded = bool(elements & INTEGERS_16)
            self.overloads.append(
                Overload(types[0], tuple(types[1:]), version, version_16, is_guarded, is_convergent)
            )
        self.patterns = list(map(_pattern, self.overloads, self._variants))

    def _spans(self, part: Part) -> list[Span | None]:
        assignments = map(self._record.assignment, _FIELDS[part])
        return [each and (each.start, each.end) for each in assignments]

    def with_results(self, results: Sequence[Type]) -> Edit | None:
        element, sizes = results[0][:2]
        name = next((key for key, value in TYPE_RECORDS.items() if value == element), "")
        candidates = {
            "Varying": self._variants,
            "VaryingElemType": [each and Type(each.element) for each in self._variants],
        }
        # Only the newest tables have records for the packed types.
        if name and ("Packed" not in name or name in self.file.code):
            candidates[name] = [Type(element)] * len(results)
            candidates[f"VaryingShape<{name}>"] = [
                each and Type(element, each.sizes) for each in self._variants
            ]
            if len(sizes) == 1:
                candidates[f"VectorType<{name}, {sizes[0]}>"] = [results[0]] * len(results)
        value = next((text for text, types in candidates.items() if types == list(results)), None)
        return self._set("ReturnType", value) if value else None

    def with_availability(self, version: ShaderModel | None) -> Edit | None:
        if version is None or version > _LAST_VERSION_RECORD:
            return None
        return self._set("Availability", f"SM{version[0]}_{version[1]}")

    def with_convergence(self) -> Edit | None:
        return self._set("IsConvergent", "1")

    def _set(self, field: str, value: str) -> Edit | None:
        if (assignment := self._record.assignment(field)) and assignment.expression:
            return self.file.edit(assignment.expression.start, assignment.expression.end, value)
        template = self._record.template
        assert template
        closing = _CLOSING_LINE.search(self.file.code, template.start, template.end)
        if closing is None:
            return None
        return self.file.edit(
            closing.start() + 1, closing.start() + 1, f"  let {field} = {value};\n"
        )


def _pattern(overload: Overload, variant: Type | None) -> Pattern:
    if variant is None or variant.sizes not in _CONDITIONS:
        return Pattern(overload.result, overload.parameters)
    names = tuple(map(str, variant.sizes))
    return Pattern(overload.result, overload.parameters, names, _CONDITIONS[variant.sizes])
