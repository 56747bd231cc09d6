"""An intrinsic that becomes a wave or quad op sets the wave shader flag.

The validator works out a shader's flags from its ops, and rejects a shader that declares others.
LLVM sets the flag from a list of intrinsics in `DXILShaderFlags.cpp`, which no checklist mentions.

Bad:

```diff llvm/lib/Target/DirectX/DXILShaderFlags.cpp
-  case Intrinsic::dx_wave_reduce_usum:
+  // case Intrinsic::dx_wave_reduce_usum:
```

Good:

```diff llvm/lib/Target/DirectX/DXILShaderFlags.cpp
   case Intrinsic::dx_wave_reduce_usum:
```
"""

from collections.abc import Iterator

from hlsl_check.expected.intrinsic import is_wave
from hlsl_check.model import Severity
from hlsl_check.rules.back_end._intrinsics import owned_intrinsics
from hlsl_check.rules.back_end._lists import find_list
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.target import Target

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    wave_list = find_list(context, "dx-shader-flags", "checkWaveOps")
    if wave_list is None:
        return
    for owned in owned_intrinsics(context, Target.DIRECTX):
        use = owned.use
        facts = owned.chain.facts
        if not (use.definition and facts and is_wave(facts) and wave_list.lacks(use.name)):
            continue
        # Flags are gathered after expansion, when an expanded intrinsic is gone.
        if use.lowering.ops and (site := wave_list.blame(context, use)):
            yield Problem(
                site,
                f"`int_{use.name}` is absent from the wave shader flag, which DXC sets for every "
                f"shader that calls `{owned.chain.name}`. {wave_list.advice(use.name)}",
                topic=use.name,
                related=(wave_list.site,),
            )
