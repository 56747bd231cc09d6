"""The calls that a codegen test expects, and that nothing in it can emit."""

import re
from collections.abc import Iterator

from hlsl_check.analysis import Analysis
from hlsl_check.model import Edit
from hlsl_check.rules.checks._ir_names import Mention, callees_expected
from hlsl_check.rules.checks._wiring import functions_on_the_way, is_followed, owners_of
from hlsl_check.rules.context import Problem
from hlsl_check.source.check_runs import HOLE, CheckRun, check_runs
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import ir_name, listed

_OPTIMIZES = re.compile(r"-O[1-3sz]\b")
# Clang makes it of any `a * b + c`.
_CONTRACTION = "fmuladd"


def ir_runs(analysis: Analysis, test: LitTest) -> list[CheckRun]:
    """Those that check what codegen emits."""
    runs = check_runs(test) if analysis.source.can_see(test.path) else []
    return [run for run in runs if "-emit-llvm" in run.tool and not run.must_fail]


def is_optimized(run: CheckRun) -> bool:
    return bool(_OPTIMIZES.search(run.tool)) and "-disable-llvm-passes" not in run.tool


def impossible_calls(analysis: Analysis, chain: Chain) -> Iterator[Problem]:
    for use in analysis.tests.codegen_tests(chain):
        for run in ir_runs(analysis, use.test):
            if run.target:
                yield from _in_run(analysis, chain, run, run.target)


def _in_run(analysis: Analysis, chain: Chain, run: CheckRun, target: Target) -> Iterator[Problem]:
    emitted = [use.name for use in chain.routes[target].intrinsics]
    for mention in callees_expected(run):
        if mention.intrinsic in emitted or any(map(mention.fits, emitted)):
            continue
        # The test may leave the target open.
        name = re.sub(f"^{HOLE}_", f"{target}_", mention.intrinsic)
        if HOLE in name or (is_optimized(run) and not is_target_intrinsic(name)):
            continue
        called = _called_chains(analysis, chain, run.test)
        if not called or not all(is_followed(analysis, each, target) for each in called):
            return
        others = (use.name for each in called for use in each.routes[target].intrinsics)
        if any(map(mention.fits, others)):
            continue
        if why := _why_impossible(analysis, name, target, called):
            yield _problem(chain, run, target, mention, f"`{ir_name(name)}`, {why}")


def _called_chains(analysis: Analysis, chain: Chain, test: LitTest) -> list[Chain]:
    """Empty if the test calls a builtin of some other function."""
    own = {links.spelling for links in chain.front_end.own_builtins}
    if any(callee.startswith("__builtin_") for callee in test.callees - own):
        return []
    names = test.callees & analysis.source.declared_functions
    return [analysis.chain(Subject(name)) for name in sorted({chain.name, *names})]


def _why_impossible(
    analysis: Analysis, name: str, target: Target, called: list[Chain]
) -> str | None:
    """None if ordinary code or a resource may emit it, or if it is codegen that is wrong."""
    source = analysis.source
    if target.other.owns(name):
        return f"which is for {target.other.label}"
    is_undefined = not source.intrinsics_place(target).doubt and not any(
        each.startswith(name) or name.startswith(f"{each}_") for each in source.intrinsics
    )
    # With no intrinsic at all, it may be codegen that is unfinished.
    has_intrinsic = any(each.routes[target].intrinsics for each in called)
    if target.owns(name) and is_undefined and has_intrinsic:
        return "which is not defined"
    owners = owners_of(analysis, name)
    owners = owners or [str(each.subject) for each in analysis.tracer.emitters_of(name)]
    on_the_way = {function for each in called for function in functions_on_the_way(each)}
    if name == _CONTRACTION or not owners or not on_the_way.isdisjoint(owners):
        return None
    return f"which is for `{owners[0]}`"


def _problem(chain: Chain, run: CheckRun, target: Target, mention: Mention, call: str) -> Problem:
    lines = list(run.lines_expecting(mention.text))
    route = chain.routes[target]
    right = [use.name for use in route.own or route.intrinsics if use.is_emitted]
    message = (
        f"For {target.label}, `{chain.name}` emits "
        f"{listed(map(ir_name, right), 'or') or 'no intrinsic'}, but the test expects {call}. "
        f"The RUN line on line {run.line} must fail."
    )
    edits = _edits(run.test, mention, right[0]) if len(right) == 1 else ()
    topic = f"{chain.name} {_operation(mention.intrinsic.replace(HOLE, target))}"
    return Problem(lines[0].site, message, topic, edits)


def _operation(intrinsic: str) -> str:
    """`wave.all` for `dx_wave_all`"""
    return re.sub(f"^(?:dx|spv|{HOLE})_", "", intrinsic).replace("_", ".")


def _edits(test: LitTest, mention: Mention, right: str) -> tuple[Edit, ...]:
    """Only where the test has the right target, and the wrong operation."""
    wrong = _operation(mention.intrinsic)
    has_target = wrong != ir_name(mention.intrinsic).removeprefix("llvm.")
    if wrong == _operation(right) or has_target != is_target_intrinsic(right):
        return ()
    names = re.finditer(rf"llvm\.(?:[^\s.]++\.)?({re.escape(wrong)})(?=[.(\s])", test.text)
    return tuple(test.edit(*name.span(1), _operation(right)) for name in names)
