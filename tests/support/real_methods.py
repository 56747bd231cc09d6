"""The base of a change that adds methods, made by taking them out of a tree."""

import re

from hlsl_check.analysis import Analysis
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.links import getter_sites, own_sites
from hlsl_check.trace.subject import Subject
from tests.support.llvm import without_method
from tests.support.surgery import without_sites


def without_methods(files, pattern):
    """The base of a PR that adds the methods whose names match. What others need stays."""
    analysis = Analysis(MemoryTree(files))
    chains = [analysis.chain(Subject.named(name)) for name in analysis.source.methods.overloads]
    gone = [chain for chain in chains if re.fullmatch(pattern, chain.name)]
    kept = [chain for chain in chains if chain not in gone]

    def sites_of(some):
        return {site for chain in some for site in (*own_sites(chain), *getter_sites(chain))}

    def tests_of(some):
        return {link.site.path for chain in some for link in analysis.test_links(chain.subject)}

    def builders_of(some):
        return {site.symbol for chain in some for site in chain.front_end.overloads[0].path}

    for chain in gone:
        files = without_method(files, chain)
    table = analysis.source.methods
    sites = {site for site in sites_of(gone) - sites_of(kept) if "TypeDeclBuilder" not in site.path}
    sites = {site for site in sites if site.path != table.files[0].path}
    for name in builders_of(gone) - builders_of(kept):
        if site := table.files[1].site_of_function(name):
            # The result's type may stand on the line above.
            has_type = "&" in table.files[1].lines[site.first_line - 1].partition("::")[0]
            sites.add(site if has_type else site._replace(first_line=site.first_line - 1))
    files = without_sites(files, sites)
    calls = "|".join({chain.subject.name for chain in gone if chain.subject.name.isidentifier()})
    for path in tests_of(gone) & tests_of(kept):
        if path.endswith(".hlsl"):
            lines = files[path].split("\n")
            files[path] = "\n".join(line for line in lines if not re.search(calls, line))
    own_tests = tests_of(gone) - tests_of(kept)
    return {path: text for path, text in files.items() if path not in own_tests}
