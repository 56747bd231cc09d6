"""LLVM trees as dictionaries of text: a small one, and any one without a function."""

import re
from functools import cache
from pathlib import Path

from hlsl_check.analysis import Analysis
from hlsl_check.change.hunks import file_change_between
from hlsl_check.change.model import Change
from hlsl_check.change.relevance import relevant_paths
from hlsl_check.model import StepId
from hlsl_check.source.layout import layout
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.source.tree import MemoryTree, decode
from hlsl_check.trace.links import own_sites
from hlsl_check.trace.subject import Subject
from tests.support.llvm_tests import lit_tests
from tests.support.surgery import without_sites

FIXTURE = Path(__file__).parent.parent / "fixtures" / "llvm"


def small_llvm():
    """A complete tree in the syntax of today's main, in which every function is finished."""
    return {**files_of(FIXTURE), **lit_tests()}


@cache
def _files_of(root):
    paths = [each for path in relevant_paths() for each in (root / path, *(root / path).rglob("*"))]
    files = (path for path in paths if path.is_file())
    return {path.relative_to(root).as_posix(): decode(path.read_bytes()) for path in files}


def files_of(root):
    """The files of a checkout that a review can read."""
    return dict(_files_of(root))


def without_function(files, *names):
    """The base of a PR that adds those functions. What other functions need stays."""
    analysis = Analysis(MemoryTree(files))
    chains = [analysis.chain(Subject(name)) for name in names]
    others = [chain for chain in analysis.tracer.all_chains() if chain.name not in names]
    kept = {site for chain in others if chain.front_end.declarations for site in own_sites(chain)}
    generic = [*layout().places["sema-generic"].paths, *layout().places["codegen-generic"].paths]
    sites = [
        site
        for chain in chains
        for site in (*own_sites(chain), *_getters(chain), *_list_entries(analysis.source, chain))
        if site not in kept
        and not site.symbol.startswith("G_")
        and not (
            site.symbol.startswith("__builtin_elementwise")
            and (site.path in generic or site.path.endswith(".td"))
        )
    ]
    tests = analysis.tests.functions_named_by(files, chains)
    gone = {path for paths in tests.values() for path in paths}
    return {path: text for path, text in without_sites(files, sites).items() if path not in gone}


def _getters(chain):
    own = {use.name for route in chain.routes.values() for use in route.own}
    for links in chain.front_end.own_builtins:
        emission = links.emissions[Target.DIRECTX]
        if own.issuperset(emission.intrinsics):
            yield from emission.getters


def _list_entries(source, chain):
    for place in ("dx-scalarizer", "dx-shader-flags", "spv-selector"):
        for route in chain.routes.values():
            for use in route.own:
                if is_target_intrinsic(use.name):
                    yield from (case.site for case in source.place(place).cases(use.name))


def knocked_out(files, analysis, name, step):
    """Without the files or definitions that the step cites."""
    cited = {(each.path, each.line) for each in step.evidence}
    if step.id.is_test:
        return {path: text for path, text in files.items() if path not in dict(cited)}
    chain = analysis.chain(Subject.named(name))
    if step.id is StepId.HEADER and chain.subject.is_method:
        return without_method(files, chain)
    if step.id is StepId.HEADER:
        return without_sites(files, [each.site for each in chain.front_end.declarations])
    return without_sites(files, [s for s in own_sites(chain) if (s.path, s.line) in cited])


def without_method(files, chain):
    """Its type no longer makes the outermost call that leads to the method."""
    for overload in chain.front_end.overloads:
        call = next(site for site in overload.path if site.symbol.startswith("add"))
        lines = files[call.path].split("\n")
        lines[call.line - 1] = re.sub(rf"\.{call.symbol}\([^()]*\)", "", lines[call.line - 1])
        files = {**files, call.path: "\n".join(lines)}
    return files


def change_between(base, head, title="", body=""):
    changed = sorted(path for path in {*base, *head} if base.get(path) != head.get(path))
    files = {path: file_change_between(path, base.get(path), head.get(path)) for path in changed}
    return Change(files, title, body)


def edited(files, name, old, new=""):
    """With the first `old` replaced in the one file whose path ends in `name`."""
    (path,) = (path for path in files if path.endswith(f"/{name}"))
    assert old in files[path]
    return {**files, path: files[path].replace(old, new, 1)}
