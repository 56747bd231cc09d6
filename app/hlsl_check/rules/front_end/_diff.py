"""What the hunks of a change show and remove."""

from collections import defaultdict

from hlsl_check.rules.context import Context


def is_in_sight(context: Context, path: str, first_line: int, last_line: int) -> bool:
    """With a diff alone, the lines between hunks read as empty."""
    if context.change is None or context.source.tree.is_complete:
        return True
    return any(
        hunk.new_start <= first_line and last_line < hunk.new_start + len(hunk.new_lines)
        for hunk in context.change.files[path].hunks
    )


def removals(context: Context, path: str) -> dict[int, str]:
    """Each run of removed lines, by the line at the head that follows it."""
    file = context.change.files.get(path) if context.change else None
    runs = defaultdict(list)
    for hunk in file.hunks if file else ():
        number = hunk.new_start
        for line in hunk.lines:
            if line[0] == "-":
                runs[number].append(line[1:])
            number += line[0] != "-"
    return {number: "\n".join(lines) for number, lines in runs.items()}
