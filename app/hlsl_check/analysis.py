"""All that we work out about one tree. Each part is computed when it is first asked for, once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from hlsl_check.checklist.judge import judge
from hlsl_check.checklist.model import Checklist
from hlsl_check.checklist.verdict import Verdict
from hlsl_check.coverage.measure import Coverage
from hlsl_check.model import StepId
from hlsl_check.source.capabilities import VulkanCapabilities
from hlsl_check.source.file import Site
from hlsl_check.source.files import Files, Relative
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.index import OverloadIndex
from hlsl_check.source.tree import Tree
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.links import Link, instruction_links, links_of, supporting_links
from hlsl_check.trace.ops import OpIdentifier
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.tracer import Tracer


class Analysis:
    def __init__(
        self,
        tree: Tree,
        checklists: Sequence[Checklist] = (),
        more_names: Iterable[str] = (),
        relative: Relative | None = None,
    ) -> None:
        """`more_names` are functions that may be neither DXC's nor declared yet."""
        self.tree = tree
        # By function. The first checklist of each counts, and one for the twelve steps goes first.
        ranked = sorted(checklists, key=lambda checklist: checklist.shape is not None)
        self.checklists = {checklist.function: checklist for checklist in reversed(ranked)}
        self.source = LlvmSource(Files(tree, relative))
        self.tracer = Tracer(self.source, [*self.checklists, *more_names])
        self.tests = TestFinder(self.tracer)
        self.op_identifier = OpIdentifier(self.tracer)
        self.overloads = OverloadIndex(self.source)
        self.capabilities = VulkanCapabilities(self.source)
        self._coverage: dict[Subject, Coverage] = {}
        self._links: dict[Subject, list[Link]] = {}
        self._verdicts: dict[tuple[Subject, StepId], Verdict] = {}

    def chain(self, subject: Subject) -> Chain:
        return self.tracer.chain(subject)

    def verdict(self, subject: Subject, step: StepId) -> Verdict:
        if (subject, step) not in self._verdicts:
            self._verdicts[subject, step] = judge(
                self.source, self.tests, self.chain(subject), step
            )
        return self._verdicts[subject, step]

    def coverage(self, subject: Subject) -> Coverage:
        if subject not in self._coverage:
            chain = self.chain(subject)
            self._coverage[subject] = Coverage(self.source, self.overloads, self.tests, chain)
        return self._coverage[subject]

    def links(self, subject: Subject) -> list[Link]:
        """All on which an error makes one of the function's steps wrong."""
        if subject not in self._links:
            chain = self.chain(subject)
            self._links[subject] = [
                *links_of(chain),
                *instruction_links(chain),
                *self.test_links(subject),
            ]
        return self._links[subject]

    @cached_property
    def used_sites(self) -> set[Site]:
        """All that some declared function or method needs. This traces every one."""
        sites: set[Site] = set()
        methods = (self.chain(Subject.named(name)) for name in self.source.methods.overloads)
        for chain in (*self.tracer.all_chains(), *methods):
            if chain.is_declared:
                sites.update(link.site for link in (*links_of(chain), *supporting_links(chain)))
        return sites

    def test_links(self, subject: Subject) -> Iterator[Link]:
        """The tests that count for the function."""
        for step in StepId:
            if step.is_test:
                sites = self.verdict(subject, step).sites
                yield from (Link(step, site, is_own=True) for site in sites)
