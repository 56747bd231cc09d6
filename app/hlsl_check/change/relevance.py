"""Whether a change can concern HLSL at all, which is told before any file is read."""

import re

from hlsl_check.change.model import Change, FileChange
from hlsl_check.source.layout import layout
from hlsl_check.source.lit_features import has_lit_condition

_HLSL_SIGN = re.compile(r"hlsl|directx|dxil|spv[_.]|__builtin_spirv|\bGL::", re.IGNORECASE)
# What HLSL shares with other languages, and so can lose to a change that never mentions it.
_SHARED_LINK = re.compile(r"__builtin_elementwise_|\bG_[A-Z]|@llvm\.")


def relevant_paths() -> tuple[str, ...]:
    """The files and folders that a review could read."""
    return layout().all_paths


def is_relevant_path(path: str) -> bool:
    return layout().covers(path)


def is_relevant_file(file: FileChange) -> bool:
    """On either side, as a change may move it away."""
    return is_relevant_path(file.path) or is_relevant_path(file.old_path or "")


def mentions_hlsl(text: str) -> bool:
    return bool(_HLSL_SIGN.search(text))


def may_concern_hlsl(change: Change) -> bool:
    """From the diff alone. False means that there is nothing to say, so no tree is needed."""
    files = list(filter(is_relevant_file, change.files.values()))
    if files and mentions_hlsl(change.title):
        return True
    return any(map(_file_may_concern_hlsl, files))


def _file_may_concern_hlsl(file: FileChange) -> bool:
    texts = (file.path, file.old_path or "", file.added_text, file.removed_text)
    if any(map(mentions_hlsl, texts)):
        return True
    if file.old_path is None:
        return False
    # Any helper of the selector may be one that a function needs.
    is_selector = file.path in layout().places["spv-selector"].paths
    may_break = _SHARED_LINK.search(file.removed_text) or has_lit_condition(file.added_text)
    return is_selector or bool(may_break)
