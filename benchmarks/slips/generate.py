"""Makes one slip of each kind in each function where it applies."""

from random import Random

from benchmarks.slips import buildbots, codegen, sema, spirv, tablegen, tests, wiring
from benchmarks.slips.function import Tree
from benchmarks.slips.model import Slip

# By link and name, each gives the variants of one kind of slip in a function.
KINDS = {
    (module.__name__.rpartition(".")[2], kind.__name__.replace("_", "-")): kind
    for module in (wiring, sema, codegen, tablegen, spirv, tests, buildbots)
    for kind in module.KINDS
}


def generate(files, seed, kinds=KINDS, names=()):
    """A slip depends only on the seed, its kind and its function, not on what else is asked for."""
    slips = []
    for function in Tree(files).functions:
        if names and function.name not in names:
            continue
        for link, kind in kinds:
            variants = [each for each in KINDS[link, kind](function) if each.edits]
            if not variants:
                continue
            random = Random(f"{seed} {kind} {function.name}")
            edits, words = random.choice(variants)
            # Every finding on the function has its name, so that says nothing of the cause.
            telling = sorted({word for word in words if word.lower() != function.name.lower()})
            is_first_draft = random.random() < 0.5
            slips.append(
                Slip(link, kind, function.name, tuple(edits), tuple(telling), is_first_draft)
            )
    return slips
