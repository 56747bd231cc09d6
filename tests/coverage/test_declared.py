"""Which cells the headers and the table declare."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.macros import expand_macros
from tests.support.front_end import ALIAS, TABLE, declaring, record
from tests.support.overloads import COMPAT, cells

ENABLE = "__detail::enable_if_t"


def declared(files, name="cos"):
    return {f"{e} {shape}" for (e, shape), cell in cells(files, name).items() if cell.is_declared}


def both(*shapes):
    return {f"{element} {shape}" for element in ("half", "float") for shape in shapes}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("float32_t2 cos(vector<float, 2>);", {"float vector"}),
        ("template <typename T> T cos(T);", both("scalar", "vector", "matrix", "long-vector")),
        # Its result shows that it is for scalars.
        ("template <typename T> float cos(T);", both("scalar")),
        (f"template <class T> {ENABLE}<is_arithmetic<T>::Value, T> cos(T);", both("scalar")),
        (f"template <class T> {ENABLE}<is_same<half, T>::value, T> cos(T);", {"half scalar"}),
        (f"template <class T> {ENABLE}<sizeof(T) == 2, T> cos(T);", {"half scalar"}),
        (
            "template <class T, int N> vector<T, N> cos(vector<T, N>);",
            both("vector", "long-vector"),
        ),
        (
            f"template <int N> {ENABLE}<(N > 1 && N <= 4), vector<half, N>> cos(vector<half, N>);",
            {"half vector"},
        ),
        (
            f"template <int N> vector<half, N> cos(vector<{ENABLE}<(N > 4), half>, N> X);",
            {"half long-vector"},
        ),
        (
            "template <int L> vector<half, L> cos(__detail::HLSL_FIXED_VECTOR<half, L> X);",
            {"half vector"},
        ),
        (
            "template <uint R, uint C> matrix<float, R, C> cos(matrix<float, R, C>);",
            {"float matrix"},
        ),
        # A call would compile, with a conversion.
        ("double cos(double);", set()),
        ("// float cos(float);\nhalf cos(half);", {"half scalar"}),
    ],
)
def test_a_written_overload_or_template(text, expected):
    head, _, rest = text.partition("> ") if text.startswith("template") else ("", "", text)
    assert declared(declaring(f"{head}{'>' * bool(head)}\n{ALIAS}{rest}")) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ([], both("scalar", "vector")),
        (["VaryingMatDims = AllMatDims"], both("scalar", "vector", "matrix")),
        (["VaryingMatDims = [MatDim<2, 2>]"], both("scalar", "vector", "matrix")),
        (["VaryingLongVector = 1", "VaryingVecSizes = []"], both("scalar", "long-vector")),
    ],
)
def test_a_record(fields, expected):
    text = record("cos", "VaryingTypes = [HalfTy, FloatTy]", *fields)
    assert declared(declaring(text)) == expected


def test_a_record_may_have_some_sizes_only():
    files = declaring(record("cos", "VaryingTypes = [FloatTy]", "VaryingVecSizes = [2, 4]"))
    cell = cells(files, "cos")["float", "vector"]
    assert (cell.state, cell.missing_sizes) == ("partial", ("3",))
    assert "`cos(float3)`" in cell.reason


def test_a_lane_index_may_have_another_type():
    files = declaring(f"{ALIAS}float WaveReadLaneAt(float, int);")
    assert declared(files, "WaveReadLaneAt") == {"float scalar"}


def test_an_overload_that_splats_a_scalar_is_none_for_vectors():
    splat = "template <class T, int N> vector<T, N> max(vector<T, N> A, T B) { return A; }"
    assert declared(declaring(f"{ALIAS}int max(int, int);") | {COMPAT: splat}, "max") == {
        "int scalar"
    }


MACROS = """namespace hlsl {
#define OLD(fn) [[deprecated("No more " #fn)]]
#define ONE(fn, T, N) OLD(fn) constexpr T##N fn(T##N X) { return X; }
#define ALL(fn, T) ONE(fn, T, 2) \\
  ONE(fn, T, 3) ONE(fn, T, 4)
ALL(cos,
    half)
ALL(tan, float)
template <int R, int C> matrix<float, R, C> cos(matrix<float, R, C> X) { return X; }
}
"""


@pytest.mark.parametrize("path", [COMPAT, "clang/lib/Headers/hlsl/hlsl_more.h"])
def test_macros_declare_overloads_where_they_are_used(path):
    found = cells(declaring(f"{ALIAS}float cos(float);") | {path: MACROS}, "cos")
    assert (found["half", "vector"].missing_sizes, found["half", "vector"].is_declared) == (
        (),
        True,
    )
    assert (found["half", "vector"].evidence[0].path, found["half", "vector"].evidence[0].line) == (
        path,
        6,
    )
    assert found["float", "matrix"].is_declared
    assert found["float", "vector"].state == "missing"


def test_what_we_cannot_read_may_be_any_overload():
    text = f"{ALIAS}float cos(float);\ntemplate <class T> {ENABLE}<is_small<T>::value, T> cos(T);"
    found = cells(declaring(text), "cos")
    assert found["float", "scalar"].is_declared
    assert (found["half", "matrix"].state, found["half", "matrix"].is_declared) == ("unknown", None)


def test_nothing_is_missing_while_the_table_cannot_be_read():
    files = declaring(f"{ALIAS}float cos(float);")
    del files[TABLE]
    assert {cell.state for cell in cells(files, "tan").values()} == {"unknown"}


def test_what_llvm_left_out_has_its_source():
    found = cells(
        declaring(f"{ALIAS}uint2 AddUint64(uint2, uint2);\n{ALIAS}uint4 AddUint64(uint4, uint4);"),
        "AddUint64",
    )
    assert found["uint", "vector"].missing_sizes == ()
    assert found["uint", "scalar"].state == "not-needed"
    assert "llvm/llvm-project#127137" in found["uint", "scalar"].reason


@pytest.mark.parametrize("body", ["A(x)", "B(x) B(x)"])
def test_macros_that_never_end_are_refused(body):
    doubling = "".join(f"#define M{n}(x) M{n + 1}(x) M{n + 1}(x)\n" for n in range(40))
    with pytest.raises(UnreadableError, match="too much"):
        expand_macros(f"{doubling}#define A(x) {body}\n#define B(x) M0(x)\nA(y)")


WORDS = "#define A(fn) A(cos) B( ) \\\n \n ## # fn cos float { } ; template < > , enable_if_t< T"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=30).map(" ".join))
def test_any_compatibility_header_leaves_the_others_readable(text):
    files = declaring(f"{ALIAS}float cos(float);") | {COMPAT: text}
    assert cells(files, "cos")["float", "scalar"].is_declared
