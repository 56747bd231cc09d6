"""An overload, or its last test, that a change takes away."""

import pytest

from tests.support.front_end import HEADER, TABLE
from tests.support.llvm import small_llvm, without_function
from tests.support.overloads import COMPAT, END, TESTS, aliases, reviewed, with_and, with_matrices
from tests.support.rules import edited, findings

RULE = "overload-lost"
RCP = "  let VaryingTypes = AllFloatTypes;\n"
MACRO = "#define WIDE(fn) constexpr float fn(double X) { return fn((float)X); }\n"


def test_a_deleted_overload_is_an_error_on_its_lines():
    head = edited(with_and(), HEADER, aliases(["3"]), "")
    (found,) = reviewed(with_and(), head).findings
    assert (found.rule, found.severity, found.functions) == (RULE, "error", ("and",))
    assert "`and(bool3, bool3)`" in found.message
    assert "bool3 and(" in found.removed_lines.text
    assert findings(with_and(), head, RULE, diff_only=True) == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (HEADER, aliases(["3"]), f"#if 0\n{aliases(['3'])}#endif\n"),
        (HEADER, "bool3 and(bool3 A, bool3 B)", "bool2 and(bool2 A, bool2 B)"),
        (TABLE, RCP, RCP + "  let VaryingScalar = 0;\n"),
        (TABLE, "[HalfTy, FloatTy, DoubleTy]", "[HalfTy, FloatTy]"),
        (TABLE, "VaryingVecSizes = [2, 3, 4] in", "VaryingVecSizes = [2, 3] in"),
    ],
)
def test_however_it_goes_one_cause_draws_one_error_on_a_changed_line(path, old, new):
    head = edited(with_and(), path, old, new)
    (found,) = findings(with_and(), head, RULE)
    assert (found.severity, found.path) == ("error", path)
    line = head[path].split("\n")[found.line - 1]
    assert line in new or new in line


@pytest.mark.parametrize(("tests", "severity"), [(True, "error"), (False, "warning")])
def test_lost_matrices_matter_more_if_they_were_tested(tests, severity):
    (found,) = findings(with_matrices(tests=tests), with_and(), RULE)
    assert found.severity == severity


def test_overloads_that_could_not_be_used_may_go():
    assert findings(with_matrices(sema=False), with_and(), RULE) == []


def test_overloads_may_become_a_template_or_a_record():
    head = edited(with_and(), HEADER, aliases(["2", "3", "4"]), "")
    template = "template <int N> _HLSL_BUILTIN_ALIAS(__builtin_hlsl_and)\n"
    template += "vector<bool, N> and(vector<bool, N>, vector<bool, N>);\n"
    assert findings(with_and(), edited(head, HEADER, END, template + END), RULE) == []
    record = 'def hlsl_and : HLSLOneArgBuiltin<"and", "__builtin_hlsl_and"> {\n'
    record += "  let Args = [Varying, Varying];\n  let VaryingTypes = [BoolTy];\n}\n"
    head = edited(with_and(), HEADER, aliases(["", "2", "3", "4"]), "")
    result = reviewed(with_and(), head | {TABLE: head[TABLE] + record})
    assert (result.findings, result.intrinsics[0].is_about_overloads) == ((), False)


def test_a_function_that_is_removed_loses_nothing():
    assert findings(with_and(), without_function(with_and(), "and"), RULE) == []


@pytest.mark.parametrize("rest", [{COMPAT: MACRO}, {}])
def test_a_lost_compatibility_overload_is_a_warning(rest):
    base = small_llvm() | {COMPAT: f"{MACRO}WIDE(sin)\n"}
    (found,) = findings(base, small_llvm() | rest, RULE)
    assert (found.severity, found.path, found.functions) == ("warning", COMPAT, ("sin",))


def test_deleting_the_only_test_of_matrices_is_a_warning():
    head = with_matrices()
    del head[f"{TESTS}/and_mat.hlsl"]
    (found,) = reviewed(with_matrices(), head).findings
    assert (found.rule, found.severity) == ("untested-overload-type", "warning")
    assert found.removed_lines.is_file_deleted
