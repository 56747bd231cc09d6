"""Finds the tests that exercise a function, by what they call and what they run."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from hlsl_check.model import StepId
from hlsl_check.source.file import Site
from hlsl_check.source.lit import LitTest
from hlsl_check.source.suites import TestGroup
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import name_key, test_key
from hlsl_check.trace.tracer import Tracer

BACK_END_TESTS = {Target.DIRECTX: StepId.DX_TEST, Target.SPIRV: StepId.SPV_TEST}

_DIRECTX_PASS = re.compile(r"dxil-(?:op-lower|intrinsic-expansion|resource-access)")
_EXPECTED_ERROR = re.compile(r"-error\b|\berror:")


class TestUse(NamedTuple):
    test: LitTest
    # The function, builtin or intrinsic (`dx_frac`) that it calls.
    subject: str
    site: Site


class TestFinder:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._suites = tracer.source.suites

    def codegen_tests(self, chain: Chain) -> list[TestUse]:
        """Those written in C can call only its target builtins."""
        uses = [use for route in chain.routes.values() for use in route.own or route.intrinsics]
        dotted = {re.sub("^(?:dx|spv)_", "", use.name).replace("_", ".") for use in uses}

        def accepts(use: TestUse, is_usual: bool) -> bool:
            test = use.test
            if "FileCheck" not in test.commands or test.expects_failure:
                return False
            called = test.callees & self._tracer.source.declared_functions
            return (
                self._is_named_for(test, chain)
                or (is_usual and (use.subject != chain.name or called <= {chain.name}))
                or (is_usual and any(f".{name}" in test.text for name in dotted))
            )

        return self._find(StepId.CODEGEN_TEST, _front_end_names(chain), accepts)

    def sema_tests(self, chain: Chain) -> list[TestUse]:
        def accepts(use: TestUse, _: bool) -> bool:
            test = use.test
            if not ("-verify" in test.commands or "not " in test.commands):
                return False
            has_errors = test.expects_failure or _EXPECTED_ERROR.search(test.text)
            if has_errors and self._is_named_for(test, chain):
                return True
            return not test.error_lines.isdisjoint(test.call_lines(use.subject))

        return self._find(StepId.SEMA_TEST, _front_end_names(chain), accepts)

    def back_end_tests(self, chain: Chain, target: Target, intrinsic: str) -> list[TestUse]:
        """Those that lower the intrinsic, and those that expect its lowering to fail."""

        def accepts(use: TestUse, is_usual: bool) -> bool:
            test = use.test
            # What the legalizer takes apart never reaches the selector's path for shaders.
            if is_generic_lowering and "llc" in test.commands and _is_filed_under(test, intrinsic):
                return True
            if not _runs_back_end(test, target, is_usual):
                return False
            if self._is_named_for(test, chain):
                return True
            if test_key(test.stem) in self._keys_of_borrowers.get(intrinsic, ()):
                return False
            # Resources are only ever tested together.
            if is_usual or "_resource_" in intrinsic:
                return True
            # A test of another subject, such as control flow, may call it on the way.
            has_no_subject = test.path.rpartition("/")[0] in self._suites[step].layout.roots
            return has_no_subject and not any(
                _is_another_operation(each, intrinsic) for each in test.callees
            )

        step = BACK_END_TESTS[target]
        is_generic_lowering = target is Target.SPIRV and any(
            use.name == intrinsic and not use.lowering.cases for use in chain.routes[target].own
        )
        return self._find(step, [intrinsic], accepts)

    def named_back_end_tests(self, chain: Chain, target: Target) -> list[TestUse]:
        """For a function with no intrinsic of its own, which only a test's name can point to."""
        keys = {name_key(name) for name in _front_end_names(chain)}
        usual = self._suites[BACK_END_TESTS[target]].usual
        tests = [test for test in usual.tests if test_key(test.stem) in keys]
        return [
            TestUse(test, chain.name, _whole_test(test, test.run_lines[0].line, "RUN"))
            for test in tests
            if test.is_enabled and _runs_back_end(test, target, is_usual=True)
        ]

    def functions_named_by(self, paths: Iterable[str]) -> dict[str, list[str]]:
        """The declared functions after which some of those paths are named as tests."""
        by_key = defaultdict(list)
        for path in paths:
            if any(
                path.rpartition("/")[0] in suite.layout.usual for suite in self._suites.values()
            ):
                by_key[test_key(path.rpartition("/")[2].rpartition(".")[0])].append(path)
        named = {
            name: [path for key in self.own_keys[name] for path in by_key.get(key, ())]
            for name in sorted(self._tracer.source.declared_functions)
        }
        return {name: paths for name, paths in named.items() if paths}

    def _find(
        self, step: StepId, subjects: Iterable[str], accepts: Callable[[TestUse, bool], bool]
    ) -> list[TestUse]:
        suite = self._suites[step]
        found = [use for use in _uses(suite.usual, subjects) if accepts(use, True)]
        if all(use.test.expects_failure and step is not StepId.SEMA_TEST for use in found):
            found += [use for use in _uses(suite.elsewhere, subjects) if accepts(use, False)]
        by_path: dict[str, TestUse] = {}
        for use in found:
            by_path.setdefault(use.test.path, use)
        return sorted(by_path.values(), key=_most_telling_first)

    def _is_named_for(self, test: LitTest, chain: Chain) -> bool:
        key = test_key(test.stem)
        own = self.own_keys[chain.name]
        is_anothers = key not in own and self._tracer.namesakes.exactly(key)
        return not is_anothers and any(each in key for each in own)

    @cached_property
    def own_keys(self) -> dict[str, set[str]]:
        """What each function's tests may be named after."""
        return {
            name: {
                *map(name_key, _front_end_names(chain)),
                *(name_key(use.name) for route in chain.routes.values() for use in route.own),
            }
            for name, chain in self._tracer.chains.items()
        }

    @cached_property
    def _keys_of_borrowers(self) -> dict[str, set[str]]:
        """For each intrinsic, the names of tests that have it only as an ingredient."""
        keys: dict[str, set[str]] = defaultdict(set)
        for name, chain in self._tracer.chains.items():
            for route in chain.routes.values():
                for use in route.intrinsics:
                    if use.via:
                        keys[use.name] |= self.own_keys[name]
        return keys


def _front_end_names(chain: Chain) -> list[str]:
    return [chain.name, *(links.spelling for links in chain.front_end.own_builtins)]


def _uses(group: TestGroup, subjects: Iterable[str]) -> list[TestUse]:
    return [
        TestUse(test, subject, _whole_test(test, line, callee))
        for subject in subjects
        for test, callee in group.calling(subject)
        if test.is_enabled and (line := test.line_naming(callee))
    ]


def _whole_test(test: LitTest, line: int, symbol: str) -> Site:
    return Site(test.path, line, symbol, 1, test.text.count("\n") + 1)


def _most_telling_first(use: TestUse) -> tuple[bool, bool, int, int]:
    is_named = name_key(use.subject) in test_key(use.test.stem)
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
