import pytest

from hlsl_check.report.escape import code, fenced, printable, prose, table_row


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Use `unaryBits`, not `unary`.", "Use `unaryBits`, not `unary`."),
        ("int_dx_sin in DXIL.td (1.0)", "int_dx_sin in DXIL.td (1.0)"),
        ("ask @someone or @llvm/team", "ask `@someone` or `@llvm/team`"),
        ("see #123, a/b#4 GH-5", "see `#123,` `a/b#4` `GH-5`"),
        (
            "https://example.invalid www.example.invalid",
            "`https://example.invalid` `www.example.invalid`",
        ),
        ("commit 0123abc :tada:", "commit `0123abc` `:tada:`"),
        ("<img src=x> <!-- hide", "&lt;img src=x&gt; &lt;!-- hide"),
        ("&commat;someone", "&amp;commat;someone"),
        ("![x](y) **bold** _it_ ~s~ $m$", r"!\[x\](y) \*\*bold\*\* \_it\_ \~s\~ \$m\$"),
        ("lone ` tick <b>", r"lone \` tick &lt;b&gt;"),
        ("\\`@someone`", "\\\\`@someone`"),
        ("`a`@someone", "`a@someone`"),
        ("`a\n\n@someone`", "`a @someone`"),
        ("# Title\n- item", r"\# Title - item"),
        ("1. item", r"1\. item"),
        ("16-bit types", "16-bit types"),
    ],
)
def test_prose_keeps_only_code_spans(text, markdown):
    assert prose(text) == markdown


def test_code_cannot_be_closed_from_within():
    assert code("a``b\n@c") == "``` a``b\\n@c ```"


def test_a_fence_is_longer_than_any_within():
    assert fenced("````\nx", "suggestion") == "`````suggestion\n````\nx\n`````"


def test_a_pipe_ends_no_cell():
    assert table_row(prose("a|b `c|d`"), "e") == r"| a\|b `c\|d` | e |"


def test_control_characters_are_spelt_out():
    assert printable("a\x1b[2J\r\x9b\u202e\tü") == "a\\x1b[2J\\r\\x9b\\u202e\tü"
