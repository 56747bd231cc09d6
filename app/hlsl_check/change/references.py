"""The issues that a pull request's title and description refer to."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from hlsl_check.prose import CODE_SPAN, LINK, prose_of


class Relation(IntEnum):
    """What the change does for the issue, strongest first."""

    CLOSES = 1
    PARTIAL = 2
    MENTION = 3


class IssueReference(NamedTuple):
    # `owner/name` in lower case, as GitHub ignores case. None for a bare number.
    repository: str | None
    number: int
    relation: Relation = Relation.MENTION


_REPOSITORY = r"[a-z0-9][a-z0-9-]{0,38}/(?!\.\.?[/#])[\w.-]{1,100}"
_REST_OF_URL = r"[^\s<>()\[\],]*+"
# Any other address is matched too, so that nothing inside it counts.
_REFERENCE = rf"""(?aix)
    (?<![\w/.&@-])
    (?: (?: (?:https?://)? (?:www\.)? github\.com/ (?P<in_url>{_REPOSITORY}) /issues/
          | (?P<short>{_REPOSITORY})? \#
          | gh- )
        (?P<number> [1-9][0-9]{{0,8}} ) (?![a-z0-9])
        (?(in_url) (?: [/?#] {_REST_OF_URL} )? )
      | https?:// {_REST_OF_URL} )
"""

# These match the words before a reference, in lower case.
_CONTEXT_LENGTH = 120
_FILLER = r"(?:[\s:*_<(-]|\[[ x]\]|\b(?:the|this|these|following|github|upstream|issues?)\b)*+$"
_VERB = r"(?:(?:clos|resolv|complet)(?:e[sd]?|ing)|(?:fix|address)(?:e[sd]|ing)?|implements?)"
_CLOSING = rf"(?<![a-z]){_VERB}{_FILLER}"
_PARTIAL = (
    rf"\b(?:(?:partial|partially|partly|not (?:fully|completely|entirely)) {_VERB}(?: for| of)?"
    r"|part(?: \w+)? (?:of|for)|(?:first|second|third|next) (?:part|step|half)(?: of)?"
    rf"|part \d|start of|progress (?:on|for)|towards?(?: {_VERB})?|contribut\w+ to[^.\n]{{0,40}})"
    + _FILLER
)
_NOT_YET = (
    r"(?:\bnot|n't|\b(?:follow.?up|future|later|next|separate|another) \w+ (?:will|would))"
    rf"(?: \w+)? {_CLOSING}"
)
_PULL_REQUEST = r"(?<!this )\b(?:prs?|pull requests?)[\s:*-]*+$"
# What stands between the references of a list that one keyword governs.
_SEPARATOR = r"(?!.*\n\s*\n)(?:[\s,;&*+<>-]|\band\b|\[[ x]\]|\([^()\n]*\))*+"
_PARTIAL_AFTER = r"(?i)[ ,(]*(?:only )?(?:partial|partially|partly|in part)(?! ?\w)"


def parse_reference(text: str) -> IssueReference | None:
    """One `#N`, `owner/name#N` or address of an issue on github.com, and nothing else."""
    found = re.fullmatch(_REFERENCE, text.strip())
    return _reference(found, Relation.MENTION) if found and found["number"] else None


def issue_references(title: str, body: str) -> list[IssueReference]:
    """Best first: by relation, then in reading order, and each issue once.

    The title comes last, as a number there is often another pull request's.
    """
    # A squashed commit's subject ends with its own pull request.
    title = re.sub(r"\(#\d+\)$", "", title.rstrip())
    found = [*_references_in(_linked_text(body)), *_references_in(_linked_text(title))]
    best: dict[tuple[str | None, int], IssueReference] = {}
    for reference in sorted(found, key=lambda reference: reference.relation):
        best.setdefault((reference.repository, reference.number), reference)
    return list(best.values())


def _linked_text(markdown: str) -> str:
    """The text in which GitHub links references, with each link as its address."""
    text = "\n".join(_without_indented_code(prose_of(markdown)))
    return re.sub(LINK, r" \g<target> ", re.sub(CODE_SPAN, "code", text))


def _without_indented_code(text: str) -> Iterator[str]:
    in_list = in_paragraph = False
    for line in text.split("\n"):
        if not line.strip():
            in_paragraph = False
        elif not line.startswith(("    ", "\t")):
            is_item = re.match(r" *(?:[-*+]|\d+[.)])\s", line) is not None
            in_list = is_item or (in_list and (in_paragraph or line[0] == " "))
            in_paragraph = True
        elif not (in_list or in_paragraph):
            continue
        yield line


def _references_in(text: str) -> Iterator[IssueReference]:
    relation: Relation | None = Relation.MENTION
    end = 0
    for found in re.finditer(_REFERENCE, text):
        before = text[end : found.start()][-_CONTEXT_LENGTH:].lower()
        end = found.end()
        if not re.fullmatch(_SEPARATOR, before, re.S):
            relation = _relation(before)
        if not found["number"] or (relation is None and not found["in_url"]):
            continue
        is_partial = re.match(_PARTIAL_AFTER, text[end : end + _CONTEXT_LENGTH])
        yield _reference(found, Relation.PARTIAL if is_partial else relation or Relation.MENTION)


def _relation(before: str) -> Relation | None:
    """None if the words announce a pull request."""
    if re.search(_PULL_REQUEST, before):
        return None
    if re.search(_PARTIAL, before):
        return Relation.PARTIAL
    if re.search(_CLOSING, before) and not re.search(_NOT_YET, before):
        return Relation.CLOSES
    return Relation.MENTION


def _reference(found: re.Match[str], relation: Relation) -> IssueReference:
    repository = found["in_url"] or found["short"]
    return IssueReference(
        repository.lower() if repository else None, int(found["number"]), relation
    )
