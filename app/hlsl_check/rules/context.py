"""What a rule is given, and what it yields."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from hlsl_check.analysis import Analysis
from hlsl_check.comparison.damage import Damage
from hlsl_check.comparison.overloads import OverloadChange, OverloadChanges
from hlsl_check.comparison.sides import Sides
from hlsl_check.model import Edit, RemovedLines, Severity, StepId
from hlsl_check.source.file import Site
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.links import Link
from hlsl_check.trace.subject import Subject


class Context:
    """An audit, in which rules look at the whole tree. The two classes below look at less."""

    # Both are None unless a change is under review.
    sides: Sides | None = None
    damage: Damage | None = None

    def __init__(self, analysis: Analysis, subjects: Sequence[Subject]) -> None:
        self.analysis = analysis
        self.source = analysis.source
        self.tracer = analysis.tracer
        self.tests = analysis.tests
        self.change = self.sides.change if self.sides else None
        # The free functions that the change is about; in an audit, all.
        self.chains = [analysis.chain(each) for each in subjects if not each.type_name]
        # Likewise the methods, but only those of which something is begun.
        methods = (analysis.chain(each) for each in subjects if each.type_name)
        self.method_chains = [chain for chain in methods if chain.has_links]
        self.shared_results: dict[object, Any] = {}

    @property
    def all_chains(self) -> Sequence[Chain]:
        return [*self.chains, *self.method_chains]

    @property
    def reached_chains(self) -> Sequence[Chain]:
        """Every function that has a link on the lines that rules look at."""
        return self.chains

    @property
    def reached_methods(self) -> Sequence[Chain]:
        return self.method_chains

    @property
    def all_reached_chains(self) -> Sequence[Chain]:
        """For a rule that holds for functions and methods alike."""
        return [*self.reached_chains, *self.reached_methods]

    def overload_change(self, subject: Subject) -> OverloadChange | None:
        """None unless a change is under review."""
        return None

    def is_edited(self, path: str) -> bool:
        """Whether rules look at any line of the file."""
        return True

    def is_changed(self, site: Site) -> bool:
        """Whether rules look at the lines around the site."""
        return True


class ChangeContext(Context):
    """A review, in which rules look at the lines that a change touches."""

    def __init__(
        self, sides: Sides, damage: Damage, overloads: OverloadChanges, subjects: Sequence[Subject]
    ) -> None:
        self.sides, self.damage, self._overloads = sides, damage, overloads
        super().__init__(sides.head, subjects)
        self._change = sides.change
        self._reached = dict.fromkeys([*subjects, *sides.all_reached])

    @cached_property
    def reached_chains(self) -> Sequence[Chain]:
        return [self.analysis.chain(each) for each in self._reached if not each.type_name]

    @cached_property
    def reached_methods(self) -> Sequence[Chain]:
        methods = (self.analysis.chain(each) for each in self._reached if each.type_name)
        return [chain for chain in methods if chain.has_links]

    def overload_change(self, subject: Subject) -> OverloadChange:
        return self._overloads[subject]

    def is_edited(self, path: str) -> bool:
        return path in self._change.files

    def is_changed(self, site: Site) -> bool:
        return self._change.touches(site.path, site.first_line, site.last_line)


class LinksContext(Context):
    """An audit of the links of some functions, which finds their steps that are wrong."""

    def __init__(self, analysis: Analysis, subjects: Sequence[Subject]) -> None:
        super().__init__(analysis, subjects)
        links = [link for chain in self.all_chains for link in analysis.links(chain.subject)]
        self.instructions = {link.site.symbol for link in links if link.step is StepId.SPV_LOWERING}
        self._lines: dict[str, set[int]] = {}
        for site in {link.site for link in links}:
            self._lines.setdefault(site.path, set()).update(site.lines)

    @cached_property
    def reached_chains(self) -> Sequence[Chain]:
        declarations = (each for chain in self.chains for each in chain.front_end.borrowed)
        lenders = {each.name for each in declarations} & self.source.declared_functions
        subjects = [*(chain.subject for chain in self.chains), *map(Subject, sorted(lenders))]
        return [self.analysis.chain(subject) for subject in dict.fromkeys(subjects)]

    def is_edited(self, path: str) -> bool:
        return path in self._lines

    def is_changed(self, site: Site) -> bool:
        return site.path in self._lines and not self._lines[site.path].isdisjoint(site.lines)


def shared[T](work: Callable[[Context], T]) -> Callable[[Context], T]:
    """For what several rules need: it is worked out once in a review."""

    def once(context: Context) -> T:
        if work not in context.shared_results:
            context.shared_results[work] = work(context)
        result: T = context.shared_results[work]
        return result

    return once


class LinkName(NamedTuple):
    step: StepId
    symbol: str


class Problem(NamedTuple):
    """A mistake that a rule has found. It becomes a finding."""

    # The comment goes on its line. A review reports it if the change touches its lines.
    site: Site
    # What is wrong, what is right and how we know.
    message: str
    # Tells it from the rule's other problems in the file, without a line number.
    topic: str
    # Only where the fix is certain.
    edits: tuple[Edit, ...] = ()
    # Lower than the rule's, for a lesser form of the mistake.
    severity: Severity | None = None
    related: tuple[Site, ...] = ()
    # More lines whose change brings the problem about.
    causes: tuple[Site, ...] = ()
    # The link that it lies on, if that is not simply whatever surrounds its line.
    link: LinkName | None = None
    # The others, if it is in a helper that several share.
    more_links: tuple[LinkName, ...] = ()
    # The functions that it concerns, where a mistake may keep its line out of their chains.
    functions: tuple[str, ...] = ()
    # If its lines also serve others, for which they are right: the step of `functions` alone that
    # it lies on. One statement may declare a method for a dozen types.
    own_step: StepId | None = None
    # Whether it says why its functions lose a link in its file, in place of `regression`.
    explains_loss: bool = False
    # Of a problem that comparing base and head has found: whom it concerns, and what is gone.
    subjects: tuple[Subject, ...] = ()
    removed_lines: RemovedLines | None = None

    def lies_on(self, link: Link) -> bool:
        if self.link:
            return (link.step, link.site.symbol) in (self.link, *self.more_links)
        return self.site.path == link.site.path and self.site.line in link.site.lines
