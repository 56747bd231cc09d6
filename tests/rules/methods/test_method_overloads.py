from tests.support.llvm import edited
from tests.support.method_rules import BUILDER, SAMPLES, TREE, built, with_texture
from tests.support.rules import findings

UNTESTED = "untested-method-overload"
TEXT = TREE[f"clang/lib/Sema/{BUILDER}"]
WITH_OFFSET = TEXT[TEXT.rindex("  BuiltinTypeMethodBuilder(") : TEXT.index("  return addDeriv")]
WITHOUT = built(WITH_OFFSET)


def test_losing_an_overload_is_one_error_for_all_types():
    (finding,) = findings(TREE, WITHOUT)
    assert (finding.rule, finding.severity) == ("overload-lost", "error")
    assert finding.functions == SAMPLES
    assert finding.removed_lines


def test_an_overload_that_was_wrong_may_go():
    base = built('"Offset", OffsetTy', '"Offset", SamplerTy')
    assert findings(base, WITHOUT) == []


def test_an_overload_that_turns_wrong_is_reported_once():
    (finding,) = findings(TREE, built('"Offset", OffsetTy', '"Offset", SamplerTy'))
    assert finding.rule == "method-parameters"


def test_new_overloads_that_no_test_calls_share_a_nit():
    base, head = (
        edited(each, "CodeGenHLSL/resources/Textures-Sample.hlsl", "Image.Sample(S, 0, 1);")
        for each in (WITHOUT, TREE)
    )
    (finding,) = findings(base, head, UNTESTED)
    assert "`Texture2D::Sample(SamplerState, float2, int2)`" in finding.message
    assert finding.functions == SAMPLES
    assert findings(WITHOUT, TREE, UNTESTED) == []


def test_a_method_with_no_test_draws_no_nit():
    assert findings(TREE, with_texture("Texture3D", "Dim3D"), UNTESTED) == []
