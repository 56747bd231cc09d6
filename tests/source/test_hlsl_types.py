from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hlsl_check.source.hlsl_types import TypedCall, calls_in_body, calls_in_test
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.lit import LitTest
from hlsl_check.source.overloads.types import Type, read_type


def spelt(call):
    return ", ".join(str(each) if each else "?" for each in call.arguments)


def passed(text, callee="use"):
    return [spelt(call) for call in calls_in_test(LitTest("a.hlsl", text), callee)]


DECLARATIONS = """
typedef vector<half, 8> Long;
using Grid = matrix<unsigned int, 2, 3>;
struct Light { float3 color; int steps[4]; };
cbuffer Constants : register(b0) { double2 scale; }
RWStructuredBuffer<Light> lights : register(u0);
RWBuffer<float4> pixels[2];
groupshared int64_t total, counts[2][3];
static const unsigned short small = 1;
"""
PARAMETERS = "inout float4 v : COLOR, int, const Grid m, out Long l, bool b, Other o"


@pytest.mark.parametrize(
    ("arguments", "types"),
    [
        ("", ""),
        ("v, m, l, o, nowhere", "float4, uint2x3, vector<half, 8>, ?, ?"),
        ("total, counts[0], counts[0][1], small, scale", "int64_t, ?, int64_t, uint16_t, double2"),
        ("lights[0].color.xy, lights[1].steps[2], pixels[0][1]", "float2, int, float4"),
        ("v.x, v.rgb, v[1], m[0], m[0][1], m._m00_m11", "float, float3, float, uint3, uint, uint2"),
        ("1, 1u, 1ll, 0xFFFFFFFF, 4000000000, true", "int, uint, int64_t, uint, int64_t, bool"),
        ("1.0, 1e-3, .5f, 1.h, 1.0l", "float, float, float, half, double"),
        ("1.xx, 2.0f.xxx", "int2, float3"),
        ("(int2)v, (half)-1, (vector<int, 5>)0, (Other)-v", "int2, half, vector<int, 5>, ?"),
        ("half2x2(1, 2, 3, 4), static_cast<uint>(b), Long(l)[0]", "half2x2, uint, half"),
        ("-v * 2, (v.x) - 1, l * 1.0, b ? 1 : v.x", "float4, float, vector<float, 8>, float"),
        ("v + v.xy, v + o, abs(v), o.Load<int>(0), b = 1", "?, ?, ?, ?, ?"),
        ("total < small, total > small, !v", "bool, bool, bool4"),
        ("v.x<small, total>-1, v < v", "bool, bool, ?"),
    ],
)
def test_expressions(arguments, types):
    assert passed(f"{DECLARATIONS} void f({PARAMETERS}) {{ use({arguments}); }}") == [types]


def test_a_name_means_its_innermost_declaration():
    text = """
    float x;
    void declared(bool x);
    void a() { use(x); }
    void b(half x) {
      { int2 y = {1, 2}, x = y; use(x); }
      use(x);
      for (uint i = 0, x = 1; i < 2; ++i) if (i) use(x); else
        use(x);
      use(x);
      { auto x = 1; use(x); }
    }
    void c() { use(x); }
    """
    assert passed(text) == ["float", "int2", "half", "uint", "uint", "half", "?", "float"]


def test_a_function_that_only_returns_a_call_may_still_use_a_global():
    text = "int g;\nint a(half x) { return use(x); }\nint b(half x) {\n  return use(x, g);\n}"
    assert calls_in_test(LitTest("a.hlsl", text), "use") == [
        TypedCall("use", 2, (Type("half"),)),
        TypedCall("use", 4, (Type("half"), Type("int"))),
    ]


def test_what_is_no_call_that_compiles():
    text = """
    float use(float x);
    void f(Other o) {
      // use(1);
      o.use(1); other::use(1);
      use(1); // expected-error {{no}}
    #if 0
      use(1);
    #endif
    #ifdef __HLSL_ENABLE_16_BIT
      use(1.0h);
    #endif
      hlsl::use(1u);
    }
    """
    assert passed(text) == ["uint"]
    assert passed(f"// RUN: %clang_cc1 -fnative-half-type %s\n{text}") == ["half", "uint"]


def test_each_run_has_its_own_macros():
    text = """
    // RUN: %clang_cc1 -DFUNC=use -DTYPE=float4 %s | FileCheck %s -DTYPE=double
    // RUN: %clang_cc1 -DFUNC=other -DTYPE=int %s
    // RUN: %clang_cc1 -D FUNC=use -DWIDE %s
    #ifdef WIDE
    #define TYPE vector<int64_t, SIZE>
    #endif
    #define SIZE 7
    void f(TYPE x) { FUNC(x); }
    """
    assert passed(text) == ["float4", "vector<int64_t, 7>"]
    assert passed(text, "other") == ["int"]


def test_a_macro_that_stamps_out_functions():
    text = "#define TEST(F, T) \\\n  T test_##T(T x) { return F(x); }\n"
    test = LitTest("a.hlsl", f"{text}TEST(use, half2)\nTEST(use, int3x3)")
    found = [(call.line, spelt(call)) for call in calls_in_test(test, "use")]
    assert found == [(3, "half2"), (4, "int3x3")]


@pytest.mark.parametrize(
    "text",
    [
        "#define T int\nvoid f(T x) { use(x); }\n#undef T\n#define T half\n",
        "#define M(T) void f(T x) { use(x); }\nM(int)\n#undef M\n#define M(T) T y;\n",
        "#if __X\ntypedef int T;\n#else\ntypedef half T;\n#endif\nvoid f(T x) { use(x); }",
        "} void f(int x) { use(x); }",
        "typedef int T; template <typename T> void f(T x) { use(x); }",
        "template <class T> void f(T x) { use(x); } void f(int x) {} void g() { f(1); }",
    ],
)
def test_a_call_that_is_beyond_us_is_still_there(text):
    assert passed(text) == ["?"]


def test_templates_get_the_types_that_the_test_gives_them():
    text = """
    template <typename T, int N> void inner(const vector<T, N> v) { T x; use(v, x); }
    template <typename T> void whole(T v) { use(v); }
    void f(half3 a) { inner(a); inner<int, 6>(0); whole(a.xy); }
    """
    assert passed(text) == ["half3, half", "vector<int, 6>, int", "half2"]


def calls_of(body, variables, **names):
    """Each call gives the type of its last argument."""
    calls = []

    def result_of(call):
        calls.append(call)
        return call.arguments[-1]

    calls_in_body(
        body, {name: read_type(each) for name, each in variables.items()}, names, result_of
    )
    return calls


def test_a_body_is_read_with_inner_calls_first():
    body = """{
      vector<bool, N> sign = a >= 0;
      T sum = a[0];
      [unroll(2)] for (int i = 1; i < N; ++i) sum = add(sum, i);
      return __detail::pick<T, N>(sign, inner(a < 1), 2 * inner(-a / sum), m * sum).x;
    }"""
    calls = calls_of(body, {"a": "half3", "m": "half2x2"}, T=Type("half"), N=3)
    assert [(call.callee, call.line, spelt(call)) for call in calls] == [
        ("add", 4, "half, int"),
        ("inner", 5, "bool3"),
        ("inner", 5, "half3"),
        ("pick", 5, "bool3, bool3, half3, half2x2"),
    ]
    assert calls[-1].template_arguments == (Type("half"), 3)


def test_casts_in_a_body_are_no_calls():
    body = "f(__builtin_bit_cast(vector<U, N>, x), U(0), vector<U, N + 1>(0));"
    calls = calls_of(body, {"x": "float2"}, U=Type("uint"), N=2)
    assert list(map(spelt, calls)) == ["uint2, uint, ?"]


def test_calls_under_if_constexpr_have_no_types():
    body = "if constexpr (N > 1) { f(x); } else if (x) f(x); else { f(x); } f(x);"
    assert list(map(spelt, calls_of(body, {"x": "int"}, N=1))) == ["?", "?", "?", "int"]


PIECES = [
    *("use(", "f", "x", "float2 ", "vector<", "T ", "template <typename T>", "typedef ", "using "),
    *("struct ", "cbuffer ", "if constexpr ", "for ", "else ", "return ", "static_cast", "1", "0x"),
    *("\n#define x ", "\n#define f(x) ", "\n#ifdef x\n", "\n#endif\n", "// RUN: %clang -Dx=", "::"),
    *'(){}[]<>,;.=?:-!"\n ',
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_is_read_or_refused(text):
    calls = calls_in_test(LitTest("a.hlsl", text), "use")
    with suppress(UnreadableError):
        calls_in_body(text, {"x": Type("int")}, {"T": Type("half")}, calls.append)
    assert all(isinstance(each, Type | None) for call in calls for each in call.arguments)


@pytest.mark.parametrize("piece", ["(", "-", "x.", "x+", "x?x:", "x<", "x[0]", "x::", "use(x),"])
def test_a_long_argument_does_not_hang(piece):
    assert passed(f"void f(int x) {{ use({piece * 20_000} x); }}")
