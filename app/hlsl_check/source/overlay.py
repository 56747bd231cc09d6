"""The head of a change as a tree: laid over another tree, or as far as the diff shows it."""

from collections.abc import Collection, Mapping
from posixpath import dirname
from typing import NamedTuple

from hlsl_check.change.fit import Fit, SearchableText, fit_applied, fit_unapplied
from hlsl_check.change.model import Change, FileChange
from hlsl_check.errors import InputError
from hlsl_check.source.tree import MemoryTree, Tree


class OverlayTree(NamedTuple):
    base: Tree
    texts: Mapping[str, str]
    removed: Collection[str]

    @property
    def is_complete(self) -> bool:
        return self.base.is_complete

    def read(self, paths: Collection[str]) -> dict[str, str]:
        kept = [path for path in paths if path not in self.texts and path not in self.removed]
        return self.base.read(kept) | MemoryTree(self.texts).read(paths)

    def files_under(self, folders: Collection[str]) -> list[str]:
        kept = set(self.base.files_under(folders)).difference(self.removed)
        return sorted(kept.union(MemoryTree(self.texts).files_under(folders)))


class DiffTree:
    """Only the lines that the hunks show, each at its own number."""

    is_complete = False

    def __init__(self, change: Change) -> None:
        for file in change.files.values():
            if file.is_padded:
                raise _cut_off(file)
        self._files = {path: file for path, file in change.files.items() if not file.is_deleted}

    def read(self, paths: Collection[str]) -> dict[str, str]:
        return {path: _visible_text(self._files[path]) for path in paths if path in self._files}

    def files_under(self, folders: Collection[str]) -> list[str]:
        return MemoryTree(dict.fromkeys(self._files, "")).files_under(folders)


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
    if misfits := [fit for fit in fits if fit.problem]:
        file, problem = misfits[0].file, misfits[0].problem
        if file.is_padded:
            raise _cut_off(file)
        raise InputError(f"the diff fits the checkout neither applied nor unapplied: {problem}")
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
        -sum(bool(fit.problem) for fit in fits),
        sum(fit.lines_in_place for fit in fits),
        sum(fit.lines_elsewhere for fit in fits),
    )


def _cut_off(file: FileChange) -> InputError:
    return InputError(f"the diff is cut off in {file.path}: its last hunk is too short")
