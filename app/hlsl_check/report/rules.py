"""The rules' docstrings as Markdown: `docs/rules.md`."""

import re
from collections.abc import Sequence
from importlib import import_module
from itertools import groupby

from hlsl_check.report.escape import table_row
from hlsl_check.rules import Rule

_HEAD = """\
<!-- Generated from the rules' docstrings: hlsl-check rules --format markdown > docs/rules.md -->
# Rules

An `error` is wrong code, a `warning` is what a reviewer would ask for, and a `nit` is minor. The
severity given is a rule's highest; it may report a lesser form of the mistake as less.
[commands.md](commands.md) says how to turn a rule off or change its severity."""
# Markdown would hide the path that follows a block's language.
_EXAMPLE = re.compile(r"^(```\w+) (\S+)$", re.MULTILINE)


def rules_markdown(rules: Sequence[Rule]) -> str:
    """They come sorted by group."""
    blocks = [_HEAD]
    for group, members in groupby(rules, key=lambda rule: rule.group):
        rows = [table_row(f"[`{r.id}`](#{r.id})", r.severity, r.summary) for r in members]
        blocks += [
            f"**{(import_module(f'hlsl_check.rules.{group}').__doc__ or group).strip()}**",
            "\n".join([table_row("Rule", "Severity", "It checks that"), "|---|---|---|", *rows]),
        ]
    return "\n\n".join([*blocks, *map(rule_markdown, rules)])


def rule_markdown(rule: Rule) -> str:
    explanation = _EXAMPLE.sub(r"`\2`\n\n\1", rule.explanation)
    return f"## {rule.id}\n\n*{rule.severity.capitalize()}.* {explanation}"
