"""List the rules, or explain one with a bad and a good example.

examples:
  hlsl-check rules
  hlsl-check rules dxil-op-class
  hlsl-check rules --format markdown
"""

import argparse
from difflib import get_close_matches

from hlsl_check.cli.output import add_format_option
from hlsl_check.errors import InputError
from hlsl_check.report.rules import rule_markdown, rules_markdown
from hlsl_check.rules import Rule, all_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id")
    add_format_option(parser, ("text", "markdown"))


def run(arguments: argparse.Namespace) -> int:
    is_markdown = arguments.format == "markdown"
    if arguments.rule:
        rule = _rule_named(arguments.rule)
        print(rule_markdown(rule) if is_markdown else _explanation(rule))
    else:
        print(rules_markdown(list(all_rules().values())) if is_markdown else _listing())
    return 0


def _listing() -> str:
    rules = all_rules()
    width = max(map(len, rules), default=0)
    return "\n".join(
        f"{rule.id:<{width}}  {rule.severity:<7}  {rule.summary}" for rule in rules.values()
    )


def _explanation(rule: Rule) -> str:
    return f"{rule.id} ({rule.severity})\n\n{rule.explanation}"


def _rule_named(rule_id: str) -> Rule:
    rule = all_rules().get(rule_id.lower())
    if rule is None:
        closest = get_close_matches(rule_id, all_rules(), n=1)
        advice = f"did you mean {closest[0]}?" if closest else "`hlsl-check rules` lists them"
        raise InputError(f"there is no rule {rule_id}; {advice}")
    return rule
