"""A test that calls an overload which is not declared."""

from tests.support.overloads import TESTS, codegen_test, with_and, with_matrices
from tests.support.rules import findings

RULE = "undeclared-in-test"
TEST = {f"{TESTS}/and_mat.hlsl": codegen_test("and", "bool2x3", count=2)}


def test_the_declaration_was_forgotten():
    (found,) = findings(with_and(), with_and() | TEST, RULE)
    assert "calls `and` on matrices of `bool`" in found.message
    assert findings(with_and(), with_and() | TEST, RULE, diff_only=True) == []


def test_it_is_declared():
    assert findings(with_and(), with_matrices(), RULE) == []


def test_a_type_that_dxc_converts_may_be_tested():
    test = {f"{TESTS}/and-overloads.hlsl": codegen_test("and", "int2x3", "float4", count=2)}
    assert findings(with_matrices(), with_matrices() | test, RULE) == []
