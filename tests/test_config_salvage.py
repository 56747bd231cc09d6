import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check.config import MAX_CONFIG_LENGTH, Config, parse_config
from hlsl_check.config_salvage import config_as_meant
from hlsl_check.rules import all_rules

TEXT = """\
# dry-run = true
on-request = false
block-merge = true  # since May

[rules]
dxil-op-name = "off"
dxil-op-class = "warning"
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("block-merge", "block-mrege"),
        ("block-merge", "Block Merge"),
        ("= true  #", ": yes #"),
        ("= true  #", '= "true" #'),
        ("= true  #", "= ture #"),
        ("= true  #", "#"),
        ("false", "flase"),
        ("false", "false // for now"),
        ("false", "disabled"),
        ("= false", "false"),
        ("# dry", "// dry"),
        ("# dry-run", "on-pull-request"),
        ("[rules]", '[rules]\nspirv-run = "error"'),
        ("false", '"no"'),
        ("[rules]", "[rule]"),
        ("[rules]", "[rules"),
        ("[rules]", ""),
        ("[rules]", "[rules]\nblock-merge = false\nnosuch-rule = 'off'"),
        ('"off"', "off"),
        ('"off"', "\u201coff\u201d"),
        ('"warning"', '"warning"\nregression = "of"'),
        ('[rules]\ndxil-op-name = "off"\n', "rules = {dxil_op_name = false, "),
        ("# dry", "\n" * MAX_CONFIG_LENGTH + "# dry"),
    ],
    ids=lambda text: text[:20],
)
def test_one_mistake_costs_nothing_else(old, new):
    meant = config_as_meant(TEXT.replace(old, new))
    assert meant.config == parse_config(TEXT)
    assert len(meant.notes) == 1


def test_a_sound_config_has_no_note():
    assert config_as_meant(TEXT) == (parse_config(TEXT), ())


def test_no_misspelt_rule_passes_for_a_switch():
    text = "\n".join(f'{rule[:-1]} = "error"' for rule in all_rules())
    assert config_as_meant(text).config == Config()


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=30))
def test_no_line_before_it_undoes_a_dry_run(line):
    assert config_as_meant(f"{line}\ndry-run = true\n").config.dry_run
