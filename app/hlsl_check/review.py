"""The review: a change, a tree and issues in, progress and findings out. Its only I/O is `Tree`."""

import re
from collections.abc import Callable, Mapping, Sequence

from hlsl_check.change.model import Change
from hlsl_check.change.subjects import find_subjects
from hlsl_check.checklist.judge import Judge
from hlsl_check.checklist.model import Checklist
from hlsl_check.config import Config
from hlsl_check.model import Directives, Progress, Review
from hlsl_check.rules.context import Context
from hlsl_check.rules.run import find_problems
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.tree import Tree
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.tracer import Tracer

_HLSL_SIGN = re.compile(r"hlsl|directx|dxil|spv[_.]|__builtin_spirv|\bGL::", re.IGNORECASE)


def review(
    change: Change,
    tree: Tree,
    checklists: Sequence[Checklist] = (),
    config: Config | None = None,
    directives: Directives | None = None,
) -> Review:
    """`tree` is the head. With no intrinsics and no findings, the change is not ours."""
    return review_when_ready(lambda: change, tree, checklists, config, directives)


def review_when_ready(
    get_change: Callable[[], Change],
    tree: Tree,
    checklists: Sequence[Checklist] = (),
    config: Config | None = None,
    directives: Directives | None = None,
) -> Review:
    """Traces the tree first, so that the change can be on its way meanwhile."""
    directives = directives or Directives()
    by_function = _by_function(checklists)
    tracer = Tracer(LlvmSource(tree), [*by_function, *directives.functions])
    all_chains, tests = tracer.chains, TestFinder(tracer)
    change = get_change()
    names = directives.functions or find_subjects(change, tracer, tests, checklists)
    chains = [all_chains[name] for name in dict.fromkeys(names)]
    context = Context(tracer.source, tracer, tests, chains, by_function, change)
    ignored = {waiver.target for waiver in directives.ignored_rules}
    return Review(
        _progress(context, Judge(tracer, tests, change, directives.skipped_steps)),
        tuple(find_problems(context, config or Config(), ignored)),
    )


def status(tree: Tree, names: Sequence[str] = (), checklists: Sequence[Checklist] = ()) -> Review:
    """The progress of those functions, or of all. Raises InputError for an unknown name."""
    context = survey(tree, names, checklists)
    return Review(_progress(context, Judge(context.tracer, context.tests)))


def audit(tree: Tree, config: Config | None = None) -> Review:
    """Every function's progress, and every rule over the whole tree."""
    context = survey(tree)
    return Review(
        _progress(context, Judge(context.tracer, context.tests)),
        tuple(find_problems(context, config or Config(), ())),
    )


def survey(tree: Tree, names: Sequence[str] = (), checklists: Sequence[Checklist] = ()) -> Context:
    """The chains of those functions, or of all, in a tree with no change."""
    by_function = _by_function(checklists)
    tracer = Tracer(LlvmSource(tree), by_function)
    wanted = dict.fromkeys(map(tracer.resolve, names)) or tracer.names
    chains = [tracer.chains[name] for name in wanted]
    return Context(tracer.source, tracer, TestFinder(tracer), chains, by_function, None)


def relevant_paths() -> tuple[str, ...]:
    """The files and folders that a review could read."""
    return (*layout().files, *layout().folders)


def is_relevant_path(path: str) -> bool:
    return f"{path}/".startswith(tuple(f"{each}/" for each in relevant_paths()))


def may_concern_hlsl(change: Change) -> bool:
    """From the diff alone. False means that there is nothing to say, so no tree is needed."""
    files = [file for file in change.files.values() if is_relevant_path(file.path)]
    texts = (
        text
        for file in files
        for text in (change.title, file.path, file.added_text, file.removed_text)
    )
    return any(map(_HLSL_SIGN.search, texts))


def _by_function(checklists: Sequence[Checklist]) -> Mapping[str, Checklist]:
    """The first checklist of each function counts."""
    return {checklist.function: checklist for checklist in reversed(checklists)}


def _progress(context: Context, judge: Judge) -> tuple[Progress, ...]:
    return tuple(
        judge.progress(chain, context.checklists.get(chain.name)) for chain in context.chains
    )
