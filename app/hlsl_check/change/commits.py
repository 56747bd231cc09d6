"""Splits the output of `git format-patch`, `git show` and `git log -p` into commits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hlsl_check.errors import InputError

MAX_HEADERS_LENGTH = 4096

_MAIL = re.compile(r"^(?=From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001\b)", re.MULTILINE)
_LOG_ENTRY = re.compile(r"^(?=commit [0-9a-f]{7,64}\b.*\n(?:Merge|Author):)", re.MULTILINE)
_DIFF_START = re.compile(r"^diff --git ", re.MULTILINE)
_SEPARATOR = re.compile(r"^---[ \t]*$", re.MULTILINE)
_FILE_COUNT = re.compile(r"^ (\d{1,9}) files? changed", re.MULTILINE)
_BLOBS = re.compile(r"^index ([0-9a-f]+)\.\.([0-9a-f]+)", re.MULTILINE)
_SUBJECT_TAG = re.compile(r"\[[^\]]{0,40}?PATCH[^\]]{0,40}?(?: (\d{1,9})/(\d{1,9}))?\] ?")


class Commit(NamedTuple):
    message: str
    diff: str
    # How many files its summary announces.
    file_count: int = 0
    # From `[PATCH 2/3]`.
    place_in_series: tuple[int, int] | None = None


def split_commits(text: str) -> list[Commit]:
    """Oldest first. A bare diff is one commit with no message."""
    if mails := _MAIL.split(text)[1:]:
        commits = [_read_mail(mail) for mail in mails]
        _check_series_is_whole(commits)
        # A cover letter repeats the summary of the whole series.
        return [
            Commit(commit.message, "") if _is_cover_letter(commit) else commit for commit in commits
        ]
    if entries := _LOG_ENTRY.split(text)[1:]:
        commits = [_read_log_entry(entry) for entry in entries]
        return commits if _is_oldest_first(commits) else commits[::-1]
    return [Commit("", text)]


def describe(messages: Sequence[str]) -> tuple[str, str]:
    """A title and a body, from the messages of commits, oldest first."""
    title, _, body = "\n\n".join(message.strip() for message in messages).strip().partition("\n")
    return title, body.strip()


def _read_mail(mail: str) -> Commit:
    headers, *after = re.split(r"\n[ \t]*\n", mail, maxsplit=1)
    rest = "".join(after)
    # The message may quote a diff, so the summary below `---` is the better landmark.
    summary = _FILE_COUNT.search(rest)
    separators = list(_SEPARATOR.finditer(rest, 0, summary.start())) if summary else []
    start = _diff_start(rest, separators[-1].start() if separators else 0)
    body = rest[: separators[-1].start() if separators else start]
    subject = _subject_in(headers)
    tag = _SUBJECT_TAG.match(subject)
    return Commit(
        f"{subject[tag.end() if tag else 0 :]}\n\n{body}",
        rest[start:],
        file_count=int(summary[1]) if summary and summary.start() < start else 0,
        place_in_series=(int(tag[1]), int(tag[2])) if tag and tag[1] else None,
    )


def _subject_in(headers: str) -> str:
    from email import message_from_string, policy

    # The first line separates mails, and is no header.
    fields = headers.partition("\n")[2][:MAX_HEADERS_LENGTH]
    return str(message_from_string(fields, policy=policy.default).get("Subject", ""))


def _read_log_entry(entry: str) -> Commit:
    start = _diff_start(entry, 0)
    lines = entry[:start].split("\n")
    message = "\n".join(line[4:] for line in lines if line.startswith("    ") or not line)
    return Commit(message, entry[start:])


def _diff_start(text: str, position: int) -> int:
    found = _DIFF_START.search(text, position)
    return found.start() if found else len(text)


def _is_cover_letter(commit: Commit) -> bool:
    return commit.place_in_series is not None and commit.place_in_series[0] == 0


def _check_series_is_whole(commits: list[Commit]) -> None:
    # One patch out of a series is a change of its own.
    if len(commits) > 1 and (place := commits[-1].place_in_series) and place[0] < place[1]:
        raise InputError(
            f"the series is cut off: it ends at patch {place[0]} of {place[1]}; "
            "if the rest are empty commits, use `git diff`"
        )


def _is_oldest_first(commits: list[Commit]) -> bool:
    """`git log` lists the newest first unless told otherwise, which the blob ids give away."""
    consumed: set[str] = set()
    produced: set[str] = set()
    forward = backward = 0
    for commit in commits:
        blobs = _BLOBS.findall(commit.diff)
        forward += sum(old in produced for old, _ in blobs)
        backward += sum(new in consumed for _, new in blobs)
        consumed.update(old for old, _ in blobs if old.strip("0"))
        produced.update(new for _, new in blobs if new.strip("0"))
    return forward > backward
