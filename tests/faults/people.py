"""What contributors do to their pull requests, at random, and what they then expect to see."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from hlsl_check.github.marker import Kind, split_marker
from hlsl_check.github.threads import finding_key
from hlsl_check.model import Directives, Severity, Waiver
from hlsl_check.report.inline import links_below
from hlsl_check.report.markdown import progress_comment
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, edited, small_llvm, without_function

# Right and wrong spellings in the DXIL record of each function.
MISTAKES = {
    "firstbitlow": [("def FirstbitLo ", "def FBL "), ("<32, unaryBits>", "<32, unary>")],
    "isnan": [("def IsNaN ", "def NotANumber "), ("<8, isSpecialFloat>", "<8, binary>")],
}
COMMANDS = ["", " help", " skip spv-test later", " unskip spv-test", " hepl"]


class Project:
    def __init__(self, github):
        whole = small_llvm()
        self.base = without_function(whole, *MISTAKES)
        self.finished = {name: without_function(whole, *{*MISTAKES} - {name}) for name in MISTAKES}
        self.repo = github.create_repository("team/llvm-project", self.base)
        # So that a `skip` counts at once.
        self.repo.collaborators["alice"] = "write"
        github.install(self.repo)


@dataclass
class Contribution:
    """One pull request. With no function, it is about something else."""

    project: Project
    function: str | None
    pull: object = None
    trees: dict = field(default_factory=dict)
    commands: list = field(default_factory=list)
    reruns: Counter = field(default_factory=Counter)

    def act(self, random):
        if self.pull is None:
            return self._open(random)
        actions = [self.push] * 4 + [self._edit]
        if self.function:
            actions += [self._command] * 3 + [self._rerun] * bool(self.pull.check_runs)
        if self.pull.draft:
            actions.append(lambda _: self.pull.mark_ready())
        return random.choice(actions)(random)

    def push(self, random):
        tree = self._new_tree(random)
        self.trees[self.pull.push(_difference(self.trees[self.pull.head], tree))] = tree

    def _open(self, random):
        tree = self._new_tree(random)
        self.pull = self.project.repo.open_pull(
            _difference(self.project.base, tree),
            title=f"Implement {self.function}" if self.function else "Fix a typo",
            draft=random.random() < 0.2,
            from_fork=random.random() < 0.5,
        )
        self.trees[self.pull.head] = tree

    def _edit(self, random):
        self.pull.edit(body=f"Revision {random.random()}")

    def _command(self, random):
        # More would run into the hourly limit.
        if len(self.commands) < 15:
            self.commands.append(self.pull.comment("/hlsl-check" + random.choice(COMMANDS)))

    def _rerun(self, random):
        self.reruns[self.pull.head] += 1
        random.choice([self.pull.rerun_check, self.pull.rerun_suite])()

    def _new_tree(self, random):
        notes = {"NOTES.md": f"{random.random()}\n"}
        if not self.function:
            return self.project.base | notes
        tree = self.project.finished[self.function]
        for right, wrong in MISTAKES[self.function]:
            tree = edited(tree, "DXIL.td", right, wrong) if random.random() < 0.5 else tree
        tree = edited(
            tree, "DXIL.td", "class Version", "\n" * random.randrange(4) + "class Version"
        )
        if random.random() < 0.3:
            test = f"SPIRV/hlsl-intrinsics/{self.function}.ll"
            tree = {path: text for path, text in tree.items() if not path.endswith(test)}
        return tree | notes

    @property
    def directives(self):
        skips = [one.body for one in self.commands if "skip" in one.body]
        is_skipped = skips and "unskip" not in skips[-1]
        waivers = (Waiver("spv-test", "alice", "later"),) if is_skipped else ()
        return Directives(skipped_steps=waivers)

    def right_review(self, head):
        """Worked out without the server, the database or GitHub."""
        tree = self.trees[head]
        change = change_between(self.project.base, tree, self.pull.title, self.pull.body or "")
        return review(change, MemoryTree(tree), directives=self.directives)

    def check(self):
        runs = [run for run in self.project.repo.check_runs if run.head_sha in self.pull.heads]
        if not self.function:
            assert (self.pull.bot_comments, self.pull.reviews, runs) == ([], [], [])
            return
        right = self.right_review(self.pull.head)
        self._check_comments(right)
        self._check_threads(right)
        self._check_runs(right, runs)

    def _check_comments(self, right):
        comments = [split_marker(comment.body) for comment in self.pull.bot_comments]
        [progress] = [text for marker, text in comments if marker.kind is Kind.PROGRESS]
        assert set(re.findall(r"/blob/(\w+)/", progress)) == {self.pull.head}
        assert f"{right.intrinsics[0].settled_count} of 12" in progress
        assert ("later" in progress) == ("later" in self._summary(right))
        replied = [marker.values[0] for marker, _ in comments if marker.kind is Kind.REPLY]
        asked = [str(one.id) for one in self.commands if one.body.endswith(("help", "hepl"))]
        assert sorted(replied) == asked
        assert [len(one.reactions) for one in self.commands] == [1] * len(self.commands)

    def _check_threads(self, right):
        reviewed = [one.commit_id for one in self.pull.reviews]
        assert len(reviewed) == len(set(reviewed)), "two reviews of one commit"
        standing = {finding_key(one) for one in right.findings if one.severity is not Severity.NIT}
        raised = []
        for thread in self.pull.threads:
            digest, *keys = split_marker(thread.body)[0].values
            raised += keys
            assert (digest == "closed") == standing.isdisjoint(keys)
            then = {
                finding_key(one): one for one in self.right_review(thread.review.commit_id).findings
            }
            assert all(_is_on(then[key], thread) for key in keys)
        assert len(raised) == len(set(raised)), "a finding was raised twice"
        assert raised == [] if self.pull.draft else standing <= set(raised)

    def _check_runs(self, right, runs):
        assert self.pull.check_runs[-1].output["summary"] == self._summary(right)
        assert self.pull.head not in self.project.repo.queued_suites, "a re-run was lost"
        assert {run.status for run in runs} == {"completed"}
        for head in self.pull.heads:
            outputs = [run.output for run in runs if run.head_sha == head]
            repeats = sum(one == previous for previous, one in pairwise(outputs))
            assert repeats <= self.reruns[head], "a check run was repeated"

    def _summary(self, right):
        repo = self.project.repo
        link = links_below(f"{repo.hub.url}/{repo.full_name}/blob/{self.pull.head}")
        return progress_comment(right, link=link, directives=self.directives).strip()


def _is_on(finding, thread):
    if removed := finding.removed_lines:
        return thread.side == "LEFT" and removed.start_line in thread.original_lines
    return thread.side == "RIGHT" and finding.line in thread.original_lines


def _difference(old, new):
    return {path: new.get(path) for path in {*old, *new} if old.get(path) != new.get(path)}
