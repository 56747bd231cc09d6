"""The objects of one fork network, in a bare repository."""

import re
import subprocess
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

HUNK_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


@dataclass(frozen=True)
class GitObject:
    sha: str
    type: str
    content: bytes


@dataclass(frozen=True)
class FileDiff:
    path: str
    old_path: str
    status: str
    sha: str
    # From the first `@@`, without a final newline. None for a binary file or a pure rename.
    patch: str | None

    @property
    def new_ranges(self):
        return [range(start, start + count) for _, _, start, count in hunks(self.patch or "")]

    @property
    def removed_lines(self):
        """For each hunk, the numbers that the lines it removes had at the base."""
        removed = []
        for line in self.patch.split("\n") if self.patch else ():
            if header := HUNK_HEADER.match(line):
                number = int(header[1])
                removed.append(set())
            elif line.startswith(("-", " ")):
                if line.startswith("-"):
                    removed[-1].add(number)
                number += 1
        return removed

    def count(self, marker):
        return sum(line.startswith(marker) for line in (self.patch or "").split("\n"))


def hunks(patch):
    """The start and length of each hunk's old side, then those of its new side."""
    return [[int(number or 1) for number in found] for found in HUNK_HEADER.findall(patch)]


class Git:
    def __init__(self, folder: Path):
        self.folder = folder
        folder.mkdir(parents=True)
        self.run("init", "--bare", "--quiet", "--template=")
        self._reader = subprocess.Popen(
            self.command("cat-file", "--batch"), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._commits = 0
        self.diff = lru_cache(None)(self._diff)
        self.size = lru_cache(None)(lambda sha: len(self.find(sha).content))
        self.merge_base = lru_cache(None)(lambda *two: self.text("merge-base", *two).strip())

    def close(self):
        self._reader.communicate()

    def command(self, *arguments):
        return ["git", "--git-dir", str(self.folder), *arguments]

    def run(self, *arguments, stdin=b""):
        command = self.command(*arguments)
        return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout

    def text(self, *arguments):
        return self.run(*arguments).decode(errors="replace")

    def borrow(self, checkout):
        """Makes a checkout's objects ours without copying them, and returns its head."""
        query = ["rev-parse", "--path-format=absolute", "--git-path", "objects", "HEAD"]
        objects, head = subprocess.check_output(["git", "-C", checkout, *query]).splitlines()
        (self.folder / "objects/info/alternates").write_bytes(objects + b"\n")
        return head.decode()

    def commit(self, parent, files):
        """`files` maps a path to its text, its bytes, or None to delete it."""
        self._commits += 1
        script = [
            b"commit refs/commits/%d\nmark :1\n" % self._commits,
            b"committer A <a@example.invalid> %d +0000\ndata 0\n" % (1700000000 + self._commits),
            f"from {parent}\n".encode() if parent else b"",
        ]
        for path, content in files.items():
            if content is None:
                script.append(f"D {path}\n".encode())
            else:
                data = content.encode() if isinstance(content, str) else content
                script += [f"M 644 inline {path}\ndata {len(data)}\n".encode(), data, b"\n"]
        script.append(b"\nget-mark :1\n")
        return self.run("fast-import", "--quiet", stdin=b"".join(script)).decode().strip()

    def find(self, expression):
        if "\n" in expression:
            return None
        self._reader.stdin.write(expression.encode() + b"\n")
        self._reader.stdin.flush()
        header = self._reader.stdout.readline().decode().split()
        if not header[-1].isdigit():
            return None
        return GitObject(header[0], header[1], self._reader.stdout.read(int(header[2]) + 1)[:-1])

    @staticmethod
    def entries(tree):
        """The mode, name and SHA of each."""
        found = re.findall(rb"(\d+) ([^\0]+)\0(.{20})", tree.content, re.DOTALL)
        return [(int(mode, 8), name.decode(), sha.hex()) for mode, name, sha in found]

    def _diff(self, old, new):
        fields = iter(self.text("diff-tree", "-r", "-M", "-z", "--raw", old, new).split("\0")[:-1])
        patches = re.split(r"(?m)^diff --git ", self.text("diff-tree", "-M", "-p", old, new))[1:]
        diffs = []
        for meta, text in zip(fields, patches, strict=True):
            _, _, old_sha, new_sha, letters = meta.split()
            old_path = next(fields)
            path = next(fields) if letters[0] == "R" else old_path
            first_hunk = HUNK_HEADER.search(text)
            patch = text[first_hunk.start() : -1] if first_hunk else None
            sha = old_sha if letters == "D" else new_sha
            diffs.append(FileDiff(path, old_path, STATUSES[letters[0]], sha, patch))
        return diffs

    def follow(self, path, lines, old, new):
        """Where a range of lines went between two commits. None if they were edited."""
        shift = 0
        patch = self.text("diff-tree", "-p", "-U0", old, new, "--", path) if old != new else ""
        for start, count, _, new_count in hunks(patch):
            # A hunk that only adds names the line before the addition.
            first = start if count else start + 1
            if first + count <= lines.start:
                shift += new_count - count
            elif first < lines.stop:
                return None
        return range(lines.start + shift, lines.stop + shift)
