#!/usr/bin/env python3
"""Times free ends, loops, counts and sampling against a plainer way, and prints how many times as long they take.

Each side has one thread. Small suites are repeated, so that starting the process does not count.
"""

import argparse
import json
import math
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from peers import MOST_TURNS, OPEN_PATHS, PEERS, ROOT, WORK, Suite, ours, output_of, readable, time_process

# OEIS A003763 and A096969.
TOURS_12 = "1076226888605605706"
FILLS_10 = "1460089659025264"
# From version 0.1.0, which counts by another method.
FILLS_13_ACROSS = "17337631013706758184626"
FILLS_10_ALONG = "1013346943033"
LEVELS = 200
# OEIS A001411, and the logarithm of a term of A007764.
WALKS_20 = "897697164"
OPEN_PATHS_27_LOG10 = 163 + math.log10(1.7370)


@dataclass
class Side:
    suite: Callable[[], Suite]
    arguments: str
    # The words printed for each case.
    words: int = 1
    # A C++ program in peers/ that takes the arguments, in place of exactpath.
    peer: str | None = None


def open_boards(side: int, answer: str | None, times: int = 1) -> Callable[[], Suite]:
    def write() -> Suite:
        file = WORK / f"unmarked-{side}-x{times}.in"
        file.write_text((("." * side + "\n") * side + "\n") * times)
        return Suite(file, None if answer is None else [answer] * times)

    return write


def levels(name: str, flags: str) -> Callable[[], Suite]:
    """One-line fill levels with both ends marked, so that each is solvable with its end given or free."""

    def write() -> Suite:
        file = WORK / f"levels-{name}.in"
        if not file.exists():
            request = f"generate --length=all --size=20x20 --count={LEVELS} --seed=1 --format=grid {flags}"
            output_of(ours(), *request.split(), "--out", file)
        return Suite(file, ["YES"] * LEVELS)

    return write


def fill(suite: Callable[[], Suite]) -> tuple[Side, Side]:
    return Side(suite, "solve --length=all --target=any"), Side(suite, "solve --length=all")


def free_pattern() -> Suite:
    return Suite(ROOT / "suites" / "slow-free-pattern.txt", ["17979"])


FREE_PATTERN = "count --target=any --strides=3,4,5 --length=36"
SHORT_PATTERN = "count --start=20,20 --target=19,21 --strides=1,1,2 --length=20"
CORNERS = "--start=0,0 --target=-1,-1"
# The work, and what it is held against.
ROWS = {
    "loops-12x12": (
        Side(open_boards(12, TOURS_12, 5), "count --loop --length=all"),
        Side(open_boards(13, FILLS_13_ACROSS, 5), f"count {CORNERS} --length=168"),
    ),
    "free-ends-10x10": (
        Side(open_boards(10, FILLS_10, 20), "count --start=any --target=any --length=all"),
        Side(open_boards(10, FILLS_10_ALONG, 20), "count --start=0,0 --target=-1,0 --length=all"),
    ),
    "fill-20x20": fill(levels("any", "--walls=0-40")),
    "fill-20x20-unique": fill(levels("unique", "--walls=20-40 --one-path")),
    "samples-12x12": (
        Side(open_boards(12, None), f"paths {CORNERS} --sample=1000 --seed=1", words=2000),
        Side(open_boards(12, OPEN_PATHS[12], 5), f"count {CORNERS}"),
    ),
    "samples-14x14": (
        Side(open_boards(14, None), f"paths {CORNERS} --sample=1000 --seed=1", words=2000),
        Side(open_boards(14, OPEN_PATHS[14]), f"count {CORNERS}"),
    ),
    "by-length-12x12": (
        Side(open_boards(12, None), f"count {CORNERS} --by-length", words=61),
        Side(open_boards(12, OPEN_PATHS[12], 5), f"count {CORNERS}"),
    ),
    "walks-20": (
        Side(open_boards(41, WALKS_20), "count --start=20,20 --target=any --length=20"),
        Side(open_boards(41, WALKS_20), "20", peer="walks"),
    ),
    "free-ends-3000x3000": (
        Side(open_boards(3000, "YES"), "solve --start=any --target=any --length=5998"),
        Side(open_boards(3000, "YES"), f"solve {CORNERS} --length=5998"),
    ),
    "free-pattern": (Side(free_pattern, FREE_PATTERN), Side(free_pattern, f"{FREE_PATTERN} --config=none")),
    "short-pattern": (
        Side(open_boards(40, "22188"), SHORT_PATTERN),
        Side(open_boards(40, "22188"), f"{SHORT_PATTERN} --config=textbook"),
    ),
}
ESTIMATE = "estimate-27x27"


def command(side: Side) -> list[str | Path]:
    if side.peer is None:
        return [ours(), *side.arguments.split(), *([] if side.arguments.startswith("paths") else ["--jobs=1"])]
    if not (WORK / side.peer).exists():
        output_of("g++", "-O2", "-o", WORK / side.peer, PEERS / f"{side.peer}.cpp")
    return [WORK / side.peer, *side.arguments.split()]


def report_estimate() -> None:
    flags = f"count {CORNERS} --estimate --jobs=1 --output=jsonl"
    record = json.loads(output_of(ours(), *flags.split(), open_boards(27, None)().file))
    off = 10 ** (record["estimate_log10"] - OPEN_PATHS_27_LOG10) - 1
    print(f"\n{ESTIMATE}: a standard error of {record['relative_error']:.1%}, and {off:+.1%} off")


def seconds_a_case(side: Side, suite: Suite) -> float:
    timing = time_process(command(side), suite.file)
    if timing.answers != suite.answers if suite.answers else len(timing.answers) != side.words:
        sys.exit(f"{side.arguments}: exactpath gave a wrong answer, or none")
    return timing.seconds_a_case * side.words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    known = [*ROWS, ESTIMATE]
    parser.add_argument("work", nargs="*", help=f"the rows to run, from: {', '.join(known)} (default: all)")
    names = parser.parse_args().work or known
    if unknown := set(names) - set(known):
        parser.error(f"no such row: {', '.join(unknown)}")
    WORK.mkdir(parents=True, exist_ok=True)
    print("| Work | A case takes | The plainer way | Times as long |\n|---|---|---|---|")
    for name in filter(ROWS.__contains__, names):
        prepared = [(side, side.suite()) for side in ROWS[name]]
        turns = [[seconds_a_case(*pair) for pair in prepared] for _ in range(MOST_TURNS)]
        ratios = [work / fixed for work, fixed in turns]
        work, fixed = turns[ratios.index(statistics.median_low(ratios))]
        print(f"| {name} | {readable(work)} | {readable(fixed)} | {work / fixed:.3g} |", flush=True)
    if ESTIMATE in names:
        report_estimate()


if __name__ == "__main__":
    main()
