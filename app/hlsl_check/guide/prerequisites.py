"""What a tree must gain before a function or a method can work, and which steps wait for it."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.analysis import Analysis
from hlsl_check.expected.ops import all_ops, own_ops
from hlsl_check.expected.signatures import special_types
from hlsl_check.expected.spirv import SpirvVariant, owed_variants
from hlsl_check.guide.record import has_signatures
from hlsl_check.model import StepId
from hlsl_check.reference import dxil_names as names
from hlsl_check.reference.methods import method_overloads
from hlsl_check.reference.model import DxilOp
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.place import Place
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import file_name, listed

# Types that `OverloadTy` would stand in for, though the back end cannot build them.
_UNBUILT = {
    "$vec4": "the structs of four values that it returns (`dx.types.fouri32`, `dx.types.fouri16`)",
    "$vec9": "the vector of nine values that it returns",
    "$udt": "the user's struct that it takes",
}


class Blocker(NamedTuple):
    # What the tree lacks, and what comes first.
    text: str
    # The step whose code cannot work yet, and the test of that.
    steps: tuple[StepId, ...]

    @property
    def obstacle(self) -> str:
        return f"{self.text} The steps {listed(self.steps)} wait for that."


def blockers(analysis: Analysis, subject: Subject) -> list[Blocker]:
    """Only what we can see to be absent, and only for steps that are left."""
    source, facts = analysis.source, subject.facts
    if facts is None:
        return []

    def is_left(step: StepId) -> bool:
        return not analysis.verdict(subject, step).state.is_settled

    found: list[Blocker] = []
    if is_left(StepId.HEADER) and not analysis.chain(subject).is_declared:
        steps = (StepId.HEADER, StepId.CODEGEN_TEST)
        found += [Blocker(text, steps) for text in _lacking_hlsl_types(source, subject)]
    if is_left(StepId.DXIL_OP):
        steps = (StepId.DXIL_OP, StepId.DX_TEST)
        for op in (subject.is_method and own_ops(facts)) or all_ops(facts):
            records = source.ops.numbered(op.opcode)
            if op not in map(analysis.op_identifier.op_of, records):
                found += [Blocker(text, steps) for text in why_no_record(source, op)]
    if is_left(StepId.SPV_LOWERING):
        steps = (StepId.SPV_LOWERING, StepId.SPV_TEST)
        for variant in owed_variants(facts.name):
            found += [Blocker(text, steps) for text in _lacking_for_spirv(analysis, variant)]
    return list(dict.fromkeys(found))


def why_no_record(source: LlvmSource, op: DxilOp) -> Iterator[str]:
    """Each reason why a new record for the op could not work."""
    if source.place("dxil-ops").doubt:
        return
    for holder in source.ops.numbered(op.opcode):
        yield f"`{holder.name}` has the opcode {op.opcode} by mistake; give it DXC's number first."
    if op.opcode >= 2**31 and all(each.opcode < 2**31 for each in source.ops.entries):
        yield (
            f"`{op.name}` is the first of DXC's experimental ops here, and TableGen prints its "
            "opcode as a negative number. First make it print one that `dxil::OpCode` can hold."
        )
    for dxc_type in dict.fromkeys([op.result, *op.arguments, *["$udt"] * (op.overloads == "u")]):
        is_unbuilt = dxc_type in _UNBUILT or (
            names.is_struct(dxc_type) and not has_signatures(source)
        )
        spellings = [names.type_name(dxc_type)]
        if spellings == [names.OVERLOAD] and names.is_struct(dxc_type):
            # `OverloadTy` is a struct only through overloads such as `ResRetFloatTy`.
            spellings = [name for each in names.overload_history(op).values() for name in each]
        absent = list(filter(source.lacks_dxil_name, spellings)) if has_signatures(source) else []
        if is_unbuilt or absent:
            what = _UNBUILT.get(dxc_type, names.type_prose(dxc_type))
            yield (
                f"This tree lacks a type that `{op.name}` needs, for {what}. First define "
                f"{listed(absent) or 'one'} in `DXIL.td`, and build it in `DXILOpBuilder.cpp`."
            )


def _lacking_hlsl_types(source: LlvmSource, subject: Subject) -> Iterator[str]:
    """Those of its first overload, and a method's own."""
    # Any one type of a list will do.
    needs = [[name] for name in special_types(str(subject))]
    if subject.is_method:
        needs.append([subject.type_name or ""])
    for overload in method_overloads(str(subject))[:1]:
        needs += [sorted(each.object_types) for each in overload.parameters if each.object_types]
    home = source.place("sema-declarations").home
    for types in needs:
        if all(_lacks_hlsl_type(source, name, subject.is_method) for name in types):
            yield (
                f"This tree lacks the type {listed(types, 'or')}. "
                f"First declare it in a header or in `{file_name(home)}`."
            )


def _lacks_hlsl_type(source: LlvmSource, name: str, is_for_method: bool) -> bool:
    word, methods = name.rpartition("::")[2], source.methods
    if source.header_doubt or any(any(file.mentions(word)) for file in source.headers):
        return False
    if is_for_method:
        return name not in methods.types and not methods.doubt_about(name)
    # Running Sema's set-up is slow, and nothing else in a function's guide needs it.
    is_named = any(file.find_string(word) is not None for file in methods.files)
    return not (is_named or source.place("sema-declarations").doubt)


def _lacking_for_spirv(analysis: Analysis, variant: SpirvVariant) -> Iterator[str]:
    """The back end has had all of GLSL.std.450 from the start."""
    entry, operands = variant.entry, analysis.source.place("spv-operands")
    place = operands if variant.is_built_in else analysis.source.place("spv-instructions")
    if not variant.is_glsl and _lacks(place, entry.name, *entry.aliases):
        kind = "built-in" if variant.is_built_in else "instruction"
        yield (
            f"This tree lacks the SPIR-V {kind} `{entry.name}`. "
            f"First define it in `{file_name(place.home)}`, with the number {entry.number}."
        )
    # Any one of them enables it.
    spellings = variant.capability_spellings
    defined = [name for name in spellings if not _lacks(operands, name)]
    if spellings and all(map(analysis.capabilities.lacks, defined)):
        define = "" if defined else f"define it in `{file_name(operands.home)}`, and "
        yield (
            f"This tree does not offer Vulkan the SPIR-V capability "
            f"{listed(entry.capabilities, 'or')}. First {define}make it available in "
            f"`{file_name(analysis.source.place('spv-requirements').home)}`."
        )


def _lacks(place: Place, *spellings: str) -> bool:
    """`Place.doubt` would evaluate the TableGen, which is slow."""
    is_named = any(any(file.mentions(name)) for file in place.files for name in spellings)
    return bool(place.files) and place.is_in_sight and not is_named
