import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check import config
from hlsl_check.config import MAX_CONFIG_LENGTH, Config, parse_config
from hlsl_check.errors import InputError
from hlsl_check.model import Severity

TEXT = """\
# Review only when asked.
on-request = true
dry-run = false
block-merge = true

[rules]
dxil-op-name = "off"
dxil-op-class = "warning"
"""


@pytest.fixture(autouse=True, scope="module")
def _two_rules():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(config, "all_rules", lambda: dict.fromkeys(["dxil-op-name", "dxil-op-class"]))
        yield


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.upper(),
        TEXT.title(),
        TEXT.replace(" ", "\xa0"),
        TEXT.replace("-", "_"),
        TEXT.replace("\n", "\r"),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace('"off"', "false"),
        TEXT.replace("[rules]\n", "").replace("dxil", "rules.dxil"),
    ],
)
def test_every_spelling_gives_the_same_config(text):
    assert parse_config(text) == Config(
        rules={"dxil-op-name": None, "dxil-op-class": Severity.WARNING},
        on_request=True,
        block_merge=True,
    )


def test_each_switch_stands_alone():
    assert parse_config("") == Config()
    assert parse_config("dry-run = true") == Config(dry_run=True)
    assert parse_config("on-request = true") == Config(on_request=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dry_rn = true", "unknown key 'dry_rn'; did you mean 'dry-run'?"),
        ("zzz = 1", "choose from on-request, dry-run, block-merge, rules"),
        ("[rule]", "did you mean 'rules'?"),
        ('[rules]\ndxil-op-nmae = "off"', "rule 'dxil-op-nmae'; did you mean 'dxil-op-name'?"),
        ('[rules]\ndxil-op-name = "warn"', "'warn' for dxil-op-name; did you mean 'warning'?"),
        ("[rules]\ndxil-op-name = 0", "choose from off, error, warning, nit"),
        ("[rules]\ndry-run = true", "belongs above [rules]"),
        ('dxil-op-name = "off"', "belongs under [rules]"),
        ('rules = ["dxil-op-name"]', "must be a table"),
        ('dry-run = "false"', "true or false, without quotes"),
        ("dry-run = true\nDry_Run = false", "'dry-run' is set twice"),
        ("\ndry-run: true", "line 2"),
        ("rules = " + "[\n" * 5000, "nested too deeply"),
        ("a." * 30_000 + "a = 1", "line 1 is longer than the limit"),
        ("\n" * (MAX_CONFIG_LENGTH + 1), "longer than the limit of 65,536"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError, match=r"^\.github/hlsl-check\.toml: ") as error:
        parse_config(text)
    assert cause in str(error.value)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.text(max_size=9))
def test_a_damaged_file_gives_a_config_or_one_line(start, length, insert):
    try:
        result = parse_config(TEXT[:start] + insert + TEXT[start + length :])
    except InputError as error:
        result = error
    assert isinstance(result, Config) or len(str(result).splitlines()) == 1
