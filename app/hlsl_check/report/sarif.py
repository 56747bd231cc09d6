"""A review's findings as SARIF 2.1.0, for code scanning and editors."""

import json
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from hlsl_check.model import Finding, Review, Severity, Suggestion
from hlsl_check.rules import Rule

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NIT: "note"}


def as_sarif(review: Review, rules: Mapping[str, Rule]) -> str:
    used = sorted({finding.rule for finding in review.findings} & rules.keys())
    driver = {
        "name": "hlsl-check",
        "version": version("hlsl-check"),
        "rules": [_rule(rules[rule_id]) for rule_id in used],
    }
    notes = [{"level": "note", "message": _message(note)} for note in review.notes]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(finding) for finding in review.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "partialFingerprints": {"identity/v1": sha256(finding.identity.encode()).hexdigest()},
        "locations": [_location(finding.path, finding.line)] if finding.path else [],
        "relatedLocations": [
            {"id": number, "message": _message(item.symbol), **_location(item.path, item.line)}
            for number, item in enumerate(finding.related)
        ],
    }
    if finding.path and finding.suggestion:
        result["fixes"] = [_fix(finding.path, finding.suggestion)]
    return result


def _message(text: str) -> dict[str, str]:
    # Even in plain text, SARIF reads `[text](target)` as a link.
    return {"text": text.replace("](", "] (")}


def _location(path: str, line: int | None) -> dict[str, Any]:
    region = {"region": {"startLine": line}} if line else {}
    return {"physicalLocation": {"artifactLocation": _artifact(path), **region}}


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(path), "uriBaseId": "%SRCROOT%"}


def _fix(path: str, suggestion: Suggestion) -> dict[str, Any]:
    # With no columns, a region ends before its last line's ending, as the suggestion does.
    replacement = {
        "deletedRegion": {"startLine": suggestion.start_line, "endLine": suggestion.end_line},
        "insertedContent": {"text": suggestion.text},
    }
    change = {"artifactLocation": _artifact(path), "replacements": [replacement]}
    return {"artifactChanges": [change]}
