"""What a rule is given, and what it yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hlsl_check.change.model import Change
from hlsl_check.checklist.model import Checklist
from hlsl_check.model import Severity
from hlsl_check.source.file import Site
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.tracer import Tracer


@dataclass(frozen=True)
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

    def is_changed(self, site: Site) -> bool:
        """Whether the change touches the lines around the site. An audit looks at everything."""
        return self.change is None or self.change.touches(
            site.path, site.first_line, site.last_line
        )


class Edit(NamedTuple):
    """Replaces the text between two offsets of the problem's file."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Problem:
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
