"""Acknowledges and answers the commands in a conversation, each comment once."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from hlsl_check.errors import InputError
from hlsl_check.github.errors import Refused
from hlsl_check.github.marker import Kind, Marker
from hlsl_check.github.model import Comment, Conversation
from hlsl_check.github.writer import Writer
from hlsl_check.report.escape import prose
from hlsl_check.server.commands import MAX_COMMANDS_A_COMMENT, command_lines
from hlsl_check.server.instructions import USAGE, Command, Verb, parse_command
from hlsl_check.store.commands import Commands, HandledCommand

# Comments with commands, by one person on one issue or pull request.
MAX_COMMENTS_AN_HOUR = 20

ACCEPTED, REJECTED = "+1", "confused"

# From a comment's commands and its author to the reply, if they need one. InputError rejects them.
Responder = Callable[[Sequence[Command], str], str | None]


@dataclass(frozen=True)
class CommandDesk:
    may_write: Callable[[str], bool]
    writer: Writer
    conversation: Conversation
    log: Commands
    repository_id: int

    def answer_all(self, respond: Responder) -> list[HandledCommand]:
        """Returns every comment with commands that the conversation has had, oldest first."""
        subject = self.repository_id, self.conversation.number
        handled = {one.comment_id: one for one in self.log.handled(*subject)}
        recent: dict[str, deque[datetime]] = defaultdict(deque)
        for comment in self.conversation.comments:
            lines = command_lines(comment.text) if comment.author and not comment.is_by_bot else []
            if not lines:
                continue
            excess = _count_in(recent[comment.author], comment.created_at) - MAX_COMMENTS_AN_HOUR
            if comment.id in handled:
                continue
            # Past the limit, the first comment is told so and the rest cost nothing.
            is_accepted = excess <= 1 and self._answer(comment, lines, excess == 1, respond)
            text = "\n".join(lines) if is_accepted else ""
            handled[comment.id] = HandledCommand(comment.id, comment.author, text, is_accepted)
            # After the answer: repeating one does no harm, and losing one would.
            self.log.add(*subject, handled[comment.id])
        return [handled[comment_id] for comment_id in sorted(handled)]

    def _answer(
        self,
        comment: Comment,
        lines: list[str],
        is_over_limit: bool,
        respond: Responder,
    ) -> bool:
        is_allowed = comment.author == self.conversation.author or self.may_write(comment.author)
        is_accepted, reply = False, None
        if is_allowed and is_over_limit:
            reply = (
                f"That is more than {MAX_COMMENTS_AN_HOUR} commands within an hour. This one and "
                "any that follow it so closely are not carried out."
            )
        elif is_allowed:
            try:
                is_accepted, reply = True, _carry_out(lines, comment.author, respond)
            except InputError as error:
                reply = f"{prose(str(error))} Nothing in that comment was carried out.\n\n{USAGE}"
        # A review is worth more than its acknowledgement.
        with suppress(Refused):
            self.writer.react(comment.id, ACCEPTED if is_accepted else REJECTED)
        if reply:
            self.writer.set_comment(Marker(Kind.REPLY, (str(comment.id),)), reply)
        return is_accepted


def _count_in(moments: deque[datetime], moment: datetime) -> int:
    """Adds the moment, and gives how many there have been in the hour up to it."""
    moments.append(moment)
    while moment - moments[0] >= timedelta(hours=1):
        moments.popleft()
    return len(moments)


def _carry_out(lines: list[str], author: str, respond: Responder) -> str | None:
    if len(lines) > MAX_COMMANDS_A_COMMENT:
        raise InputError(f"A comment can hold at most {MAX_COMMANDS_A_COMMENT} commands.")
    commands = [parse_command(line) for line in lines]
    work = [command for command in commands if command.verb is not Verb.HELP]
    replies = [
        respond(work, author) if work else None,
        USAGE if len(work) < len(commands) else None,
    ]
    return "\n\n".join(filter(None, replies)) or None
