"""Makes guides, and follows them as a person would."""

from hlsl_check.analysis import Analysis
from hlsl_check.guide.plan import guides
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree


def guides_of(files, checklists=(), with_overloads=()):
    analysis = Analysis(MemoryTree(files), checklists)
    return guides(analysis, status(analysis, steps_only=True).intrinsics, with_overloads)


def pasted(files, snippets):
    """The files with each snippet at its line."""
    files = dict(files)
    # From the bottom up, so that the line numbers hold and snippets on one line keep their order.
    for snippet in sorted(snippets, key=lambda each: each.line)[::-1]:
        lines = files[snippet.path].split("\n")
        new = [snippet.text] if snippet.text else []
        lines[snippet.line - 1 : snippet.line - 1 + snippet.replaced_lines] = new
        files[snippet.path] = "\n".join(lines)
    return files
