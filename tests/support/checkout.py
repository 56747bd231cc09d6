"""A real git checkout for tests."""

import os
import subprocess

ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Author",
    "GIT_AUTHOR_EMAIL": "author@example.invalid",
    "GIT_COMMITTER_NAME": "Author",
    "GIT_COMMITTER_EMAIL": "author@example.invalid",
}


class Checkout:
    def __init__(self, root, files):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit(files, "Base")

    def git(self, *arguments):
        command = ["git", "-C", self.root, *arguments]
        return subprocess.check_output(command, env=os.environ | ENVIRONMENT)

    def stop_in(self, *arguments):
        """Runs a merge, a rebase or the like, which must stop at a conflict."""
        command = ["git", "-C", self.root, *arguments]
        result = subprocess.run(command, env=os.environ | ENVIRONMENT, capture_output=True)
        assert b"CONFLICT" in result.stdout

    def fetched(self, remote, commit, url=None):
        """As if that remote's main had been at the commit when it was last fetched."""
        self.git("config", f"remote.{remote}.url", url or "https://github.com/alice/llvm-project")
        self.git("update-ref", f"refs/remotes/{remote}/main", commit)

    def sha(self, commit):
        return self.git("rev-parse", commit).decode().strip()

    def write(self, files):
        """None deletes a file."""
        for path, content in files.items():
            file = self.root / path
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files, message="Change"):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def branch(self, name="work"):
        self.git("switch", "--quiet", "--create", name)
        return self


def numbered(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(1, count + 1))


def with_lines(text, replacements):
    """Each numbered line becomes the given text, which may have any number of lines."""
    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    return "".join(replacements.get(number, line) for number, line in enumerate(lines, 1))
