import pytest

from hlsl_check.source.file import SourceFile
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.reader import TableGen


def read(text):
    return TableGen([SourceFile("x.td", text)])


def field(text, name="V"):
    return read(text).namespace.records["R"].get(name)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('"a" "b\\"c"', 'ab"c'),
        ("[{ code // kept } }]", " code // kept } "),
        ("-0x10", -16),
        ("?", None),
        ("[1, 2,]", [1, 2]),
        ("[]<int>", []),
        ("[1] # [2]", [1, 2]),
        ('"v" # 4', "v4"),
        ("[5, 6, 7][1]", 6),
        ("{1...3, 7}", [1, 2, 3, 7]),
        ("!listconcat([1], !listsplat(2, 3))", [1, 2, 2, 2]),
        ("!listremove([1, 2, 3], [2])", [1, 3]),
        ("!listflatten([[1], [2]])", [1, 2]),
        ("!foreach(x, [1, 2], !mul(x, 3))", [3, 6]),
        ("!filter(x, !range(5), !gt(x, 2))", [3, 4]),
        ("!foldl(0, [1, 2, 3], sum, x, !add(sum, x))", 6),
        ('!if(!empty([]), "yes", !head([]))', "yes"),
        ('!cond(!eq(1, 2): "a", true: "b")', "b"),
        ('!toupper(!subst("a", "b", "aa"))', "BB"),
        ('!interleave([1, 2], "-")', "1-2"),
        ("!cast<string>(7)", "7"),
        ("NAME", "R"),
    ],
)
def test_values(expression, value):
    assert field(f"class C {{ int V = {expression}; }} def R : C;") == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("class A<int a, int b = !add(a, 1)> { int V = b; } def R : A<4>;", 5),
        ("class A<int a = 1, int b = 2> { int V = b; } def R : A<b = 9>;", 9),
        ("class A<int a> { int V = a; } class B<int b> : A<!mul(b, 2)>; def R : B<4>;", 8),
        ("class A { int V = 1; } class B { int V = 2; } def R : A, B;", 2),
        ("class A { int W = 1; int V = W; } def R : A { let W = 3; }", 3),
        ("class A { int V = 1; } let V = 2 in { let V = 3 in def R : A; }", 3),
        ("class A { int V = 1; } let V = 2 in def R : A { let V = 4; }", 4),
        ("defvar x = 6; def R { defvar y = !add(x, 1); int V = y; }", 7),
        ("def S { int W = 2; } def R { int V = S.W; }", 2),
        ("class A<int a> { int W = a; } def R { int V = A<3>.W; }", 3),
        ("if !eq(1, 2) then def R { int V = 1; } else { def R { int V = 2; } }", 2),
        ("/* def R { int V = 1; } */ def R { int V = 2; } // def R { int V = 3; }", 2),
        ('include "x.td"\n#ifndef GUARD\ndef R { int V = 2; }\n#endif', 2),
    ],
)
def test_fields(text, value):
    assert field(text) == value


def test_loops_and_multiclasses_make_records():
    tablegen = read("""
        foreach r = 1...2 in foreach c = [3] in def M#r#"x"#c;
        multiclass Pair<int n> { def _a { int V = n; } def NAME#_b; }
        defm P : Pair<5>;
    """)
    assert [record.name for record in tablegen.records] == ["M1x3", "M2x3", "P_a", "P_b"]
    assert tablegen.namespace.records["P_a"].get("V") == 5


def test_arguments_of_a_class_that_is_not_seen():
    (record,) = read("def R : Unseen<3, other>;").records
    assert [str(each) for each in record.arguments("Unseen")] == ["3", "other"]


@pytest.mark.parametrize("broken", ["def Bad : C<1> {\n let V = 1;\n", "def Bad : C<1\n", "}\n"])
def test_a_broken_statement_spares_its_neighbours(broken):
    tablegen = read(f"def Before;\n{broken}def After;")
    assert [record.name for record in tablegen.records] == ["Before", "After"]
    assert "x.td" in tablegen.why_unreadable


@pytest.mark.parametrize(
    "text",
    [
        "def R { int V = V; }",
        "class A : A; def R : A;",
        "class A<int n> { int V = !add(A<n>.V, A<n>.V); } def R : A<1>;",
        "def R { int V = !listsplat(0, 1000000000); }",
        "def R { int V = !add([], 1); }",
        "def R { int V = !nothing(1); }",
        f"def R {{ int V = {'[' * 500}; }}",
    ],
)
def test_what_cannot_be_evaluated_is_refused(text):
    with pytest.raises(UnreadableError):
        field(text)


def test_an_endless_loop_is_cut_short():
    tablegen = read("foreach a = 1...9999 in foreach b = 1...9999 in def R#a#b;")
    assert "too many steps" in tablegen.why_unreadable["x.td"]
