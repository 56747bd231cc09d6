"""The methods that a test calls, by the type of each object."""

import pytest

from hlsl_check.source.lit import LitTest
from hlsl_check.source.method_calls import method_calls


def calls_in(code, options=""):
    test = LitTest("a.hlsl", f"// RUN: %clang_cc1 {options} %s\n{code}")
    calls = method_calls(test)
    return {name: [call.argument_count for call in each] for name, each in calls.items()}


@pytest.mark.parametrize(
    "code",
    [
        "RWBuffer<float4> B : register(u0); void f() { B.Load(g(1, 2)); }",
        "void f(const RWBuffer<vector<float, 4> > B) { B\n.Load(0); }",
        "RWBuffer<int> B[4][2]; void f() { B[1][I[0]].Load(0); }",
        "struct S { hlsl::RWBuffer<int> B; }; void f(S s) { s.B.Load(0); }",
        "typedef RWBuffer<int> Ints; Ints B; void f() { B.Load(0); }",
        "using Ints = hlsl::RWBuffer<int>; Ints B; void f() { B.template Load<int>(0); }",
        "RWBuffer<int> A; void f() { auto B = A; B.Load(0); }",
        "RWBuffer<int> get(int); void f() { get(1).Load(0); }",
        "#define TYPE RWBuffer\nTYPE<int> B; void f() { B.Load(0); }",
    ],
)
def test_each_way_to_name_an_object(code):
    assert calls_in(code) == {"RWBuffer::Load": [1]}


def test_a_name_has_the_type_of_its_nearest_declaration():
    code = """
    void f(Buffer<int> B) { B.Load(0); }
    void g(Texture2D B) { B.Load(0, 1); }
    void h(Mine B) { B.GetDimensions(N); }"""
    assert calls_in(code) == {"Buffer::Load": [1], "Texture2D::Load": [2]}


def test_an_index_into_an_array_of_resources_is_no_subscript():
    assert calls_in("RWBuffer<int> B[4]; void f() { g(B[1]); }") == {}
    assert calls_in("RWBuffer<int> B[4]; void f() { B[1][2] = 3; }") == {
        "RWBuffer::operator[]": [1]
    }


def test_a_run_line_may_give_the_type():
    assert calls_in("T<int> B; int N = B.Load(0);", "-DT=Texture3D") == {"Texture3D::Load": [1]}


def test_a_type_in_a_namespace_has_its_whole_name():
    assert calls_in("dx::HitObject H; bool B = H.IsHit();") == {"dx::HitObject::IsHit": [0]}


@pytest.mark.parametrize("call", ["// B.Load(0);", "#if 0\nB.Load(0);\n#endif", "B.Load(0"])
def test_what_is_not_compiled_calls_nothing(call):
    assert calls_in(f"RWBuffer<int> B;\n{call}\n") == {}
