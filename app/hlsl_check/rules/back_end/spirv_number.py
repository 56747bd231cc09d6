"""A SPIR-V instruction, built-in or capability has the number that the SPIR-V grammar gives it.

Tests read the assembly, which shows names, so they pass whatever the number. Only the binary is
wrong, and `spirv-val` does not run on every machine.

Bad:

```tablegen llvm/lib/Target/SPIRV/SPIRVInstrInfo.td
def OpGroupNonUniformQuadSwap
    : Op<365, (outs ID:$res), (ins TYPE:$ty, ID:$scope, ID:$val, ID:$direction),
         "$res = OpGroupNonUniformQuadSwap $ty $scope $val $direction">;
```

Good:

```tablegen llvm/lib/Target/SPIRV/SPIRVInstrInfo.td
def OpGroupNonUniformQuadSwap
    : Op<366, (outs ID:$res), (ins TYPE:$ty, ID:$scope, ID:$val, ID:$direction),
         "$res = OpGroupNonUniformQuadSwap $ty $scope $val $direction">;
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.back_end._spirv import changed_definitions, concerns_hlsl, on_instruction
from hlsl_check.rules.context import Context, Problem

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    for definition, entry in changed_definitions(context):
        number = definition.number
        if number.value != entry.number and concerns_hlsl(context, definition.name):
            yield Problem(
                definition.site_of(number),
                f"The {definition.kind} `{definition.name}` is number {entry.number} in the "
                f"SPIR-V grammar, not {number.value}.",
                topic=f"{definition.kind} {definition.name}",
                edits=(definition.file.edit(number.start, number.end, str(entry.number)),),
                link=on_instruction(definition.name),
            )
