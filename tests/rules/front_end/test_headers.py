"""The header rules, on hand-written overloads and on records alike."""

import pytest

from tests.support.front_end import ALIAS, HEADER, RULES, TABLE, declaring, record
from tests.support.llvm import small_llvm
from tests.support.rules import assert_suggestions_work, edited, findings, fixed

FLOATS = "VaryingTypes = [HalfTy, FloatTy]"
WAVE = "_HLSL_AVAILABILITY(shadermodel, 6.0)\n" + ALIAS
CONVERGENT = "__attribute__((convergent)) "
HALF = "_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2)\n" + ALIAS
DOT4 = ("Args = [UIntTy, UIntTy, IntTy]", "ReturnType = IntTy")


def fixed_record(name, *fields):
    return record(name, *fields, parent="HLSLBuiltin")


def guarded(text):
    return f"#ifdef __HLSL_ENABLE_16_BIT\n{text}\n#endif"


def review_of(text, **options):
    return findings(small_llvm(), declaring(text), *RULES, **options)


# The declaration, then the severity, part of the message, and part of the suggestion.
MISTAKES = {
    "header-result-type": [
        (f"{ALIAS}int2 sign(float2);\n{ALIAS}float3 sign(float3);", "error", "`int3`", "int3 sign"),
        ("uint4 D3DCOLORtoUBYTE4(float4 V) { return V; }", "error", "`int4` in DXC", "int4 D3D"),
        (f"{ALIAS}float3 frac(float2);", "error", "`float2` in DXC", "float2 frac"),
        ("template <class T, int N> vector<T, N> isinf(vector<T, N>);", "error", "<bool, N>", None),
        ("template <int R, int C> matrix<bool, R, C> transpose(matrix<bool, R, C>);", "error",
         "`matrix<bool, C, R>`", "matrix<bool, C, R> transpose"),
        (record("isinf", FLOATS), "error", "`bool`", "let ReturnType = VaryingShape<BoolTy>;"),
        (record("length", FLOATS, "VaryingMatDims = []"), "error", "`half`", "= VaryingElemType;"),
        (record("cos", FLOATS, "ReturnType = FloatTy"), "error", "`half`", "= Varying;"),
        (fixed_record("lit", "Args = [FloatTy, FloatTy, FloatTy]", "ReturnType = FloatTy"), "error",
         "`float4`", "= VectorType<FloatTy, 4>;"),
    ],
    "header-parameter-types": [
        (f"{ALIAS}double cos(double);", "warning", "`half` or `float`; DXC converts", None),
        (f"{ALIAS}float fma(float, float, float);", "error", "`double`; DXC refuses", None),
        (f"{ALIAS}float pow(float);", "error", "another number of parameters", None),
        (f"{ALIAS}float2 pow(float2, float3);", "warning", "`float3` does not fit `y`", None),
        (f"{ALIAS}uint max(uint, int);", "warning", "type of `a`", None),
        (f"{ALIAS}void sincos(float, float, out float);", "warning", "does not fit `s`", None),
        (f"{WAVE}{CONVERGENT}float WaveReadLaneAt(float, int);", "warning", "is `uint`", None),
        (record("cos", "VaryingTypes = AllFloatTypes"), "warning", "`cos(double)`", None),
        (record("normalize", FLOATS, "VaryingMatDims = [Mat2x2]"), "warning", "`half2x2`", None),
        (record("f32tof16", FLOATS, "ReturnType = VaryingShape<UIntTy>"), "nit", "(half)", None),
    ],
    "header-availability": [
        (f"{ALIAS}int dot4add_i8packed(uint, uint, int);", "warning", "no availability", "6.4)\n"),
        (f"{WAVE}int dot4add_i8packed(uint, uint, int);", "warning", "model 6.0, but", "6.4)"),
        (f"{HALF}float dot2add(half2, half2, float);", "warning", "6.4", "_HLSL_AVAILABILITY("),
        (f"{WAVE.replace('6.0', '6.2')}float cos(float);", "warning", "model 6.2, but", None),
        (f"{ALIAS}{CONVERGENT}bool WaveIsFirstLane();", "nit", "model 6.0", "6.0)"),
        (fixed_record("dot4add_i8packed", *DOT4), "warning", "6.4", "let Availability = SM6_4;"),
        (fixed_record("dot4add_i8packed", *DOT4, "Availability = SM6_6"), "warning", "6.6", "6_4"),
        (record("cos", FLOATS, "Availability = SM6_2"), "warning", "`cos(float)`", None),
        (record("QuadReadAcrossX", FLOATS, "IsConvergent = 1"), "nit", "`QuadOp`", "SM6_0"),
    ],
    "header-16-bit": [
        (f"{ALIAS}half cos(half);", "warning", "6.2", "_HLSL_16BIT_AVAILABILITY(shadermodel, 6.2)"),
        (f"{WAVE.replace('6.0', '6.2')}half cos(half);", "warning", "32-bit float", "_16BIT_"),
        (guarded(f"{WAVE}uint16_t abs(uint16_t);"), "warning", "6.2", "(shadermodel, 6.2)"),
        (f"{HALF}float cos(float);", "warning", "no 16-bit type", None),
        (record("cos", "VaryingTypes = [HalfTy]", "Availability = SM6_2"), "warning", "32-", None),
    ],
    "header-convergent": [
        (f"{WAVE}bool WaveIsFirstLane();", "warning", "wave op", f"{CONVERGENT}bool Wave"),
        (f"{ALIAS}void GroupMemoryBarrier();", "warning", "barrier op", f"{CONVERGENT}void"),
        (fixed_record("AllMemoryBarrier", "Doc = [{}]"), "warning", "`Barrier`", "Convergent = 1"),
        (record("QuadReadAcrossY", FLOATS, "IsConvergent = 0", "Availability = SM6_0"), "warning",
         "`QuadOp`", "IsConvergent = 1;"),
    ],
    "copied-name": [
        (f"/// \\fn T sin(T X)\n{ALIAS}float cos(float);", "warning", "`sin`", "\\fn T cos(T X)"),
        (f"// sin builtins\n\n{ALIAS}float cos(float);", "warning", "banner", "// cos builtins"),
        (record("cos", "Doc = [{\n\\fn T sin(T X)\n}]", FLOATS), "warning", "`sin`", "T cos(T X)"),
    ],
}  # fmt: skip

MISTAKES_IN_THE_TREE = {
    "header-16-bit": [
        (guarded(f"{ALIAS}half cos(half);"), "warning", "`half` always exists", None),
        (f"{ALIAS}uint16_t abs(uint16_t);", "error", "fails to compile", None),
    ],
}

LOOK_ALIKES = [
    f"{ALIAS}int3 sign(float3);\n// float3 sign(float3);",
    f"{ALIAS}float dot(float, float);",
    "float2 max(float X, float2 Y) { return max((float2)X, Y); }",
    "float cos(double X) { return cos((float)X); }",
    "template <typename T, int N> constexpr vector<uint, N> asuint(vector<T, N> V) {}",
    "template <typename T, typename R = T> R max(T X, T Y) {}",
    "template <typename T, typename U, int N> vector<T, N> max(vector<T, N> X, U Y) {}",
    f"{ALIAS}void asuint(double2, out uint2, out uint2);",
    f"template <typename T>\n{ALIAS}enable_if_t<is_arithmetic<T>::Value, vector<T, 2>> select(\n"
    "    vector<bool, 2>, T, T);",
    "template <typename T, int R, int C> vector<T, R> mul(matrix<T, R, C>, vector<T, C>);",
    "template <typename T, int R, int C> matrix<T, R, C> mul(T X, matrix<T, R, C> Y) {}",
    f"template <int N>\n{HALF}half mul(vector<half, N>, vector<half, N>);",
    f"{ALIAS}void InterlockedAdd(groupshared int &Destination, int Value);",
    f"{WAVE.replace('6.0', '6.6')}{ALIAS}void InterlockedAdd(inout uint64_t To, uint64_t Value);",
    f"{WAVE.replace('6.0', '6.9')}vector<float, 8> cos(vector<float, 8>);",
    f"{ALIAS}double NotInDxc(double, int3);",
    f"{HALF}half cos(half);",
    f"{HALF}{CONVERGENT}half WaveActiveMax(half);",
    guarded(f"{HALF}half asfloat16(uint16_t);\n{HALF}half asfloat16(half);"),
    guarded(f"{HALF}float16_t cos(float16_t);"),
    f"_HLSL_WAVE_FUNCTION\n{ALIAS}bool WaveIsFirstLane();",
    f"{WAVE.replace('6.0', '6.6')}bool IsHelperLane();",
    f"{WAVE}bool IsHelperLane();",
    f"{WAVE}{CONVERGENT}bool QuadAny(bool);",
    f"{WAVE.replace('6.0', '6.7')}{CONVERGENT}bool QuadAny(bool);",
    f"{ALIAS}float ddy_fine(float);",
    f"{ALIAS}int abs(int);\nconstexpr uint abs(uint V) {{ return V; }}",
    "/// \\fn K distance(T X, T Y)\n/// \\brief Is length(X - Y).\nfloat distance(float, float);",
    record("length", FLOATS, "ReturnType = VaryingElemType", "VaryingMatDims = []"),
    record("refract", FLOATS, "Args = [Varying, Varying, VaryingElemType]", "VaryingMatDims = []"),
    record("cos", FLOATS, "VaryingLongVector = 1", "Availability = SM6_0"),
    record("cos", FLOATS, "Args = [SomethingNew<FloatTy>]"),
    record(
        "WaveActiveBitOr", "VaryingTypes = [UIntTy]", "IsConvergent = 1", "Availability = SM6_0"
    ),
    fixed_record("dot4add_i8packed", *DOT4, "Availability = SM6_4"),
    fixed_record("Barrier", "Args = [UIntTy, UIntTy]", "IsConvergent = 1", "Availability = SM6_8"),
]


def cases(table):
    return [(rule, *case) for rule, rows in table.items() for case in rows]


@pytest.mark.parametrize(
    ("rule", "text", "severity", "words", "suggested"),
    cases(MISTAKES) + cases(MISTAKES_IN_THE_TREE),
)
def test_a_mistake_draws_one_finding(rule, text, severity, words, suggested):
    (found,) = review_of(text)
    assert (found.rule, found.severity) == (rule, severity)
    assert words in found.message
    if suggested is None:
        assert found.suggestion is None
    else:
        assert suggested in found.suggestion.text
        assert_suggestions_work(small_llvm(), declaring(text), rule)


@pytest.mark.parametrize(("rule", "text"), [case[:2] for case in cases(MISTAKES)])
def test_a_diff_alone_shows_it_too(rule, text):
    assert [each.rule for each in review_of(text, diff_only=True)] == [rule]


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_a_look_alike_draws_nothing(text, diff_only):
    assert review_of(text, diff_only=diff_only) == []


def test_a_mistake_in_every_overload_has_one_suggestion_for_all():
    text = "\n".join(f"{ALIAS}float{n} isinf(float{n});" for n in ("", 2, 3, 4))
    (found,) = review_of(text)
    assert found.message.endswith("The same goes for 3 more declarations.")
    assert found.suggestion.text.count("bool") == 4


@pytest.mark.parametrize(
    ("text", "path", "old", "new"),
    [
        (
            record("isinf", FLOATS),
            TABLE,
            'other"> {\n',
            'other"> {\n  let VaryingLongVector = 1;\n',
        ),
        (f"{ALIAS}int WaveIsFirstLane();", HEADER, "_other", "_renamed"),
        (f"{ALIAS}float isinf(float);", HEADER, "(float);", "(float);\nbool2 isinf(float2);"),
        (
            f"{WAVE}{CONVERGENT}uint WaveGetLaneCount();\n{ALIAS}bool WaveIsFirstLane();",
            HEADER,
            f"{WAVE}{CONVERGENT}uint WaveGetLaneCount();\n",
            "",
        ),
    ],
)
def test_an_edit_nearby_does_not_draw_an_old_mistake(text, path, old, new):
    base = declaring(text)
    assert review_of(text)
    assert findings(base, edited(base, path, old, new), *RULES) == []


@pytest.mark.parametrize(
    ("text", "path", "line", "rule"),
    [
        (f"{HALF}half cos(half);", HEADER, HALF.removesuffix(ALIAS), "header-16-bit"),
        (
            fixed_record("dot4add_i8packed", *DOT4),
            TABLE,
            "  let ReturnType = IntTy;\n",
            "header-result-type",
        ),
    ],
)
def test_removing_a_line_brings_a_mistake_about(text, path, line, rule):
    base = declaring(text)
    assert [each.rule for each in findings(base, edited(base, path, line, ""), *RULES)] == [rule]


def test_what_a_diff_leaves_out_of_a_record_is_not_taken_for_absent():
    doc = "Doc = [{" + "\ntext" * 9 + "}]"
    base = declaring(fixed_record("dot4add_i8packed", "Availability = SM6_4", doc, *DOT4))
    head = edited(base, TABLE, "hlsl_new_dot4add_i8packed", "hlsl_dot4add")
    head = edited(head, TABLE, "  let ReturnType = IntTy;", "  let ReturnType  = IntTy;")
    assert findings(base, head, *RULES, diff_only=True) == []


def test_an_overload_that_dxc_refuses_is_not_polished():
    alias = "_HLSL_BUILTIN_ALIAS(__builtin_hlsl_wave_active_bit_or)\n"
    head = declaring(f"{alias}half WaveActiveBitOr(half);\n{alias}uint WaveActiveBitOr(uint);")
    found = findings(small_llvm(), head, "header-*")
    (refused,) = (each for each in found if "(half)" in each.message)
    assert refused.rule == "header-parameter-types"
    mended = fixed(head, found)[refused.path]
    assert f"\n\n{alias}half WaveActiveBitOr(half);\n" in mended
    assert "((convergent)) uint WaveActiveBitOr" in mended
