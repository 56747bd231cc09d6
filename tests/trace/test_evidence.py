"""A step is settled only by what the source shows that it does."""

import re

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.config import Config
from hlsl_check.model import Directives, Severity, Waiver
from hlsl_check.review import audit, review, status
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import record_in, with_text
from tests.support.llvm import change_between, edited, without_function
from tests.trace.test_steps import LLVM, row, steps

CODEGEN, SEMA = "CGHLSLBuiltins.cpp", "SemaHLSL.cpp"
SELECTOR, EXPANSION = "SPIRVInstructionSelector.cpp", "DXILIntrinsicExpansion.cpp"
EMITS = "return emitOne(*this, E, RT.getFirstBitLowIntrinsic());"
SELECTS = "return selectExtInst(Out, I, GL::FindILsb);"
LABEL = "case Builtin::BI__builtin_hlsl_elementwise_firstbitlow:"
BARE = without_function(LLVM, "firstbitlow")
NO_BACK_END = BARE | {path: text for path, text in LLVM.items() if path.startswith("clang/")}

STUBS = [
    "return llvm::PoisonValue::get(ConvertType(E->getType()));",
    "return UndefValue::get(Int32Ty);",
    "return Constant::getNullValue(Int32Ty);",
    "return EmitScalarExpr(E->getArg(0));",
    "Value *X = EmitScalarExpr(E->getArg(0)); return X;",
    'CGM.ErrorUnsupported(E, "firstbitlow"); return PoisonValue::get(Int32Ty);',
    "Intrinsic::ID ID = RT.getFirstBitLowIntrinsic(); return nullptr;",
    f"return nullptr; {EMITS}",
    f"if (false) {EMITS} break;",
]


def with_helper(files, file, helper):
    return edited(files, file, "static ", f"{helper}\nstatic ")


@pytest.mark.parametrize("stub", STUBS)
def test_codegen_that_is_a_stub_is_not_plain_ir(stub):
    assert row(edited(NO_BACK_END, CODEGEN, EMITS, stub), "firstbitlow") == "+++~++ xxx xxx"
    assert row(edited(LLVM, CODEGEN, EMITS, stub), "firstbitlow") == "+++~++ +++ +++"


def test_a_stub_is_no_codegen_even_where_dxc_has_no_op():
    call = "Builder.CreateFDiv(ConstantFP::get(Operand->getType(), 1.0), Operand)"
    assert row(edited(LLVM, CODEGEN, call, "Operand"), "rcp") == "+++~++ xxx xxx"


def test_plain_ir_cannot_stand_in_for_an_op_of_the_functions_own():
    plain = "return Builder.CreateNeg(EmitScalarExpr(E->getArg(0)));"
    files = edited(NO_BACK_END, CODEGEN, EMITS, plain)
    assert row(files, "firstbitlow") == "++++++ xxx ---"
    assert "cannot stand in for `FirstbitLo` (32)" in steps(files, "firstbitlow")["dxil-op"].reason


def test_no_plain_ir_can_work_across_a_wave():
    call = "emitOne(*this, E, getSumIntrinsic(CGM.getTriple().getArch(), Type))"
    files = edited(LLVM, CODEGEN, call, "Builder.CreateNeg(EmitScalarExpr(E->getArg(0)))")
    assert row(files, "WaveActiveSum") == "++++++ xx+ xx+"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return p0;", "~"),
        ("return 0;", "~"),
        ("return 0.0f;", "~"),
        (" ", "~"),
        ("return -p0;", "+"),
    ],
)
def test_a_body_in_the_header_has_to_compute_something(body, expected):
    files = edited(LLVM, "HLSLIntrinsics.td", "return p0 * 57.29578;", body)
    assert row(files, "degrees")[1] == expected


@pytest.mark.parametrize(
    ("call", "target"),
    [
        ("__builtin_spirv_ddx(Value)", "SPIR-V"),
        ("__builtin_hlsl_elementwise_ddx_coarse(Value)", "DirectX"),
    ],
)
def test_a_helper_in_the_header_has_to_compute_something_on_each_target(call, target):
    header = steps(edited(LLVM, "hlsl_intrinsic_helpers.h", call, "Value"), "ddx")["header"]
    assert header.state == "partial"
    assert header.reason == f"The body of `ddx_impl` computes nothing for {target}."


@pytest.mark.parametrize(
    ("file", "old", "new", "column"),
    [
        (CODEGEN, EMITS, "ID = RT.getFirstBitLowIntrinsic(); break;", 3),
        (SELECTOR, SELECTS, "Number = GL::FindILsb; break;", 12),
        (SELECTOR, SELECTS, "return GL::FindILsb;", 12),
    ],
)
def test_a_case_that_only_picks_a_value_for_other_code_is_unknown(file, old, new, column):
    assert row(edited(LLVM, file, old, new), "firstbitlow")[column] == "?"


@pytest.mark.parametrize(
    "call",
    [
        "return CGM.getHLSLRuntime().emitFirstBitLow(*this, E);",
        "return Emit(E);",
        "return Builder.CreateZExt(RT.emitLowest(E), Int32Ty);",
        "return Builder.CreateIntrinsic(Int32Ty, PickID(), {X});",
    ],
)
def test_codegen_that_we_cannot_follow_is_unknown_and_excuses_no_op(call):
    assert row(edited(LLVM, CODEGEN, EMITS, call), "firstbitlow") == "+++?++ +++ +++"
    no_op = with_text(LLVM, record_in(LLVM, "FirstbitLo"), "")
    assert row(edited(no_op, CODEGEN, EMITS, call), "firstbitlow") == "+++?++ +x+ +++"
    assert row(edited(NO_BACK_END, CODEGEN, EMITS, call), "firstbitlow") == "+++?++ ?x? ???"


@pytest.mark.parametrize(
    "body",
    [
        "break;",
        'llvm_unreachable("later");',
        "return false;",
        "{ break; }",
        "return nothing(Call);",
        "Call->setType(Type); break;",
        "QualType Type(Other); break;",
    ],
)
def test_a_sema_case_has_to_check_something(body):
    files = edited(LLVM, SEMA, "return SemaRef.checkArgCount(Call, 3) || wantChoice(Call);", body)
    files = edited(
        files, SEMA, "bool Sema", "bool nothing(CallExpr *) { return false; }\nbool Sema"
    )
    assert row(files, "select")[2] == "~"


@pytest.mark.parametrize(
    ("body", "helper", "expected"),
    [
        ("break;", "", "~"),
        ('llvm_unreachable("later");', "", "~"),
        ('return diagnoseUnsupported(I, "later");', "", "~"),
        ("return false;", "", "x"),
        ("return selectLow(Out, I, GL::FindILsb);", "", "~"),
        ("return selectLow(I, GL::FindILsb);", "bool S::selectLow(I &, N) { return false; }", "~"),
        (
            "return selectLow(I);",
            "bool S::selectLow(I &) { return selectLow16(I) && BuildMI(); }",
            "~",
        ),
        ("return selectLow(I);", "bool S::selectLow(I &) { BuildMI(I); return false; }", "~"),
        ("return selectLow(I);", f"bool S::selectLow(I &) {{ {SELECTS} }}", "+"),
        ("return Helpers.lowest(I);", "", "?"),
    ],
)
def test_a_spirv_case_has_to_build_an_instruction(body, helper, expected):
    files = with_helper(edited(LLVM, SELECTOR, SELECTS, body), SELECTOR, helper)
    assert row(files, "firstbitlow") == f"++++++ +++ +{expected}+"


@pytest.mark.parametrize(
    ("file", "old", "new", "name", "expected"),
    [
        (EXPANSION, "Result = orTogether(Call);", "", "any", "~"),
        (EXPANSION, "Builder.CreateOr(lowHalfOf(Call), highHalfOf(Call))", "nullptr", "any", "~"),
        (EXPANSION, "Result = orTogether(Call);", "Result = elsewhere(Call);", "any", "?"),
        ("DXILOpLowering.cpp", "return lowerPopulationCount(F);", "break;", "countbits", "~"),
    ],
)
def test_an_expansion_or_a_lowering_by_hand_has_to_change_the_ir(file, old, new, name, expected):
    assert row(edited(LLVM, file, old, new), name)[8] == expected


TESTS = {"builtins/sin.hlsl": 4, "hlsl-intrinsics/sin.ll": 13, "DirectX/any.ll": 9}


def mark_after(file, change):
    (path,) = (path for path in LLVM if path.endswith(file))
    name = file.rpartition("/")[2].partition(".")[0]
    return row(LLVM | {path: change(LLVM[path])}, name)[TESTS[file]]


@pytest.mark.parametrize("file", TESTS)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" CHECK", " Note"),
        (" CHECK", " COM: CHECK"),
        (" CHECK", " CHECK-NOT: "),
        (" CHECK:", " CHECK-LABEL:"),
        ("| FileCheck %s", ""),
        ("| FileCheck %s", "| FileCheck %s || true"),
        ("FileCheck %s", "FileCheck %s --check-prefix=OTHER"),
    ],
)
def test_a_test_has_to_check_its_output(file, old, new):
    assert mark_after(file, lambda text: text.replace(old, new)) == "x"


@pytest.mark.parametrize("file", TESTS)
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("REQUIRES: false", "x"),
        ("REQUIRES: asserts, never-again", "x"),
        ("REQUIRES: !true", "x"),
        ("XFAIL: true", "x"),
        ("XFAIL: system-windows, *", "x"),
        ("XFAIL: !false", "x"),
        ("UNSUPPORTED: target={{.*}}", "x"),
        ("UNSUPPORTED: asserts || {{.+}}", "x"),
        ("UNSUPPORTED: spirv-registered-target", "x"),
        ("REQUIRES: asserts && directx-registered-target", "+"),
        ("REQUIRES: spirv-tools || false", "+"),
        ("XFAIL: expensive_checks", "+"),
        ("UNSUPPORTED: target={{.*}}-aix{{.*}}", "+"),
        ("UNSUPPORTED: false", "+"),
    ],
)
def test_a_test_has_to_run_somewhere(file, line, expected):
    assert mark_after(file, lambda text: f"{text[:2].strip()} {line}\n{text}") == expected


def test_a_run_line_may_be_made_of_substitutions():
    def substituted(text):
        command = re.search("RUN: (.*)", text)[1]
        tool, check = command.split(" | ")
        defines = f"; DEFINE: %{{check}} = {check}\n; DEFINE: %{{run}} = {tool} | %{{check}}\n"
        return defines + text.replace(command, "%{run}")

    assert mark_after("DirectX/any.ll", substituted) == "+"
    assert mark_after("DirectX/any.ll", lambda text: substituted(text).replace("RUN", "NO")) == "x"


def test_a_failure_that_nothing_checks_is_no_sema_test():
    files = edited(LLVM, "sin-errors.hlsl", "%clang_cc1", "not %clang_cc1")
    assert row(edited(files, "sin-errors.hlsl", " -verify", ""), "sin")[5] == "x"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("#ifdef NEVER", "#endif", "x"),
        ("#ifndef NEVER\n#else", "#endif", "x"),
        ("#if defined(NEVER) && defined(NDEBUG)", "#endif", "x"),
        ("#if false", "#endif", "x"),
        ("#define NOW\n#ifdef NOW", "#endif", "+"),
        ("#ifndef NEVER", "#endif", "+"),
        ("#ifdef NEVER\n#else", "#endif", "+"),
        ("#ifndef NDEBUG", "#endif", "+"),
    ],
)
def test_what_the_preprocessor_drops_is_not_there(before, after, expected):
    record, case = record_in(LLVM, "FirstbitLo"), f"case Intrinsic::spv_firstbitlow:\n    {SELECTS}"
    files = with_text(LLVM, record, f"{before}\n{record}{after}\n")
    files = edited(files, SELECTOR, case, f"\n{before}\n{case}\n{after}")
    assert row(files, "firstbitlow") == f"++++++ +{expected}+ +{expected}+"


@pytest.mark.parametrize(
    ("macro", "call", "expected"),
    [
        ("", "HLSL_CASE(firstbitlow)", "?"),
        ("", "CASE(__builtin_hlsl_elementwise_firstbitlow, Low)", "?"),
        (
            "#define ONE(X) \\\n case Builtin::BI__builtin_hlsl_elementwise_##X:",
            "ONE(firstbitlow)",
            "?",
        ),
        (f"#define LOWEST() {LABEL}", "LOWEST()", "?"),
        ("#define ONE(X) case Builtin::BI__builtin_##X##l:", "ONE(firstbitlow)", "x"),
        ("", "HLSL_CASE(other)", "x"),
    ],
)
def test_a_case_that_a_macro_may_make_is_unknown(macro, call, expected):
    files = LLVM
    for file in (CODEGEN, SEMA):
        files = edited(edited(files, file, LABEL, call), file, "", f"{macro}\n")
    assert row(files, "firstbitlow") == f"++{expected}{expected}++ +++ +++"
    # Its neighbour's label now leads through the macro to the body that they share.
    assert row(files, "firstbithigh") == "++++++ +++ +++"


@pytest.mark.parametrize(
    ("file", "switch", "value", "column"),
    [
        (CODEGEN, "  switch (BuiltinID) {\n  case Builtin::BI__builtin_hlsl_any", LABEL[5:-1], 3),
        (SEMA, "  switch (BuiltinID) {", LABEL[5:-1], 2),
        (SELECTOR, "  switch (cast<GIntrinsic>", "Intrinsic::spv_firstbitlow", 12),
    ],
)
@pytest.mark.parametrize("test", ["ID == {}", "{} == ID"])
def test_a_case_written_as_an_if_is_unknown(file, switch, value, column, test):
    files = LLVM | {path: BARE[path] for path in LLVM if path.endswith(file)}
    assert row(files, "firstbitlow")[column] == "x"
    written = edited(files, file, switch, f"if ({test.format(value)})\n  return f(E);\n{switch}")
    assert row(written, "firstbitlow")[column] == "?"


WRONG_CLASS = with_text(LLVM, "DXILOp<32, unaryBits>", "DXILOp<32, unary>")


def test_a_step_with_an_error_on_it_is_wrong_in_status_and_audit():
    analysis = Analysis(MemoryTree(WRONG_CLASS))
    assert row(WRONG_CLASS, "firstbitlow") == "++++++ +!+ +++"
    assert "`unaryBits`, not `unary`" in steps(WRONG_CLASS, "firstbitlow")["dxil-op"].reason
    assert status(analysis).intrinsics == audit(analysis).intrinsics


def test_an_old_error_is_wrong_in_a_review_and_no_one_can_waive_it():
    base = edited(
        WRONG_CLASS, SELECTOR, "spv_firstbitlow:\n    return s", "spv_other:\n    return s"
    )
    waived = Directives(skipped_steps=(Waiver("dxil-op", "maintainer", "later"),))
    result = review(change_between(base, WRONG_CLASS), MemoryTree(WRONG_CLASS), directives=waived)
    assert (result.findings, result.intrinsics[0].steps[7].state) == ((), "wrong")


@pytest.mark.parametrize("severity", [None, Severity.WARNING])
def test_only_an_error_makes_a_step_wrong(severity):
    config = Config({"dxil-op-class": severity})
    (progress,) = status(Analysis(MemoryTree(WRONG_CLASS)), ["firstbitlow"], config).intrinsics
    assert progress.settled_count == 12


def test_an_error_on_a_borrowed_link_is_the_borrowers_too():
    assert (
        row(with_text(LLVM, "DXILOp<83, unary>", "DXILOp<83, binary>"), "ddx") == "++++++ -!- +++"
    )


def test_an_error_on_one_selector_spares_the_others_of_its_record():
    old = re.search(r"int_dx_unpack_u8u16,[^>]*Unsigned", record_in(LLVM, "Unpack4x8"))[0]
    files = with_text(LLVM, old, old.replace("Unsigned", "Signed"))
    assert (row(files, "unpack_u8u16")[8], row(files, "unpack_u8u32")[8]) == ("!", "+")


def test_an_error_in_an_instruction_lies_on_the_lowerings_that_select_it():
    files = LLVM | {
        "llvm/lib/Target/SPIRV/SPIRVInstrInfo.td": 'def OpIsNan: UnOp<"OpIsNan", 157>;\n'
    }
    assert (row(files, "isnan")[12], row(files, "any")[12]) == ("!", "+")
    assert [each.functions for each in audit(Analysis(MemoryTree(files))).findings] == [("isnan",)]


def test_an_error_on_any_overload_makes_the_header_wrong():
    files = edited(
        LLVM, "hlsl_intrinsics.h", "uint firstbithigh(uint X)", "bool firstbithigh(uint X)"
    )
    assert row(files, "firstbithigh")[1] == "!"
