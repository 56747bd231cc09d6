"""What a guide says of a finished function's overloads in the small tree."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.guide import guides_of, pasted
from tests.support.llvm import small_llvm
from tests.support.rules import edited

TABLE = "clang/include/clang/Basic/HLSLIntrinsics.td"
ALIASES = "clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h"
SEMA = "clang/lib/Sema/SemaHLSL.cpp"
TYPES = "typedef matrix<float, 2, 2> float2x2;\ntemplate <bool B, class T> using enable_if_t = T;\n"
SIZES = ", ".join(f"Mat{r}x{c}" for r in range(1, 5) for c in range(1, 5) if r * c > 1)
DIMENSIONS = f"""foreach r = 1...4 in
  foreach c = 1...4 in
    def Mat#r#"x"#c : MatDim<r, c>;
defvar AllMatDims = [{SIZES}];
"""
SMALL = small_llvm()
WITH_TYPES = SMALL | {"clang/lib/Headers/hlsl/hlsl_basic_types.h": TYPES}
TREE = edited(WITH_TYPES, TABLE, "class HLSLBuiltin<", f"{DIMENSIONS}class HLSLBuiltin<")
SIN = '"__builtin_elementwise_sin"> {\n'
SUM = """_HLSL_AVAILABILITY(shadermodel, 6.0)
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_wave_active_sum)
__attribute__((convergent)) float WaveActiveSum(float);
"""
WRITTEN = edited(
    edited(TREE, TABLE, '"WaveActiveSum"', '"Other"'), ALIASES, "/// Picks", f"{SUM}/// Picks"
)


def guide_of(name, files=TREE):
    return guides_of(files, with_overloads=[name])[name]


def snippets_of(guide):
    return [snippet for plan in guide.overloads for snippet in plan.snippets]


def advice_of(plan):
    return " ".join(each.text for each in plan.advice)


@pytest.mark.parametrize(
    ("name", "files"),
    [("sin", TREE), ("any", TREE), ("select", TREE), ("WaveActiveSum", WRITTEN)],
)
def test_what_is_pasted_declares_every_cell(name, files):
    head = pasted(files, snippets_of(guide_of(name, files)))
    (progress,) = status(Analysis(MemoryTree(head)), [name]).intrinsics
    assert {(cell.is_declared, cell.missing_sizes) for cell in progress.overloads} == {(True, ())}
    assert snippets_of(guide_of(name, head)) == []


def test_a_field_is_added_or_changed():
    texts = [each.text for each in snippets_of(guide_of("any"))]
    assert texts[0] == "  let VaryingMatDims = AllMatDims;"
    assert texts[1].startswith("  let VaryingTypes = [FloatTy, BoolTy, Int16Ty,")


def test_a_field_that_hides_the_matrices_of_the_class_is_removed():
    files = edited(TREE, TABLE, "VaryingMatDims = [];", "VaryingMatDims = AllMatDims;")
    hidden = edited(files, TABLE, SIN, f"{SIN}  let VaryingMatDims = [];\n")
    assert pasted(hidden, guide_of("sin", hidden).overloads[0].snippets) == files


def test_a_record_on_one_line_is_left_to_the_reader():
    body = "  let VaryingTypes = [HalfTy, FloatTy];"
    files = edited(TREE, TABLE, f"{SIN}{body}\n}}", f"{SIN.strip()}{body} }}")
    assert snippets_of(guide_of("sin", files)) == []


def test_aliases_keep_the_attributes_and_guard_16_bit_integers():
    guide = guide_of("WaveActiveSum", WRITTEN)
    matrices, _, long_vectors = (each.text for each in snippets_of(guide))
    assert SUM.replace("float", "float2x3") in matrices
    assert "#ifdef __HLSL_ENABLE_16_BIT\n_HLSL_AVAILABILITY(shadermodel, 6.2)\n" in matrices
    assert "template <int N>\n_HLSL_AVAILABILITY(shadermodel, 6.9)\n" in long_vectors


@pytest.mark.parametrize(
    ("files", "position", "words"),
    [
        (SMALL, 0, "no matrix types"),
        (WITH_TYPES, 0, "no `AllMatDims`"),
        (edited(TREE, TABLE, "  bit VaryingLongVector = 0;\n", ""), 1, "`VaryingLongVector`"),
    ],
)
def test_nothing_is_written_that_the_tree_cannot_take(files, position, words):
    plan = guide_of("sin", files).overloads[position]
    assert plan.snippets == ()
    assert words in advice_of(plan)


def test_a_body_gets_no_stub():
    plan = guide_of("ddx").overloads[0]
    assert plan.snippets == ()
    assert "`ddx_impl`" in advice_of(plan)


def test_it_cites_the_line_that_would_refuse():
    check = "    if (Call->getArg(0)->getType()->isConstantMatrixType())\n      return true;\n"
    case = "  case Builtin::BI__builtin_hlsl_wave_active_sum: {\n"
    files = edited(TREE, SEMA, case, case + check)
    plan = guide_of("WaveActiveSum", files).overloads[0]
    (refusal,) = (each for each in plan.advice if "refuses" in each.text)
    assert "isConstantMatrixType" in files[SEMA].split("\n")[refusal.evidence[0].line - 1]


def test_it_names_the_tests_and_a_sibling_with_the_shape():
    files = pasted(TREE, guide_of("sin").overloads[0].snippets)
    advice = advice_of(guide_of("isnan", files).overloads[0])
    for words in ("isnan_mat.hlsl", "isnan_mat-errors.hlsl", "isnan_mat.ll", "Learn from `sin`"):
        assert words in advice


def test_it_says_when_nothing_is_missing():
    guide = guide_of("sin", pasted(TREE, snippets_of(guide_of("sin"))))
    assert guide.overloads == ()
    assert guide.notes[0] == "No overload is missing."
    assert guide.notes[1].startswith("Declared, but in no codegen test:")


def test_an_unfinished_function_is_told_what_its_header_owes():
    assert guide_of("fma").notes[0].startswith("Its header owes scalars and vectors of `double`.")
