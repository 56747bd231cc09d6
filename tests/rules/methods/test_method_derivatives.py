import pytest

from tests.support.llvm import edited
from tests.support.method_rules import SAMPLES, TREE, built, with_texture
from tests.support.rules import assert_suggestions_work, findings

RULE = "method-derivatives"
LIMIT = 'addDerivativeAvailability("Sample")'
UNLIMITED = built(LIMIT, "*this")
START = "BuiltinTypeDeclBuilder &\nBuiltinTypeDeclBuilder::addBufferHandles"
MESH = '{"mesh", VersionTuple(6, 6)}, '
HELPERS = f"""\
static void markDerivativeStages(FunctionDecl *Method) {{
  Row Rows[] = {{{{"pixel", VersionTuple(6, 0)}}, {{"compute", VersionTuple(6, 6)}},
                {MESH}{{"amplification", VersionTuple(6, 6)}}}};
  for (Row Each : Rows)
    Method->addAttr(makeAvailability(Each));
}}

BuiltinTypeDeclBuilder &BuiltinTypeDeclBuilder::addDerivativeAvailability(StringRef Name) {{
  for (FunctionDecl *Each : methodsNamed(Name))
    markDerivativeStages(Each);
  return *this;
}}

"""
WITH_TABLE = built(START, HELPERS + START)


@pytest.mark.parametrize("file", ["IntrinsicsDirectX.td", "IntrinsicsSPIRV.td"])
def test_the_intrinsic_must_be_convergent(file):
    head = edited(TREE, file, "[IntrConvergent, IntrReadMem]", "[IntrReadMem]")
    (finding,) = findings(TREE, head, RULE)
    assert finding.functions == SAMPLES
    assert_suggestions_work(TREE, head, RULE)


def test_all_overloads_and_types_share_one_finding():
    (finding,) = findings(TREE, UNLIMITED, RULE)
    assert finding.functions == SAMPLES


def test_a_new_type_is_not_blamed_for_what_all_types_lack():
    assert findings(UNLIMITED, with_texture("Texture3D", "Dim3D", UNLIMITED), RULE) == []


def test_a_limit_that_comes_too_early_is_explained():
    head = built("  uint32_t Size =", f"  {LIMIT};\n  uint32_t Size =", UNLIMITED)
    (finding,) = findings(TREE, head, RULE)
    assert "declared before it" in finding.message


def test_sema_may_check_the_stage_instead():
    check = "SemaRef.checkArgCountRange(Call, 3, 4)"
    head = edited(UNLIMITED, "SemaHLSL.cpp", check, f"CheckShaderStage(Call) || {check}")
    assert findings(TREE, head, RULE) == []


def test_another_way_to_add_the_attribute_is_not_judged():
    helper = "static void restrict(Decl *D) {\n  D->addAttr(AvailabilityAttr::Create());\n}\n\n"
    assert findings(TREE, built(START, helper + START, UNLIMITED), RULE) == []


@pytest.mark.parametrize(
    ("call", "count"), [("addDerivativeAvailability", 1), ("addAvailability", 0)]
)
def test_a_method_without_derivatives_is_not_kept_to_their_stages(call, count):
    head = built("Method.finalize()", f'Method.finalize().{call}("GetDimensions")')
    assert len(findings(TREE, head, RULE)) == count


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (MESH.replace("6)", "5)"), "there from 6.6"),
        (MESH.replace("mesh", "vertex"), "none there"),
        ("", "not made available in `mesh`"),
    ],
)
def test_the_table_of_stages_is_held_against_dxc(row, words):
    assert findings(TREE, WITH_TABLE, RULE) == []
    (finding,) = findings(WITH_TABLE, built(MESH, row, WITH_TABLE), RULE)
    assert words in finding.message


def test_the_records_of_one_target_share_one_finding():
    record = "  def int_dx_resource_sample_clamp : DefaultAttrsIntrinsic<[llvm_any_ty], [], []>;\n"
    head = edited(
        TREE, "IntrinsicsDirectX.td", "[IntrConvergent, IntrReadMem]>;\n", f"[]>;\n{record}"
    )
    call = "    if (HasClamp)\n      return emit(Intrinsic::dx_resource_sample_clamp);\n"
    head = edited(head, "CGHLSLBuiltins.cpp", "    Value *Offset =", f"{call}    Value *Offset =")
    (finding,) = findings(TREE, head, RULE)
    assert finding.message.startswith("`int_dx_resource_sample` and `int_dx_resource_sample_clamp`")
    assert finding.suggestion.text.count("IntrConvergent") == 2
