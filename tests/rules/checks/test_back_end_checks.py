"""The tests of the two back ends against their lowerings and DXC."""

import pytest

from hlsl_check.model import Severity
from tests.support.checks import DIRECTX, SPIRV, drawn, with_ir_test
from tests.support.llvm import edited
from tests.support.rules import fixed

RULES = ("dxil-test-call", "spirv-test-instruction", "unchecked-operation")
SUM, USUM = "dx.wave.reduce.sum.i32(i32 1)", "dx.wave.reduce.usum.i32(i32 1)"


def wave_op(signed="i32 %x, i8 0, i8 0", unsigned="i32 %x, i8 0, i8 1"):
    call = "CHECK: call i32 @dx.op.waveActiveOp.i32(i32 119, {})".format
    return with_ir_test(f"{DIRECTX}/WaveActiveSum.ll", (SUM, call(signed)), (USUM, call(unsigned)))


def group_op(check="OpGroupNonUniformIAdd %[[#]] %[[#scope]] Reduce", scope=3):
    case = ("spv.wave.reduce.sum.i32(i32 1)", f"CHECK: %[[#]] = {check} %[[#]]")
    constant = f"CHECK-DAG: %[[#scope:]] = OpConstant %[[#]] {scope}"
    return with_ir_test(f"{SPIRV}/WaveActiveSum.ll", case, before=[constant])


def of_sum(head, **options):
    return drawn(head, *RULES, function="WaveActiveSum", **options)


@pytest.mark.parametrize(
    ("head", "words"),
    [
        (wave_op(signed="i32 %x, i8 1, i8 0"), "`WaveOpKind::Sum` (0). The test expects 1"),
        (wave_op(signed="i32 %x, i8 0, i8 1"), "`SignedOpKind::Signed` (0)"),
        (wave_op(unsigned="i32 %x, i8 0, i8 0"), "`SignedOpKind::Unsigned` (1)"),
    ],
)
def test_a_wrong_dxil_constant_is_mended(head, words):
    (found,) = of_sum(head)
    assert words in found.message
    assert fixed(head, [found]) == wave_op()


@pytest.mark.parametrize(
    "arguments", ["i32 {{.*}}, i8 0, i8 1", "{{.*}}, i8 1", "i32 7, i8 [[#K:]], i8 {{[01]}}"]
)
def test_an_open_dxil_argument_is_left_alone(arguments):
    assert of_sum(wave_op(unsigned=arguments)) == []


@pytest.mark.parametrize(
    ("check", "count"),
    [("call i1 @{{.*}}(", 1), ("@dx.op.isSpecialFloat", 0), ("@dx.op.{{.*}}(i32 8,", 0)],
)
def test_a_directx_test_names_the_op(check, count):
    head = with_ir_test(f"{DIRECTX}/isnan.ll", ("dx.isnan.f32(float 1.0)", f"CHECK: {check}"))
    assert [each.severity for each in drawn(head, *RULES)] == [Severity.ERROR] * count


def test_an_expansion_that_no_check_names_is_a_warning():
    head = with_ir_test(f"{DIRECTX}/any.ll", ("dx.any.f32(float 1.0)", "CHECK: ret"))
    assert [each.severity for each in drawn(head, *RULES, function="any")] == [Severity.WARNING]


def test_an_op_that_is_lowered_by_hand_is_held_against_the_test_too():
    case = ("ctpop.i32(i32 1)", "CHECK: @dx.op.unaryBits.i32(i32 32, i32 1)")
    (found,) = drawn(with_ir_test(f"{DIRECTX}/countbits.ll", case), *RULES, function="countbits")
    assert "opcode 31" in found.message


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize(
    ("head", "words"),
    [
        (group_op(scope=2), "scope `Subgroup` (3). The test expects `Workgroup` (2)"),
        (group_op("OpGroupNonUniformIAdd {{.*}} ExclusiveScan"), "group operation `Reduce`"),
        (group_op("{{.*}} Reduce"), "through `llvm.spv.wave.reduce.sum`, but no check"),
    ],
)
def test_a_wrong_spirv_check_is_one_error(head, words, diff_only):
    (found,) = of_sum(head, diff_only=diff_only)
    assert (found.severity, found.functions) == (Severity.ERROR, ("WaveActiveSum",))
    assert words in found.message


def test_a_siblings_instruction_is_mended():
    head = edited(group_op(), "hlsl-intrinsics/WaveActiveSum.ll", "IAdd", "IMul")
    (found,) = of_sum(head)
    assert "which is for `WaveActiveProduct`" in found.message
    assert fixed(head, [found]) == group_op()


def test_the_call_beside_a_check_tells_signed_from_unsigned():
    cases = [(f"spv.firstbit{sign}high.i32(i32 1)", "CHECK: OpExtInst FindUMsb") for sign in "su"]
    head = with_ir_test(f"{SPIRV}/firstbithigh.ll", *cases)
    (found,) = drawn(head, *RULES, function="firstbithigh")
    assert found.message.startswith("For signed integers, DXC lowers `firstbithigh` to `FindSMsb`")


@pytest.mark.parametrize(
    "head",
    [
        group_op(),
        group_op("OpGroupNonUniform{{IAdd|FAdd}} %[[#]] %[[#]] Reduce"),
        group_op("OpGroupNonUniformIAdd {{.*}} %[[#scope]]", scope=2),
        edited(group_op(), "hlsl-intrinsics/WaveActiveSum.ll", "  ret", "  ; CHECK: OpIMul\n  ret"),
        edited(
            group_op(),
            "hlsl-intrinsics/WaveActiveSum.ll",
            "  ret",
            "  ; CHECK: OpAny\n  call i1 @llvm.spv.any.f32(float 1.0)\n  ret",
        ),
        edited(
            group_op(),
            "hlsl-intrinsics/WaveActiveSum.ll",
            "define",
            "; RUN: llc %s | FileCheck %s --check-prefix=NONE\n; NONE-NOT: OpFAdd\ndefine",
        ),
        # The selector is what is wrong.
        edited(group_op(), "SPIRVInstructionSelector.cpp", "NonUniformIAdd", "NonUniformIMul"),
    ],
)
def test_spirv_look_alikes_draw_nothing(head):
    assert of_sum(head) == []


def test_a_group_operation_that_several_checks_repeat_is_one_comment():
    def expecting(operation):
        cases = [
            (
                f"spv.wave.reduce.sum.{call}",
                f"CHECK: OpGroupNonUniform{name} {{{{.*}}}} {operation}",
            )
            for call, name in (("i32(i32 1)", "IAdd"), ("f32(float 1.0)", "FAdd"))
        ]
        return with_ir_test(f"{SPIRV}/WaveActiveSum.ll", *cases, cases[0])

    (found,) = of_sum(expecting("InclusiveScan"))
    assert "`InclusiveScan` on 3 lines" in found.message
    assert fixed(expecting("InclusiveScan"), [found]) == expecting("Reduce")


@pytest.mark.parametrize(
    ("check", "code", "count"),
    [
        ("OpMemoryBarrier", "fence release", 0),
        ("OpMemoryBarrier", "; No fence here", 1),
        ("OpExtInst %[[#]] %[[#]] FaceForward", "%c = fcmp olt float 0.0, 1.0\n  select i1 %c", 0),
        ("OpExtInst %[[#]] %[[#]] Distance", "%d = fsub float 1.0, 2.0", 1),
    ],
)
def test_plain_ir_may_become_an_instruction(check, code, count):
    path = f"{SPIRV}/isnan.ll"
    head = with_ir_test(path, ("spv.isnan.f32(float 1.0)", "CHECK: OpIsNan", f"CHECK: {check}"))
    head[path] = head[path].replace("ret void", f"{code}\n  ret void")
    assert len(drawn(head, *RULES)) == count
