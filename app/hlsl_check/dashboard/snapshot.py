"""Takes the snapshot of a tree."""

from dataclasses import replace

from hlsl_check.analysis import Analysis
from hlsl_check.config_salvage import config_as_meant
from hlsl_check.dashboard.packing import with_methods
from hlsl_check.guide.plan import guides
from hlsl_check.guide.ranking import next_functions
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.review import audit
from hlsl_check.source.tree import Tree


def take_snapshot(tree: Tree, commit: Commit | None, config_text: str) -> Snapshot:
    config, notes = config_as_meant(config_text)
    analysis = Analysis(tree)
    review = replace(audit(analysis, config), notes=notes)
    names = {progress.name for progress in review.intrinsics}
    names.update(progress.name for progress in review.methods if progress.is_started)
    by_name = guides(analysis, review.all_progress, with_overloads=names)
    every_guide = [by_name[progress.name] for progress in review.intrinsics]
    ranked = {guide.name: guide for guide in next_functions(every_guide)}
    plans = {guide.name: guide.overloads for guide in every_guide if guide.overloads}
    functions = replace(review, methods=())
    snapshot = Snapshot(commit, functions, ranked, plans, configured_rules=dict(config.rules))
    return with_methods(snapshot, review.methods, by_name)
