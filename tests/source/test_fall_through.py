"""Whether a case runs on into the next one."""

import pytest

from hlsl_check.source.cpp import CppFile


def label_after(body, following="case E::Next: return 2;"):
    text = f"int f() {{\n  switch (X) {{\n  case E::Own: {body}\n  {following}\n  }}\n}}\n"
    (case,) = CppFile("a.cpp", text).cases("Own")
    return case.falls_into


@pytest.mark.parametrize(
    "body",
    [
        "work();",
        "{ if (bad()) return 1; work(); }",
        "{ if (A) return 1; else work(); }",
        "{ for (auto A : All) if (A) break; }",
        "{ switch (Y) { case F::A: work(); break; default: return 1; } }",
        "{ work(); /* break; */ }",
    ],
)
def test_a_body_that_does_not_leave_falls_into_the_next_label(body):
    assert label_after(body).value == "Next"


@pytest.mark.parametrize(
    "body",
    [
        "{ work(); break; }",
        "{ work(); } break;",
        "{ work(); [[fallthrough]]; }",
        "{ work(); } LLVM_FALLTHROUGH;",
        "{ if (A) return 1; else { return 2; } }",
        '{ if (A) return 1; llvm_unreachable(""); }',
        "{ switch (Y) { case F::A: return 1; case F::B: return 2; } }",
        "{ while (true) { if (step()) return 1; } }",
        "{ FINISH(X); }",
        "",
    ],
)
def test_one_that_leaves_or_means_to_fall_does_not(body):
    assert label_after(body) is None


def test_the_last_case_has_nothing_to_fall_into():
    assert label_after("work();", following="") is None
