"""Which of the App's comments stands for which finding of a review."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from hlsl_check.github.diff import Diff
from hlsl_check.github.model import Thread
from hlsl_check.model import Finding
from hlsl_check.report.inline import verdict


def finding_key(finding: Finding) -> str:
    return f"{finding.rule}.{short_digest(finding.identity)}"


def rule_of(key: str) -> str:
    return key.partition(".")[0]


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


class Pairing:
    def __init__(self, threads: Sequence[Thread], findings: Sequence[Finding], diff: Diff) -> None:
        # By comment, then by the key that the comment knows the finding by.
        self._present: dict[int, dict[str, Finding]] = defaultdict(dict)
        self._threads: dict[Finding, Thread] = {}
        by_key = {finding_key(finding): finding for finding in findings}
        # The newest first: a finding that came back has left its resolved comment behind.
        for thread in reversed(threads):
            self._pair(thread, by_key)
        uncommented = [finding for finding in findings if finding not in self._threads]
        for thread in reversed(threads):
            file = diff.files.get(thread.path)
            if file is None or file.is_deleted:
                # The file may have been renamed. The diff cannot say so of one that it adds.
                moved = {finding_key(replace(one, path=thread.path)): one for one in uncommented}
                self._pair(thread, moved)

    def thread_of(self, finding: Finding) -> Thread | None:
        return self._threads.get(finding)

    def key_of(self, finding: Finding) -> str:
        """That by which its comment knows it, even if its file has been renamed since."""
        thread = self._threads.get(finding)
        present = self._present[thread.comment_id] if thread else {}
        return next((key for key in present if present[key] is finding), finding_key(finding))

    def findings_of(self, thread: Thread) -> list[Finding]:
        present = self._present[thread.comment_id].values()
        return [finding for finding in present if self._threads.get(finding) is thread]

    def gone_keys(self, thread: Thread) -> list[str]:
        """Of the findings that the thread has raised, those that the review no longer has."""
        return [key for key in thread.finding_keys if key not in self._present[thread.comment_id]]

    def _pair(self, thread: Thread, by_key: Mapping[str, Finding]) -> None:
        for key in thread.finding_keys:
            if finding := by_key.get(key):
                self._present[thread.comment_id][key] = finding
                if not thread.is_resolved or _was_open_in(thread, finding):
                    self._threads.setdefault(finding, thread)


def _was_open_in(thread: Thread, finding: Finding) -> bool:
    """Resolving a comment dismisses what it says: not a fixed finding, nor another wrong value."""
    return not thread.is_closed and verdict(finding) in thread.text
