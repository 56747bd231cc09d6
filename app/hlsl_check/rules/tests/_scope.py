"""Which tests the rules look at, and how much of them can be seen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from hlsl_check.model import StepId
from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.context import Context, LinksContext, shared
from hlsl_check.source.file import Site
from hlsl_check.source.lit import LitTest, RunLine, is_test_path
from hlsl_check.source.suites import TestGroup
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import test_key
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tests import TestUse, own_keys
from hlsl_check.trace.wording import listed


@shared
def tests_in_scope(context: Context) -> list[LitTest]:
    """All that a change about a function touches; otherwise only the tests of functions."""
    if isinstance(context, LinksContext):
        links = (
            link for chain in context.all_chains for link in context.analysis.links(chain.subject)
        )
        paths = [link.site.path for link in links if link.step.is_test]
    elif context.change is None:
        paths = _named_after_functions(context, _listed_tests(context))
        paths += [
            use.test.path for chain in context.all_chains for use in _tests_of(context, chain)
        ]
    else:
        files = context.change.files.values()
        paths = [file.path for file in files if _is_test(file.path) and not file.is_deleted]
        if paths and not context.all_chains:
            paths = [t.path for t in context.source.read_tests(paths) if functions_of(context, t)]
    return context.source.read_tests(sorted(set(paths)))


@shared
def chains_in_scope(context: Context) -> list[Chain]:
    """The functions that the change is about, and those whose tests it edits."""
    edited = [path for path in context.change.files if _is_test(path)] if context.change else []
    tested = context.tests.functions_named_by(edited, context.reached_chains)
    subjects = [*(chain.subject for chain in context.chains), *tested]
    for test in context.source.read_tests(edited):
        subjects += map(Subject, _namesakes(context, test))
    return [context.analysis.chain(subject) for subject in dict.fromkeys(subjects)]


def lowering_tests(context: Context, chain: Chain, target: Target) -> list[TestUse]:
    """The back-end tests of all its own intrinsics."""
    own = chain.routes[target].own
    return [use for each in own for use in context.tests.back_end_tests(chain, target, each.name)]


def tests_in_folder(context: Context, step: StepId, folder: str) -> TestGroup:
    """Of a suite, without reading the rest of it. `folder` is a name, such as `opencl`."""
    source = context.source
    paths = sorted(path for path in source.suites[step].paths if f"/{folder}/" in path)
    return TestGroup(paths, source.read_tests, source.intrinsics)


def is_new(context: Context, test: LitTest) -> bool:
    """In an audit, all are."""
    if context.change is None:
        return True
    file = context.change.files.get(test.path)
    return file is not None and file.old_path is None


def are_all_seen(context: Context, uses: Sequence[TestUse], links: Iterable[Site]) -> bool:
    """Whether we see every test of the links: in a diff alone, only if they are new."""
    can_see = context.source.can_see
    sees_suites = all(can_see(suite.layout.roots[0]) for suite in context.source.suites.values())
    is_known = sees_suites or first_introduced(context, links) is not None
    return is_known and all(can_see(use.test.path) for use in uses)


def visible_runs(context: Context, test: LitTest) -> list[RunLine]:
    """A diff alone may cut a run off from its continuation lines, or from a `DEFINE` line."""
    if context.source.can_see(test.path):
        return test.run_lines
    sites = ((run, test.site_of_run(run)) for run in test.run_lines)
    return [
        run
        for run, site in sites
        if context.source.can_see(test.path, max(site.first_line - 1, 1), site.last_line)
        and "\\" not in run.command
    ]


def if_shortened(context: Context, test: LitTest, run: RunLine) -> tuple[Site, ...]:
    """The run, if the change removes a RUN line from either end of it, as a problem's cause."""
    site = first_losing(context, [test.site_of_run(run)], "RUN:")
    return (site,) if site else ()


def functions_of(context: Context, test: LitTest) -> tuple[str, ...]:
    """Those that the test is named after, or else those for which it counts, as `fmax.ll` does."""
    named = tuple(chain.name for chain in chains_named_by(context, test))
    return named or _namesakes(context, test) or _served(context, test)


def chains_named_by(context: Context, test: LitTest) -> list[Chain]:
    candidates = _chains_by_key(context).get(test_key(test.stem), [])
    named = context.tests.functions_named_by([test.path], candidates)
    return [chain for chain in candidates if chain.subject in named]


@shared
def _chains_by_key(context: Context) -> dict[str, list[Chain]]:
    """An audit asks about every test, and must not go through every function for each."""
    by_key = defaultdict(list)
    for chain in context.reached_chains:
        for key in own_keys(chain):
            by_key[key].append(chain)
    return by_key


def this_test(context: Context, test: LitTest) -> str:
    """For a message: "this test of `frac`"."""
    functions = functions_of(context, test)
    # The test of a link that many methods share is about none of them.
    is_shared = sum("::" in name for name in functions) > 1
    return f"this test of {listed(functions)}" if functions and not is_shared else "this test"


def whole_test(test: LitTest) -> Site:
    return Site(test.path, 1, test.stem, 1, len(test.lines))


def _namesakes(context: Context, test: LitTest) -> tuple[str, ...]:
    """For a test of a target's intrinsic in any folder, such as `opencl/reflect-error.ll`."""
    if "@llvm.spv." not in test.text and "@llvm.dx." not in test.text:
        return ()
    names = context.tracer.namesakes.exactly(test_key(test.stem))
    return tuple(name for name in names if name in context.source.declared_functions)


def _served(context: Context, test: LitTest) -> tuple[str, ...]:
    """Only in the usual folders. Elsewhere, a test that counts may be another language's."""
    if not any(
        test.path in suite.usual_for_methods.paths for suite in context.source.suites.values()
    ):
        return ()
    return tuple(_functions_by_test(context).get(test.path, ()))


@shared
def _functions_by_test(context: Context) -> dict[str, list[str]]:
    by_test = defaultdict(list)
    for chain in context.all_reached_chains:
        for path in {link.site.path for link in context.analysis.test_links(chain.subject)}:
            by_test[path].append(chain.name)
    return by_test


def _is_test(path: str) -> bool:
    return "/test/" in path and is_test_path(path)


def _listed_tests(context: Context) -> list[str]:
    return [path for suite in context.source.suites.values() for path in suite.usual.paths]


def _named_after_functions(context: Context, paths: Iterable[str]) -> list[str]:
    named = context.tests.functions_named_by(paths, context.reached_chains)
    return [path for paths_of_one in named.values() for path in paths_of_one]


def _tests_of(context: Context, chain: Chain) -> list[TestUse]:
    if not chain.is_declared:
        return []
    back_end = (use for target in Target for use in lowering_tests(context, chain, target))
    return [*context.tests.codegen_tests(chain), *context.tests.sema_tests(chain), *back_end]
