from tests.support.llvm import edited
from tests.support.method_rules import SET_UP, TREE, built, line_of
from tests.support.rules import findings


def test_a_wrong_class_is_one_finding_for_the_type():
    head = edited(TREE, SET_UP, "UAV, /*RawBuffer=*/true", "SRV, /*RawBuffer=*/true")
    (finding,) = findings(TREE, head, "resource-class")
    assert len(finding.functions) == 3
    assert "ResourceClass::SRV" in line_of(finding, head)


def test_a_counter_needs_its_own_handle_where_the_tree_has_one():
    without = built("PH::CounterHandle", "PH::Handle")
    assert findings(TREE, without, "method-arguments") == []
    head = built("using PH", "enum class PlaceHolder { CounterHandle };\nusing PH", without)
    (finding,) = findings(TREE, head, "method-arguments")
    assert "pass `CounterHandle`" in finding.message


def test_a_store_must_not_assign_to_its_input():
    step = "      .dereference(PH::LastStmt)\n"
    right = built(step, f"{step}      .assign(PH::LastStmt, PH::_0)\n")
    assert findings(TREE, right, "method-arguments") == []
    wrong = built(step, f"{step}      .assign(PH::_0, PH::LastStmt)\n")
    (finding,) = findings(TREE, wrong, "method-arguments")
    assert "nothing is stored" in finding.message
