"""What lies behind a declared overload, and whether a test uses it."""

import pytest

from tests.support.front_end import CODEGEN, HEADER, SEMA, TABLE, declaring
from tests.support.llvm import small_llvm
from tests.support.overloads import (
    DX_INTRINSICS,
    TESTS,
    cells,
    codegen_test,
    with_and,
    with_matrices,
    with_scalar_isnan,
)
from tests.support.rules import edited

OPS = "llvm/lib/Target/DirectX/DXIL.td"
MATRIX = ("bool", "matrix")


def test_a_cell_is_done_when_it_is_declared_accepted_and_tested():
    found = cells(with_matrices(), "and")
    assert [cell.state for cell in found.values()] == ["done", "done", "done", "missing"]
    cell = found[MATRIX]
    assert (cell.sema, cell.intrinsic, cell.op, cell.is_tested) == ("accepts", None, None, True)
    assert [each.path for each in cell.evidence] == [HEADER, f"{TESTS}/and_mat.hlsl"]


def test_a_test_that_compiles_by_a_conversion_declares_nothing():
    files = with_and() | {f"{TESTS}/and_mat.hlsl": codegen_test("and", "bool2x2", count=2)}
    assert cells(files, "and")[MATRIX].state == "missing"


@pytest.mark.parametrize(
    "test",
    [
        None,
        codegen_test("and", "bool3", count=2) + "// bool2x3 m(bool2x3 X) { return and(X, X); }\n",
        codegen_test("and", "bool3", count=2) + "bool2x3 m(bool2x3 X) { return X; }\n",
        codegen_test("and", "int2x3", count=2),
        codegen_test("__builtin_hlsl_and", "bool2x3", count=2),
        codegen_test("and", "bool2x3", count=2) + "// XFAIL: *\n",
    ],
)
def test_only_a_call_with_its_types_tests_a_cell(test):
    files = with_matrices(tests=False) | ({f"{TESTS}/and_mat.hlsl": test} if test else {})
    cell = cells(files, "and")[MATRIX]
    assert (cell.state, cell.is_tested) == ("partial", False)


def test_a_call_whose_types_we_cannot_tell_may_test_any_cell():
    test = codegen_test("and", "bool3", count=2) + "void m() { and(made(), made()); }\n"
    files = with_matrices(tests=False) | {f"{TESTS}/and_mat.hlsl": test}
    assert cells(files, "and")[MATRIX].state == "unknown"


def test_a_test_does_not_outweigh_semas_refusal():
    cell = cells(with_matrices(sema=False), "and")[MATRIX]
    assert (cell.state, cell.sema, cell.is_tested) == ("wrong", "refuses", True)
    assert SEMA in [each.path for each in cell.evidence]


def test_a_check_that_we_cannot_run_settles_nothing():
    files = edited(with_matrices(), SEMA, "!Element->isBooleanType()", "checkElsewhere(Call)")
    cell = cells(files, "and")[MATRIX]
    assert (cell.state, cell.sema) == ("unknown", "unknown")


def test_one_wrong_result_makes_its_cell_wrong():
    files = edited(with_matrices(), HEADER, "bool3x2 and(", "bool2x3 and(")
    cell = cells(files, "and")[MATRIX]
    assert cell.state == "wrong"
    assert "returns `bool2x3`, not `bool3x2`" in cell.reason


def test_a_cell_is_not_done_while_its_function_does_not_reach_an_op():
    files = edited(with_matrices(), SEMA, "BI__builtin_hlsl_and:", "BI__builtin_hlsl_xor:")
    cell = cells(files, "and")[MATRIX]
    assert cell.state == "partial"
    assert "Sema checks" in cell.reason


def test_the_intrinsic_may_take_scalars_only():
    found = cells(with_scalar_isnan(small_llvm()), "isnan")
    assert found["float", "scalar"].intrinsic == "accepts"
    assert (found["float", "vector"].state, found["half", "scalar"].intrinsic) == (
        "wrong",
        "refuses",
    )
    assert "`int_dx_isnan` does not take `<2 x float>`" in found["float", "vector"].reason


def test_the_op_may_lack_a_type():
    text = small_llvm()[OPS]
    record = text[text.index("def FirstbitLo ") :]
    files = small_llvm() | {OPS: text.replace(record, record.replace("Int16Ty, ", "", 1))}
    found = cells(files, "firstbitlow")
    assert [found[each, "scalar"].op for each in ("int16_t", "int")] == ["refuses", "accepts"]


def test_an_op_gets_no_vector_unless_the_intrinsic_is_scalarizable():
    old = "[llvm_anyint_ty], [IntrNoMem, IntrTriviallyScalarizable]>;"
    text = small_llvm()[DX_INTRINSICS]
    record = text[text.index("def int_dx_firstbitlow") :]
    unsplit = record.replace(old, "[llvm_anyint_ty], [IntrNoMem]>;", 1)
    found = cells(small_llvm() | {DX_INTRINSICS: text.replace(record, unsplit)}, "firstbitlow")
    assert [found["int", each].op for each in ("scalar", "vector")] == ["accepts", "refuses"]


def test_a_body_is_followed_with_its_types():
    helper = "template <int N> bool all_impl(vector<bool, N> X) { return X[0]; }"
    helper = f"namespace __detail {{\n{helper}\n}}\n"
    bodies = "".join(
        f"bool all({each} X) {{ return __detail::all_impl(X); }}\n" for each in ("bool2", "bool2x2")
    )
    found = cells(declaring(helper + bodies), "all")
    assert [found["bool", each].sema for each in ("vector", "matrix")] == ["accepts", "refuses"]


def test_a_body_that_calls_itself_ends():
    found = cells(declaring("bool all(bool2 X) { return all(X) && all(X); }"), "all")
    assert found["bool", "vector"].sema == "unknown"


def test_an_alias_of_a_siblings_builtin_is_not_done():
    old = '"__builtin_hlsl_elementwise_isnan"'
    files = edited(small_llvm(), TABLE, old, '"__builtin_hlsl_elementwise_rcp"')
    assert "done" not in {cell.state for cell in cells(files, "isnan").values()}


def test_semas_result_may_have_the_wrong_shape():
    old = "setType(Call->getArg(0)->getType())"
    found = cells(edited(with_matrices(), SEMA, old, "setType(Context.BoolTy)"), "and")
    assert [found["bool", each].state for each in ("scalar", "matrix")] == ["done", "wrong"]


def test_codegen_that_looks_only_for_a_vector_may_mistake_a_matrix():
    label = "  case Builtin::BI__builtin_hlsl_and:\n"
    branch = "    if (E->getType()->isVectorType())\n      return Builder.CreateFreeze(nullptr);\n"
    found = cells(edited(with_matrices(), CODEGEN, label, label + branch), "and")
    assert [found["bool", each].state for each in ("vector", "matrix")] == ["done", "unknown"]


def test_a_lowering_by_hand_to_an_op_without_the_type_settles_nothing():
    files = small_llvm()
    assert cells(files, "countbits")["uint", "scalar"].op == "accepts"
    record = files[OPS][files[OPS].index("def Countbits") :].partition("\n}")[0]
    overloads = next(line for line in record.split("\n") if "let overloads" in line)
    narrowed = record.replace(overloads, overloads.replace("Int32Ty, ", ""))
    files = edited(files, OPS, record, narrowed)
    assert cells(files, "countbits")["uint", "scalar"].op == "unknown"


def test_an_intrinsic_whose_record_we_cannot_read_settles_nothing():
    files = small_llvm()
    assert cells(files, "isnan")["float", "scalar"].intrinsic == "accepts"
    files = edited(files, DX_INTRINSICS, "int_dx_isnan : DefaultAttrs", "int_dx_isnan : Other")
    assert cells(files, "isnan")["float", "scalar"].intrinsic == "unknown"
