"""The way of a function's arguments to its op."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import DXIL
from tests.support.front_end import CODEGEN, HEADER
from tests.support.llvm import small_llvm
from tests.support.operands import BUILTIN, CALL, DX, ID, READS, RULES, with_dot4add
from tests.support.rules import assert_suggestions_work, edited, findings

SMALL = small_llvm()
RIGHT = with_dot4add()
DECLARED = f"Intrinsic::getOrInsertDeclaration(&CGM.getModule(), {ID}, {{A->getType()}})"
# `%s` stands for the operands.
IDIOMS = [
    f'return Builder.CreateIntrinsic(/*Type=*/I32, {ID}, ArrayRef<Value *>{{%s}}, nullptr, "x");',
    f"return Builder.CreateIntrinsic({ID}, {{A->getType()}}, {{%s}});",
    f'return Builder.CreateIntrinsic({ID}, {{%s}}, {{}}, "x");',
    f"auto Which = {ID};\n return EmitIntrinsicCall(Which, {{I32}}, ArrayRef{{%s}});",
    f"return EmitRuntimeCall({DECLARED}, {{%s}});",
    f"Function *F = CGM.getIntrinsic({ID});\n return Builder.CreateCall(F, {{%s}});",
    f"SmallVector<Value *> Args{{%s}};\n return EmitIntrinsicCall({ID}, Args);",
    f"Value *Args[] = {{%s}};\n return Builder.CreateIntrinsic(I32, {ID}, Args);",
]


def passing(operands):
    return READS + CALL.replace("Sum, A, B", operands)


def through_a_helper(outer, inner):
    return (
        "namespace __detail {\n"
        f"int dot4add_i8packed_impl(uint x, uint y, int z) {{\n"
        f"  return {BUILTIN}({inner});\n}}\n}}\n"
        "int dot4add_i8packed(uint A, uint B, int C) {\n"
        f"  return __detail::dot4add_i8packed_impl({outer});\n}}\n"
    )


@pytest.mark.parametrize("idiom", IDIOMS)
def test_each_way_to_write_a_call_is_read(idiom):
    assert findings(SMALL, with_dot4add(READS + idiom % "Sum, B, A"), *RULES) == []
    (found,) = findings(SMALL, with_dot4add(READS + idiom % "A, B, Sum"), *RULES)
    assert (found.rule, found.severity) == ("operand-order", "error")
    assert "in the order `(a, b, c)`. DXC passes them as `(c, a, b)`" in found.message


@pytest.mark.parametrize(
    ("slip", "path", "rule", "words"),
    [
        ({"body": READS.replace("(2)", "(3)") + CALL}, CODEGEN, "codegen-arguments", "getArg(3)"),
        ({"body": READS.replace("(1)", "(0)") + CALL}, CODEGEN, "codegen-arguments", "1 (`b`)"),
        ({"body": passing("Sum, A, A")}, CODEGEN, "codegen-arguments", "out argument 1"),
        ({"body": passing("A, B")}, CODEGEN, "codegen-arguments", "out argument 2"),
        ({"body": passing("Sum, A, B, Zero")}, CODEGEN, "operand-count", "passes it 4"),
        ({"types": "[llvm_i32_ty], [llvm_i32_ty]"}, DX, "operand-count", "takes 1 operand,"),
        ({"body": passing("A, Sum, B")}, CODEGEN, "operand-order", "`(a, c, b)`"),
        ({"indices": (2, 0, 1)}, DXIL, "operand-order", "`(b, c, a)`"),
        ({"indices": (0, 1, 1)}, DXIL, "dxil-op-selector", "operand 1 twice"),
    ],
)
def test_one_slip_is_one_error_wherever_we_look(slip, path, rule, words):
    head = with_dot4add(**slip)
    for base in (SMALL, RIGHT):
        (found,) = findings(base, head, *RULES, "dxil-op-selector")
        assert (found.rule, found.path, found.severity) == (rule, path, "error")
        assert found.functions == ("dot4add_i8packed",)
        assert words in found.message
    (progress,) = status(Analysis(MemoryTree(head)), ["dot4add_i8packed"]).intrinsics
    assert any(step.state == "wrong" and words in step.reason for step in progress.steps)
    elsewhere = edited(head, HEADER, "int dot4add_i8packed(uint,", "int dot4add_i8packed(uint A,")
    assert findings(head, elsewhere, *RULES) == []


@pytest.mark.parametrize(
    "right",
    [
        {},
        {"body": passing("A, B, Sum"), "indices": (2, 0, 1)},
        {"body": passing("A, B, Sum"), "header": through_a_helper("C, A, B", "x, y, z")},
        {"header": through_a_helper("C, A, B", "y, z, x")},
        {"header": through_a_helper("A, B, 0", "x, y, z")},
        {"body": f"return emitElsewhere(*this, E, EmitScalarExpr(E->getArg(0)), {ID});"},
        {"body": f"{READS}std::swap(A, Sum);\n{IDIOMS[1] % 'A, B, Sum'}"},
        {"body": READS + IDIOMS[6].replace("%s};", "Sum};\nArgs.append({A, B});")},
        {"body": f"for (int I : {{2, 0, 1}}) V.add(Emit(E->getArg(I)));\nreturn Call({ID}, V);"},
        {"body": f"{READS}if (E->getNumArgs() > 3)\n A = EmitScalarExpr(E->getArg(3));\n{CALL}"},
    ],
)
@pytest.mark.parametrize("diff_only", [False, True])
def test_other_right_ways_and_what_is_beyond_us_draw_nothing(right, diff_only):
    assert findings(SMALL, with_dot4add(**right), *RULES, diff_only=diff_only) == []


@pytest.mark.parametrize(("inner", "words"), [("z, y, x", "`(a, c, b)`"), ("x, x, z", "(a, a, c)")])
def test_a_slip_in_the_header_is_shown_there(inner, words):
    head = with_dot4add(header=through_a_helper("A, B, C", inner))
    (found,) = findings(with_dot4add(header=through_a_helper("A, B, C", "x, y, z")), head, *RULES)
    assert f"{BUILTIN}({inner})" in head[found.path].split("\n")[found.line - 1]
    assert words in found.message


def test_operands_are_followed_into_a_helper():
    helper = f"static Value *dot(Value *Sum, Value *A, Value *B) {{\n  {CALL}\n}}\n"
    right = with_dot4add(f"{READS}return dot(Sum, A, B);", helper=helper)
    assert findings(SMALL, right, *RULES) == []
    (found,) = findings(
        SMALL, with_dot4add(f"{READS}return dot(A, B, Sum);", helper=helper), *RULES
    )
    assert found.rule == "operand-order"


def test_a_helper_of_many_functions_draws_one_comment():
    head = edited(
        SMALL, CODEGEN, "CGF.EmitScalarExpr(E->getArg(0))", "CGF.EmitScalarExpr(E->getArg(1))"
    )
    (found,) = findings(SMALL, head, *RULES)
    assert {"any", "isnan", "firstbitlow"} <= set(found.functions)
    assert assert_suggestions_work(SMALL, head, "codegen-arguments") == SMALL


def test_the_operands_of_an_instruction_that_is_the_function():
    head = edited(SMALL, CODEGEN, "E->getArg(1)),", "E->getArg(2)),")
    head = edited(head, CODEGEN, "E->getArg(2)));", "E->getArg(1)));")
    (found,) = findings(SMALL, head, *RULES)
    assert "`CreateSelect` in the order `(cond, f, t)`" in found.message


def test_a_list_of_types_is_no_list_of_operands():
    body = f"{READS}use(A, B, Sum);\nreturn EmitIntrinsicCall({ID}, {{Int32Ty}}, {{}});"
    (found,) = findings(SMALL, with_dot4add(body), *RULES)
    assert "passes it none" in found.message


def test_a_siblings_intrinsic_is_not_judged_by_this_function():
    head = with_dot4add(READS + CALL.replace(ID, "Intrinsic::dx_isnan"))
    assert findings(SMALL, head, *RULES) == []


@pytest.mark.parametrize(
    "body",
    [
        "auto Emit = [&](unsigned I) { return EmitScalarExpr(E->getArg(I)); };\n"
        "Value *A = Emit(0);\nValue *B = Emit(1);\nValue *Sum = Emit(2);\n" + CALL,
        READS + "SmallVector<Value *> All = {Sum, A, B};\n" + CALL.replace("Sum, A, B", "All"),
        READS + "Value *All = pack(Sum, A, B);\n" + CALL.replace("Sum, A, B", "All..."),
    ],
)
def test_lambdas_containers_and_packs_are_not_miscounted(body):
    assert findings(SMALL, with_dot4add(body), *RULES) == []
