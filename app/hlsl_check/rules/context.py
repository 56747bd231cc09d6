"""What a rule is given, and what it yields."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from hlsl_check.change.model import Change
from hlsl_check.checklist.model import Checklist
from hlsl_check.model import Severity
from hlsl_check.source.file import Site
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.tracer import Tracer

T = TypeVar("T")


@dataclass(eq=False)
class Context:
    source: LlvmSource
    tracer: Tracer
    tests: TestFinder
    # The functions that the change is about; in an audit, all.
    chains: Sequence[Chain]
    # By function, where an issue is linked.
    checklists: Mapping[str, Checklist]
    # None in an audit.
    change: Change | None
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    def is_edited(self, path: str) -> bool:
        """Whether the change touches the file. An audit looks at everything."""
        return self.change is None or path in self.change.files

    def is_changed(self, site: Site) -> bool:
        """Whether the change touches the lines around the site. An audit looks at everything."""
        return self.change is None or self.change.touches(
            site.path, site.first_line, site.last_line
        )


def shared(work: Callable[[Context], T]) -> Callable[[Context], T]:
    """For what several rules need: it is worked out once in a review."""

    def once(context: Context) -> T:
        if work not in context._shared:
            context._shared[work] = work(context)
        result: T = context._shared[work]
        return result

    return once


class Edit(NamedTuple):
    """Replaces the text between two offsets of the problem's file."""

    start: int
    end: int
    text: str


class Problem(NamedTuple):
    # The comment goes on its line. A review reports it if the change touches its lines.
    site: Site
    # What is wrong, what is right and how we know.
    message: str
    # Tells it from the rule's other problems in the file, without a line number.
    subject: str
    # Only where the fix is certain.
    edits: tuple[Edit, ...] = ()
    # Lower than the rule's, for a lesser form of the mistake.
    severity: Severity | None = None
    related: tuple[Site, ...] = ()
    # More lines whose change brings the problem about.
    causes: tuple[Site, ...] = ()
