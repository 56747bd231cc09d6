"""The prose that belongs to one function: its doc comments, and the messages of its asserts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from hlsl_check.rules.context import Context
from hlsl_check.rules.front_end._builtins import own_builtins
from hlsl_check.source.cpp import Case, CppFile
from hlsl_check.source.execution import calls_in
from hlsl_check.source.file import Site, SourceFile, Span
from hlsl_check.source.header import Declaration
from hlsl_check.source.limits import UnreadableError, end_of_brackets
from hlsl_check.trace.chain import Chain

_ASSERT = re.compile(r"(?:assert|llvm_unreachable)\s*+\(")

Cases = list[tuple[Chain, Case]]


def doc_comments(context: Context) -> Iterator[tuple[Site, SourceFile, Span]]:
    """A record's `Doc`, or the comments above a declaration, where the change may touch them."""
    by_path: dict[str, dict[int, Declaration]] = defaultdict(dict)
    for name in sorted(context.source.declared_functions):
        for declaration in context.source.declarations[name]:
            by_path[declaration.site.path].setdefault(declaration.site.first_line, declaration)
    for path, by_line in by_path.items():
        if not (context.is_edited(path) and (file := context.source.file(path))):
            continue
        lines = sorted(by_line)
        for previous, line in zip([0, *lines], lines, strict=False):
            site, record = by_line[line].site, by_line[line].record
            if context.change and not context.change.touches(path, previous + 1, site.last_line):
                continue
            if record is None:
                yield site, file, _comments_above(file, line)
            elif doc := record.assignment("Doc"):
                yield site, file, (doc.start, doc.end)


def assert_messages(context: Context) -> Iterator[tuple[Cases, CppFile, Span]]:
    """Those that the change touches, each with the labels of the case that it is for."""
    by_file: dict[CppFile, Cases] = defaultdict(list)
    for chain, links in own_builtins(context):
        # A method's operands are named like functions: `clamp`, `ddx`.
        for case in () if chain.subject.is_method else (*links.sema, *links.codegen):
            if context.is_edited(case.file.path) and not case.why_unreadable:
                by_file[case.file].append((chain, case))
    for file, cases in by_file.items():
        messages = list(_changed_messages(context, file))
        # Helpers are slow to read, so they come last.
        for extents_of in (_body, _own_helpers):
            owners = _owners(context, cases, extents_of) if messages else {}
            for (start, end), labels in owners.items():
                inside = [each for each in messages if start <= each[0] < end]
                yield from ((labels, file, each) for each in inside)
                messages = [each for each in messages if not start <= each[0] < end]


def _changed_messages(context: Context, file: CppFile) -> Iterator[Span]:
    end = 0
    # After an unclosed bracket, nothing can be told from the message.
    with suppress(UnreadableError):
        while call := _ASSERT.search(file.code, end):
            end = end_of_brackets(file.code, call.end() - 1)
            start = file.code.find('"', call.end(), end)
            if start >= 0 and context.is_changed(file.site("", start, (start, end))):
                yield start, end


def _comments_above(file: SourceFile, line: int) -> Span:
    start = end = file.offset_of(line)
    while start:
        above = file.code.rfind("\n", 0, start - 1) + 1
        if (code := file.code[above:start].strip()) and not code.startswith("#if"):
            break
        start = above
    return start, end


def _owners(
    context: Context, cases: Cases, extents_of: Callable[[Case], Iterator[Span]]
) -> dict[Span, Cases]:
    owners = defaultdict(list)
    for chain, case in cases:
        if context.source.can_see(case.file.path, case.site.first_line, case.site.last_line):
            with suppress(UnreadableError):
                for extent in extents_of(case):
                    owners[extent].append((chain, case))
    return owners


def _body(case: Case) -> Iterator[Span]:
    yield case.body.start, case.body.end


def _own_helpers(case: Case) -> Iterator[Span]:
    """Those that nothing else calls, which only the whole file can show."""
    file = case.file
    calls = Counter(name for name, is_member in calls_in(case.body.code) if not is_member)
    for name, count in calls.items() if file.shows(0, len(file.text)) else ():
        for body in file.function_bodies(name):
            if file.code.count(f"{name}(") == count + 1:
                yield body.start, body.end
