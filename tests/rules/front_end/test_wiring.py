import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity, State, StepId
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import ALIAS, declaring
from tests.support.llvm import edited, small_llvm, without_function
from tests.support.rules import assert_suggestions_work, findings, fixed

RULES = ("header-wiring", "codegen-wiring", "dxil-op-intrinsic")
TABLE, HELPERS = "HLSLIntrinsics.td", "hlsl_intrinsic_helpers.h"
CODEGEN, GETTERS = "CGHLSLBuiltins.cpp", "CGHLSLRuntime.h"

# The function, the edit, the step that it makes wrong, and what the message says.
SLIPS = {
    "an alias": (
        "firstbitlow",
        (TABLE, "elementwise_firstbitlow", "elementwise_firstbithigh"),
        StepId.HEADER,
        "aliases `__builtin_hlsl_elementwise_firstbithigh`, which computes `firstbithigh`",
    ),
    "a generic alias": (
        "sin",
        (TABLE, "elementwise_sin", "elementwise_popcount"),
        StepId.HEADER,
        "which computes `countbits`. Use `__builtin_elementwise_sin`.",
    ),
    "a body that only forwards": (
        "countbits",
        (TABLE, "elementwise_popcount", "elementwise_sin"),
        StepId.HEADER,
        "`countbits` calls `__builtin_elementwise_sin`",
    ),
    "a helper that does more": (
        "firstbithigh",
        (HELPERS, "elementwise_firstbithigh", "elementwise_firstbitlow"),
        StepId.HEADER,
        "Use `__builtin_hlsl_elementwise_firstbithigh`.",
    ),
    "a sibling's helper": (
        "ddx",
        (TABLE, "ddx_impl", "firstbithigh_impl"),
        StepId.HEADER,
        "calls `firstbithigh_impl`, which computes `firstbithigh`. Use `ddx_impl`.",
    ),
    "a getter": (
        "firstbitlow",
        (GETTERS, "Low, firstbitlow", "Low, firstbituhigh"),
        StepId.CODEGEN,
        "The getter `FirstBitLow` gives `firstbitlow` `int_dx_firstbituhigh`",
    ),
    "a sibling's getter": (
        "firstbitlow",
        (CODEGEN, "getFirstBitLowIntrinsic", "getFirstBitUHighIntrinsic"),
        StepId.CODEGEN,
        "which computes `firstbithigh`. Use `getFirstBitLowIntrinsic`.",
    ),
    "one target's intrinsic": (
        "WaveGetLaneIndex",
        (CODEGEN, "Intrinsic::dx_wave_getlaneindex", "Intrinsic::dx_isnan"),
        StepId.CODEGEN,
        "emits `int_dx_isnan`, which computes `isnan`. Use `int_dx_wave_getlaneindex`.",
    ),
}


def steps_of(files, name):
    (progress,) = status(Analysis(MemoryTree(files)), [name]).intrinsics
    return {step.id: step for step in progress.steps}


@pytest.mark.parametrize(("name", "edit", "step", "says"), SLIPS.values(), ids=SLIPS)
def test_a_link_to_a_sibling_draws_one_error_with_its_fix(name, edit, step, says):
    clean = small_llvm()
    head = edited(clean, *edit)
    (found,) = findings(clean, head)
    assert (found.rule in RULES, found.severity) == (True, Severity.ERROR)
    assert says in found.message
    assert name in found.functions
    assert fixed(head, [found]) == clean
    assert findings(without_function(clean, name), head, *RULES) == [found]


@pytest.mark.parametrize(("name", "edit", "step", "says"), SLIPS.values(), ids=SLIPS)
def test_the_other_steps_cite_nothing_of_the_sibling(name, edit, step, says):
    before, after = steps_of(small_llvm(), name), steps_of(edited(small_llvm(), *edit), name)
    assert after.pop(step).state is State.WRONG
    assert after == {each: before[each] for each in after}


def test_one_of_two_variants_leads_to_a_sibling():
    head = edited(small_llvm(), CODEGEN, "getFirstBitSHighIntrinsic", "getFirstBitLowIntrinsic")
    assert_suggestions_work(small_llvm(), head, "codegen-wiring")


def test_a_generic_builtin_that_only_has_the_name():
    head = declaring("_HLSL_BUILTIN_ALIAS(__builtin_elementwise_round)\nfloat round(float);")
    (found,) = findings(small_llvm(), head, *RULES)
    assert "rounds halves away from zero" in found.message


@pytest.mark.parametrize(
    "text",
    [
        "_HLSL_BUILTIN_ALIAS(__builtin_hlsl_dot)\nfloat mul(float3, float3);",
        "_HLSL_BUILTIN_ALIAS(__builtin_elementwise_roundeven)\nfloat round(float);",
        "_HLSL_BUILTIN_ALIAS(__builtin_elementwise_sin)\nfloat unknown_to_dxc(float);",
        "float cos(float X) { return __builtin_elementwise_sin(X + 1.5707964); }",
        "float saturate(float X) { return clamp(X, Zero, One); }",
        "float cos(float);",
        f"float cos(float);\n{ALIAS}half cos(half);\nfloat cos(float X) {{ return X * X; }}",
    ],
)
def test_formulas_equivalents_and_unfinished_work_are_left_alone(text):
    assert findings(small_llvm(), declaring(text), *RULES) == []


def test_a_formula_in_codegen_is_left_alone():
    formula = "Builder.CreateFDiv(emitOne(*this, E, Intrinsic::sqrt),"
    head = edited(small_llvm(), CODEGEN, "Builder.CreateFDiv(", formula)
    assert findings(small_llvm(), head, *RULES) == []


def test_an_overload_with_no_alias_beside_one_with_a_body():
    head = declaring("float cos(float);\nhalf cos(half X) { return X * X; }")
    (found,) = findings(small_llvm(), head, *RULES)
    assert "`cos` aliases no builtin and has no body" in found.message
    assert steps_of(head, "cos")[StepId.HEADER].state is State.WRONG


@pytest.mark.parametrize(
    ("intrinsic", "says"),
    [("cos", "is DXIL's `Cos`"), ("round", "rounds halves"), ("exp", "computes `exp`")],
)
def test_a_generic_intrinsic_on_another_op(intrinsic, says):
    head = edited(small_llvm(), "DXIL.td", "<int_sin>", f"<int_{intrinsic}>")
    (found,) = findings(small_llvm(), head, "dxil-op-intrinsic")
    assert says in found.message
    assert "the op of `sin`. That needs `int_sin`." in found.message


def test_a_function_with_no_alias_at_all_though_its_builtin_is_there():
    head = edited(small_llvm(), TABLE, '"__builtin_elementwise_sin"', '""')
    (found,) = findings(without_function(small_llvm(), "sin"), head, *RULES)
    assert "Make it an alias of `__builtin_elementwise_sin`." in found.message


def test_a_case_that_also_computes_emits_a_sibling_while_its_own_intrinsic_waits():
    old = "return emitOne(*this, E, RT.getIsNaNIntrinsic());"
    new = "return Builder.CreateNot(emitOne(*this, E, RT.getAnyIntrinsic()));"
    (found,) = findings(small_llvm(), edited(small_llvm(), CODEGEN, old, new))
    assert found.message.endswith("Use `getIsNaNIntrinsic`.")


def test_an_intrinsic_that_is_named_after_no_function_is_known_by_its_op():
    clean = {path: text.replace("_isnan", "_odd") for path, text in small_llvm().items()}
    clean = edited(clean, GETTERS, "NaN, isnan", "NaN, odd")
    head = edited(clean, GETTERS, "Low, firstbitlow", "Low, odd")
    (found,) = findings(clean, head, *RULES)
    assert "`int_dx_odd`, which computes `isnan`. Use `firstbitlow`." in found.message


def test_a_siblings_intrinsic_on_a_converted_operand_may_be_a_formula():
    old = "return Builder.CreateFDiv(ConstantFP::get(Operand->getType(), 1.0), Operand);"
    call = "return Builder.CreateIntrinsic(Intrinsic::spv_isnan, {%s});"
    for operand, count in [("Operand", 1), ("Builder.CreateZExt(Operand, Ty)", 0)]:
        head = edited(small_llvm(), CODEGEN, old, call % operand)
        assert len(findings(small_llvm(), head, *RULES)) == count


@pytest.mark.parametrize(
    ("symbol", "function"),
    [("dx_umad", "mad"), ("dx_firstbitshigh", "firstbithigh"), ("UDot", "dot"), ("dx_msad", None)],
)
def test_a_type_letter_starts_a_word(symbol, function):
    assert Analysis(MemoryTree(small_llvm())).tracer.meaning.function_of(symbol) == function


def test_a_function_that_borrows_the_miswired_link_draws_no_second_comment():
    head = edited(small_llvm(), GETTERS, "DdxCoarse, ddx_coarse", "DdxCoarse, isnan")
    (found,) = findings(small_llvm(), head)
    assert (found.rule, set(found.functions)) == ("codegen-wiring", {"ddx", "ddx_coarse"})


def test_losing_every_alias_beside_a_body_is_one_error():
    base = declaring("half sin(bool X) { return X * X; }")
    head = edited(base, TABLE, '"__builtin_elementwise_sin"', '""')
    assert [each.rule for each in findings(base, head)] == ["header-wiring"]
