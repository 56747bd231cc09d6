"""A function as far as it has been written, in memory."""

from collections.abc import Sequence

from hlsl_check.analysis import Analysis
from hlsl_check.change.fix import edited
from hlsl_check.change.overlay import OverlayTree
from hlsl_check.guide.apply.calls import calls_to_declare
from hlsl_check.model import Edit, State, StepId
from hlsl_check.reference.model import Function
from hlsl_check.source.files import Relative
from hlsl_check.source.place import Place
from hlsl_check.source.target import Target
from hlsl_check.source.tree import Tree, decode
from hlsl_check.trace.chain import IntrinsicUse
from hlsl_check.trace.subject import Subject


class CannotWriteError(Exception):
    """Says why a part is left to the author."""


class Draft:
    def __init__(self, analysis: Analysis, function: Function) -> None:
        self.analysis = analysis
        self.source = analysis.source
        self.function = function
        self.chain = analysis.chain(Subject.named(function.name))
        self.calls = calls_to_declare(function.name)

    def owes(self, step: StepId) -> bool:
        """Not if we cannot tell, as the work may be there."""
        verdict = self.analysis.verdict(self.chain.subject, step)
        return verdict.state in (State.MISSING, State.PARTIAL)

    def own(self, target: Target) -> list[IntrinsicUse]:
        return self.chain.routes[target].own

    def place(self, name: str) -> Place:
        """One that we can read whole, and so add to."""
        place = self.source.place(name)
        if place.doubt:
            raise CannotWriteError(place.doubt)
        return place

    def after(self, edits: Sequence[Edit]) -> Draft:
        old = self.analysis
        texts = edited_texts(old.tree, edits)
        tree, relative = OverlayTree(old.tree, texts, ()), Relative(old.source.files, texts)
        return Draft(Analysis(tree, [*old.checklists.values()], relative=relative), self.function)


def edited_texts(tree: Tree, edits: Sequence[Edit]) -> dict[str, str]:
    """Of the files that the edits touch."""
    old = tree.read({edit.path for edit in edits})
    return {
        path: decode(edited(path, old.get(path, "").encode(), [e for e in edits if e.path == path]))
        for path in dict.fromkeys(edit.path for edit in edits)
    }
