"""Applies guides to trees in memory."""

from hlsl_check.analysis import Analysis
from hlsl_check.guide.apply.draft import edited_texts
from hlsl_check.guide.apply.plan import plan_application
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.subject import Subject
from tests.support.llvm import change_between


def applied(files, name):
    """The files afterwards, and the application."""
    tree = MemoryTree(files)
    application = plan_application(Analysis(tree), Subject.named(name))
    return {**files, **edited_texts(tree, application.edits)}, application


def added_lines(base, head):
    """By the name of each changed file, as one text."""
    return {
        path.rpartition("/")[2]: "\n".join(
            line[1:] for hunk in file.hunks for line in hunk.lines if line[0] == "+"
        )
        for path, file in change_between(base, head).files.items()
    }
