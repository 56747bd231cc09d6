"""What each command means, and what all of a pull request's commands add up to."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import StrEnum

from hlsl_check.change.references import IssueReference, parse_reference
from hlsl_check.errors import InputError
from hlsl_check.model import Directives, StepId, Waiver
from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import methods
from hlsl_check.reference.naming import names_meant_by, spellings_of
from hlsl_check.rules import all_rules
from hlsl_check.store.commands import HandledCommand

MAX_REASON_LENGTH = 500
MAX_SUBJECTS = 25

USAGE = f"""\
| Command | What it does |
|---|---|
| `/hlsl-check` | Reviews the pull request again. On an issue, shows its function's progress. |
| `/hlsl-check NAME` or `/hlsl-check #ISSUE` | Says what the pull request is about. |
| `/hlsl-check auto` | Goes back to working that out from the diff. |
| `/hlsl-check skip STEP REASON` | Waives a step. `unskip STEP` undoes it. |
| `/hlsl-check ignore RULE REASON` | Turns a rule off here. `unignore RULE` undoes it. |
| `/hlsl-check help` | Shows this. |

NAME is a function, or a method: `Texture2D::Sample`, or `Sample` or `Texture2D` for all that match.
The steps are {", ".join(f"`{step}`" for step in StepId)}. Each finding ends with its rule.
Put a command at the start of a line, in a new comment: edits are not read again."""


class Verb(StrEnum):
    # With or without subjects. It is never typed.
    REVIEW = ""
    AUTO = "auto"
    HELP = "help"
    SKIP = "skip"
    UNSKIP = "unskip"
    IGNORE = "ignore"
    UNIGNORE = "unignore"


@dataclass(frozen=True)
class Command:
    verb: Verb
    # Methods too, by their whole names.
    functions: tuple[str, ...] = ()
    issues: tuple[IssueReference, ...] = ()
    # The few words that stand for `functions`, which may be hundreds.
    words: tuple[str, ...] = ()
    # A step or a rule.
    step_or_rule: str = ""
    reason: str = ""


def parse_command(line: str) -> Command:
    """`line` is as `command_lines` gives it. The message of an InputError has `code` spans."""
    words = line.split()[1:]
    if not words or words[0].lower() not in list(Verb):
        return _review_command(words)
    verb = Verb(words[0].lower())
    if verb in (Verb.AUTO, Verb.HELP):
        return Command(verb)
    noun, known = ("step", list(StepId)) if verb.endswith("skip") else ("rule", list(all_rules()))
    if len(words) < 2:
        raise InputError(f"`{verb}` needs a {noun}.")
    step_or_rule, reason = _one_of(words[1], known, f"a {noun}"), " ".join(words[2:])
    if not reason and verb in (Verb.SKIP, Verb.IGNORE):
        raise InputError(f"`{verb} {step_or_rule}` needs a reason, which is shown to reviewers.")
    if len(reason) > MAX_REASON_LENGTH:
        raise InputError(f"A reason can have at most {MAX_REASON_LENGTH} characters.")
    return Command(verb, step_or_rule=step_or_rule, reason=reason)


def _review_command(words: list[str]) -> Command:
    subjects = re.findall(r"[^\s,]+", " ".join(words))
    if len(subjects) > MAX_SUBJECTS:
        raise InputError(f"A command can have at most {MAX_SUBJECTS} names and issues.")
    known = [*functions(), *methods()]
    names, issues, spelt = [], [], []
    for word in subjects:
        if reference := parse_reference(f"#{word}" if word.isdigit() else word):
            issues.append(reference)
        elif meant := names_meant_by(_bare(word), known):
            names += meant
            spelt.append(meant[0] if len(meant) == 1 else _bare(word))
        else:
            what = "a command, an HLSL function, method or type, or an issue"
            raise _near_miss(word, spellings_of(known), what, also_like=list(Verb))
    return Command(Verb.REVIEW, tuple(dict.fromkeys(names)), tuple(issues), tuple(spelt))


def _bare(word: str) -> str:
    return word.replace("`", "").rstrip(".:,").removesuffix("()")[:100]


def _one_of(word: str, names: Collection[str], what: str) -> str:
    for name in names:
        if name.lower() == _bare(word).lower():
            return str(name)
    raise _near_miss(word, names, what)


def _near_miss(
    word: str, names: Collection[str], what: str, also_like: Collection[str] = ()
) -> InputError:
    typed = _bare(word)
    spellings = {name.lower(): str(name) for name in sorted(names)}
    close = get_close_matches(typed.lower(), also_like, n=1, cutoff=0.7)
    close += get_close_matches(typed.lower(), spellings, n=1)
    hint = f" Did you mean `{spellings.get(close[0], close[0])}`?" if close else ""
    return InputError(f"`{typed or '?'}` is not {what}.{hint}")


@dataclass
class Instructions:
    pull_author: str
    is_review_requested: bool = False
    functions: tuple[str, ...] = ()
    issues: tuple[IssueReference, ...] = ()
    skipped: dict[str, Waiver] = field(default_factory=dict)
    ignored: dict[str, Waiver] = field(default_factory=dict)

    def directives(self, more_functions: Iterable[str] = ()) -> Directives:
        names = tuple(dict.fromkeys([*self.functions, *more_functions]))
        return Directives(names, tuple(self.skipped.values()), tuple(self.ignored.values()))

    def follow(self, command: Command, author: str) -> None:
        self.is_review_requested |= command.verb is not Verb.HELP
        waivers = self.skipped if command.verb.endswith("skip") else self.ignored
        if command.verb in (Verb.SKIP, Verb.IGNORE):
            earlier = waivers.get(command.step_or_rule)
            # The author's word may count for less, so it does not take the place of another's.
            if earlier is None or earlier.author == author or author != self.pull_author:
                waivers[command.step_or_rule] = Waiver(command.step_or_rule, author, command.reason)
        elif command.verb in (Verb.UNSKIP, Verb.UNIGNORE):
            waivers.pop(command.step_or_rule, None)
        elif command.verb is Verb.AUTO or command.functions or command.issues:
            self.functions, self.issues = command.functions, command.issues


def add_up(comments: Iterable[HandledCommand], pull_author: str) -> Instructions:
    """Later commands override earlier ones, whatever order their webhooks came in."""
    instructions = Instructions(pull_author)
    for comment in comments:
        for line in comment.text.split("\n") if comment.accepted else ():
            # A later release may have dropped a rule that a stored command names.
            with suppress(InputError):
                instructions.follow(parse_command(line), comment.author)
    return instructions
