"""Prints what the Python package costs beside the binary, on the same cases and threads."""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import exactpath as ep

TURNS = 5
MANY = 1_000_000
JUDGE_BOARDS = 100_000


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def print_many(binary: Path, folder: Path, clock: Callable[[], float], jobs: int) -> None:
    suite, results = folder / "many.in", folder / "many.jsonl"
    run(binary, "generate", f"--count={MANY}", "--size=8x8", "--seed=1", "--out", suite)
    cases, turns = ep.read(suite), []
    for _ in range(TURNS):
        results.unlink(missing_ok=True)
        started = clock()
        run(binary, "solve", suite, "--output=jsonl", f"--jobs={jobs}", "--out", results)
        between = clock()
        records = ep.solve_many(cases, jobs=jobs)
        turns.append((clock() - between, between - started))
        verdicts = [record["verdict"] for record in records]
        del records
    with results.open() as lines:
        if verdicts != [json.loads(line)["verdict"] for line in lines]:
            raise SystemExit("solve_many and the binary disagree")
    ours, theirs = sorted(turns, key=lambda turn: turn[0] / turn[1])[TURNS // 2]
    print(f"| `solve_many`, a million 8×8, jobs={jobs} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f}× |")


def print_one(binary: Path, folder: Path, clock: Callable[[], float]) -> None:
    """The binary's side is the time inside `Solver::solve`, as its statistics sum it."""
    suite, stats = folder / "judge.in", folder / "stats.json"
    run(binary, "generate", f"--count={JUDGE_BOARDS}", "--size=2-6x2-6", "--seed=1", "--out", suite)
    cases = [(str(case.board).split(), case.length) for case in ep.read(suite)]
    ours, theirs = [], []
    for _ in range(TURNS):
        run(binary, "solve", suite, "--path", "--jobs=1", "--out", folder / "judge.out", "--stats", stats)
        totals = json.loads(stats.read_text())
        theirs.append(totals["micros"] / len(cases))
        started = clock()
        yes = sum(ep.solve(rows, length=length).verdict == "yes" for rows, length in cases)
        ours.append((clock() - started) * 1e6 / len(cases))
        if yes != totals["yes"]:
            raise SystemExit("solve and the binary disagree")
    mine, other = statistics.median(ours), statistics.median(theirs)
    print(f"| `solve`, a judge board as rows | {mine:.2f} µs | {other:.2f} µs | +{mine - other:.2f} µs |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--cpu", action="store_true", help="use CPU time, as on a loaded machine")
    args = parser.parse_args()
    clock = cpu_seconds if args.cpu else time.perf_counter
    print("\n| Work | Python | Rust | Cost |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for jobs in sorted({1, os.cpu_count() or 1}):
            print_many(args.binary, Path(folder), clock, jobs)
        print_one(args.binary, Path(folder), clock)


if __name__ == "__main__":
    main()
