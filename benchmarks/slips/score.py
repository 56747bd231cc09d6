"""Reviews each slip, and says whether the review caught it."""

import re
from concurrent.futures import ProcessPoolExecutor
from difflib import unified_diff
from functools import partial
from itertools import groupby
from typing import NamedTuple

from benchmarks.slips.model import Slip
from hlsl_check.change.hunks import file_change_between
from hlsl_check.model import Finding, Severity
from tests.support.llvm import files_of, without_function
from tests.support.rules import findings


class Outcome(NamedTuple):
    slip: Slip
    is_first_draft: bool
    # The errors and warnings that the function does not draw without the slip.
    new_findings: list[Finding]

    @property
    def is_caught(self):
        return any(catches(finding, self.slip) for finding in self.new_findings)


def outcomes_of(checkout, slips, jobs):
    batches = [list(batch) for _, batch in groupby(slips, key=lambda slip: slip.function)]
    if jobs == 1:
        return [each for batch in batches for each in _score_in(checkout, batch)]
    with ProcessPoolExecutor(jobs) as pool:
        return [each for batch in pool.map(partial(_score_in, checkout), batches) for each in batch]


def _score_in(checkout, slips):
    return score(files_of(checkout), slips)


def score(files, slips):
    """The slips are all of one function."""
    before = without_function(files, slips[0].function)
    # An edit may bring up one of the function's old defects too, which earns nothing.
    old = {_gist(finding) for finding in findings(before, files)}
    outcomes = []
    for slip in slips:
        is_first_draft = slip.is_first_draft and _adds_slipped_lines(before, files, slip)
        found = findings(before if is_first_draft else files, slip.applied_to(files))
        new = [f for f in found if f.severity is not Severity.NIT and _gist(f) not in old]
        outcomes.append(Outcome(slip, is_first_draft, new))
    return outcomes


def catches(finding, slip):
    """Whether it names the function, the file and the cause. Its rule does not matter."""
    paths = {finding.path, *(place.path for place in finding.related)}
    # In bare prose, `all` or `step` would not be a function's name.
    is_quoted = re.search(rf"`(?:[^`\s]+ )?{re.escape(slip.function)}[`(]", finding.message)
    return (
        bool(slip.function in finding.functions or is_quoted)
        and not paths.isdisjoint(slip.paths)
        and any(_has_word(finding.message, word) for word in slip.words)
    )


def diff_of(files, slip):
    slipped = slip.applied_to(files)
    return [
        line
        for path in slip.paths
        for line in unified_diff(
            files[path].split("\n"), slipped[path].split("\n"), path, path, n=1, lineterm=""
        )
        if not line.startswith("+++")
    ]


def _has_word(message, word):
    """As a whole word, or a whole part of a symbol. IR has dots where C++ has underscores."""
    pattern = re.escape(word.replace(".", "_"))
    start = "(?<![a-z0-9])" if word[0].isalnum() else ""
    end = "(?![a-z0-9])" if word[-1].isalnum() else ""
    return re.search(f"{start}{pattern}{end}", message.replace(".", "_"), re.IGNORECASE)


def _gist(finding):
    """What stays the same when lines move."""
    return finding.severity, finding.path, re.sub(r"(?<=:)\d+|lines? \d+", "", finding.message)


def _adds_slipped_lines(before, files, slip):
    for path in slip.paths:
        text = files[path]
        if before.get(path) == text:
            return False
        added = file_change_between(path, before.get(path), text).added_lines
        # A removal may start at the end of the line before, so its end tells more.
        ends = [edit.end for edit in slip.edits if edit.path == path and edit.start < edit.end]
        if any(text.count("\n", 0, end - 1) + 1 not in added for end in ends):
            return False
    return True
