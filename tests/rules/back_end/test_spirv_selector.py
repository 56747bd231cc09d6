"""The rules that compare the SPIR-V selector with what DXC emits."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity, StepId
from hlsl_check.review import audit, status
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import edited, files_of, small_llvm, without_function
from tests.support.rules import assert_suggestions_work, findings

RULES = (
    "spirv-instruction",
    "spirv-constant",
    "spirv-operands",
    "spirv-fall-through",
    "spirv-width",
)
SELECTOR = "SPIRVInstructionSelector.cpp"
TREE = small_llvm()

SUM = "return selectWaveReduce(Out, I, SPIRV::OpGroupNonUniformIAdd);"
ISNAN = "return selectUnOp(Out, I, SPIRV::OpIsNan);"
LOWEST = "return selectExtInst(Out, I, GL::FindILsb);"
SIGNED_HIGHEST = "return selectExtInst(Out, I, GL::FindSMsb);"
UNSIGNED_HIGHEST = "return selectExtInst(Out, I, GL::FindUMsb);"
COUNT = "return selectUnOp(Out, I, SPIRV::OpBitCount);"
SCOPE = "\n      .addUse(GR.getOrCreateConstInt(SPIRV::Scope::Subgroup, I))"
OPERATION = "\n      .addImm(SPIRV::GroupOperation::Reduce)"


def changed(old, new, helper="", files=TREE):
    files = edited(files, SELECTOR, old, new)
    return edited(files, SELECTOR, "static ", f"{helper}\nstatic ") if helper else files


def review(head, base=TREE, **options):
    return findings(base, head, *RULES, **options)


def only(head, rule, function, **options):
    (found,) = review(head, **options)
    assert (found.rule, found.functions) == (rule, (function,))
    assert f"`{function}`" in found.message
    return found


def line_of(found, files):
    return files[found.path].split("\n")[found.line - 1]


@pytest.mark.parametrize(
    ("old", "new", "function", "words"),
    [
        ("GL::FindILsb", "GL::FindUMsb", "firstbitlow", "`FindUMsb` for `firstbithigh`"),
        ("GL::Sin", "GL::Sinh", "sin", "selects `Sinh`, but DXC emits `Sin`"),
        ("CL::sin, GL::Sin", "CL::sin", "sin", "only an OpenCL instruction"),
        ("SPIRV::OpAny", "SPIRV::OpAll", "any", "but DXC emits `OpAny`"),
        ("UniformIAdd", "UniformLogicalOr", "WaveActiveSum", "for integer operands"),
        ("UniformFAdd", "UniformFMul", "WaveActiveSum", "for float operands"),
        ("GL::FindUMsb", "GL::FindSMsb", "firstbithigh", "`FindSMsb` for unsigned operands"),
        (f"    {ISNAN}\n", "", "isnan", "falls through to that of `spv_unpack_s8s32`"),
    ],
)
def test_a_wrong_instruction(old, new, function, words):
    assert words in only(changed(old, new), "spirv-instruction", function).message


def test_it_is_found_in_a_new_function_in_a_diff_in_an_audit_and_in_status():
    head = changed("GL::FindILsb", "GL::FindUMsb")
    only(head, "spirv-instruction", "firstbitlow", base=without_function(TREE, "firstbitlow"))
    only(head, "spirv-instruction", "firstbitlow", diff_only=True)
    analysis = Analysis(MemoryTree(head))
    assert [each.rule for each in audit(analysis).findings if each.rule in RULES] == [RULES[0]]
    (progress,) = status(analysis, ["firstbitlow"]).intrinsics
    assert [each.id for each in progress.steps if each.state == "wrong"] == [StepId.SPV_LOWERING]
    assert assert_suggestions_work(TREE, head, "spirv-instruction") == TREE


def test_a_change_that_leaves_the_fault_alone_draws_nothing():
    base = changed("Reduce)", "ExclusiveScan)")
    assert (
        review(changed("      .add(inputOf(I));", "      .add(valueOf(I));", files=base), base)
        == []
    )


def test_two_variants_that_are_swapped_draw_one_comment():
    head = changed("GL::FindUMsb", "GL::Kept")
    head = changed("GL::Kept", "GL::FindSMsb", files=changed("FindSMsb", "FindUMsb", files=head))
    found = only(head, "spirv-instruction", "firstbithigh")
    assert "for signed operands" in found.message
    assert "for unsigned operands" in found.message


HELPERS = {
    "argument": (
        "return selectHigh(Out, I, /*IsSigned=*/{});",
        """bool S::selectHigh(Register Out, MachineInstr &I, bool IsSigned) const {
  const auto Number = IsSigned ? GL::FindSMsb : GL::FindUMsb;
  return selectExtInst(Out, I, Number);
}""",
    ),
    "template": (
        "return selectHigh<{}>(Out, I);",
        """template <bool Signed>
bool S::selectHigh(Register Out, MachineInstr &I) const {
  unsigned Number;
  if (!Signed) {
    Number = GL::FindUMsb;
  } else
    Number = GL::FindSMsb;
  return selectExtInst(Out, I, Number);
}""",
    ),
    "lambda": (
        """return selectPicked(Out, I, {}, [&](bool Sign) {{
      if (Sign)
        return GL::FindSMsb;
      return GL::FindUMsb;
    }});""",
        """template <typename Fn>
bool S::selectPicked(Register Out, MachineInstr &I, bool IsSigned, Fn &&Pick) const {
  return selectExtInst(Out, I, Pick(IsSigned));
}""",
    ),
}


@pytest.mark.parametrize(("call", "helper"), HELPERS.values(), ids=HELPERS)
def test_a_flag_is_followed_to_the_instruction(call, helper):
    right = changed(UNSIGNED_HIGHEST, call.format("false"), helper)
    right = changed(SIGNED_HIGHEST, call.format("true"), files=right)
    assert review(right) == []
    wrong = changed(call.format("false"), call.format("true"), files=right)
    found = only(wrong, "spirv-instruction", "firstbithigh", base=right)
    assert "true" in line_of(found, wrong)


def test_an_absent_variant_counts_only_if_an_overload_needs_it():
    head = changed("    Op = SPIRV::OpGroupNonUniformFAdd;", "    note(I);")
    assert "float operands" in only(head, "spirv-instruction", "WaveActiveSum").message
    declared = '_sum"> {\n  let VaryingTypes = '
    table = "HLSLIntrinsics.td"
    assert review(edited(head, table, f"{declared}AllNumericTypes", f"{declared}AllIntTypes")) == []


@pytest.mark.parametrize(
    ("old", "new", "helper"),
    [
        # A formula.
        (ISNAN, "return selectTwice(Out, I, SPIRV::OpFUnordNotEqual);", ""),
        (
            LOWEST,
            "selectUnOp(Low, I, SPIRV::OpNot); return selectUnOp(Out, I, SPIRV::OpBitCount);",
            "",
        ),
        # What DXC emits under another option.
        ("SPIRV::OpKill", "SPIRV::OpDemoteToHelperInvocation", ""),
        # C++ that is beyond us.
        ("SPIRV::OpIsNan", "OpcodeTable[Kind]", ""),
        ("CL::sin, GL::Sin", "CL::sin, numberOf(I)", ""),
        ("SPIRV::OpIsNan", "isOdd(I) ? SPIRV::OpIsInf : SPIRV::OpIsNan", ""),
        (
            ISNAN,
            "{ unsigned Op = SPIRV::OpIsInf; pick(Op); return selectUnOp(Out, I, Op); }",
            "static void pick(unsigned &Op) {\n  Op = lookUp();\n}",
        ),
        ("SPIRV::Scope::Subgroup", "scopeOf(I)", ""),
        ("SPIRV::Scope::Subgroup", "3", ""),
    ],
)
def test_another_route_draws_nothing(old, new, helper):
    assert review(changed(old, new, helper)) == []


def test_a_link_to_a_sibling_is_not_the_selectors_fault():
    getter = "RT.getFirstBitLowIntrinsic()"
    head = edited(TREE, "CGHLSLBuiltins.cpp", getter, "Intrinsic::spv_firstbituhigh")
    assert [f for f in audit(Analysis(MemoryTree(head))).findings if f.rule in RULES] == []


def test_a_siblings_instruction_on_one_path_is_a_warning():
    new = f"if (isVector(I))\n      return selectExtInst(Out, I, GL::FindUMsb);\n    {LOWEST}"
    assert (
        only(changed(LOWEST, new), "spirv-instruction", "firstbitlow").severity is Severity.WARNING
    )


def test_a_wrong_built_in():
    head = edited(TREE, "SPIRVBuiltins.td", "SubgroupLocalInvocationId", "SubgroupId")
    assert "loads `SubgroupId`" in only(head, "spirv-instruction", "WaveGetLaneIndex").message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Scope::Subgroup", "Scope::Workgroup", "`Workgroup` as the execution scope"),
        ("SPIRV::Scope::Subgroup", "2", "DXC passes `Subgroup` (3)"),
        ("GroupOperation::Reduce", "GroupOperation::InclusiveScan", "DXC passes `Reduce`"),
    ],
)
def test_a_wrong_constant(old, new, words):
    head = changed(old, new)
    assert words in only(head, "spirv-constant", "WaveActiveSum").message
    assert_suggestions_work(TREE, head, "spirv-constant")


def with_barrier(scope, semantics):
    case = f"""  case Intrinsic::spv_group_memory_barrier: {{
    unsigned Semantics = SPIRV::MemorySemantics::AcquireRelease;
    Semantics |= SPIRV::MemorySemantics::{semantics};
    auto [Scope, IsBuilt] = buildI32Constant(SPIRV::Scope::{scope}, I);
    auto MIB = BuildMI(BB, I, DL, TII.get(SPIRV::OpMemoryBarrier));
    MIB.addUse(Scope).addUse(buildI32Constant(Semantics, I).first);
    return true;
  }}
"""
    return changed("  case Intrinsic::spv_isnan:", f"{case}  case Intrinsic::spv_isnan:")


def test_a_barrier_that_is_too_weak_is_an_error_and_one_too_strong_a_warning():
    assert review(with_barrier("Workgroup", "WorkgroupMemory")) == []
    weak = only(with_barrier("Workgroup", "ImageMemory"), "spirv-constant", "GroupMemoryBarrier")
    strong = only(with_barrier("Device", "WorkgroupMemory"), "spirv-constant", "GroupMemoryBarrier")
    assert (weak.severity, strong.severity) == (Severity.ERROR, Severity.WARNING)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (SCOPE, "", "leaves out the operand `Execution`"),
        (OPERATION, "", "leaves out the operand `Operation`"),
        (OPERATION, f"{OPERATION}.addUse(Size)", "too many operands"),
    ],
)
def test_an_operand_too_few_or_too_many(old, new, words):
    assert words in only(changed(old, new), "spirv-operands", "WaveActiveSum").message


FORWARDS = """bool S::selectWave(Register Out, MachineInstr &I) const {
  bool IsFloat = GR.isScalarOrVectorOfType(Out, SPIRV::OpTypeFloat);
  unsigned Op = IsFloat ? SPIRV::OpGroupNonUniformFAdd : SPIRV::OpGroupNonUniformIAdd;
  auto MIB = BuildMI(BB, I, DL, TII.get(Op)).addDef(Out).addUse(GR.getSPIRVTypeID(Type));
  MIB.addUse(GR.getOrCreateConstInt(SPIRV::Scope::Subgroup, I));
  %s
  for (unsigned J = 2; J < I.getNumOperands(); J++)
    MIB.addUse(I.getOperand(J).getReg());
  return MIB.constrainAllUses(TII, TRI, RBI);
}"""


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("", 1),
        ("MIB.addImm(SPIRV::GroupOperation::Reduce);", 0),
        ("if (needsOne(I)) MIB.addImm(0);", 0),
        ("addOperation(MIB);", 0),
    ],
)
def test_operands_are_counted_through_a_loop_unless_some_are_hidden(line, count):
    head = changed(SUM, "return selectWave(Out, I);", FORWARDS % line)
    assert [each.rule for each in review(head)] == ["spirv-operands"] * count


def test_a_fault_in_a_shared_helper_is_one_comment_and_makes_each_function_wrong():
    head = changed(".add(typeOf(Out)).add(inputOf(I));", ".add(typeOf(Out));")
    (found,) = review(head)
    assert {"any", "isnan", "countbits"} <= set(found.functions)
    progress = status(Analysis(MemoryTree(head)), ["any", "isnan"]).intrinsics
    assert [any(step.state == "wrong" for step in each.steps) for each in progress] == [True, True]


@pytest.mark.parametrize(
    "body",
    [
        ISNAN.removeprefix("return "),
        f"{{ if (isEasy(I)) {ISNAN} }}",
    ],
)
def test_a_case_that_runs_on(body):
    found = only(changed(ISNAN, body), "spirv-fall-through", "isnan")
    assert "`case spv_unpack_s8s16`" in found.message


@pytest.mark.parametrize(
    "body",
    [
        f'if (isEasy(I)) {ISNAN} report_fatal_error("hard");',
        f"if (isEasy(I)) {{ {ISNAN} }} else {{ {ISNAN} }}",
        f"switch (kindOf(I)) {{ case 1: {ISNAN} default: {ISNAN} }}",
    ],
)
def test_a_case_that_always_leaves_does_not(body):
    assert review(changed(ISNAN, body)) == []


def test_a_diff_alone_shows_only_what_the_case_hands_to_its_helper():
    base = without_function(TREE, "isnan", "WaveActiveSum")
    assert review(TREE, base, diff_only=True) == []
    only(changed("OpIsNan", "OpIsInf"), "spirv-instruction", "isnan", base=base, diff_only=True)


@pytest.mark.parametrize(
    "code",
    [
        "MIB" + ".addImm(0)" * 2000 + ";",
        "unsigned Op = 1;" + "Op |= Op;" * 2000 + "if (Op) note();",
        "again(I);",
        "f(" + " " * 100_000 + ").g;",
    ],
    ids=["chain", "flags", "recursion", "space"],
)
def test_code_of_absurd_size_draws_nothing(code):
    helper = "bool S::again(MachineInstr &I) const {\n  return again(I) && again(I);\n}"
    assert review(changed(ISNAN, f"{code}\n    {ISNAN}", helper)) == []


def with_wide_countbits(files=TREE):
    declared = 'popcount(p0);";\n  let VaryingTypes = [UIntTy'
    return edited(files, "HLSLIntrinsics.td", declared, f"{declared}, UInt16Ty, UInt64Ty")


def test_a_width_that_vulkan_refuses_is_reported_where_it_is_added():
    found = only(with_wide_countbits(), "spirv-width", "countbits")
    assert "16-bit and 64-bit operands straight to `OpBitCount`" in found.message
    assert found.path.endswith("HLSLIntrinsics.td")


def test_each_width_takes_its_own_path():
    by_width = f"""switch (GR.getScalarOrVectorBitWidth(inputOf(I))) {{
    case 16:
      selectUnOp(Wide, I, SPIRV::OpUConvert);
      {COUNT}
    default:
      {COUNT}
    }}"""
    found = only(with_wide_countbits(changed(COUNT, by_width)), "spirv-width", "countbits")
    assert "sends 64-bit operands" in found.message


def test_a_conversion_in_the_header_or_the_legalizer_is_as_good():
    head = with_wide_countbits()
    assert review(edited(head, "HLSLIntrinsics.td", "popcount(p0)", "popcount((uint)p0)")) == []
    rule = "void f() { getActionDefinitionsBuilder(G_CTPOP).clampScalar(0, s32, s32); }\n"
    assert review(head | {"llvm/lib/Target/SPIRV/SPIRVLegalizerInfo.cpp": rule}) == []


def test_the_defects_of_llvm_22(llvm_22):
    """`spirv-val` refuses what `llc-22` makes of each."""
    found = audit(Analysis(MemoryTree(files_of(llvm_22)))).findings
    assert {(each.rule, *each.functions) for each in found if each.rule in RULES} == {
        ("spirv-width", "countbits"),
        ("spirv-width", "reversebits"),
        ("spirv-operands", "dot4add_i8packed", "dot4add_u8packed"),
        ("spirv-constant", "GroupMemoryBarrierWithGroupSync"),
    }


def test_another_route_to_the_same_result_is_left_alone():
    every = "return selectUnOp(Out, I, SPIRV::OpAll);"
    any_ = every.replace("OpAll", "OpAny")
    assert review(changed(any_, f"selectUnOp(Not, I, SPIRV::OpLogicalNot);\n    {every}")) == []
    only(changed(any_, every), "spirv-instruction", "any")


@pytest.mark.parametrize(
    ("name", "body", "count"),
    [
        ("quad_read_across_x", "return selectUnOp(Out, I, SPIRV::OpGroupNonUniformShuffleXor);", 0),
        ("quad_read_across_x", "return selectUnOp(Out, I, SPIRV::OpGroupNonUniformShuffle);", 1),
        ("fwidth", "selectUnOp(X, I, SPIRV::OpDPdx);\nreturn selectUnOp(Y, I, SPIRV::OpDPdy);", 0),
        ("fwidth", "return selectUnOp(Out, I, SPIRV::OpDPdx);", 1),
    ],
)
def test_a_formula_needs_all_its_instructions(name, body, count):
    label, record = "  case Intrinsic::spv_wave_reduce_sum:", "  def int_spv_isnan"
    types = "DefaultAttrsIntrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem]>"
    head = edited(TREE, "IntrinsicsSPIRV.td", record, f"  def int_spv_{name} : {types};\n{record}")
    head = changed(label, f"  case Intrinsic::spv_{name}:\n    {body}\n{label}", files=head)
    assert len(findings(TREE, head, "spirv-instruction")) == count


@pytest.mark.parametrize(
    ("helper", "count"),
    [
        ("[[noreturn]] static void giveUp(MachineInstr &I) {\n  stop(I);\n}", 0),
        ("LLVM_ATTRIBUTE_NORETURN void giveUp(MachineInstr &I);", 0),
        ('static void giveUp(MachineInstr &I) {\n  report_fatal_error("no");\n}', 0),
        ("static void giveUp(MachineInstr &I) {\n  log(I);\n}", 1),
    ],
)
def test_a_call_that_never_returns_ends_a_case(helper, count):
    head = changed(ISNAN, f"if (fits(I))\n      {ISNAN}\n    giveUp(I);", helper)
    assert len(findings(TREE, head, "spirv-fall-through")) == count
    end = "wantChoice(Call);"
    sema = edited(
        TREE, "SemaHLSL.cpp", "return SemaRef.checkArgCount(Call, 3) ||", "if (ok())\nreturn"
    )
    sema = edited(sema, "SemaHLSL.cpp", end, f"{end}\n    giveUp(I);")
    sema = edited(sema, "SemaHLSL.cpp", "bool SemaHLSL::", f"{helper}\nbool SemaHLSL::")
    assert len(findings(TREE, sema, "sema-fall-through")) == count


def test_the_name_tells_of_a_helper_that_a_diff_does_not_show():
    head = changed(ISNAN, f"if (fits(I))\n      {ISNAN}\n    reportUnsupported(I);")
    assert review(head, diff_only=True) == []
