"""The checklists of the issues that a pull request names.

Only the repository itself and its upstream are asked, whatever a description says. Otherwise a
pull request could have the App quote any private repository that it can read.
"""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from hlsl_check.change.model import Change
from hlsl_check.change.references import IssueReference, issue_references
from hlsl_check.checklist.issue import parse_issue
from hlsl_check.checklist.model import Checklist
from hlsl_check.errors import InputError
from hlsl_check.github.access import has_write_access
from hlsl_check.github.client import DEFAULT_API_URL, Client, web_url
from hlsl_check.github.errors import Gone, RateLimited, Refused
from hlsl_check.reference.functions import functions

LLVM = "llvm/llvm-project"
MAX_REFERENCES = 25
_ISSUE_FIELDS = "title body url author { login } association: authorAssociation"
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")


@dataclass(frozen=True)
class Issue:
    title: str
    body: str
    url: str
    # Empty for a deleted account.
    author: str
    # GitHub's word for how the author stands to the repository.
    association: str


class Address(NamedTuple):
    repository: str
    number: int

    def __str__(self) -> str:
        return f"{self.repository}#{self.number}"


@dataclass(frozen=True)
class Lineage:
    """A repository, then each that it is a fork of."""

    names: tuple[str, ...]

    @classmethod
    def of(cls, repository: Any) -> Self:
        """`repository` is as the REST API gives it."""
        relatives = (repository, repository.get("parent"), repository.get("source"))
        return cls(tuple({one["full_name"]: None for one in relatives if one}))

    def addresses(self, reference: IssueReference) -> list[Address]:
        """What the reference may mean, nearest first."""
        if reference.repository is None:
            return [Address(name, reference.number) for name in self.names]
        # A private copy of LLVM cannot be a fork of it, and it is upstream all the same.
        known = {name.lower(): name for name in (LLVM, *self.names)}
        name = known.get(reference.repository)
        return [Address(name, reference.number)] if name else []


@dataclass
class Linked:
    checklists: dict[IssueReference, Checklist] = field(default_factory=dict)
    # About the issues that could not be used.
    notes: list[str] = field(default_factory=list)


def references_in(change: Change, api_url: str) -> list[IssueReference]:
    """On an Enterprise server, the address of an issue has that server's host."""
    body = change.body.replace(f"{web_url(api_url)}/", f"{web_url(DEFAULT_API_URL)}/")
    return issue_references(change.title, body)


def read_linked(client: Client, lineage: Lineage, references: Iterable[IssueReference]) -> Linked:
    meanings = [(one, addresses) for one in references if (addresses := lineage.addresses(one))]
    meanings = meanings[:MAX_REFERENCES]
    linked = Linked()
    issues = _read_all(client, list({one: None for _, some in meanings for one in some}), linked)
    for reference, addresses in meanings:
        # A fork's own issue hides upstream's of that number, even if it is no checklist.
        nearest = next((one for one in addresses if one in issues), None)
        if nearest and (checklist := _checklist(client, nearest, issues[nearest], linked)):
            linked.checklists[reference] = checklist
    return linked


def read_issue(client: Client, repository: str, number: int) -> Issue | None:
    """None if there is none: the number is free, or is a pull request's, or the issue has moved."""
    try:
        issue = client.get(f"/repos/{repository}/issues/{number}")
    except Gone:
        return None
    except Refused:
        if client.is_anonymous:
            raise
        # An organisation's IP allow list refuses tokens, even for what is public.
        with Client(client.api_url) as anonymous:
            try:
                return read_issue(anonymous, repository, number)
            except RateLimited as error:
                raise Refused(str(error), error.status) from None
    if "pull_request" in issue or not _is_in(repository, issue["html_url"]):
        return None
    return Issue(
        issue["title"],
        issue.get("body") or "",
        issue["html_url"],
        _login(issue["user"]),
        issue["author_association"],
    )


def _checklist(client: Client, address: Address, issue: Issue, linked: Linked) -> Checklist | None:
    try:
        checklist = parse_issue(issue.body, issue.title, issue.url)
    except InputError as error:
        linked.notes.append(f"`{address}` was not used: {error}.")
        return None
    if checklist and checklist.excuses and not _is_trusted(client, address, issue, checklist):
        linked.notes.append(f"`{address}` excuses no step, as its author has no write access.")
        return checklist._replace(is_trusted=False)
    return checklist


def _is_trusted(client: Client, address: Address, issue: Issue, checklist: Checklist) -> bool:
    """Anyone can open an issue, upstream too."""
    facts = functions().get(checklist.function)
    if facts and address == (LLVM, facts.issue):
        return True
    if not client.is_anonymous:
        # GitHub tells a person's access only where the token has been let in.
        with suppress(Refused):
            return has_write_access(client, address.repository, issue.author)
    return issue.association in _INSIDERS


def _read_all(client: Client, addresses: Sequence[Address], linked: Linked) -> dict[Address, Issue]:
    if addresses and not client.is_anonymous:
        with suppress(Refused):
            return _read_at_once(client, addresses)
    issues = {}
    for address in addresses:
        try:
            if issue := read_issue(client, *address):
                issues[address] = issue
        except Refused:
            linked.notes.append(f"GitHub refused to show `{address}`, so it was not used.")
    return issues


def _read_at_once(client: Client, addresses: Sequence[Address]) -> dict[Address, Issue]:
    selections = []
    for index, (repository, number) in enumerate(addresses):
        owner, name = map(json.dumps, repository.split("/"))
        selections.append(
            f"i{index}: repository(owner: {owner}, name: {name})"
            f" {{ issue(number: {number}) {{ {_ISSUE_FIELDS} }} }}"
        )
    answer = client.graphql(f"query {{ {' '.join(selections)} }}")
    found = ((answer[f"i{index}"] or {}).get("issue") for index in range(len(addresses)))
    return {
        one: Issue(**issue | {"author": _login(issue["author"])})
        for one, issue in zip(addresses, found, strict=True)
        if issue and _is_in(one.repository, issue["url"])
    }


def _login(account: Any) -> str:
    return str(account["login"]) if account else ""


def _is_in(repository: str, issue_url: str) -> bool:
    """A transferred issue may have gone to any repository."""
    return issue_url.lower().rpartition("/issues/")[0].endswith(f"/{repository.lower()}")
