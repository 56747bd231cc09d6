import re

import pytest

from hlsl_check.source.cpp import CppFile
from hlsl_check.source.execution import reachable_code

DXIL = {"Triple": "dxil"}


def marks(body, facts=DXIL, helpers=""):
    """The calls `m1()`, `m2()`... that can run for the case `E::A`."""
    file = CppFile("x.cpp", f"{helpers}\nvoid f() {{\n  switch (x) {{\n{body}\n  }}\n}}\n")
    code = " ".join(each.code for each in reachable_code(file.cases("A")[0], facts))
    return sorted(map(int, re.findall(r"\bm(\d)\(", code)))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("case E::A: m1(); break; case E::B: m2();", [1]),
        ("case E::A: case E::B: { m1(); break; } case E::C: m2();", [1]),
        ("case E::A: m1(); [[fallthrough]]; case E::B: m2(); break; default: m3();", [1, 2]),
        ("case E::A: if (T.isDXIL()) return m1(); return m2();", [1]),
        ("case E::A: if (T.isSPIRV()) m1(); else if (y) m2(); else m3();", [2, 3]),
        ("case E::A: if (!T.isDXIL() && y) m1(); m2();", [2]),
        ("case E::A: if (Arch != llvm::Triple::dxil || y) m1();", [1]),
        ("case E::A: case E::B: if (ID == E::B) m1(); else m2();", [2]),
        (
            "case E::A: switch (a) { case Triple::spirv: m1(); default: return m2(); } m3();",
            [2],
        ),
        ("case E::A: switch (n) { case 1: m1(); break; case 2: return m2(); } m3();", [1, 2, 3]),
        (
            "case E::A: for (int i = 0; i < n; ++i) { m1(); continue; } do { m2(); } while (y);",
            [1, 2],
        ),
        ('case E::A: /* m1(); */ f("m2();"); // m3();\n assert(m4()); m5();', [5]),
        ("case E::A:\n#if 0\nm1();\n#else\nm2();\n#endif\n", [2]),
        ("case E::A:\n# if\t0\nm1();\n#endif\nm2();", [2]),
        ("case E::A: g([&] { m1(); }); char c = '}'; m2();", [1, 2]),
    ],
)
def test_what_can_run(body, expected):
    assert marks(body) == expected


def test_helpers_are_followed_but_not_the_enclosing_function():
    helpers = "static int g(int (*p)(int)) { m1(); return h(); }\nint h() const { m2(); g(0); }"
    assert marks("case E::A: g(0); f(); o.k(); break; case E::B: m3();", helpers=helpers) == [1, 2]


def test_a_label_in_a_comment_or_a_string_is_none():
    file = CppFile("x.cpp", '// case E::A:\n/* case E::B: */ f("case E::C:");\ncase ns::E::D: ;')
    assert list(file.cases_by_value) == ["D"]


@pytest.mark.parametrize("body", ["{ f(;", "{ f(); case E::B: { g(); }", "if (x)", "f()", "{" * 99])
def test_a_half_written_case_is_unreadable(body):
    assert CppFile("x.cpp", f"switch (x) {{ case E::A: {body} }}").cases("A")[0].why_unreadable


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return T.isDXIL() ? m1() : m2();", [1]),
        ("x = f(m1(), T.isSPIRV() ? m2(a, b) : m3(), m4());", [1, 3, 4]),
        ("return T.isDXIL() ? (y ? m1() : m2()) : y ? m3() : m4();", [1, 2]),
        ("return y ? m1() : Arch == llvm::Triple::spirv ? m2() : ns::m3();", [1, 3]),
        ("if (T.isDXIL()) [[likely]] { m1(); } else [[unlikely]] m2();", [1]),
        ("if (T.isDXIL()) [[likely]] return m1(); m2();", [1]),
        ("if (LLVM_UNLIKELY(T.isSPIRV())) m1(); else m2();", [2]),
        ("if (Triple::spirv == Arch) m1(); m2();", [2]),
        ("if (T.isSPIRV ()) m1(); else if (Arch\n == llvm::Triple::\n dxil) m2(); else m3();", [2]),
        ("assertValid(m1()); assert (m2()); static_assert(m3());", [1]),
    ],
)
def test_only_the_arm_that_is_taken_runs(body, expected):
    assert marks(f"case E::A: {body}") == expected


@pytest.mark.parametrize(
    "head",
    [
        "static auto g(int x) -> llvm::Expected<Value *>",
        "static int g(ArrayRef<int> x = {}, S y = S{1})",
        "static int\ng (int x)\n",
        "int C::g(int x) const noexcept",
    ],
)
@pytest.mark.parametrize("call", ["g(1)", "g (1)", "this->g<int>(1)"])
def test_a_helper_is_followed_however_it_is_written(head, call):
    assert marks(f"case E::A: return {call};", helpers=f"{head} {{ m1(); }}") == [1]
