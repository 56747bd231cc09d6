"""All that the dashboard knows of one tree, so that showing it needs no tree."""

from dataclasses import dataclass, field
from datetime import datetime

from hlsl_check.checklist.judge import Judge
from hlsl_check.config import CONFIG_PATH, Config, parse_config
from hlsl_check.errors import InputError
from hlsl_check.guide.model import Guide
from hlsl_check.guide.plan import guides
from hlsl_check.guide.ranking import next_functions
from hlsl_check.model import Review
from hlsl_check.review import survey
from hlsl_check.rules.run import find_problems
from hlsl_check.source.tree import Tree


@dataclass(frozen=True)
class Commit:
    sha: str
    at: datetime
    subject: str


@dataclass(frozen=True)
class Snapshot:
    # None for a folder that git does not track.
    commit: Commit | None
    review: Review
    # Of the functions that are not finished, the best one to do next first.
    guides: dict[str, Guide] = field(default_factory=dict)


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
