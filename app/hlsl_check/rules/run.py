"""Runs the rules and turns their problems into findings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hlsl_check.change.edits import Fix, suggestions_for
from hlsl_check.model import Finding, Severity, StepId
from hlsl_check.rules import Rule, all_rules
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.lit import TEST_SUFFIXES
from hlsl_check.trace.links import Link, instruction_links, links_of

# By rule id, where it is not the rule's own. None turns the rule off.
Severities = Mapping[str, Severity | None]


class Found(NamedTuple):
    rule: Rule
    severity: Severity
    problem: Problem


def run_rules(
    context: Context, severities: Severities, *, errors_only: bool = False
) -> list[Found]:
    found: dict[tuple[str, str, str], Found] = {}
    for rule in all_rules().values():
        if severities.get(rule.id, rule) is None:
            continue
        if context.change and not rule.may_judge(context.change.files):
            continue
        if rule.is_only_for_methods and not context.reached_methods:
            continue
        severity = severities.get(rule.id) or rule.severity
        if errors_only and severity is not Severity.ERROR:
            continue
        for problem in _problems_of(rule, context):
            each = Found(rule, _severity(rule, problem, severity), problem)
            found.setdefault((rule.id, problem.site.path, problem.topic), each)
    return _without_echoes(list(found.values()))


def findings_of(context: Context, found: Sequence[Found]) -> list[Finding]:
    if not found:
        return []
    fixes = [Fix(each.problem.site.path, each.problem.edits) for each in found]
    owners = _Owners(context)
    findings = [
        Finding(
            rule.id,
            severity,
            problem.site.path,
            problem.site.line,
            problem.message,
            problem.topic,
            suggestion,
            tuple(site.evidence for site in problem.related),
            owners.of(problem),
            problem.removed_lines,
            problem.edits if suggestion or _spans_files(problem) else (),
        )
        for (rule, severity, problem), suggestion in zip(
            found, suggestions_for(fixes, context.source.file), strict=True
        )
    ]
    return sorted(findings, key=lambda finding: (finding.path, finding.line, finding.rule))


class Errors:
    """The errors that make a step wrong, by the links that they lie on."""

    def __init__(self, found: Sequence[Found], level: Severity = Severity.ERROR) -> None:
        # A regression is about a link that is not there, so it makes no step wrong.
        errors = {
            (rule.id, problem.site.path, problem.topic): problem
            for rule, severity, problem in found
            if severity is level and not problem.subjects
        }
        self._by_link: dict[tuple[StepId, str], list[str]] = defaultdict(list)
        self._by_line: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._by_name: dict[str, list[tuple[StepId, str]]] = defaultdict(list)
        for error in errors.values():
            if error.own_step:
                for name in error.functions:
                    self._by_name[name].append((error.own_step, error.message))
            elif error.link:
                for link in (error.link, *error.more_links):
                    self._by_link[link].append(error.message)
            else:
                self._by_line[error.site.path][error.site.line].append(error.message)

    def by_step(self, name: str, links: Sequence[Link]) -> dict[StepId, list[str]]:
        """The messages of those that lie on these links of the function."""
        by_step: dict[StepId, dict[str, None]] = defaultdict(dict)
        for step, message in self._by_name.get(name, ()):
            by_step[step][message] = None
        for link in links:
            for message in self._on(link):
                by_step[link.step][message] = None
        return {step: list(messages) for step, messages in by_step.items()}

    def _on(self, link: Link) -> Iterator[str]:
        yield from self._by_link.get((link.step, link.site.symbol), ())
        if by_line := self._by_line.get(link.site.path):
            for line in link.site.lines:
                yield from by_line.get(line, ())


def _spans_files(problem: Problem) -> bool:
    return any(edit.path != problem.site.path for edit in problem.edits)


def _problems_of(rule: Rule, context: Context) -> Iterator[Problem]:
    try:
        for problem in rule.module.check(context):
            is_touched = any(map(context.is_changed, (problem.site, *problem.causes)))
            if is_touched or problem.subjects or problem.removed_lines or context.change is None:
                yield problem
    except UnreadableError:
        # Half-written source is the compiler's to report.
        return


def _severity(rule: Rule, problem: Problem, configured: Severity) -> Severity:
    """The config sets a rule's severity, but does not promote its lesser forms."""
    if problem.severity is None or problem.severity is rule.severity:
        return configured
    return max(configured, problem.severity, key=list(Severity).index)


def _without_echoes(found: list[Found]) -> list[Found]:
    """One cause gets one comment.

    A regression hides the warnings and nits on its lines. It gives way itself to a finding that
    says better why the step is lost: an error in the test, or one that `explains_loss`.
    """
    regressions = [each.problem.site for each in found if each.problem.subjects]
    others = [each for each in found if not each.problem.subjects]
    wrong_files = {each.problem.site.path for each in others if each.severity is Severity.ERROR}
    explanations = [each.problem for each in others if each.problem.explains_loss]
    explained = {(each.site.path, name) for each in explanations for name in each.functions}

    def is_echo(each: Found) -> bool:
        site, subjects = each.problem.site, each.problem.subjects
        if subjects:
            is_wrong_test = site.path.endswith(TEST_SUFFIXES) and site.path in wrong_files
            return is_wrong_test or any((site.path, str(one)) in explained for one in subjects)
        if each.severity is Severity.ERROR:
            return False
        return any(site.path == other.path and site.line in other.lines for other in regressions)

    return [each for each in found if not is_echo(each)]


class _Owners:
    """Which functions have the place of a problem as a link of their own."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._links: dict[str, list[tuple[Link, str]]] = defaultdict(list)
        for chain in context.all_reached_chains:
            for link in (*links_of(chain), *instruction_links(chain)):
                if link.is_own:
                    self._links[link.site.path].append((link, chain.name))

    def of(self, problem: Problem) -> tuple[str, ...]:
        if problem.subjects:
            return tuple(map(str, problem.subjects))
        if problem.own_step:
            return problem.functions
        path = problem.site.path
        paths = list(self._links) if problem.link else [path]
        links = [each for place in paths for each in self._links.get(place, ())]
        names = [*problem.functions, *(name for link, name in links if problem.lies_on(link))]
        for cause in problem.causes if problem.link is None else ():
            near = self._links.get(cause.path, ())
            names += [name for link, name in near if cause.line in link.site.lines]
        sites = (problem.site, *problem.causes)
        if tests := [site.path for site in sites if site.path.endswith(TEST_SUFFIXES)]:
            context = self._context
            names += map(str, context.tests.functions_named_by(tests, context.reached_chains))
            names = names or list(self._tested_by(problem))
        return tuple(dict.fromkeys(names))

    def _tested_by(self, problem: Problem) -> Iterator[str]:
        """For a test that is named after no function, such as `fmax.ll`."""
        for chain in self._context.all_reached_chains:
            if any(map(problem.lies_on, self._context.analysis.test_links(chain.subject))):
                yield chain.name
