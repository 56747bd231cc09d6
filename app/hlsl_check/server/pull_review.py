"""Gathers from GitHub what the review of a pull request needs, and runs it. It writes nothing."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from hlsl_check.change.model import Change
from hlsl_check.change.relevance import is_relevant_path, may_concern_hlsl
from hlsl_check.comparison.sync import is_as_broad_as_a_sync, own_part
from hlsl_check.config import CONFIG_PATH, Config, parse_config
from hlsl_check.errors import InputError
from hlsl_check.github.client import Client
from hlsl_check.github.diff import Diff, read_diff
from hlsl_check.github.issues import read_linked, references_in
from hlsl_check.github.model import PullRequest
from hlsl_check.github.reader import Reader
from hlsl_check.github.tree import GitHubTree, ObjectCache
from hlsl_check.github.upstream import change_from_upstream
from hlsl_check.model import Directives, Finding, Review, Severity
from hlsl_check.review import review
from hlsl_check.server.instructions import Instructions


class Reviewed(NamedTuple):
    whole: Review
    # The same, less what the pull request brings in from upstream.
    own: Review
    directives: Directives

    @property
    def is_sync(self) -> bool:
        return self.own.is_empty and not self.whole.is_empty


class PullReviewer:
    def __init__(
        self,
        client: Client,
        reader: Reader,
        cache: ObjectCache,
        pull: PullRequest,
        config: Config,
        may_write: Callable[[str], bool],
    ) -> None:
        self._client = client
        self._reader = reader
        self._cache = cache
        self._pull = pull
        self._config = config
        self._may_write = may_write

    @cached_property
    def diff(self) -> Diff:
        return read_diff(self._client, self._pull.range, self._tree_at)

    @cached_property
    def change(self) -> Change:
        return Change(self.diff.files, self._pull.title, self._pull.body)

    def run(self, instructions: Instructions, config_notes: Sequence[str]) -> Reviewed:
        whole, own, directives = self._review_source(instructions)
        mistakes = [mistake] if (mistake := self.config_mistake()) else []

        def with_config(result: Review) -> Review:
            findings, notes = (*mistakes, *result.findings), (*result.notes, *config_notes)
            return replace(result, findings=findings, notes=notes)

        return Reviewed(with_config(whole), with_config(own), directives)

    def _review_source(self, instructions: Instructions) -> Reviewed:
        named = instructions.issues
        if not (instructions.functions or named or may_concern_hlsl(self.change)):
            return Reviewed(Review(), Review(), instructions.directives())
        references = [*named, *references_in(self.change, self._client.api_url)]
        linked = read_linked(self._client, self._pull.lineage, references)
        found = [linked.checklists[one].function for one in named if one in linked.checklists]
        if len(found) < len(named):
            linked.notes.append(
                "An issue named by `/hlsl-check` was not used: it is no HLSL function's checklist "
                "in this repository or its upstream."
            )
        directives = instructions.directives(found)
        # A rule that is ignored without write access still runs, as its errors still count.
        binding = tuple(one for one in directives.ignored_rules if self._may_write(one.author))
        obeyed = replace(directives, ignored_rules=binding)
        tree = self._tree_at(self._pull.head, list(filter(is_relevant_path, self.change.files)))
        checklists = list(dict.fromkeys(linked.checklists.values()))

        def review_of(change: Change) -> Review:
            return review(change, tree, checklists, self._config, obeyed)

        whole = review_of(self.change)
        whole = replace(whole, notes=(*whole.notes, *linked.notes))
        if whole.is_empty:
            return Reviewed(whole, whole, directives)
        if own_change := change_from_upstream(self._client, self._pull, self._tree_at):
            return Reviewed(whole, own_part(whole, review_of(own_change)), directives)
        # Breadth is only a sign. It overrules neither a person nor the comments of earlier looks.
        is_settled = bool(directives.functions or self._pull.threads)
        is_sync = not is_settled and is_as_broad_as_a_sync(self.change, whole)
        return Reviewed(whole, Review() if is_sync else whole, directives)

    def config_mistake(self) -> Finding | None:
        """A change of the config counts only once it is merged, so its mistake is told now."""
        if CONFIG_PATH in self.diff.files:
            try:
                parse_config(self._reader.config_at(self._pull.head))
            except InputError as error:
                message = f"This leaves the config with a mistake. {error}"
                return Finding("config", Severity.ERROR, CONFIG_PATH, None, message, "config")
        return None

    def _tree_at(self, commit: str, changed_paths: Collection[str] = ()) -> GitHubTree:
        return GitHubTree(self._client, self._pull.repository, commit, self._cache, changed_paths)
