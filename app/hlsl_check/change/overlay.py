"""The two sides of a change as trees: laid over another tree, or as far as the diff shows them."""

from collections.abc import Collection, Mapping
from posixpath import dirname
from typing import NamedTuple

from hlsl_check.change.fit import Fit, SearchableText, fit_applied, fit_unapplied
from hlsl_check.change.hunks import split_lines
from hlsl_check.change.model import Change, FileChange
from hlsl_check.errors import InputError
from hlsl_check.source.tree import ALL_LINES, MemoryTree, PartialTree, Tree


class OverlayTree(NamedTuple):
    base: Tree
    texts: Mapping[str, str]
    removed: Collection[str]

    def read(self, paths: Collection[str]) -> dict[str, str]:
        kept = [path for path in paths if path not in self.texts and path not in self.removed]
        return self.base.read(kept) | MemoryTree(self.texts).read(paths)

    def files_under(self, folders: Collection[str]) -> list[str]:
        kept = set(self.base.files_under(folders)).difference(self.removed)
        return sorted(kept.union(MemoryTree(self.texts).files_under(folders)))


class RevertedTree:
    """The base of a change. The hunks hold all that the head lacks, so nothing more is fetched."""

    def __init__(self, change: Change, head: Tree) -> None:
        self._head = head
        self._by_old_path = change.by_old_path
        self._new_paths = change.files.keys() - change.by_old_path.keys()

    def read(self, paths: Collection[str]) -> dict[str, str]:
        changed = {path: self._by_old_path[path] for path in paths if path in self._by_old_path}
        kept = [path for path in paths if path not in changed and path not in self._new_paths]
        heads = self._head.read([*kept, *(file.path for file in changed.values())])
        texts = {path: heads[path] for path in kept if path in heads}
        for path, file in changed.items():
            if file.is_deleted or file.path in heads:
                texts[path] = _reverted(file, "" if file.is_deleted else heads[file.path])
        return texts

    def files_under(self, folders: Collection[str]) -> list[str]:
        kept = set(self._head.files_under(folders)) - self._new_paths
        old = MemoryTree(dict.fromkeys(self._by_old_path, "")).files_under(folders)
        return sorted(kept.union(old))


def tree_before(change: Change, head: Tree) -> Tree:
    base = RevertedTree(change, head)
    if not isinstance(head, PartialTree):
        return base
    shown = {
        file.old_path: [ALL_LINES] if file.is_deleted else [hunk.old_range for hunk in file.hunks]
        for file in change.files.values()
        if file.old_path
    }
    return PartialTree(base.read(shown), shown)


def tree_of_diff(change: Change) -> PartialTree:
    """Only the lines that the hunks show, each at its own number."""
    for file in change.files.values():
        if file.is_padded:
            raise _cut_off(file)
    files = {path: file for path, file in change.files.items() if not file.is_deleted}
    shown = {
        path: [hunk.new_range for hunk in file.hunks] if file.old_path else [ALL_LINES]
        for path, file in files.items()
    }
    return PartialTree({path: _visible_text(file) for path, file in files.items()}, shown)


def _reverted(file: FileChange, head_text: str) -> str:
    head = split_lines(head_text)
    lines: list[str] = []
    kept_from = 0
    for hunk in file.hunks:
        lines += head[kept_from : hunk.new_start - 1]
        kept_from = hunk.new_start - 1
        for line in hunk.lines:
            if line[0] == "-":
                lines.append(line[1:])
            elif line[0] == " ":
                # The diff's copy of a context line may have been trimmed or re-encoded.
                lines += head[kept_from : kept_from + 1]
            kept_from += line[0] != "-"
    return "\n".join([*lines, *head[kept_from:], ""]).removeprefix("\ufeff")


def _visible_text(file: FileChange) -> str:
    pieces = []
    number = 1
    for hunk in file.hunks:
        lines = hunk.new_lines
        pieces += ["\n" * (hunk.new_start - number), *(f"{line}\n" for line in lines)]
        number = hunk.new_start + len(lines)
    text = "".join(pieces).removeprefix("\ufeff")
    return text.removesuffix("\n") if file.lacks_final_newline else text


def lay_over(change: Change, tree: Tree) -> tuple[Change, Tree]:
    """The head, and the change numbered as in it. If `tree` holds the change, it is the head."""
    files, contents = _files_within(change, tree)
    texts = {path: SearchableText(text) for path, text in contents.items()}
    vacated = {file.old_path for file in files if file.old_path and not file.is_copy}
    removed = vacated - {file.path for file in files if not file.is_deleted}
    applied = [fit_applied(file, texts, removed) for file in files]
    unapplied = [fit_unapplied(file, texts, vacated) for file in files]
    fits = max(applied, unapplied, key=_quality)
    if misfits := [fit for fit in fits if fit.misfit]:
        file, misfit = misfits[0].file, misfits[0].misfit
        if file.is_padded:
            raise _cut_off(file)
        raise InputError(f"the diff fits the checkout neither applied nor unapplied: {misfit}")
    placed = {**change.files, **{fit.file.path: fit.file for fit in fits}}
    change = Change(placed, change.title, change.body)
    if fits is applied:
        return change, tree
    heads = {fit.file.path: fit.head_text for fit in fits if not fit.file.is_deleted}
    return change, OverlayTree(tree, heads, removed)


def _files_within(change: Change, tree: Tree) -> tuple[list[FileChange], dict[str, str]]:
    """Leaves out changes to the parts of LLVM that a sparse checkout lacks."""
    files = list(change.files.values())
    texts = tree.read({path for file in files for path in (file.path, file.old_path) if path})
    if not texts:
        return files, texts
    absent = {
        file.path: dirname(file.path)
        for file in files
        if file.old_path and file.old_path not in texts and file.path not in texts
    }
    # Beside other files, an absent one is a misfit. A folder with none was never checked out.
    checked_out = set(map(dirname, tree.files_under(set(absent.values()))))
    left_out = {path for path, folder in absent.items() if folder not in checked_out}
    return [file for file in files if file.path not in left_out], texts


def _quality(fits: list[Fit]) -> tuple[int, int, int]:
    """Hunks with little context can fit both ways; then the one that matches more is right."""
    return (
        -sum(bool(fit.misfit) for fit in fits),
        sum(fit.lines_in_place for fit in fits),
        sum(fit.lines_elsewhere for fit in fits),
    )


def _cut_off(file: FileChange) -> InputError:
    return InputError(f"the diff is cut off in {file.path}: its last hunk is too short")
