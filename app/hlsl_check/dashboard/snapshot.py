"""Takes the snapshot of a tree."""

from hlsl_check.checklist.judge import Judge
from hlsl_check.config import CONFIG_PATH, Config, parse_config
from hlsl_check.errors import InputError
from hlsl_check.guide.plan import guides
from hlsl_check.guide.ranking import next_functions
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.model import Review
from hlsl_check.review import survey
from hlsl_check.rules.run import find_problems
from hlsl_check.source.tree import Tree


def take_snapshot(tree: Tree, commit: Commit | None, config_text: str) -> Snapshot:
    """A faulty config must not freeze the progress, which does not depend on it."""
    config, notes = Config(), []
    try:
        config = parse_config(config_text)
    except InputError as error:
        notes.append(f"The audit ran without `{CONFIG_PATH}`. {error}")
    context = survey(tree)
    judge = Judge(context.tracer, context.tests)
    progress = tuple(judge.progress(chain, None) for chain in context.chains)
    review = Review(progress, tuple(find_problems(context, config, ())), tuple(notes))
    ranked = next_functions(guides(context, progress).values())
    return Snapshot(commit, review, {guide.name: guide for guide in ranked})
