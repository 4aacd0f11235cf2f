#!/usr/bin/env python3
"""Runs the peers beside the release binary, and prints how many times faster exactpath is.

It builds both sides, and installs the Python peers into target/peers. Every answer of exactpath is
checked. A time of exactpath or textbook is that of the whole process, and the median of its runs.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benches" / "peers"
WORK = ROOT / "target" / "peers"
BINARY = ROOT / "target" / "release" / "exactpath"
TEXTBOOK = WORK / "textbook"
PYTHON = WORK / "venv" / "bin" / "python"
CPSAT_TIMEOUT = 10.0
# The two sides take turns, so that a machine whose speed drifts slows both. The middle ratio is kept.
TEXTBOOK_ROUNDS = 5
# OEIS A007764.
OPEN_12_PATHS = "182413291514248049241470885236"


@dataclass
class Timing:
    seconds_a_case: float
    answers: list[str]


def output_of(*command: str | Path) -> str:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


def time_process(command: list[str | Path], suite: Path, seconds: float = 1.0) -> Timing:
    """Runs `command` on standard input for about `seconds`, and at least three times."""
    times: list[float] = []
    answers = WORK / "answers.txt"
    while len(times) < 3 or sum(times) < seconds:
        with suite.open() as source, answers.open("w") as sink:
            started = time.perf_counter()
            subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL, check=False)
            times.append(time.perf_counter() - started)
    lines = answers.read_text().split()
    return Timing(statistics.median(times) / max(len(lines), 1), lines)


def textbook(rule: str) -> Callable[[Path, int], Timing]:
    return lambda suite, _limit: time_process([TEXTBOOK, rule], suite)


def self_timed(output: str) -> Timing:
    """Reads the `ANSWER SECONDS` lines of a Python peer."""
    rows = [line.split() for line in output.splitlines()]
    seconds = [CPSAT_TIMEOUT if answer == "UNKNOWN" else float(spent) for answer, spent in rows]
    return Timing(statistics.mean(seconds), [answer for answer, _ in rows])


def cpsat(suite: Path, limit: int) -> Timing:
    return self_timed(output_of(PYTHON, PEERS / "cpsat.py", suite, f"--limit={limit}", f"--timeout={CPSAT_TIMEOUT}"))


def graphillion(suite: Path, _limit: int) -> Timing:
    return self_timed(output_of(PYTHON, PEERS / "zdd.py", suite, "--count"))


# The work, its peer, and the ratio aimed at. Work with no peer only has to be decided.
ROWS: dict[str, tuple[str, Callable[[Path, int], Timing] | None, int]] = {
    "judge-x30": ("textbook", textbook("exact"), 5),
    "judge-generated": ("textbook", textbook("exact"), 15),
    "stride8": ("textbook", textbook("stride"), 150),
    "stride8-x10": ("textbook", textbook("stride"), 150),
    "exact8": ("CP-SAT", cpsat, 4000),
    "exact64-edge": ("CP-SAT", cpsat, 1000),
    "exact-mid": ("CP-SAT", cpsat, 200),
    "exact-tight": ("CP-SAT", cpsat, 20),
    "count-12x12": ("Graphillion", graphillion, 60),
    "stride8-edge": ("", None, 0),
    "exact-maze": ("", None, 0),
    "exact-large": ("", None, 0),
    "stride-large": ("", None, 0),
    "slowest-length": ("", None, 0),
    "slowest-stride": ("", None, 0),
}


def prepare(name: str) -> tuple[Path, list[str] | None]:
    """The suite's file, and its answers if they are known."""
    made = WORK / f"{name}.in"
    if name in ("judge-x30", "stride8-x10"):
        once, times = name.split("-x")
        suite, answers = prepare(once)
        made.write_text(suite.read_text().replace("0 0 0\n", "") * int(times) + "0 0 0\n" * (once == "judge"))
        return made, (answers or []) * int(times)
    if name == "judge-generated":
        output_of(BINARY, "generate", "--count=300000", "--size=2-6x2-6", "--seed=1", "--out", made)
        return made, None
    if name == "count-12x12":
        made.write_text("\n".join(["12 12 0", "S" + "." * 11, *["." * 12] * 10, "." * 11 + "D", "0 0 0\n"]))
        return made, [OPEN_12_PATHS]
    suite = ROOT / "suites" / f"{name}.in"
    return suite, suite.with_suffix(".ans").read_text().split()


def build(needs_python: bool) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    subprocess.run(["g++", "-O2", "-o", TEXTBOOK, PEERS / "textbook.cpp"], check=True)
    if needs_python:
        venv.create(WORK / "venv", with_pip=True, symlinks=True)
        output_of(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "ortools", "graphillion")


def readable(seconds: float) -> str:
    scale, unit = next((pair for pair in [(1, "s"), (1e3, "ms"), (1e6, "µs")] if seconds * pair[0] >= 1), (1e9, "ns"))
    return f"{seconds * scale:.3g} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"the rows to run, from: {', '.join(ROWS)} (default: all)")
    parser.add_argument("--limit", type=int, default=100, help="boards that CP-SAT gets from each suite")
    args = parser.parse_args()
    names = args.work or list(ROWS)
    if unknown := set(names) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    build(any(ROWS[name][1] in (cpsat, graphillion) for name in names))

    print("| Work | exactpath, a case | Peer | Peer, a case | Ratio | Target |\n|---|---|---|---|---|---|")
    for name in names:
        peer_name, peer, target = ROWS[name]
        suite, truth = prepare(name)
        question = "count" if peer is graphillion else "solve"
        rounds = [
            (
                time_process([BINARY, question, "--jobs=1", "--time-limit=10s"], suite),
                peer(suite, args.limit) if peer else None,
            )
            for _ in range(TEXTBOOK_ROUNDS if peer_name == "textbook" else 1)
        ]
        if any(ours.answers != (truth or (theirs.answers if theirs else None)) for ours, theirs in rounds):
            sys.exit(f"{name}: exactpath gave a wrong answer, or none")
        rounds.sort(key=lambda pair: pair[1].seconds_a_case / pair[0].seconds_a_case if pair[1] else 0)
        ours, theirs = rounds[len(rounds) // 2]
        columns = ["", "", "all decided", ""]
        if theirs:
            ratio = theirs.seconds_a_case / ours.seconds_a_case
            columns = [peer_name, readable(theirs.seconds_a_case), f"{ratio:,.0f}×", f"{target:,}×"]
        print(f"| {name} | {readable(ours.seconds_a_case)} | {' | '.join(columns)} |", flush=True)


if __name__ == "__main__":
    main()
