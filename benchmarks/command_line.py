"""Times the command line beside `danger local`, in a full-size checkout, and at ten times the size.

    python -m benchmarks.command_line LLVM_CHECKOUT

It works on a copy of the checkout's HLSL parts, and installs Danger from npm. It needs GNU time.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks import checkouts

DANGER = "danger@14.3.0"


@dataclass(frozen=True)
class Job:
    folder: Path
    command: tuple
    # Proves that the run did its work.
    expected: str


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def ours(folder, *arguments, expected="12 of 12"):
    return Job(folder, (Path(sys.executable).with_name("hlsl-check"), *arguments), expected)


def install_danger(scratch, folder):
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, DANGER], check=True)
    dangerfile = scratch / "dangerfile.js"
    dangerfile.write_bytes(Path(__file__).with_name("dangerfile.js").read_bytes())
    program = scratch / "node_modules/.bin/danger"
    return Job(folder, (program, "local", "--base", "main", "--dangerfile", dangerfile), "12 of 12")


def run_once(job):
    with tempfile.NamedTemporaryFile("r") as memory:
        # A child's peak memory counts that of the process that started it, so a small one does.
        command = ["time", "--quiet", "--format=%M", f"--output={memory.name}", *job.command]
        started = time.perf_counter()
        result = subprocess.run(command, cwd=job.folder, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        if job.expected not in result.stdout:
            sys.exit(f"{job.command} did not print {job.expected}:\n{result.stdout}{result.stderr}")
        return Cost(seconds, int(memory.read()) / 1024)


def measure(jobs, rounds):
    """Medians. The jobs take turns, so that a busy moment hits them all, after one warm-up."""
    runs = [{name: run_once(job) for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Cost(
            statistics.median(run[name].seconds for run in runs),
            statistics.median(run[name].megabytes for run in runs),
        )
        for name in jobs
    }


def compare(costs, name, beside, goal=None):
    cost, other = costs[name], costs[beside]
    ratio = cost.seconds / other.seconds
    verdict = f"  goal {goal}x: {'met' if ratio <= goal else 'MISSED'}" if goal else ""
    print(
        f"{name:<30}{cost.seconds:6.3f} s {cost.megabytes:4.0f} MB  "
        f"{ratio:5.2f}x time, {cost.megabytes / other.megabytes:4.2f}x memory of {beside}{verdict}",
        flush=True,
    )


def beside_danger(scratch, danger, parts, rounds):
    diff = scratch / "change.diff"
    diff.write_bytes(parts.git("diff", "main"))
    jobs = {
        "danger": danger,
        "review": ours(parts.root, "review"),
        "review DIFF": ours(parts.root, "review", diff),
        "status": ours(parts.root, "status"),
        "audit": ours(parts.root, "audit"),
        "guide": ours(parts.root, "guide", "InstanceIndex", expected="DXILOp<142"),
    }
    costs = measure(jobs, rounds)
    for name, goal in zip(jobs, (None, 0.5, 0.5, 1, None, None), strict=True):
        compare(costs, name, "danger", goal)


def other_change_beside_danger(danger, other, label, rounds):
    name = f"review, {label}"
    jobs = {
        "danger": Job(other.root, danger.command, " of 12"),
        name: ours(other.root, "review"),
    }
    compare(measure(jobs, rounds), name, "danger", 0.5)


def beside_parts(parts, other, label, commands, goal, rounds):
    for command in commands:
        name = f"{command}, {label}"
        jobs = {
            command: ours(parts.root, command),
            name: ours(other.root, command, expected=" of 12"),
        }
        compare(measure(jobs, rounds), name, command, goal)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("llvm", type=Path, metavar="LLVM_CHECKOUT")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    rounds = arguments.rounds
    base, head = checkouts.base_and_head(arguments.llvm)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # An installed package has its bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
        parts = checkouts.with_change(scratch / "parts", base, head)
        summary = parts.git("diff", "--shortstat", "main").decode().strip()
        print(f"{len(head):,} files; {summary}; {os.cpu_count()} cores; {rounds} rounds")
        danger = install_danger(scratch, parts.root)
        beside_danger(scratch, danger, parts, rounds)
        for label, vary in (
            ("adding dot", checkouts.adding_a_much_used_function),
            ("also dropping Sin", checkouts.also_breaking_another),
        ):
            other = checkouts.with_change(scratch / label, *vary(base, head))
            other_change_beside_danger(danger, other, label, rounds)
        for label, grow, commands, goal in (
            ("full checkout", checkouts.padded_to_full_size, ("review", "status"), 1.5),
            ("10x test files", checkouts.with_more_tests, ("review", "status", "audit"), 10),
            ("10x diff", checkouts.with_larger_change, ("review",), 10),
            ("10x functions", checkouts.with_more_functions, ("review", "status", "audit"), 10),
        ):
            other = checkouts.with_change(scratch / label, *grow(base, head))
            beside_parts(parts, other, label, commands, goal, rounds)


if __name__ == "__main__":
    main()
