"""Each function's own target intrinsics, with the calls that codegen builds of them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hlsl_check.expected.ops import own_ops
from hlsl_check.model import StepId
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, LinkName, Problem, shared
from hlsl_check.rules.operands._builtins import OwnBuiltin, own_builtins
from hlsl_check.rules.sharing import judged_as, reached_intrinsics
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.op_table import OpMapping
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.intrinsic_calls import IntrinsicCall


class OwnIntrinsic(NamedTuple):
    chain: Chain
    target: Target
    definition: Intrinsic
    results: list[Record]
    parameters: list[Record]
    calls: list[tuple[OwnBuiltin, IntrinsicCall]]
    # Whether we see that no codegen emits it.
    awaits_codegen: bool

    @property
    def title(self) -> str:
        return f"`{self.definition.record.name}`"

    def problem(self, message: str) -> Problem:
        step = StepId.DX_INTRINSIC if self.target is Target.DIRECTX else StepId.SPV_INTRINSIC
        site = self.definition.site
        return Problem(site, message, self.definition.name, link=LinkName(step, site.symbol))


@shared
def own_intrinsics(context: Context) -> list[OwnIntrinsic]:
    builtins: dict[str | None, list[OwnBuiltin]] = {}
    for builtin in own_builtins(context):
        builtins.setdefault(judged_as(builtin.chain), []).append(builtin)
    found = []
    for chain, target, use in reached_intrinsics(context, *Target):
        signature = use.definition and _signature(use.definition)
        if not (use.definition and signature):
            continue
        calls = [
            (builtin, call)
            for builtin in builtins.get(judged_as(chain), ())
            for call in builtin.calls.get(target, ())
            if use.name in call.intrinsics
        ]
        # An OpenCL intrinsic may only happen to have the name of a function.
        is_hlsl = target is Target.DIRECTX or bool(chain.front_end.declarations)
        awaits = is_hlsl and not (use.is_emitted or chain.routes[target].doubt)
        found.append(OwnIntrinsic(chain, target, use.definition, *signature, calls, awaits))
    return found


def ops_of(context: Context, intrinsic: OwnIntrinsic) -> Iterator[tuple[OpMapping, DxilOp]]:
    """The function's ops that get the intrinsic's operands as they are, with no C++ between."""
    name, facts = intrinsic.definition.name, intrinsic.chain.facts
    if facts is None or context.source.place("dx-lowering").cases(name):
        return
    for mapping in context.source.ops.mappings(name):
        yield from ((mapping, op) for op in own_ops(facts) if op.opcode == mapping.op.opcode)


def _signature(definition: Intrinsic) -> tuple[list[Record], list[Record]] | None:
    with suppress(UnreadableError):
        signature = definition.signature
        if signature and all(each.name != "llvm_vararg_ty" for each in signature[1]):
            return signature[:2]
    return None
