"""Every write that the App makes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from hlsl_check.config import Config
from hlsl_check.github.client import Client
from hlsl_check.github.errors import Gone, RetryLater
from hlsl_check.github.marker import Kind, Marker
from hlsl_check.github.model import CheckRun, Conversation
from hlsl_check.github.reader import CHECK_NAME
from hlsl_check.github.threads import NewComment

_Method = Callable[[str, Mapping[str, Any]], Any]


class Writer:
    """None is ever repeated here. After a failure, the job starts again from what is there."""

    def __init__(
        self,
        client: Client,
        conversation: Conversation,
        before_write: Callable[[], None],
        config: Config,
    ) -> None:
        self._client = client
        self._conversation = conversation
        self._before_write = before_write
        can_write = not (config.dry_run or conversation.is_archived)
        self._can_comment = can_write and not conversation.is_locked
        # A lock stops the conversation, but a check that is required must still come.
        self._can_check = self._can_comment or (can_write and config.block_merge)

    def set_comment(self, marker: Marker, text: str) -> None:
        """Makes the one comment with that marker say this."""
        existing, fields = self._conversation.own_comment(marker), {"body": marker.above(text)}
        if existing is None:
            self._say(self._client.post, f"issues/{self._conversation.number}/comments", fields)
        elif existing.text.strip() != text.strip():
            self._say(self._client.patch, f"issues/comments/{existing.id}", fields)

    def react(self, comment_id: int, reaction: str) -> None:
        """GitHub keeps one of each."""
        path = f"issues/comments/{comment_id}/reactions"
        self._say(self._client.post, path, {"content": reaction})

    def post_review(self, head: str, text: str, comments: Sequence[NewComment]) -> None:
        fields = {
            "commit_id": head,
            "event": "COMMENT",
            "body": Marker(Kind.REVIEW, (head,)).above(text),
            "comments": [_review_comment(comment) for comment in comments],
        }
        self._say(self._client.post, f"pulls/{self._conversation.number}/reviews", fields)

    def discard_pending_review(self, review_id: int) -> None:
        path = f"pulls/{self._conversation.number}/reviews/{review_id}"
        self._say(lambda url, _: self._client.delete(url), path, {})

    def edit_review_comment(self, comment_id: int, body: str) -> None:
        self._say(self._client.patch, f"pulls/comments/{comment_id}", {"body": body})

    def post_check_run(self, head: str, run: CheckRun) -> None:
        """It is complete from the start, so that no crash can leave it in progress."""
        fields = {
            "name": CHECK_NAME,
            "head_sha": head,
            # The events of a check run name no pull request if its head is in another fork.
            "external_id": str(self._conversation.number),
            "details_url": self._conversation.url,
            "status": "completed",
            "conclusion": run.conclusion,
            "output": {"title": run.title, "summary": run.summary},
        }
        if self._can_check:
            self._send(self._client.post, "check-runs", fields)

    def _say(self, method: _Method, path: str, fields: Mapping[str, Any]) -> None:
        if self._can_comment:
            self._send(method, path, fields)

    def _send(self, method: _Method, path: str, fields: Mapping[str, Any]) -> None:
        self._before_write()
        try:
            method(f"/repos/{self._conversation.repository}/{path}", fields)
        except Gone as error:
            # Perhaps only a comment was deleted. The next look will tell.
            raise RetryLater(str(error), error.status) from None


def _review_comment(comment: NewComment) -> dict[str, Any]:
    anchor = comment.anchor
    first, last, side = anchor.lines[0], anchor.lines[-1], anchor.side.value
    start = {"start_line": first, "start_side": side} if first < last else {}
    return {"path": anchor.path, "line": last, "side": side, **start, "body": comment.body}
