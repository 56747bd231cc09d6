"""Runs the rules and turns their problems into findings."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from hlsl_check.change.subjects import own_sites
from hlsl_check.config import Config
from hlsl_check.model import Finding, Severity, Suggestion
from hlsl_check.rules import Rule, all_rules
from hlsl_check.rules.context import Context, Edit, Problem
from hlsl_check.source.file import Site, SourceFile, UnreadableError
from hlsl_check.source.lit import TEST_SUFFIXES


def find_problems(context: Context, config: Config, ignored: Collection[str]) -> list[Finding]:
    found: dict[tuple[str, str, str], tuple[Rule, Problem]] = {}
    for rule in all_rules().values():
        if rule.id not in ignored and config.rules.get(rule.id, rule) is not None:
            for problem in _problems_of(rule, context):
                found.setdefault((rule.id, problem.site.path, problem.subject), (rule, problem))
    if not found:
        return []
    problems = [problem for _, problem in found.values()]
    owners = _Owners(context)
    findings = [
        Finding(
            rule.id,
            _severity(rule, problem, config),
            problem.site.path,
            problem.site.line,
            problem.message,
            problem.subject,
            suggestion,
            tuple(site.evidence for site in problem.related),
            owners.of(problem),
        )
        for (rule, problem), suggestion in zip(
            found.values(), _suggestions(context, problems), strict=True
        )
    ]
    return sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule))


def _problems_of(rule: Rule, context: Context) -> Iterator[Problem]:
    if context.change and not rule.may_judge(context.change.files):
        return
    try:
        for problem in rule.module.check(context):
            if any(map(context.is_changed, (problem.site, *problem.causes))):
                yield problem
    except UnreadableError:
        # Half-written source is the compiler's to report.
        return


def _severity(rule: Rule, problem: Problem, config: Config) -> Severity:
    """The config sets a rule's severity, but does not promote its lesser forms."""
    severity = config.rules.get(rule.id) or rule.severity
    if problem.severity in (None, rule.severity):
        return severity
    return max(severity, problem.severity or severity, key=list(Severity).index)


def _suggestions(context: Context, problems: Sequence[Problem]) -> list[Suggestion | None]:
    """Problems whose edits share a line get one suggestion, which makes all of them."""
    extents: dict[SourceFile, list[tuple[int, int, int]]] = defaultdict(list)
    for index, problem in enumerate(problems):
        if problem.edits and (file := context.source.file(problem.site.path)):
            lines = [file.line_at(offset) for edit in problem.edits for offset in edit[:2]]
            extents[file].append((min(lines), max(lines), index))
    suggestions: list[Suggestion | None] = [None] * len(problems)
    for file, in_file in extents.items():
        for first, last, indices in _overlapping(in_file):
            edits = {edit for index in indices for edit in problems[index].edits}
            suggestion = _apply(file, first, last, sorted(edits))
            for index in indices:
                suggestions[index] = suggestion
    return suggestions


def _overlapping(extents: list[tuple[int, int, int]]) -> list[tuple[int, int, list[int]]]:
    groups: list[tuple[int, int, list[int]]] = []
    for first, last, index in sorted(extents):
        if groups and first <= groups[-1][1]:
            groups[-1] = (groups[-1][0], max(last, groups[-1][1]), [*groups[-1][2], index])
        else:
            groups.append((first, last, [index]))
    return groups


def _apply(file: SourceFile, first: int, last: int, edits: Sequence[Edit]) -> Suggestion | None:
    """None if two edits contradict each other."""
    offset, pieces = file.offset_of(first), []
    for edit in edits:
        if edit.start < offset:
            return None
        pieces += [file.text[offset : edit.start], edit.text]
        offset = edit.end
    return Suggestion(
        first, last, "".join(pieces) + file.text[offset : file.offset_of(last + 1) - 1]
    )


class _Owners:
    """Which functions' chains a place lies on."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._sites: dict[str, list[tuple[Site, str]]] = defaultdict(list)
        for chain in context.chains:
            for site in own_sites(chain):
                self._sites[site.path].append((site, chain.name))

    def of(self, problem: Problem) -> tuple[str, ...]:
        names: list[str] = []
        for place in (problem.site, *problem.causes):
            names += [
                name
                for site, name in self._sites.get(place.path, ())
                if site.first_line <= place.line <= site.last_line
            ]
            if place.path.endswith(TEST_SUFFIXES):
                names += self._context.tests.functions_named_by([place.path])
        return tuple(dict.fromkeys(names))
