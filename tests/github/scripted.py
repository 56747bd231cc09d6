"""A stand-in for the review whose findings the source spells out, to test what is done with them.

A line `wrong A` draws an error with a suggestion, `vague A` a warning and `untidy A` a nit.
`wide A` suggests replacing itself and the next line. `false A` is `wrong A` in other words.
"""

import re

from hlsl_check.model import Finding, Progress, Review, Severity, State, Step, StepId, Suggestion

PATH = "llvm/lib/Target/DirectX/DXIL.td"
LINES = [f"line {number}" for number in range(1, 101)]
KINDS = {
    "wrong": ("dxil-op-class", Severity.ERROR),
    "false": ("dxil-op-class", Severity.ERROR),
    "wide": ("dxil-op-result", Severity.ERROR),
    "vague": ("dxil-op-name", Severity.WARNING),
    "untidy": ("dxil-opcode-order", Severity.NIT),
}


def source(edits, above=0):
    """`edits` replace lines by number. Then `above` lines are put before the first."""
    lines = [edits.get(number, line) for number, line in enumerate(LINES, 1)]
    return {PATH: "".join(f"{line}\n" for line in ["above"] * above + lines)}


def findings_in(path, text, config):
    for number, line in enumerate(text.split("\n"), 1):
        for kind, subject in re.findall(rf"({'|'.join(KINDS)}) (\S+)", line):
            rule, severity = KINDS[kind]
            mended = re.sub("wrong|wide|false", "right", line)
            suggestion = Suggestion(number, number + (kind == "wide"), mended)
            suggestion = suggestion if severity is Severity.ERROR else None
            severity, message = config.rules.get(rule) or severity, f"{subject} is {kind}."
            yield Finding(rule, severity, path, number, message, subject, suggestion)


def scripted_review(change, tree, checklists, config, directives):
    off = {waiver.target for waiver in directives.ignored_rules}
    off |= {rule for rule, severity in config.rules.items() if severity is None}
    findings = []
    tests = [path for path in change.files if path.endswith(".ll")]
    for path, text in tree.read([PATH, *tests]).items():
        findings += findings_in(path, text, config)
    skipped = {waiver.target for waiver in directives.skipped_steps}
    steps = tuple(
        Step(one, State.WAIVED if one in skipped else State.DONE, "So.") for one in StepId
    )
    urls = {checklist.function: checklist.url for checklist in checklists}
    names = directives.functions or urls or ["firstbitlow"]
    return Review(
        tuple(Progress(name, steps, urls.get(name)) for name in names),
        tuple(finding for finding in findings if finding.rule not in off),
    )
