import pytest

from tests.support.front_end import CODEGEN
from tests.support.llvm import small_llvm
from tests.support.rules import assert_suggestions_work, edited, findings

RULE = "codegen-signedness"
SMALL = small_llvm()
CHOICE = """if (E->getArg(0)->getType()->hasSignedIntegerRepresentation())
      return emitOne(*this, E, RT.getFirstBitSHighIntrinsic());
    return emitOne(*this, E, RT.getFirstBitUHighIntrinsic());"""
SIGNED, UNSIGNED = "RT.getFirstBitSHighIntrinsic()", "RT.getFirstBitUHighIntrinsic()"
TYPE = "QualType T = E->getArg(0)->getType();\n"
EMIT = "\nreturn emitOne(*this, E, ID);"
# Each is right with the signed getter for `{0}`, and the unsigned one for `{1}`.
IDIOMS = [
    TYPE + "auto ID = T->hasUnsignedIntegerRepresentation() ? {1} : {0};" + EMIT,
    TYPE + "auto ID = {0};\nif (!T->hasSignedIntegerRepresentation())\n ID = {1};" + EMIT,
    TYPE + "const bool Up = T->hasSignedIntegerRepresentation();\nauto ID = Up ? {0} : {1};" + EMIT,
]


def choosing(code):
    return edited(SMALL, CODEGEN, CHOICE, code)


@pytest.mark.parametrize("idiom", IDIOMS)
def test_exchanged_branches_are_one_error(idiom):
    assert findings(SMALL, choosing(idiom.format(SIGNED, UNSIGNED)), RULE) == []
    (found,) = findings(SMALL, choosing(idiom.format(UNSIGNED, SIGNED)), RULE)
    assert found.functions == ("firstbithigh",)


def test_a_branch_that_is_deleted():
    (found,) = findings(SMALL, choosing(CHOICE.split("\n")[-1].strip()), RULE)
    assert "For signed operands" in found.message


def test_a_negated_condition_in_a_helper():
    head = edited(SMALL, CODEGEN, "return Type->hasUnsigned", "return !Type->hasUnsigned")
    (found,) = findings(SMALL, head, RULE)
    assert "`WaveActiveSum` emits `int_dx_wave_reduce_usum`" in found.message


def test_a_condition_that_we_cannot_decide_draws_nothing():
    assert (
        findings(SMALL, choosing(f"auto ID = isOdd(E) ? {UNSIGNED} : {SIGNED};{EMIT}"), RULE) == []
    )


def test_a_test_for_scalars_misses_vectors_unless_it_gets_their_elements():
    path = "clang/lib/Headers/hlsl/hlsl_intrinsics.h"
    vectors = {path: SMALL[path].replace("uint firstbithigh(int X)", "uint4 firstbithigh(int4 X)")}
    choice = f"auto ID = T->isSignedIntegerType() ? {SIGNED} : {UNSIGNED};{EMIT}"
    elements = "if (auto *V = T->getAs<VectorType>())\n T = V->getElementType();\n"
    assert findings(SMALL, choosing(TYPE + choice), RULE) == []
    assert findings(SMALL, choosing(TYPE + elements + choice) | vectors, RULE) == []
    result = assert_suggestions_work(SMALL, choosing(TYPE + choice) | vectors, RULE)
    assert "T->hasSignedIntegerRepresentation() ?" in result[CODEGEN]


def test_a_scalar_test_is_a_warning_where_the_sign_does_not_change_the_bits():
    head = edited(SMALL, CODEGEN, "->hasUnsignedIntegerRepresentation", "->isUnsignedIntegerType")
    (found,) = findings(SMALL, head, RULE)
    assert (found.severity, found.functions) == ("warning", ("WaveActiveSum",))
    assert "The bits are the same" in found.message
    assert assert_suggestions_work(SMALL, head, RULE) == SMALL
