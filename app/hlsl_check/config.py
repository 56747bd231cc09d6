"""A repository's `.github/hlsl-check.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hlsl_check.model import Severity

CONFIG_PATH = ".github/hlsl-check.toml"


@dataclass(frozen=True)
class Config:
    # By rule id. None turns the rule off.
    rules: Mapping[str, Severity | None] = field(default_factory=dict)
    # Review a pull request only once someone has commented `/hlsl-check` on it.
    on_request: bool = False
    # Review, but write nothing to GitHub.
    dry_run: bool = False
    # Fail the check run on an error finding.
    block_merge: bool = False
