"""A review's findings as workflow commands, which GitHub Actions shows beside the diff."""

from hlsl_check.model import Finding, Review, Severity
from hlsl_check.report.escape import printable
from hlsl_check.report.headline import headline
from hlsl_check.report.summary import by_severity, shown_findings, suggestion_label

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NIT: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def as_annotations(review: Review, *, lists_nits: bool = True) -> str:
    lines = [_annotation(finding) for finding in by_severity(shown_findings(review, lists_nits))]
    # The runner finds the older `##[command]` form anywhere in a line that is no command.
    summary = printable(headline(review)).replace("##[", "## [")
    return "\n".join([*lines, f"hlsl-check: {summary}"])


def _annotation(finding: Finding) -> str:
    properties = {"file": finding.path, "line": finding.line, "title": finding.rule}
    listed = ",".join(
        f"{name}={printable(str(value)).translate(_IN_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    lines = [finding.message]
    if finding.suggestion:
        lines += ["", suggestion_label(finding.suggestion), *finding.suggestion.text.split("\n")]
    message = "\n".join(map(printable, lines)).translate(_IN_MESSAGE)
    return f"::{_COMMANDS[finding.severity]} {listed}::{message}"
