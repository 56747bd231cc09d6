"""The SPIR-V instructions that a lowering selects, and those that the checks of a test name."""

import re
from functools import cache

from hlsl_check.analysis import Analysis
from hlsl_check.expected.spirv import functions_with
from hlsl_check.reference.spirv import spirv_grammar
from hlsl_check.source.check_runs import CheckRun, check_runs
from hlsl_check.source.lit import LitTest
from hlsl_check.trace.chain import Lowering
from hlsl_check.trace.spirv import names_selected

# Not the name of a value, nor a part of a longer word.
_NAME = re.compile(r"(?<![\w%@.\"])[A-Z]\w++")
# The back end has a record for each shape: `OpIAddS`, `OpSelectVIVCond`.
_SHAPE = re.compile(r"(?:[SV][IFPB][SV]Cond|[SV])$")
# They declare, move or convert values, and so tell nothing of a function.
_PLUMBING = re.compile(
    r"Op(?:Type|Constant|SpecConstant|ExtInst|Composite|Vector(?:Shuffle|Extract|Insert)|Variable"
    r"|Load|Store|Copy|Undef|Decorate|Bitcast|\w?Convert)"
)
# Ordinary IR becomes these too, though each is all that some function is.
_ORDINARY = re.compile(r"Op(?:Logical|FRem|Atomic)")


def selector_runs(analysis: Analysis, test: LitTest) -> list[CheckRun]:
    """Those that check the assembly."""
    runs = check_runs(test) if analysis.source.can_see(test.path) else []
    return [run for run in runs if not (run.must_fail or "-stop-" in run.tool)]


def names_expected(run: CheckRun) -> list[str]:
    """The instructions, GLSL.std.450 instructions and built-ins."""
    names = dict.fromkeys(_NAME.findall(run.expected))
    return [name for name in names if spirv_grammar().entry(name)]


def selected_by(lowering: Lowering) -> list[str]:
    """Without the plumbing."""
    entry = spirv_grammar().entry
    symbols = dict.fromkeys(site.symbol for site in names_selected(lowering))
    names = (symbol if entry(symbol) else _SHAPE.sub("", symbol) for symbol in symbols)
    return [name for name in dict.fromkeys(names) if entry(name) and not _PLUMBING.match(name)]


@cache
def is_distinctive(name: str) -> bool:
    """Whether only an intrinsic can become this instruction."""
    grammar = spirv_grammar()
    if name in grammar.glsl_instructions or name.startswith("OpGroupNonUniform"):
        return True
    is_common = _PLUMBING.match(name) or _ORDINARY.match(name)
    return name in grammar.instructions and not is_common and bool(functions_with(name))
