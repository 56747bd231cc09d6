"""The prose that belongs to one function: its doc comments, and the messages of its asserts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from hlsl_check.rules.context import Context
from hlsl_check.rules.front_end._builtins import own_builtins
from hlsl_check.rules.front_end._diff import is_in_sight
from hlsl_check.source.cpp import Case, CppFile, calls_in
from hlsl_check.source.file import Site, SourceFile, UnreadableError, end_of_brackets
from hlsl_check.source.overloads.model import Span
from hlsl_check.trace.chain import Chain

_ASSERT = re.compile(r"\b(?:assert|llvm_unreachable)\s*\(")


def doc_comments(context: Context) -> Iterator[tuple[Site, SourceFile, Span]]:
    """A record's `Doc`, or the comments above a declaration, in the files that are changed."""
    for chain in context.tracer.chains.values():
        for declaration in chain.front_end.declarations:
            site = declaration.site
            if _is_changed(context, site.path) and (file := context.source.file(site.path)):
                if declaration.record is None:
                    yield site, file, _comments_above(file, site.first_line)
                elif doc := declaration.record.assignment("Doc"):
                    yield site, file, (doc.start, doc.end)


def assert_messages(context: Context) -> Iterator[tuple[Chain, CppFile, Span]]:
    """Code that several builtins share belongs to none of them."""
    owners: dict[tuple[CppFile, Span], list[Chain]] = defaultdict(list)
    for chain, links in own_builtins(context):
        for case in (*links.sema, *links.codegen):
            if not case.siblings and _is_changed(context, case.file.path):
                with suppress(UnreadableError):
                    for extent in _own_code(context, case):
                        owners[case.file, extent].append(chain)
    for (file, extent), chains in owners.items():
        for call in _ASSERT.finditer(file.code, *extent) if len(chains) == 1 else ():
            end = end_of_brackets(file.code, call.end() - 1)
            if (start := file.code.find('"', call.end(), end)) >= 0:
                yield chains[0], file, (start, end)


def _is_changed(context: Context, path: str) -> bool:
    return context.change is None or path in context.change.files


def _comments_above(file: SourceFile, line: int) -> Span:
    start = end = file.offset_of(line)
    while start:
        above = file.code.rfind("\n", 0, start - 1) + 1
        if (code := file.code[above:start].strip()) and not code.startswith("#if"):
            break
        start = above
    return start, end


def _own_code(context: Context, case: Case) -> Iterator[Span]:
    """The case, and the helpers that nothing else calls."""
    file, site = case.file, case.site
    if not is_in_sight(context, file.path, site.first_line, site.last_line):
        return
    yield case.body.start, case.body.end
    if context.source.tree.is_complete:
        calls = [name for name, is_member in calls_in(case.body.code) if not is_member]
        for name in dict.fromkeys(calls):
            for body in file.function_bodies(name):
                if file.code.count(f"{name}(") == calls.count(name) + 1:
                    yield body.start, body.end
