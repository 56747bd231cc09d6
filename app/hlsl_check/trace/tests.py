"""Finds the tests that exercise a function, by what they call and what they run."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from hlsl_check.model import StepId
from hlsl_check.source.file import Site
from hlsl_check.source.filecheck import checks_output
from hlsl_check.source.lit import LitTest
from hlsl_check.source.method_calls import method_calls
from hlsl_check.source.methods.idioms import is_pointer_intrinsic
from hlsl_check.source.suites import TestGroup
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.method_tests import accesses_its_kind, checks_method
from hlsl_check.trace.names import name_key, test_key
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tracer import Tracer

BACK_END_TESTS = {Target.DIRECTX: StepId.DX_TEST, Target.SPIRV: StepId.SPV_TEST}

_DIRECTX_PASS = re.compile(r"dxil-(?:op-lower|intrinsic-expansion|resource-access)")
_EXPECTED_ERROR = re.compile(r"-error\b|\berror:")


class TestUse(NamedTuple):
    test: LitTest
    # The function, builtin or intrinsic (`dx_frac`) that it calls.
    callee: str
    site: Site


# Whether a test counts, given whether it is in the usual folder.
_Accepts = Callable[[TestUse, bool], bool]


class TestFinder:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._found: dict[tuple[Subject, StepId, tuple[str, ...]], list[TestUse]] = {}

    def codegen_tests(self, chain: Chain) -> list[TestUse]:
        """Those written in C can call only its target builtins."""
        uses = [use for route in chain.routes.values() for use in route.own or route.intrinsics]
        dotted = {re.sub("^(?:dx|spv)_", "", use.name).replace("_", ".") for use in uses}

        def accepts(use: TestUse, is_usual: bool) -> bool:
            test = use.test
            if test.expects_failure or not checks_output(test):
                return False
            if chain.subject.is_method:
                return checks_method(test, chain)
            called = test.callees & self._tracer.source.declared_functions
            return (
                self._is_named_for(test, chain)
                or (is_usual and (use.callee != chain.name or called <= {chain.name}))
                or (is_usual and any(f".{name}" in test.text for name in dotted))
            )

        # Other methods and other types share a method's builtins.
        callees = [chain.name] if chain.subject.is_method else _front_end_names(chain)
        return self._find(chain, StepId.CODEGEN_TEST, callees, accepts)

    def sema_tests(self, chain: Chain) -> list[TestUse]:
        def accepts(use: TestUse, _: bool) -> bool:
            test = use.test
            is_checked_failure = "not " in test.commands and checks_output(test)
            if not ("-verify" in test.commands or is_checked_failure):
                return False
            if chain.subject.is_method:
                return not test.error_lines.isdisjoint(_call_lines(test, use.callee))
            has_errors = test.expects_failure or _EXPECTED_ERROR.search(test.text)
            if has_errors and self._is_named_for(test, chain):
                return True
            return not test.error_lines.isdisjoint(test.call_lines(use.callee))

        return self._find(chain, StepId.SEMA_TEST, _front_end_names(chain), accepts)

    def back_end_tests(self, chain: Chain, target: Target, intrinsic: str) -> list[TestUse]:
        """Those that lower the intrinsic, and those that expect its lowering to fail."""

        def accepts(use: TestUse, is_usual: bool) -> bool:
            test = use.test
            if not checks_output(test):
                return False
            is_for_a_kind = chain.subject.is_method and is_pointer_intrinsic(intrinsic)
            # Tests of every subject put their results through a pointer into some buffer.
            if is_for_a_kind and not (
                is_usual and accesses_its_kind(test, use.site, chain, target)
            ):
                return False
            # What the legalizer takes apart never reaches the selector's path for shaders.
            if is_generic_lowering and "llc" in test.commands and _is_filed_under(test, intrinsic):
                return True
            is_named = self._is_named_for(test, chain)
            # Outside the folder for OpenCL, nothing but HLSL calls a function's own intrinsic.
            is_for_hlsl = is_named and target.owns(intrinsic) and "/opencl/" not in test.path
            if not _runs_back_end(test, target, is_usual or is_for_hlsl):
                return False
            if is_named:
                return True
            if self._is_named_for_a_borrower(test, intrinsic):
                return False
            # Resources are only ever tested together.
            if is_usual or "_resource_" in intrinsic:
                return True
            # A test of another subject, such as control flow, may call it on the way.
            has_no_subject = (
                test.path.rpartition("/")[0] in self._tracer.source.suites[step].layout.roots
            )
            return has_no_subject and not any(
                _is_another_operation(each, intrinsic) for each in test.callees
            )

        step = BACK_END_TESTS[target]
        is_generic_lowering = target is Target.SPIRV and any(
            use.name == intrinsic and not use.lowering.cases for use in chain.routes[target].own
        )
        return self._find(chain, step, [intrinsic], accepts)

    def named_back_end_tests(self, chain: Chain, target: Target) -> list[TestUse]:
        """For a function with no intrinsic of its own, which only a test's name can point to."""
        keys = {name_key(name) for name in _front_end_names(chain)}
        usual = self._tracer.source.suites[BACK_END_TESTS[target]].usual
        tests = [test for test in usual.tests if test_key(test.stem) in keys]
        return [
            TestUse(test, chain.name, _whole_test(test, test.run_lines[0].line, "RUN"))
            for test in tests
            if test.is_enabled and checks_output(test) and _runs_back_end(test, target, True)
        ]

    def named_tests(self, chain: Chain) -> list[LitTest]:
        """Those in the usual folders that bear its name, whatever they call."""
        keys = own_keys(chain) if chain.front_end.declarations else ()
        paths = {path for key in keys for path in self._usual_paths_by_key.get(key, ())}
        return self._tracer.source.read_tests(sorted(paths))

    @cached_property
    def _usual_paths_by_key(self) -> dict[str, list[str]]:
        by_key = defaultdict(list)
        for suite in self._tracer.source.suites.values():
            for path in suite.usual.paths:
                by_key[_key_of(path)].append(path)
        return by_key

    def functions_named_by(
        self, paths: Iterable[str], chains: Iterable[Chain]
    ) -> dict[Subject, list[str]]:
        """The declared functions, of these, after which some of the paths are named as tests."""
        by_key = defaultdict(list)
        for path in paths:
            if any(
                path.rpartition("/")[0] in suite.layout.usual
                for suite in self._tracer.source.suites.values()
            ):
                by_key[_key_of(path)].append(path)
        named = {
            chain.subject: [path for key in sorted(own_keys(chain)) for path in by_key.get(key, ())]
            for chain in chains
            if chain.front_end.declarations
        }
        return {subject: paths for subject, paths in named.items() if paths}

    def _find(
        self, chain: Chain, step: StepId, callees: Sequence[str], accepts: _Accepts
    ) -> list[TestUse]:
        """The steps and several rules all ask for the same tests."""
        key = (chain.subject, step, tuple(callees))
        if key not in self._found:
            self._found[key] = self._search(chain, step, callees, accepts)
        return list(self._found[key])

    def _search(
        self, chain: Chain, step: StepId, callees: Sequence[str], accepts: _Accepts
    ) -> list[TestUse]:
        suite = self._tracer.source.suites[step]
        usual = suite.usual_for_methods if chain.subject.is_method else suite.usual
        found = [use for use in _uses(usual, callees) if accepts(use, True)]
        if not any(_is_enough(use, step) for use in found):
            found += [use for use in _uses(suite.elsewhere, callees) if accepts(use, False)]
        by_path: dict[str, TestUse] = {}
        for use in found:
            by_path.setdefault(use.test.path, use)
        return sorted(by_path.values(), key=_most_telling_first)

    def _is_named_for(self, test: LitTest, chain: Chain) -> bool:
        key = test_key(test.stem)
        own = own_keys(chain)
        is_anothers = key not in own and self._tracer.namesakes.exactly(key)
        return not is_anothers and any(each in key for each in own)

    def _is_named_for_a_borrower(self, test: LitTest, intrinsic: str) -> bool:
        """Whether it tests a function that has the intrinsic only as an ingredient."""
        borrowers = [each.subject for each in self._tracer.emitters_of(intrinsic) if each.via]
        return any(test_key(test.stem) in own_keys(self._tracer.chain(each)) for each in borrowers)


def own_keys(chain: Chain) -> set[str]:
    """What the function's tests may be named after."""
    intrinsics = [use.name for route in chain.routes.values() for use in route.own]
    return set(map(name_key, [chain.subject.name, *_front_end_names(chain), *intrinsics]))


def _key_of(path: str) -> str:
    return test_key(path.rpartition("/")[2].rpartition(".")[0])


def _front_end_names(chain: Chain) -> list[str]:
    name = chain.name if chain.subject.is_method else chain.subject.name
    return [name, *(links.spelling for links in chain.front_end.own_builtins)]


def _uses(group: TestGroup, callees: Iterable[str]) -> list[TestUse]:
    return [
        TestUse(test, callee, site)
        for callee in callees
        for test, spelling in group.calling(callee)
        if test.is_enabled and (site := first_call(test, spelling))
    ]


def first_call(test: LitTest, callee: str) -> Site | None:
    """Of a function, an intrinsic or `Type::Method`. It spans the whole test."""
    if "::" in callee:
        call = min(method_calls(test).get(callee, ()), default=None)
        return _whole_test(test, call.line, call.word) if call else None
    line = test.line_naming(callee)
    return _whole_test(test, line, callee) if line else None


def callee_at(site: Site, subject: Subject) -> str:
    """What a test that counts for the subject calls there, as `first_call` takes it."""
    calls_method = subject.is_method and site.path.endswith(".hlsl")
    return str(subject) if calls_method and not site.symbol.startswith("__") else site.symbol


def _call_lines(test: LitTest, callee: str) -> Iterable[int]:
    if "::" in callee:
        return [call.line for call in method_calls(test).get(callee, ())]
    return test.call_lines(callee)


def _is_enough(use: TestUse, step: StepId) -> bool:
    """A test of a failure, or of the builtin from C, leaves its step open."""
    if step is StepId.SEMA_TEST:
        return True
    return not (use.test.expects_failure or use.test.path.endswith(".c"))


def _whole_test(test: LitTest, line: int, symbol: str) -> Site:
    return Site(test.path, line, symbol, 1, test.text.count("\n") + 1)


def _most_telling_first(use: TestUse) -> tuple[bool, bool, int, int]:
    is_named = name_key(use.callee) in test_key(use.test.stem)
    return use.test.expects_failure, not is_named, len(use.test.stem), use.site.line


def _runs_back_end(test: LitTest, target: Target, is_usual: bool) -> bool:
    commands = test.commands
    if target is Target.DIRECTX:
        return bool(_DIRECTX_PASS.search(commands)) or (
            "llc" in commands and ("dx.op." in test.text or test.expects_failure)
        )
    # The same intrinsics have OpenCL tests, which take another path through the selector.
    return "llc" in commands and (is_usual or "vulkan" in test.text)


def _is_filed_under(test: LitTest, intrinsic: str) -> bool:
    """Whether its folder and name together spell the intrinsic: `llvm-vector-reduce/or.ll`."""
    folder = test.path.split("/")[-2]
    return name_key(folder + test.stem).removeprefix("llvm") == name_key(intrinsic)


def _is_another_operation(callee: str, intrinsic: str) -> bool:
    name = callee.removeprefix("llvm.").replace(".", "_")
    return is_target_intrinsic(name) and not name.startswith(intrinsic)
