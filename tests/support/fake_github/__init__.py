"""A stateful GitHub on loopback, backed by git, with the real one's limits and quirks."""

from tests.support.fake_github.faults import FAULT_KINDS
from tests.support.fake_github.hub import FakeGitHub

__all__ = ["FAULT_KINDS", "FakeGitHub"]
