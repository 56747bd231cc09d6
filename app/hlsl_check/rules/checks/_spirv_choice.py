"""The instructions that a SPIR-V test expects, and that its intrinsics do not become."""

import re
from collections.abc import Iterator

from hlsl_check.analysis import Analysis
from hlsl_check.expected.spirv import functions_with, spirv_names, spirv_variants
from hlsl_check.reference.spirv import spirv_grammar
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.rules.checks._instructions import is_distinctive, names_expected, selected_by
from hlsl_check.rules.checks._wiring import owners_of
from hlsl_check.rules.context import Problem
from hlsl_check.source.check_runs import CheckRun
from hlsl_check.source.commands import calls_in
from hlsl_check.source.filecheck import CheckLine
from hlsl_check.source.lit import LitTest
from hlsl_check.source.lit_functions import callees_around
from hlsl_check.source.suites import names_of
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, Way
from hlsl_check.trace.names import signedness
from hlsl_check.trace.wording import listed

_FLOAT_ARGUMENT = r"\(\s*+(?:<\d++ x )?(?:half|float|double)\b"
# The back end lowers calls of mangled names and of SPIR-V's built-in functions too.
_LOWERED_BY_NAME = re.compile("declare.*@(?:_Z|__spirv_)")
_TYPE_NAMES = {"float": "floats", "signed": "signed integers", "unsigned": "unsigned integers"}


def foreign_instructions(analysis: Analysis, chain: Chain, run: CheckRun) -> Iterator[Problem]:
    route = chain.routes[Target.SPIRV]
    selected = [name for use in route.intrinsics for name in selected_by(use.lowering)]
    own = {*selected, *spirv_names(chain.name)}
    for name in names_expected(run):
        if name in own or not is_distinctive(name) or _may_become(analysis, run, name):
            continue
        if not (lines := _lines_naming(run, name)):
            continue
        right = [each for each in spirv_names(chain.name) if each in selected]
        right = right or list(filter(is_distinctive, selected)) or selected
        if not right:
            continue
        owners = functions_with(name)
        right = _for_the_same_types(right, chain.name, name, owners) or right
        whose = f", which is for `{owners[0]}`" if owners else ""
        message = (
            f"The selector lowers `{chain.name}` to {listed(right, 'or')}, but the test expects "
            f"`{name}`{whose}. Nothing that the test calls becomes that, so the check must fail."
        )
        yield _problem(chain, lines, name, message, right)


def _for_the_same_types(
    right: list[str], function: str, wrong: str, owners: list[str]
) -> list[str]:
    """`OpGroupNonUniformIAdd`, and not `FAdd`, in place of a sibling's `IMul`."""
    theirs = (each for owner in owners for each in spirv_variants(owner) if each.name == wrong)
    types = {type_ for variant in theirs for type_ in variant.types}
    alike = {each.name for each in spirv_variants(function) if types.intersection(each.types)}
    return [each for each in right if each in alike]


def instructions_for_other_types(chain: Chain, run: CheckRun) -> Iterator[Problem]:
    """A check that stands beside a call is about that call."""
    variants = {each.name: each.types for each in spirv_variants(chain.name) if each.types}
    own = chain.routes[Target.SPIRV].own
    selected = {name for use in own for name in selected_by(use.lowering)}
    for name, types in variants.items() if len(variants) > 1 else ():
        for line in _lines_naming(run, name):
            callees = callees_around(run.test, line.site.line)
            passed = {_type_of(run.test, callee, [use.name for use in own]) for callee in callees}
            if len(passed) != 1 or (type_ := passed.pop()) is None or type_ in types:
                continue
            if right := [each for each in selected & set(variants) if type_ in variants[each]]:
                message = (
                    f"For {_TYPE_NAMES[type_]}, DXC lowers `{chain.name}` to `{right[0]}`. "
                    f"The test expects `{name}` from `{min(callees)}`."
                )
                yield _problem(chain, [line], name, message, right)


def _type_of(test: LitTest, callee: str, own: list[str]) -> str | None:
    intrinsic = next((name for name in names_of(callee, own) if name in own), None)
    if intrinsic is None:
        return None
    # The parser mends a wrong suffix, so only the argument tells the type.
    is_float = re.search(f"@{re.escape(callee)}{_FLOAT_ARGUMENT}", test.text)
    return "float" if is_float else signedness(intrinsic, own)


def _may_become(analysis: Analysis, run: CheckRun, instruction: str) -> bool:
    """Whether something in the test may, as far as we can tell."""
    test = run.test
    if not analysis.source.place("spv-selector").is_in_sight or _LOWERED_BY_NAME.search(test.text):
        return True
    # The optimizer may make any generic intrinsic of plain IR.
    if any(call.tool == "opt" for call in calls_in(run.tool)):
        return True
    signs = selector_idioms().from_plain_ir.get(instruction)
    if signs and all(re.search(sign, test.uncommented) for sign in signs):
        return True
    for callee in test.callees:
        if callee.startswith("llvm.experimental.convergence."):
            continue
        names = list(names_of(callee, analysis.source.intrinsics))
        lowerings = (analysis.tracer.lowering(name, Target.SPIRV) for name in names)
        lowering = next((each for each in lowerings if each.is_finished), None)
        if lowering is None or lowering.way is not Way.SELECTOR_CASE:
            return True
        owners = owners_of(analysis, lowering.intrinsic)
        by_dxc = (name for owner in owners for name in spirv_names(owner))
        if instruction in (*selected_by(lowering), *by_dxc):
            return True
    return False


def _lines_naming(run: CheckRun, name: str) -> list[CheckLine]:
    # A label may hold a word that is also the name of a GLSL.std.450 instruction.
    context = "OpExtInst" if name in spirv_grammar().glsl_instructions else name
    lines = (line for line in run.lines_expecting(name) if context in line.pattern)
    return [line for line in lines if _word(name).search(line.pattern)]


def _problem(
    chain: Chain, lines: list[CheckLine], wrong: str, message: str, right: list[str]
) -> Problem:
    test = lines[0].test
    words = (word for line in lines for word in _word(wrong).finditer(test.text, *line.span))
    # A GLSL.std.450 instruction has other operands than one of the core.
    is_certain = len(right) == 1 and right[0].startswith("Op") == wrong.startswith("Op")
    edits = tuple(test.edit(*word.span(), right[0]) for word in words if is_certain)
    return Problem(lines[0].site, message, f"{chain.name} {wrong}", edits)


def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=[\s=}}]){name}\b")
