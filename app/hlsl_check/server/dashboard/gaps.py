"""Tells from the state of the bot's work what a repository's pages may be lacking."""

from collections.abc import Iterator, Sequence

from hlsl_check.dashboard.board import Gaps
from hlsl_check.plurals import plural
from hlsl_check.server.tasks import Kind
from hlsl_check.store.health import OwedJob
from hlsl_check.store.repositories import Knowledge, Repository, Survey

_MAX_NAMED_PULLS = 10


def find_gaps(repository: Repository, known: Knowledge, owed: Sequence[OwedJob]) -> Gaps:
    if known.is_llvm is False:
        return Gaps(is_not_llvm=True)
    stale = " ".join(_reasons_to_be_stale(repository, known, owed)) if known.scanned_branch else ""
    return Gaps(stale=stale or None, unknown_pulls=tuple(_unknown_pulls(known, owed)))


def _reasons_to_be_stale(
    repository: Repository, known: Knowledge, owed: Sequence[OwedJob]
) -> Iterator[str]:
    if known.scanned_branch != repository.default_branch:
        yield f"The default branch is now `{repository.default_branch}`, which is not scanned yet."
    if scan := next((job for job in owed if job.kind == Kind.SCAN), None):
        yield _failed("The latest scan", scan.advice)
    elif known.sync_failure:
        yield _failed("The latest check for new commits", known.sync_failure)


def _unknown_pulls(known: Knowledge, owed: Sequence[OwedJob]) -> Iterator[str]:
    looks = [job for job in owed if job.kind == Kind.PULL]
    if known.survey is None or any(not job.is_failing for job in looks):
        yield "The bot has yet to look at some that were open before it came."
    if known.survey == Survey.SOME:
        yield (
            "Too many were open before the bot came for it to look at them all. "
            "The others appear when they are next updated."
        )
    if failing := [job for job in looks if job.is_failing]:
        names = ", ".join(f"#{job.number}" for job in failing[:_MAX_NAMED_PULLS])
        if more := len(failing[_MAX_NAMED_PULLS:]):
            names += f" and {plural(more, 'other')}"
        yield _failed(f"The latest look at {names}", failing[0].advice)
    if catch_up := next((job for job in owed if job.kind == Kind.CATCH_UP), None):
        yield _failed("The latest check for changes", catch_up.advice)


def _failed(work: str, advice: str | None) -> str:
    return f"{work} failed. {advice or ''}".strip()
