#!/usr/bin/env python3
"""Times free ends, loops and sampling against a question with fixed ends, and prints how many times longer they take.

Both sides are the release binary on one thread. Small suites are repeated, so that starting the process does not count.
"""

import argparse
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass

from peers import MOST_TURNS, OPEN_PATHS, WORK, Suite, ours, output_of, readable, time_process

# OEIS A003763 and A096969.
TOURS_12 = "1076226888605605706"
FILLS_10 = "1460089659025264"
# From version 0.1.0, which counts by another method.
FILLS_13_ACROSS = "17337631013706758184626"
FILLS_10_ALONG = "1013346943033"
LEVELS = 200


@dataclass
class Side:
    suite: Callable[[], Suite]
    arguments: str
    # The words printed for each case.
    words: int = 1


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


def fill(suite: Callable[[], Suite]) -> tuple[Side, Side, int]:
    return Side(suite, "solve --length=all --target=any"), Side(suite, "solve --length=all"), 10


CORNERS = "--start=0,0 --target=-1,-1"
# The work, what it is held against, and the most times longer that it may take.
ROWS = {
    "loops-12x12": (
        Side(open_boards(12, TOURS_12, 5), "count --loop --length=all"),
        Side(open_boards(13, FILLS_13_ACROSS, 5), f"count {CORNERS} --length=168"),
        2,
    ),
    "free-ends-10x10": (
        Side(open_boards(10, FILLS_10, 20), "count --start=any --target=any --length=all"),
        Side(open_boards(10, FILLS_10_ALONG, 20), "count --start=0,0 --target=-1,0 --length=all"),
        100,
    ),
    "fill-20x20": fill(levels("any", "--walls=0-40")),
    "fill-20x20-unique": fill(levels("unique", "--walls=20-40 --one-path")),
    "samples-12x12": (
        Side(open_boards(12, None), f"paths {CORNERS} --sample=1000 --seed=1", words=2000),
        Side(open_boards(12, OPEN_PATHS[12], 5), f"count {CORNERS}"),
        100,
    ),
}


def seconds_a_case(side: Side, suite: Suite) -> float:
    jobs = [] if side.arguments.startswith("paths") else ["--jobs=1"]
    timing = time_process([ours(), *side.arguments.split(), *jobs], suite.file)
    if timing.answers != suite.answers if suite.answers else len(timing.answers) != side.words:
        sys.exit(f"{side.arguments}: exactpath gave a wrong answer, or none")
    return timing.seconds_a_case * side.words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"the rows to run, from: {', '.join(ROWS)} (default: all)")
    names = parser.parse_args().work or ROWS
    if unknown := set(names) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    WORK.mkdir(parents=True, exist_ok=True)
    print("| Work | A case takes | With fixed ends | Times as long | At most |\n|---|---|---|---|---|")
    for name in names:
        *sides, most = ROWS[name]
        prepared = [(side, side.suite()) for side in sides]
        turns = [[seconds_a_case(*pair) for pair in prepared] for _ in range(MOST_TURNS)]
        ratios = [work / fixed for work, fixed in turns]
        work, fixed = turns[ratios.index(statistics.median_low(ratios))]
        print(f"| {name} | {readable(work)} | {readable(fixed)} | {work / fixed:.2f} | {most} |", flush=True)


if __name__ == "__main__":
    main()
