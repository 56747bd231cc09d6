"""What the hunks of a change remove."""

from collections import defaultdict

from hlsl_check.rules.context import Context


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
