"""Replays each function of real checkouts as a pull request, and lists what all the rules say.

    python -m benchmarks.findings LLVM_CHECKOUT...

The base of each is the checkout without the function. Merged code should draw only real defects,
so read every error and warning against the source and DXC.
"""

import argparse
from collections import Counter
from pathlib import Path

from hlsl_check.model import Severity
from hlsl_check.rules import all_rules
from tests.support.rules import replay


def print_table(counts):
    print(f"| Rule | {' | '.join(f'{each.title()}s' for each in Severity)} |")
    print("|---|" + "---:|" * len(Severity))
    for rule in all_rules():
        print(f"| `{rule}` | {' | '.join(str(counts[rule, each]) for each in Severity)} |")
    totals = (sum(counts[rule, each] for rule in all_rules()) for each in Severity)
    print(f"| All | {' | '.join(map(str, totals))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkouts", type=Path, nargs="+", metavar="LLVM_CHECKOUT")
    parser.add_argument("--nits", action="store_true", help="list the nits too")
    arguments = parser.parse_args()
    for checkout in arguments.checkouts:
        if not (checkout / "clang/lib/Headers/hlsl").is_dir():
            parser.error(f"{checkout} has no HLSL headers, so it is no checkout of LLVM")
    counts = Counter()
    for checkout in arguments.checkouts:
        replayed = replay(checkout)
        print(f"{checkout}: {len(replayed)} functions")
        for function, found in replayed.items():
            for each in found:
                counts[each.rule, each.severity] += 1
                if arguments.nits or each.severity is not Severity.NIT:
                    place = f"{each.path}:{each.line}"
                    print(f"  {function}: {each.severity} {each.rule} {place}: {each.message}")
        print(flush=True)
    print_table(counts)


if __name__ == "__main__":
    main()
