"""The parser, the reader of helpers and the runner that Sema and the SPIR-V selector share."""

import pytest

from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.clauses import parse_statement
from hlsl_check.source.evaluation.expressions import Form
from hlsl_check.source.evaluation.helpers import helper_for
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.statements import read_statement
from hlsl_check.trace.builds import Given
from hlsl_check.trace.instructions import selected_by


def shown(expression):
    """As `FORM word(operands; arguments)`, or a word alone."""
    if expression.form in (Form.WORD, Form.NUMBER):
        return expression.word
    operands = ", ".join(map(shown, expression.operands))
    arguments = ", ".join(each.code for each in expression.arguments)
    inside = "; ".join(filter(None, [operands, arguments]))
    return f"{expression.form.name} {expression.word}({inside})"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("A - B - C * 0x10u", "BINARY -(BINARY -(A, B), BINARY *(C, 16))"),
        ("A < B || C > (D)", "BINARY ||(BINARY <(A, B), BINARY >(C, D))"),
        ("!(A) ? E::\n  X : Y[I++]", "CHOICE (PREFIX !(A), E::X, BINARY [](Y, SUFFIX ++(I)))"),
        ("T->getAs<V<A>>()->N", "FIELD N(CALL getAs(T))"),
        ("this->f(A, g(B, C))", "CALL f(A, g(B, C))"),
        ("Checks[0](T)", "CALL_OF_VALUE (BINARY [](Checks, 0); T)"),
        ("(unsigned)A | B", "BINARY |(CAST unsigned(A), B)"),
        ("A |= B ? 1 : 2", "ASSIGNMENT |(A; B ? 1 : 2)"),
        ("[&, A](int B) -> bool { return B; }", "LAMBDA (int B, { return B; })"),
        ("f(new A, B)", "CALL f(new A, B)"),
        ("new A", "OTHER ()"),
        ("Traits<T>::value", "OTHER Traits<T>::value()"),
    ],
)
def test_an_expression(code, expected):
    assert shown(parse(Fragment(CppFile("", code), 0, len(code)))) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("const Expr *A = f(B, C), *D;", ["DECLARATION A(f(B, C))", "DECLARATION D()"]),
        ("[[maybe_unused]] unsigned long A[] = {1};", ["DECLARATION A({1})"]),
        ("SmallVector<Register, 4> A(B);", ["CALL A(B)", "DECLARATION A()"]),
        ("auto &[A, B] = f();", ["UNPACKING A(f())"]),
        ("if (A && B) f();", ["BINARY &&(A, B)"]),
        ("if (A & B) f();", ["BINARY &(A, B)"]),
        ("if (int A = f(); A > 1) g();", ["DECLARATION A(f())", "BINARY >(A, 1)"]),
        ("for (auto &&A : B) f();", ["EACH A(B)"]),
        ("[[fallthrough]];", []),
    ],
)
def test_a_statement(code, expected):
    _, steps, subject, head = parse_statement(CppFile("", code), read_statement(code, 0))
    assert [shown(each) for each in sum(head, (*steps, subject)) if each] == expected


def test_an_overload_is_chosen_by_its_count_of_arguments():
    file = CppFile(
        "",
        "void f(int A) {}\nvoid f(Sema *, Type &B, const Type &C = g(1, 2)) {}\n"
        "void twice(int A) {}\nvoid twice(float A) {}",
    )
    assert [
        (each.name, each.default and each.default.code, each.is_reference)
        for each in helper_for(file, "f", 2).parameters
    ] == [("", None, False), ("B", None, True), ("C", "g(1, 2)", False)]
    assert len(helper_for(file, "f", 1).parameters) == 1
    assert helper_for(file, "f", 4) is None
    assert helper_for(file, "twice", 1) is None


def selected(body):
    text = f"bool select() {{\n  switch (Id) {{\n  case Intrinsic::own: {{ {body} }}\n  }}\n}}"
    return selected_by(CppFile("", text).cases("own")[0], Given())


@pytest.mark.parametrize(
    ("jump", "names"), [("continue", {"OpAll", "OpAny"}), ("break", {"OpAll"})]
)
def test_a_jump_lands_where_it_should(jump, names):
    body = f"""auto Op = SPIRV::OpAll;
      auto Sets = {{1, 2}};
      for (auto Set : Sets) {{ BuildMI(BB, TII.get(Op)); Op = SPIRV::OpAny; {jump}; return 0; }}"""
    assert selected(body).names == names
    assert selected(body).selection.runs_on


def test_a_builder_in_an_expression_beyond_us_is_not_passed_over():
    assert selected("return new A;").is_whole
    assert selected("return new A(BuildMI(BB, TII.get(SPIRV::OpAll)));") is None
