"""What the comments on a pull request's lines should say, given those that are there."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from hlsl_check.github.diff import Anchor, Diff, Side
from hlsl_check.github.marker import CLOSED, Kind, Marker
from hlsl_check.github.model import Thread
from hlsl_check.github.pairing import finding_key, rule_of, short_digest
from hlsl_check.model import Finding, Severity, Suggestion
from hlsl_check.report.escape import code
from hlsl_check.report.inline import (
    MAX_COMMENT_BYTES,
    Link,
    folded,
    inline_comment,
    place,
    size,
    suggestion_as_code,
)
from hlsl_check.report.summary import by_severity

# Larger reviews time out. The rest go into the progress comment.
MAX_NEW_COMMENTS = 30
# Each comment is a mail to a list, so a warning that has no suggestion is not repeated for ever.
MAX_REPEATS = 3
# The marker names each.
MAX_FINDINGS_A_COMMENT = 50

_SUGGESTION_FENCE = re.compile(r"^(`{3,})suggestion\s*?$", re.MULTILINE)


@dataclass(frozen=True)
class NewComment:
    anchor: Anchor
    findings: tuple[Finding, ...]
    body: str


@dataclass(frozen=True)
class Commenter:
    diff: Diff
    head: str
    link: Link
    rules_off: Collection[str]
    # False if a finding may have gone only because the review saw less than before.
    gone_means_fixed: bool

    def new_comments(
        self, findings: Iterable[Finding], commented: Iterable[Finding]
    ) -> list[NewComment]:
        """One for each place that has errors or warnings and can take a comment."""
        repeats = Counter(finding.rule for finding in commented)
        groups: dict[Anchor, list[Finding]] = {}
        serious = by_severity(one for one in findings if one.severity is not Severity.NIT)
        # Suggestions choose their lines first, so that other findings on them can join.
        for finding in sorted(serious, key=lambda one: self._suggestion_anchor(one) is None):
            is_plain = finding.severity is Severity.WARNING and not finding.suggestion
            is_repeat = is_plain and repeats[finding.rule] >= MAX_REPEATS
            if not is_repeat and (anchor := self._anchor(finding, groups)):
                groups.setdefault(anchor, []).append(finding)
                repeats[finding.rule] += 1
        ranked = sorted(groups.items(), key=lambda item: min(map(serious.index, item[1])))
        comments = []
        for anchor, group in ranked[:MAX_NEW_COMMENTS]:
            shown = tuple(group[:MAX_FINDINGS_A_COMMENT])
            digest, text = self._say(shown, anchor)
            marker = Marker(Kind.FINDINGS, (digest, *map(finding_key, shown)))
            comments.append(NewComment(anchor, shown, marker.above(text)))
        return comments

    def updated_body(
        self, thread: Thread, findings: Sequence[Finding], gone_keys: Sequence[str]
    ) -> str | None:
        """`findings` are those that the thread stands for. None if it needs no edit."""
        if thread.is_resolved:
            return self._resolved_body(thread, gone_keys)
        if len(gone_keys) == len(thread.finding_keys):
            return None if thread.is_closed else self._closing(thread)
        if not findings:
            return None
        digest, text = self._say(findings, thread.anchor)
        if digest == thread.digest:
            return None
        marker = Marker(Kind.FINDINGS, (digest, *thread.finding_keys))
        return marker.above(f"{text}\n\n{self._fate(gone_keys)}".strip())

    def _resolved_body(self, thread: Thread, gone_keys: Sequence[str]) -> str | None:
        """Only a fix ends a dismissal, so that the finding is raised if it comes back."""
        fixed = [key for key in gone_keys if rule_of(key) not in self.rules_off]
        if thread.is_closed or not (fixed and self.gone_means_fixed):
            return None
        if kept := [key for key in thread.finding_keys if key not in fixed]:
            return Marker(Kind.FINDINGS, (thread.digest, *kept)).above(thread.text)
        return self._closing(thread)

    def _anchor(self, finding: Finding, taken: Collection[Anchor]) -> Anchor | None:
        path, line = finding.path, finding.line
        if path is None or line is None:
            return None
        if removed := finding.removed_lines:
            return self.diff.shown_removal(path, range(removed.start_line, removed.end_line + 1))
        if anchor := self._suggestion_anchor(finding):
            return anchor
        own = Anchor(path, Side.HEAD, range(line, line + 1))
        if self.diff.shown_lines(path, own.lines) is None:
            return None
        if not finding.suggestion:
            for anchor in taken:
                if anchor.path == path and anchor.side is Side.HEAD and line in anchor.lines:
                    return anchor
        return own

    def _suggestion_anchor(self, finding: Finding) -> Anchor | None:
        """None unless GitHub could apply the suggestion."""
        if finding.path is None or finding.suggestion is None:
            return None
        lines = range(finding.suggestion.start_line, finding.suggestion.end_line + 1)
        present = self.diff.shown_lines(finding.path, lines)
        if present is None or "\n".join(present) == finding.suggestion.text:
            return None
        return Anchor(finding.path, Side.HEAD, lines)

    def _say(self, findings: Sequence[Finding], anchor: Anchor | None) -> tuple[str, str]:
        """The digest of the comment, and its text."""
        mender = next((finding for finding in findings if finding.suggestion), findings[0])
        # A suggestion replaces the lines of its comment, whichever those are.
        is_offered = anchor is not None and self._suggestion_anchor(mender) == anchor
        text = inline_comment(findings, self.link, with_suggestion=is_offered)
        if mender.suggestion and mender.path and not is_offered:
            whole = f"{text}\n\n{self._as_code(mender.path, mender.suggestion)}"
            text = whole if size(whole) <= MAX_COMMENT_BYTES else text
        # Links and line numbers are left out: they name a commit, so they stay true.
        facts = [(one.rule, one.severity.value, one.message) for one in by_severity(findings)]
        suggested = mender.suggestion and mender.suggestion.text
        return short_digest(repr((facts, suggested, is_offered))), text

    def _as_code(self, path: str, suggestion: Suggestion) -> str:
        where = place(path, suggestion.start_line, self.link)
        return f"{where}\n{suggestion_as_code(suggestion)}"

    def _closing(self, thread: Thread) -> str:
        earlier = _SUGGESTION_FENCE.sub(r"\1", thread.text)
        old = folded("The comment was", earlier)
        marker = Marker(Kind.FINDINGS, (CLOSED, *thread.finding_keys))
        return marker.above(f"{self._fate(thread.finding_keys)}\n\n{old}")

    def _fate(self, keys: Iterable[str]) -> str:
        rules = dict.fromkeys(map(rule_of, keys))
        fixed = ", ".join(code(rule) for rule in rules if rule not in self.rules_off)
        off = ", ".join(code(rule) for rule in rules if rule in self.rules_off)
        outcome = "Fixed" if self.gone_means_fixed else "No longer found"
        sentences = [
            fixed and f"**{outcome}** as of {self.head[:10]}: {fixed}.",
            off and f"**Withdrawn**, as the rule is turned off: {off}.",
        ]
        return " ".join(filter(None, sentences))
