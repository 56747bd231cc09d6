from pathlib import Path

from hlsl_check.cli import main
from hlsl_check.rules import all_rules

PAGE = Path(__file__).parents[2] / "docs/rules.md"


def test_the_page_is_fresh(capsys):
    assert main(["rules", "--format", "markdown"]) == 0
    page = PAGE.read_text(encoding="utf-8")
    assert capsys.readouterr().out == page, f"regenerate it: {page.splitlines()[0]}"


def test_each_rule_has_a_row_and_a_section_that_shows_its_paths(capsys):
    main(["rules", "--format", "markdown"])
    page = capsys.readouterr().out
    for rule in all_rules():
        assert f"[`{rule}`](#{rule})" in page
        assert f"\n## {rule}\n" in page
    main(["rules", "dxil-op-class", "--format", "markdown"])
    section = capsys.readouterr().out
    assert section in page
    assert "Bad:\n\n`llvm/lib/Target/DirectX/DXIL.td`\n\n```tablegen\n" in section
