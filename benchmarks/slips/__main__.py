"""Makes ordinary slips in the finished functions of real trees, and counts those that we catch.

    python -m benchmarks.slips LLVM_CHECKOUT...

A slip is caught if it draws a new error or warning that names its function, lies in its file, and
has a word for its cause. The seed picks the variant of each slip, and whether it arrives with the
whole function or as a later edit.
"""

import argparse
from itertools import groupby
from pathlib import Path
from random import Random

from benchmarks.slips.generate import KINDS, generate
from benchmarks.slips.score import diff_of, outcomes_of
from tests.support.llvm import files_of

SHOWN_DIFF_LINES = 24


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.slips",
        description=__doc__.partition("\n")[0],
        epilog="kinds: " + ", ".join(kind for _, kind in KINDS),
    )
    links, kinds = (list(dict.fromkeys(names)) for names in zip(*KINDS, strict=True))
    parser.add_argument("checkouts", type=Path, nargs="+", metavar="LLVM_CHECKOUT")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--link", action="append", choices=links)
    parser.add_argument("--kind", action="append", choices=kinds, metavar="KIND")
    parser.add_argument("--function", action="append", metavar="NAME")
    parser.add_argument("--sample", type=int, metavar="N", help="review only N slips of each tree")
    parser.add_argument(
        "--misses", action="store_true", help="list the misses, and those that draw many comments"
    )
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes to use")
    arguments = parser.parse_args()
    for checkout in arguments.checkouts:
        if not (checkout / "clang/lib/Headers/hlsl").is_dir():
            parser.error(f"{checkout} has no HLSL headers, so it is no checkout of LLVM")
    if arguments.jobs < 1 or (arguments.sample is not None and arguments.sample < 1):
        parser.error("--jobs and --sample take a number above 0")
    return arguments


def chosen_slips(checkout, arguments):
    kinds = [
        (link, kind)
        for link, kind in KINDS
        if link in (arguments.link or [link]) and kind in (arguments.kind or [kind])
    ]
    slips = generate(files_of(checkout), arguments.seed, kinds, arguments.function)
    if arguments.sample and arguments.sample < len(slips):
        indices = Random(arguments.seed).sample(range(len(slips)), arguments.sample)
        return [slips[index] for index in sorted(indices)]
    return slips


def print_outcome(title, outcome, files):
    slip = outcome.slip
    arrival = "with the function" if outcome.is_first_draft else "as an edit"
    print(f"{title}: {slip.link} {slip.kind} in {slip.function}, {arrival}")
    print(f"  cause words: {', '.join(slip.words)}")
    diff = diff_of(files, slip)
    for line in diff[:SHOWN_DIFF_LINES]:
        print(f"    {line}")
    if len(diff) > SHOWN_DIFF_LINES:
        print(f"    ({len(diff) - SHOWN_DIFF_LINES} more lines)")
    for each in outcome.new_findings:
        names = ", ".join(each.functions)
        print(f"  {each.severity} {each.rule} {each.path}:{each.line} [{names}]: {each.message}")
    print()


def print_row(link, kind, outcomes):
    made, caught = len(outcomes), sum(each.is_caught for each in outcomes)
    noisy = sum(len(each.new_findings) > 1 for each in outcomes)
    share = f"{caught / made:.1%}" if made else "-"
    print(f"| {link} | {kind} | {made} | {caught} | {share} | {noisy} |")


def print_table(outcomes):
    print("| Link | Kind | Made | Caught | Share | More than one comment |")
    print("|---|---|---:|---:|---:|---:|")
    for link, keys in groupby(KINDS, key=lambda key: key[0]):
        of_link = [each for each in outcomes if each.slip.link == link]
        for _, kind in keys:
            if of_kind := [each for each in of_link if each.slip.kind == kind]:
                print_row(link, f"`{kind}`", of_kind)
        if of_link:
            print_row(f"**{link}**", "all", of_link)
    print_row("**All**", "all", outcomes)


def main():
    arguments = parse_arguments()
    for checkout in arguments.checkouts:
        outcomes = outcomes_of(checkout, chosen_slips(checkout, arguments), arguments.jobs)
        print(f"## {checkout}, seed {arguments.seed}\n")
        for outcome in outcomes if arguments.misses else ():
            if not outcome.is_caught:
                print_outcome("Missed", outcome, files_of(checkout))
            elif len(outcome.new_findings) > 1:
                print_outcome("More than one comment", outcome, files_of(checkout))
        print_table(outcomes)
        print(flush=True)


if __name__ == "__main__":
    main()
