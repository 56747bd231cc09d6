"""Decides which functions a change is about: by what it defines, with its words as support."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from hlsl_check.change.model import Change
from hlsl_check.change.references import Relation, issue_references
from hlsl_check.checklist.model import Checklist
from hlsl_check.source.file import Site, SourceFile
from hlsl_check.source.layout import layout
from hlsl_check.source.lit import TEST_SUFFIXES
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.emission import RUNTIME_PREFIX
from hlsl_check.trace.names import name_key
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.tracer import Tracer

_HLSL_WORD = re.compile(r"hlsl|dxil|directx", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_LONGEST_NAME_IN_WORDS = 6
# Names of functions that nearly any sentence may hold, and how a title marks a word as a name.
_EVERYDAY_WORDS = frozenset({"all", "and", "any", "or"})
_MARKED_WORD = re.compile(r"(\w+)(?:[`'\"]|\(| (?:hlsl )?(?:intrinsic|function|builtin)\b)", re.I)


def introduces(change: Change, site: Site) -> bool:
    """Whether the symbol is new there, rather than rewritten or moved from a file of its kind."""
    if not _brings(change, site):
        return False
    alike = layout().paths_like(site.path)
    return not alike or not any(
        site.symbol in _symbols_in(path, file.removed_text)
        for path, file in change.files.items()
        if path.startswith(alike)
    )


def _brings(change: Change, site: Site) -> bool:
    """Whether the change brings the symbol to that file, rather than rewriting its line.

    Adding a label to a group of cases rewrites the line of the label before it.
    """
    file = change.files.get(site.path)
    if file is None:
        return False
    if site.path.endswith(TEST_SUFFIXES):
        return site.symbol in file.added_text or file.old_path != file.path
    return site.line in file.added_lines and site.symbol not in _symbols_in(
        site.path, file.removed_text
    )


def find_subjects(
    change: Change, tracer: Tracer, finder: TestFinder, checklists: Sequence[Checklist]
) -> list[str]:
    linked = [each.function for each in checklists if not _is_only_mentioned(each, change)]
    is_hlsl_work = not change.title or _HLSL_WORD.search(change.title)
    # Work on C or OpenCL touches the generic code that functions rely on, too.
    supported = (
        tracer.chains if is_hlsl_work else {*linked, *finder.functions_named_by(change.files)}
    )
    defined, edited = [], []
    for chain in tracer.chains.values():
        sites = {site for site in own_sites(chain) if site.path in change.files}
        if sites and chain.name not in supported:
            sites.difference_update(_shared_sites(chain))
        if any(_brings(change, site) for site in sites):
            defined.append(chain.name)
        elif any(_edits_code(change, tracer.source, site) for site in sites):
            edited.append(chain.name)
    title_keys = _keys_in(change.title)

    def is_announced(name: str) -> bool:
        return name in linked or not title_keys.isdisjoint(finder.own_keys[name])

    if defined:
        return [
            name for name in tracer.names if name in defined or (name in edited and name in linked)
        ]
    tested = finder.functions_named_by(change.files)
    with_new_test = [
        name
        for name, paths in tested.items()
        if any(change.files[p].old_path is None for p in paths)
    ]
    announced = [
        name for name in tracer.names if (name in edited or name in tested) and is_announced(name)
    ]
    return announced or linked or (edited or with_new_test if is_hlsl_work else [])


def own_sites(chain: Chain) -> Iterator[Site]:
    """The links in the source that are the function's own."""
    front_end = chain.front_end
    yield from (each.site for each in front_end.declarations)
    for links in front_end.own_builtins:
        if links.definition:
            yield links.definition.site
        yield from (case.site for case in (*links.sema, *links.codegen))
    for route in chain.routes.values():
        for use in route.own:
            if use.definition:
                yield use.definition.site
            yield from use.lowering.link.sites
    # A helper is named after the function that it was written for, though others may call it.
    key = name_key(chain.name)
    yield from (each.site for each in front_end.helpers if name_key(each.name).startswith(key))


def _shared_sites(chain: Chain) -> Iterator[Site]:
    """Those of its own links that other languages use as well."""
    for links in chain.front_end.own_builtins:
        if layout().family_of(links.spelling).is_generic:
            sites = [each.site for each in (links.definition, *links.sema, *links.codegen) if each]
            yield from (site for site in sites if not _HLSL_WORD.search(site.path))
    for use in chain.routes[Target.SPIRV].own:
        if not (is_target_intrinsic(use.name) or use.name.startswith(RUNTIME_PREFIX)):
            yield from use.lowering.link.sites


def _edits_code(change: Change, source: LlvmSource, site: Site) -> bool:
    """Whether the change does more to the site than reword its comments."""
    file = source.file(site.path)
    if file is None or not change.touches(site.path, site.first_line, site.last_line):
        return False
    lines = range(site.first_line, site.last_line + 1)
    added = [line for line in lines if change.adds(site.path, line)]
    return not added or any(
        file.code[file.offset_of(line) : file.offset_of(line + 1)].strip() for line in added
    )


@lru_cache(maxsize=64)
def _symbols_in(path: str, removed_text: str) -> frozenset[str]:
    words = _WORD.findall(
        removed_text if path.endswith(".td") else SourceFile(path, removed_text).code
    )
    return frozenset(word.removeprefix("BI") for word in words)


def _is_only_mentioned(checklist: Checklist, change: Change) -> bool:
    return any(
        reference.relation is Relation.MENTION
        and (checklist.url or "").endswith(f"/{reference.number}")
        for reference in issue_references(change.title, change.body)
    )


def _keys_in(title: str) -> set[str]:
    """Also of runs of words: "Add wave prefix count bits function"."""
    words = _WORD.findall(title[:500])
    keys = {
        name_key("".join(words[start : start + length]))
        for start in range(len(words))
        for length in range(1, _LONGEST_NAME_IN_WORDS + 1)
    }
    return keys - _EVERYDAY_WORDS.difference(_MARKED_WORD.findall(title[:500].lower()))
