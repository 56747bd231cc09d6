from hlsl_check.source.cpp import CppFile
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.flow import Flow

SOURCE = """
bool finish(Register Out, unsigned Opcode, bool Flag = false) {
  return BuildMI(Out, Opcode);
}
bool pick() {
  switch (ID) {
  case Intrinsic::spv_a: {
    unsigned Chosen = Triple.isDXIL() ? Op::First : Op::Second;
    Value *X = fetch(0);
    X = widen(X);
    make<true, 2>(/*Type=*/Ty, SmallVector<Value *, 2>{X, Y}, [&, X](int A, int B) { return A; });
    return finish(Unknown, Chosen);
  }
  case Intrinsic::spv_b:
    return finish(Out, Op::Third);
  }
}
"""


def flow_of(label):
    case = CppFile("a.cpp", SOURCE).cases(label)[0]
    return Flow(list(reachable_code(case, {"Triple": "dxil"})))


def call_of(flow, name):
    return next(call for call in flow.invocations if call.name == name)


def codes(fragments):
    return [each.code for each in fragments]


def test_only_commas_of_the_call_itself_separate_arguments():
    call = call_of(flow_of("spv_a"), "make")
    assert codes(call.template_arguments) == ["true", "2"]
    assert codes(call.arguments) == [
        "Ty",
        "SmallVector<Value *, 2>{X, Y}",
        "[&, X](int A, int B) { return A; }",
    ]


def test_a_parameter_has_the_value_that_this_case_passes():
    for label, value in [("spv_a", "Op::First"), ("spv_b", "Op::Third")]:
        flow = flow_of(label)
        assert codes(flow.origins(call_of(flow, "BuildMI").arguments[1])) == [value]


def test_a_name_with_no_value_in_sight_stands_for_itself():
    flow = flow_of("spv_a")
    assert codes(flow.origins(call_of(flow, "BuildMI").arguments[0])) == ["Unknown"]


def test_a_variable_in_its_own_assignment_has_the_old_value():
    flow = flow_of("spv_a")
    assert codes(flow.origins(call_of(flow, "widen").arguments[0])) == ["fetch(0)"]
