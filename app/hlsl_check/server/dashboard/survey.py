"""Finds the pull requests that were open before the bot came, for the dashboard alone."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from hlsl_check.change.relevance import mentions_hlsl
from hlsl_check.server.tasks import Kind, Task
from hlsl_check.store.queue import JobKey, Reason
from hlsl_check.store.repositories import Survey

# LLVM has thousands open. These keep a survey well within an hour's rate limit.
MAX_LISTED = 2000
MAX_LOOKS = 200


def survey_open_pulls(task: Task) -> None:
    """Queues a look at the likeliest to be about HLSL, and then at the latest to be updated."""
    repository, store = task.repository(), task.store
    with task.app.client(repository.installation_id) as client:
        path = f"/repos/{repository.full_name}/pulls"
        pulls = client.pages(path, state="open", sort="updated", direction="desc")
        listed = {pull["number"]: pull for pull in islice(pulls, MAX_LISTED)}
        are_more = next(pulls, None) is not None
    heads = store.pulls.open_heads(repository.id)
    baseless = store.pulls.open_without_base(repository.id)
    unknown = [
        number
        for number, pull in listed.items()
        if heads.get(number) != pull["head"]["sha"] or number in baseless
    ]
    unknown.sort(key=lambda number: not _is_likely(listed[number]))
    # These may have been closed while the App was away.
    unknown = [*(store.pulls.open_stamp(repository.id).keys() - listed.keys()), *unknown]
    looks = (JobKey(Kind.PULL, repository.id, number) for number in unknown[:MAX_LOOKS])
    store.queue.ensure(looks, Reason.SURVEY)
    is_cut_short = are_more or len(unknown) > MAX_LOOKS
    store.repositories.mark_surveyed(repository.id, Survey.SOME if is_cut_short else Survey.ALL)


def _is_likely(pull: Mapping[str, Any]) -> bool:
    labels = (label["name"] for label in pull["labels"])
    return any(map(mentions_hlsl, [pull["title"], pull["body"] or "", *labels]))
