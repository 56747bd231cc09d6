"""A review's findings as SARIF 2.1.0, for code scanning and editors."""

import json
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from hlsl_check.model import Finding, Review, Severity, Suggestion
from hlsl_check.report.line_hash import line_hash
from hlsl_check.rules import Rule

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NIT: "note"}


def as_sarif(
    review: Review, rules: Mapping[str, Rule], sources: Mapping[str, str] | None = None
) -> str:
    """`sources` has the findings' files, as far as they are known in whole."""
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
        "results": [_result(finding, sources or {}) for finding in review.findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(rule: Rule) -> dict[str, Any]:
    prose = " ".join(rule.explanation.partition("\nBad:\n")[0].split())
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": prose},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, sources: Mapping[str, str]) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "partialFingerprints": _fingerprints(finding, sources),
        "locations": [_location(finding.path, finding.line)] if finding.path else [],
        "relatedLocations": [
            {"id": number, "message": _message(item.symbol), **_location(item.path, item.line)}
            for number, item in enumerate(finding.related)
        ],
    }
    if finding.path and finding.suggestion:
        result["fixes"] = [_fix(finding.path, finding.suggestion)]
    return result


def _fingerprints(finding: Finding, sources: Mapping[str, str]) -> dict[str, str]:
    """Code scanning reads only the line's hash. Other programs may prefer the identity."""
    identity = sha256(finding.identity.encode()).hexdigest()
    text = sources.get(finding.path or "")
    of_line = None if text is None else line_hash(text, finding.line or 1)
    return {"identity/v1": identity, "primaryLocationLineHash": of_line or identity}


def _message(text: str) -> dict[str, str]:
    # Even in plain text, SARIF reads `[text](target)` as a link and `{0}` as a placeholder.
    return {"text": text.replace("](", "] (").replace("{", "{{").replace("}", "}}")}


def _location(path: str, line: int | None) -> dict[str, Any]:
    # Code scanning requires a line.
    region = {"startLine": line or 1}
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}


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
