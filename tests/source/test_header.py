import pytest

from hlsl_check.source.file import SourceFile
from hlsl_check.source.header import read_header
from hlsl_check.source.target import Target


def declarations(text):
    return list(read_header(SourceFile("x.h", text)))


def test_the_name_follows_attributes_and_templates():
    (found,) = declarations("""namespace hlsl {
// float old(float);
#define _HLSL_OTHER(x) float other(x);
template <typename T, int N>
_HLSL_AVAILABILITY(shadermodel, 6.0)
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_new)
__attribute__((convergent)) enable_if_t<(N > 1), vector<T, N>> fresh(
    vector<T, N>);
}""")
    assert (found.name, found.builtin, found.is_public) == ("fresh", "__builtin_hlsl_new", True)
    assert (found.site.first_line, found.site.line, found.site.last_line) == (4, 7, 8)


def test_helpers_and_members_are_not_public():
    found = declarations("""namespace hlsl {
namespace __detail { struct S { int member(); }; int helper() { return 1; } }
static const int Limit = limit(3);
int visible();
}""")
    assert [(each.name, each.is_public) for each in found] == [("helper", False), ("visible", True)]


@pytest.mark.parametrize(
    ("condition", "on_directx", "on_spirv"),
    [
        ("if (__has_builtin(__builtin_spirv_x))", ["b"], ["a"]),
        ("if !defined(__DIRECTX__)", ["b"], ["a"]),
        ("ifdef __DIRECTX__", ["a"], ["b"]),
        ("ifdef __HLSL_ENABLE_16_BIT", ["a", "b"], ["a", "b"]),
    ],
)
def test_a_body_calls_by_target(condition, on_directx, on_spirv):
    (found,) = declarations(
        f"int f() {{\n#{condition}\n return a<int>(); // c()\n#else\n return b();\n#endif\n}}"
    )
    assert (found.callees(Target.DIRECTX), found.callees(Target.SPIRV)) == (on_directx, on_spirv)
