"""Takes links out of source text as a person would, leaving valid source."""

import re
from collections import defaultdict

LABEL_LINE = re.compile(r"\s*case [\w:]+:\s*(\{)?\s*(//.*)?")


def without_sites(files, sites):
    by_path = defaultdict(set)
    for site in sites:
        by_path[site.path].add(site)
    edited = {path: _cut(files[path], in_file) for path, in_file in by_path.items()}
    return {**files, **edited}


def _cut(text, sites):
    # Lines become None, so that the numbers of the others hold.
    lines = text.split("\n")
    selectors = []
    for site in sorted(sites, key=lambda site: site.line):
        line = lines[site.line - 1]
        if line is None:
            continue
        if site.path.endswith("DXIL.td") and site.symbol.startswith("int_"):
            selectors.append(site.symbol)
        elif line.lstrip().startswith("case "):
            _cut_case(lines, site)
        elif site.path.endswith("SPIRVBuiltins.td"):
            end = next(at for at in range(site.line - 1, len(lines)) if ";" in lines[at])
            _erase(lines, site.line - 1, end + 1)
        elif "buildIntrinsic" in line or "getIntrinsicID() ==" in line:
            lines[site.line - 1] = line.replace(f"Intrinsic::{site.symbol}", "ID")
        else:
            _cut_block(lines, site)
    text = "\n".join(line for line in lines if line is not None)
    for symbol in selectors:
        text = re.sub(rf"\s*IntrinSelect<\s*{symbol}\b(?:[^<>]|<[^<>]*>)*>,?", "", text)
        text = re.sub(rf"  let LLVMIntrinsic = {symbol};\n", "", text)
    return text


def _cut_block(lines, site):
    start = site.first_line - 1
    while start and (lines[start - 1] or "").startswith("//"):
        start -= 1
    is_paragraph = not lines[start - 1] and lines[site.last_line : site.last_line + 1] == [""]
    _erase(lines, start, site.last_line + (is_paragraph and site.last_line + 1 < len(lines)))


def _cut_case(lines, site):
    at = site.line - 1
    before, after = (
        _neighbour(lines, range(at - 1, -1, -1)),
        _neighbour(lines, range(at + 1, len(lines))),
    )
    label = LABEL_LINE.fullmatch(lines[at])
    previous = LABEL_LINE.fullmatch(lines[before])
    if previous and not previous[1]:
        if label and label[1]:
            lines[before] += " {"
        lines[at] = None
    elif label and not label[1] and LABEL_LINE.fullmatch(lines[after]):
        lines[at] = None
    else:
        _erase(lines, at, site.last_line)


def _neighbour(lines, indices):
    return next(at for at in indices if lines[at] and not lines[at].lstrip().startswith("//"))


def _erase(lines, start, end):
    lines[start:end] = [None] * (end - start)
