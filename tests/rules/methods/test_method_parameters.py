import pytest

from tests.support.llvm import edited
from tests.support.method_rules import SET_UP, TREE, built, line_of, with_texture, wrong_steps
from tests.support.rules import findings

RULE = "method-parameters"
OUT = ", HLSLParamModifierAttr::Keyword_out"
SAMPLE = '"Sample", getHandleElementType()'
SIZE_QUERY = "        .addSizeQuery()\n"


@pytest.mark.parametrize(
    ("old", "new", "severity", "words"),
    [
        ('"Location", CoordTy', '"Location", AST.FloatTy', "error", "Sample(SamplerState, float)"),
        ("(AST.FloatTy, Size", "(AST.IntTy, Size", "error", "float2 x"),
        ("(AST.FloatTy, Size", "(AST.HalfTy, Size", "error", "half2"),
        ("(AST.IntTy, Size", "(AST.FloatTy, Size", "warning", "int2 o"),
        ('"SamplerState"', '"SamplerComparisonState"', "error", "SamplerState s"),
        (OUT, "", "error", "GetDimensions(uint)"),
        (SAMPLE, '"Sample", AST.FloatTy', "error", "returns `float`"),
        ("Each.Name, AST.UnsignedIntTy", "Each.Name, AST.VoidTy", "error", "returns `void`"),
        ("if (getResourceAttrs().RawBuffer)", "if (false)", "error", "takes 2 arguments"),
        ('      .addParam("Location", CoordTy)\n', "", "warning", "2, 3, 4 or 5 arguments"),
    ],
)
def test_one_slip_draws_one_finding(old, new, severity, words):
    (finding,) = findings(TREE, built(old, new), RULE)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("IndexTy = AST.UnsignedIntTy", "IndexTy = AST.IntTy"),
        ("Keyword_out", "Keyword_inout"),
        ('"Location", CoordTy', '"Location", typeFromElsewhere()'),
    ],
)
def test_harmless_and_unknown_types_pass(old, new):
    assert findings(TREE, built(old, new), RULE) == []


def test_only_the_types_for_which_a_shared_line_is_wrong_have_a_wrong_step():
    head = built("FloatTy, Size + (IsArray ? 1 : 0)", "FloatTy, Size")
    (finding,) = findings(TREE, head, RULE)
    assert "CoordTy =" in line_of(finding, head)
    assert finding.functions == ("Texture2DArray::Sample",)
    assert wrong_steps(head) == {("Texture2DArray::Sample", "header")}


def test_a_new_type_is_told_that_an_old_function_is_wrong_for_it():
    head = with_texture("TextureCube", "Cube")
    (finding,) = findings(TREE, head, RULE)
    assert '"TextureCube"' in line_of(finding, head)
    assert findings(TREE, with_texture("Texture3D", "Dim3D"), RULE) == []


def test_an_old_fault_on_a_touched_line_is_not_reported():
    base = with_texture("TextureCube", "Cube")
    assert findings(base, built('"Offset"', '"Shift"', base), RULE) == []


def test_a_misspelt_name_gets_a_hint():
    base = edited(edited(TREE, SET_UP, SIZE_QUERY), SET_UP, SIZE_QUERY)
    (finding,) = findings(base, built('"GetDimensions"', '"GetDimension"'), RULE)
    assert "Did you mean `GetDimensions`?" in finding.message


def test_a_method_of_other_types_names_them():
    head = edited(TREE, SET_UP, SIZE_QUERY, f"{SIZE_QUERY}        .addCounterMethods()\n")
    (finding,) = findings(TREE, head, RULE)
    assert "and `RWStructuredBuffer`" in finding.message
    assert finding.functions == ("RWBuffer::DecrementCounter", "RWBuffer::IncrementCounter")
