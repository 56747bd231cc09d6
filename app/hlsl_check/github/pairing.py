"""Which of the App's comments stands for which finding of a review."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from posixpath import basename
from typing import NamedTuple

from hlsl_check.github.diff import Diff
from hlsl_check.github.model import Thread
from hlsl_check.model import Finding, Severity
from hlsl_check.report.inline import verdict


def finding_key(finding: Finding) -> str:
    return f"{finding.rule}.{short_digest(finding.identity)}"


def rule_of(key: str) -> str:
    return key.partition(".")[0]


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


class _Match(NamedTuple):
    """A finding that a thread has raised, by one of the keys in its marker."""

    thread: Thread
    key: str
    finding: Finding

    @property
    def is_renamed(self) -> bool:
        return self.key != finding_key(self.finding)

    @property
    def holds(self) -> bool:
        """A resolved thread stands only for what it said while open: not for another value."""
        if not self.thread.is_resolved:
            return True
        finding = _as_if_in(self.thread.path, self.finding) if self.is_renamed else self.finding
        severities = list(Severity)
        no_milder = severities[: severities.index(finding.severity) + 1]
        said = (verdict(replace(finding, severity=severity)) for severity in no_milder)
        return not self.thread.is_closed and any(text in self.thread.text for text in said)


class Pairing:
    def __init__(self, threads: Sequence[Thread], findings: Sequence[Finding], diff: Diff) -> None:
        # The one thread that stands for each finding.
        self._homes: dict[Finding, _Match] = {}
        # By thread and key, the findings that are still there, whichever thread stands for them.
        self._present: dict[tuple[int, str], Finding] = {}
        for match in (*_in_place(threads, findings), *_after_renames(threads, findings, diff)):
            slot = match.thread.comment_id, match.key
            is_anothers = match.is_renamed and match.finding in self._homes
            if slot in self._present or (is_anothers and not match.thread.is_resolved):
                continue
            self._present[slot] = match.finding
            if match.holds:
                self._homes.setdefault(match.finding, match)

    def thread_of(self, finding: Finding) -> Thread | None:
        return self._homes[finding].thread if finding in self._homes else None

    def key_of(self, finding: Finding) -> str:
        """That by which its thread knows it, even if its file has been renamed since."""
        return self._homes[finding].key if finding in self._homes else finding_key(finding)

    def present_in(self, thread: Thread) -> dict[str, Finding]:
        """By key, those of the findings that the thread has raised that are still there."""
        slots = ((thread.comment_id, key) for key in thread.finding_keys)
        return {slot[1]: self._present[slot] for slot in slots if slot in self._present}


def _in_place(threads: Sequence[Thread], findings: Sequence[Finding]) -> list[_Match]:
    """The newest first: a finding that came back has left its resolved thread behind."""
    by_key = {finding_key(finding): finding for finding in findings}
    return [
        _Match(thread, key, by_key[key])
        for thread in reversed(threads)
        for key in thread.finding_keys
        if key in by_key
    ]


def _after_renames(
    threads: Sequence[Thread], findings: Sequence[Finding], diff: Diff
) -> list[_Match]:
    """The likeliest first. A diff does not show the renaming of a file that it adds."""
    old_paths = {path: file.old_path for path, file in diff.files.items() if file.old_path != path}
    kept_paths = {path for path, file in diff.files.items() if not file.is_deleted}
    orphans = [one for one in reversed(threads) if not (one.is_closed or one.path in kept_paths)]
    matches = [
        _Match(thread, key, finding)
        for thread in orphans
        for finding in findings
        if finding.path in old_paths
        if (key := finding_key(_as_if_in(thread.path, finding))) in thread.finding_keys
    ]

    def likelihood(match: _Match) -> tuple[bool, float]:
        old, new = match.thread.path, match.finding.path or ""
        return old_paths[new] == old, SequenceMatcher(None, old, new).ratio()

    return sorted(matches, key=likelihood, reverse=True)


def _as_if_in(path: str, finding: Finding) -> Finding:
    message = finding.message.replace(basename(finding.path or path), basename(path))
    return replace(finding, path=path, message=message)
