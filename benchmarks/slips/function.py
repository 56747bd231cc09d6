"""The places of each function's links, and the siblings that one might mistake it for."""

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import islice

from benchmarks.slips.region import Region
from hlsl_check.analysis import Analysis
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.source.file import SourceFile
from hlsl_check.source.target import Target
from hlsl_check.source.tree import MemoryTree

NEAREST_SIBLINGS = 3

_DEFINITION = re.compile(r"^(?=\w)[^\n;(){}]*?\b(\w+)\([^;{}]*\{$", re.M)
_CALL = re.compile(r"\b((?:select|handle|get|emit)\w+)\s*[(<]")
_USUAL_FOLDER = re.compile(r"/(builtins|DirectX|hlsl-intrinsics)/[^/]*$")
# These serve all of the back end, so that a slip in one is no function's own.
_UTILITY = re.compile(r"select(ExtInst\w*|OpWithSrcs|UnOp|Bitcast|Select|OverflowArith)")


class Tree:
    def __init__(self, files):
        self.files = files
        self.analysis = Analysis(MemoryTree(files))
        self.file = cache(lambda path: SourceFile(path, files[path]))
        chains = self.analysis.tracer.all_chains()
        self.chains = [chain for chain in chains if chain.front_end.declarations and chain.facts]
        self.functions = [Function(self, chain) for chain in self.chains]

    def region(self, site):
        file = self.file(site.path)
        end = min(file.offset_of(site.last_line + 1), len(file.text))
        return Region(file, file.offset_of(site.first_line), end)

    @cached_property
    def own_tests(self):
        """By function, those named after it, and those beside them that count for it alone."""
        named = self.analysis.tests.functions_named_by(self.files, self.chains)
        tests = {chain.subject: set(named.get(chain.subject, ())) for chain in self.chains}
        cited = {
            subject: {link.site.path for link in self.analysis.test_links(subject)}
            for subject in tests
        }
        claims = Counter(path for subject in tests for path in tests[subject] | cited[subject])
        for subject, paths in cited.items():
            tests[subject].update(p for p in paths if claims[p] == 1 and _USUAL_FOLDER.search(p))
        return {subject: sorted(paths) for subject, paths in tests.items()}

    @cached_property
    def helper_users(self):
        """How many functions reach each helper of the SPIR-V selector."""
        return Counter(helper for each in self.functions for helper in each.selector_helpers)


class Function:
    def __init__(self, tree, chain):
        self.tree = tree
        self.chain = chain
        self.name = chain.name
        self.signatures = signatures_of(self.name)
        self.arity = max((len(each.parameters) for each in self.signatures), default=0)
        self.builtins = chain.front_end.own_builtins
        # Generic builtins are clang's, and were there before the function.
        self.new_builtins = [
            each for each in self.builtins if re.match("__builtin_(hlsl|spirv|dx)_", each.spelling)
        ]
        self.uses = [use for route in chain.routes.values() for use in route.own]
        self.intrinsics = list(dict.fromkeys(use.name for use in self.uses))

    def uses_on(self, target):
        return self.chain.routes[target].own

    @cached_property
    def siblings(self):
        """The other functions that do something else, the most alike first."""

        def likeness(other):
            names = SequenceMatcher(None, self.name, other.name).ratio()
            return other.arity == self.arity, self.is_kin_of(other), names

        def spellings(function):
            return {use.links.spelling for use in function.chain.front_end.builtins}

        others = [each for each in self.tree.functions if each is not self]
        different = [each for each in others if spellings(each).isdisjoint(spellings(self))]
        return sorted(different, key=likeness, reverse=True)

    def from_siblings(self, pick):
        """The nearest siblings for which `pick` gives anything, each with the first such thing."""
        picked = ((each, next(iter(pick(each)), None)) for each in self.siblings)
        nearest = list(islice((pair for pair in picked if pair[1] is not None), NEAREST_SIBLINGS))
        return [pair for pair in nearest if self.is_kin_of(pair[0])] or nearest[:1]

    def is_kin_of(self, other):
        return other.chain.facts.category == self.chain.facts.category

    @cached_property
    def declarations(self):
        sites = dict.fromkeys(each.site for each in self.chain.front_end.declarations)
        return [self.tree.region(site) for site in sites]

    @cached_property
    def codegen_cases(self):
        return readable(case for each in self.new_builtins for case in each.codegen)

    @cached_property
    def codegen(self):
        """The bodies of its codegen cases, and of the helpers that they call."""
        bodies = [body_of(case) for case in self.codegen_cases]
        return [*bodies, *helpers_of(bodies)]

    @cached_property
    def selector_cases(self):
        cases = (case for use in self.uses_on(Target.SPIRV) for case in use.lowering.cases)
        return [
            case
            for case in readable(cases)
            if case.file.path.endswith("InstructionSelector.cpp") and not case.returned_bool
        ]

    @cached_property
    def selector_helpers(self):
        return helpers_of([body_of(case) for case in self.selector_cases], prefix="select")

    @cached_property
    def own_selector_code(self):
        """Its cases in the SPIR-V selector, and the helpers that no other function calls."""
        helpers = [each for each in self.selector_helpers if self.tree.helper_users[each] == 1]
        return [*map(body_of, self.selector_cases), *helpers]

    @cached_property
    def ops(self):
        """The records of `DXIL.td` that it is lowered to without an expansion."""
        uses = self.uses_on(Target.DIRECTX)
        return list({op.name: op for use in uses for op in use.lowering.ops}.values())

    def tests_under(self, folder):
        paths = self.tree.own_tests[self.chain.subject]
        return [Region.whole(self.tree.file(path)) for path in paths if path.startswith(folder)]


def readable(cases):
    """One case for each body."""
    return list({case.group: case for case in cases if not case.why_unreadable}.values())


def body_of(case):
    return Region(*case.body)


def helpers_of(regions, prefix=""):
    """The functions of the same file that the code calls, at any depth."""
    found, waiting = [], list(regions)
    while waiting:
        region = waiting.pop(0)
        for name in _CALL.findall(region.code):
            helper = region.file.read_with(_definitions).get(name)
            is_wanted = name.startswith(prefix) and not _UTILITY.fullmatch(name)
            if helper and is_wanted and helper not in found:
                found.append(helper)
                waiting.append(helper)
    return found


def _definitions(file):
    """LLVM's style ends each function with a brace in the first column."""
    return {
        match[1]: Region(file, match.end() - 1, file.code.find("\n}", match.end()) + 2)
        for match in _DEFINITION.finditer(file.code)
    }
