#!/usr/bin/env python3
"""Runs the peers beside the release binary, and prints how many times faster exactpath is.

It builds every side, and installs the Python peers into target/peers. Every answer of exactpath is checked.
A time of a program is that of its whole process, and the median of its runs.
"""

import argparse
import functools
import json
import math
import os
import statistics
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benches" / "peers"
WORK = ROOT / "target" / "peers"
CPSAT_TIMEOUT = 10.0
# The two sides take turns, so that a machine whose speed drifts slows both. The middle ratio is kept.
MOST_TURNS = 5
TURNS_SECONDS = 6.0
# OEIS A007764, by the side of the board.
OPEN_PATHS = {
    12: "182413291514248049241470885236",
    14: "69450664761521361664274701548907358996488",
    15: "227449714676812739631826459327989863387613323440",
}
# From version 0.1, by the side of the board.
INNER_PATHS = {12: "91674739719175426696180636628", 13: "17337631013706758184626"}
SPARSE_PATHS = "48396869621729332547858053316151037862624979045607821312"

Command = Sequence[str | Path]


@dataclass
class Timing:
    seconds_a_case: float
    answers: list[str]


@dataclass
class Suite:
    file: Path
    answers: list[str] | None


def output_of(*command: str | Path, folder: Path = ROOT) -> str:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment, cwd=folder).stdout


def built(folder: Path) -> Path:
    output_of("cargo", "build", "--release", "--locked", "--quiet", f"--target-dir={folder / 'target'}", folder=folder)
    return folder / "target" / "release" / "exactpath"


@functools.cache
def ours() -> Path:
    return built(ROOT)


@functools.cache
def earlier(commit: str) -> Path:
    commit = output_of("git", "rev-parse", "--short", commit).strip()
    binary, source = WORK / f"exactpath-{commit}", WORK / commit
    if not binary.exists():
        source.mkdir(exist_ok=True)
        output_of("git", "archive", f"--output={source}.tar", commit)
        output_of("tar", "--extract", f"--file={source}.tar", folder=source)
        built(source).rename(binary)
    return binary


@functools.cache
def textbook_program() -> Path:
    output_of("g++", "-O2", "-o", WORK / "textbook", PEERS / "textbook.cpp")
    return WORK / "textbook"


@functools.cache
def python() -> Path:
    venv.create(WORK / "venv", with_pip=True, symlinks=True)
    program = WORK / "venv" / "bin" / "python"
    output_of(program, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "ortools", "graphillion")
    return program


def time_process(command: Command, suite: Path, seconds: float = 0.5) -> Timing:
    """Runs `command` on standard input for about `seconds`."""
    times: list[float] = []
    answers = WORK / "answers.txt"
    while sum(times) < seconds:
        with suite.open() as source, answers.open("w") as sink:
            started = time.perf_counter()
            subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL, check=False)
            times.append(time.perf_counter() - started)
    lines = answers.read_text().split()
    return Timing(statistics.median(times) / max(len(lines), 1), lines)


def self_timed(script: str, *arguments: str | Path) -> Timing:
    """Reads the `ANSWER SECONDS` lines of a Python peer."""
    rows = [line.split() for line in output_of(python(), PEERS / script, *arguments).splitlines()]
    seconds = [CPSAT_TIMEOUT if answer == "UNKNOWN" else float(spent) for answer, spent in rows]
    return Timing(statistics.mean(seconds), [answer for answer, _ in rows])


@dataclass
class Peer:
    name: str
    # It gets the suite, exactpath's arguments, and the number of boards that CP-SAT should take.
    run: Callable[[Path, list[str], int], Timing]


def textbook(*arguments: str) -> Peer:
    return Peer("textbook", lambda suite, *_: time_process([textbook_program(), *arguments], suite))


def cpsat(script: str) -> Peer:
    return Peer("CP-SAT", lambda suite, _, boards: self_timed(script, suite, f"--limit={boards}", f"--timeout={CPSAT_TIMEOUT}"))


CPSAT, CPSAT_CLUES = cpsat("cpsat.py"), cpsat("cpsat_clues.py")
GRAPHILLION = Peer("Graphillion", lambda suite, *_: self_timed("zdd.py", suite))
ONE_THREAD = Peer("one thread", lambda suite, arguments, _: time_process([ours(), *arguments[:-1], "--jobs=1"], suite))


@dataclass
class Row:
    suite: str
    peers: Sequence[Peer] = ()
    arguments: str = "solve"
    jobs: int = 1


CAPPED = "solve --node-limit=200000 --config="
ROWS = {
    "judge-x100": Row("judge-x100", [textbook("exact")]),
    "judge-generated": Row("judge-generated", [textbook("exact")]),
    "stride8-x10": Row("stride8-x10", [textbook("stride")]),
    "exact8-x10": Row("exact8-x10", [CPSAT]),
    "exact64-edge-x10": Row("exact64-edge-x10", [CPSAT]),
    "exact-mid": Row("exact-mid", [CPSAT]),
    "exact-tight": Row("exact-tight", [CPSAT]),
    "exact-maze": Row("exact-maze"),
    "exact-large": Row("exact-large"),
    "stride8-edge-x300": Row("stride8-edge-x300"),
    "stride-large": Row("stride-large"),
    "slowest-length-x10": Row("slowest-length-x10"),
    "slowest-stride-x10": Row("slowest-stride-x10"),
    "puzzles-small": Row("puzzles-small", [CPSAT_CLUES]),
    "puzzles-large": Row("puzzles-large", [CPSAT_CLUES], "solve --time-limit=10s"),
    # Here exactpath makes the puzzles, and the peer solves them.
    "make-order": Row("make-order", [CPSAT_CLUES], "generate --count=100 --puzzle=order --size=7x7"),
    "make-steps": Row("make-steps", [CPSAT_CLUES], "generate --count=100 --puzzle=steps --size=9x9"),
    "config-textbook": Row("exact8", [textbook("exact", "200000")], CAPPED + "textbook"),
    "config-classic": Row("exact8", [], CAPPED + "classic"),
    "count-12x12": Row("open-12", [GRAPHILLION], "count"),
    "count-12x12-inner": Row("inner-12", [], "count --start=3,3 --target=8,8"),
    "count-13x13-all": Row("inner-13", [], "count --start=0,0 --target=12,12 --length=168"),
    "count-14x14": Row("open-14", [], "count"),
    "count-15x15-threads": Row("open-15", [ONE_THREAD], "count", jobs=2),
    "count-20x20-short": Row("shortest-20", [], "count --length=38"),
    "count-sparse": Row("count-sparse", [], "count"),
    "stride-count-9x9": Row("stride-count-9x9", [], "count"),
}
# Suites that are judged by how much is settled in a time: the question, and the time for a case.
REACH = {
    "longest-wide": ("longest", "10s"),
    "longest-rooms": ("longest", "10s"),
    "longest-stride": ("longest", "10s"),
    "stride-length": ("solve", "2s"),
    "stride-count": ("count", "10s"),
}
PACKAGE = "python"
BROWSER = "browser"


def jsonl(name: str) -> list[dict]:
    return [json.loads(line) for line in (ROOT / "suites" / f"{name}.jsonl").read_text().splitlines()]


def prepare(name: str) -> Suite:
    made = WORK / f"{name}.in"
    kind, _, number = name.rpartition("-")
    if number.startswith("x"):
        once, times = prepare(kind), int(number[1:])
        made.write_text(once.file.read_text().replace("0 0 0\n", "") * times + "0 0 0\n" * ("stride" not in kind))
        return Suite(made, (once.answers or []) * times)
    if kind in ("open", "shortest"):
        side = int(number)
        rows = ["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "D"]
        made.write_text("\n".join([f"{side} {side}", *rows, ""]))
        return Suite(made, [OPEN_PATHS[side] if kind == "open" else str(math.comb(2 * side - 2, side - 1))])
    if kind == "inner":
        made.write_text(("." * int(number) + "\n") * int(number))
        return Suite(made, [INNER_PATHS[int(number)]])
    if kind == "puzzles":
        return Suite(ROOT / "suites" / f"{name}.jsonl", [case["answer"] for case in jsonl(name)])
    if kind == "make":
        made.write_text(output_of(ours(), *ROWS[name].arguments.split()))
        return Suite(made, made.read_text().split())
    if name == "judge-generated":
        output_of(ours(), "generate", "--count=300000", "--size=2-6x2-6", "--seed=1", "--out", made)
        return Suite(made, None)
    if name == "stride-count-9x9":
        cases = [case for case in jsonl("stride-count") if len(case["board"]) == 9]
        made.write_text("".join(json.dumps(case) + "\n" for case in cases))
        return Suite(made, [case["count"] for case in cases])
    if name == "count-sparse":
        return Suite(ROOT / "suites" / "count-sparse.txt", [SPARSE_PATHS])
    return Suite(ROOT / "suites" / f"{name}.in", (ROOT / "suites" / f"{name}.ans").read_text().split())


def readable(seconds: float) -> str:
    scale, unit = next((pair for pair in [(1, "s"), (1e3, "ms"), (1e6, "µs")] if seconds * pair[0] >= 1), (1e9, "ns"))
    return f"{seconds * scale:.3g} {unit}"


def print_ratios(name: str, row: Row, boards: int, commit: str | None) -> None:
    suite = prepare(row.suite)
    arguments = [*row.arguments.split(), f"--jobs={row.jobs}"]

    def time_ours(truth: list[str] | None) -> Timing:
        timing = time_process([ours(), *arguments], suite.file)
        may_be_capped = ("UNKNOWN",) if row.arguments.startswith(CAPPED) else ()
        pairs = zip(timing.answers, truth or [], strict=False)
        if len(timing.answers) != len(truth or []) or any(given not in (true, *may_be_capped) for given, true in pairs):
            sys.exit(f"{name}: exactpath gave a wrong answer, or none")
        return timing

    peers = row.peers if commit is None else [Peer(commit, lambda suite, *_: time_process([earlier(commit), *arguments], suite))]
    if not peers:
        print(f"| {name} | {readable(time_ours(suite.answers).seconds_a_case)} | | | |", flush=True)
    for peer in peers:
        turns: list[tuple[float, float]] = []
        started = time.monotonic()
        while len(turns) < MOST_TURNS and (not turns or time.monotonic() - started < TURNS_SECONDS):
            theirs = peer.run(suite.file, arguments, boards)
            if commit is not None and (not theirs.answers or suite.answers and len(theirs.answers) != len(suite.answers)):
                print(f"| {name} | | {commit} | cannot run this | |", flush=True)
                return
            turns.append((time_ours(suite.answers or theirs.answers).seconds_a_case, theirs.seconds_a_case))
        mine, other = sorted(turns, key=lambda turn: turn[1] / turn[0])[(len(turns) - 1) // 2]
        ratio = f"{other / mine:,.{2 if other < 10 * mine else 0}f}×"
        print(f"| {name} | {readable(mine)} | {peer.name} | {readable(other)} | {ratio} |", flush=True)


def reach(binary: Path, name: str) -> str:
    question, limit = REACH[name]
    command: Command = [binary, question, ROOT / "suites" / f"{name}.jsonl", "--jobs=1", f"--time-limit={limit}", "--output=jsonl"]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    pairs = list(zip(map(json.loads, output.splitlines()), jsonl(name), strict=True))
    settled = [(record, truth) for record, truth in pairs if record["verdict"] != "unknown"]
    summary = f"{len(settled)} of {len(pairs)}"
    if question == "longest":
        ends = [(len(record["moves"] or ""), record["bound"], truth) for record, truth in pairs]
        is_right = all(best <= truth["bound"] and truth["best"] <= bound for best, bound, truth in ends)
        gap = max(1 - best / bound for best, bound, _ in ends)
        shortfall = max(0, *(1 - best / truth["best"] for best, _, truth in ends))
        summary += f", gaps up to {gap:.1%}, paths up to {shortfall:.1%} under `best`"
    elif question == "count":
        is_right = all(record["count"] == truth["count"] for record, truth in settled)
    else:
        is_right = all(record["verdict"] == truth["answer"].lower() for record, truth in settled)
    if not is_right:
        sys.exit(f"{name}: {binary} gave a wrong answer")
    if len(settled) == len(pairs):
        summary += f", the slowest in {readable(max(record['stats']['micros'] for record, _ in pairs) / 1e6)}"
    return summary


def print_package() -> None:
    """Installs the Python package beside the peers, and has it measure itself against the binary."""
    output_of(python(), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", ROOT)
    print(output_of(python(), PEERS / "package.py", ours()), end="", flush=True)


def print_browser() -> None:
    """Builds the page, and runs its module in Node, whose engine is Chromium's."""
    output_of(ROOT / "web" / "build")
    suite = prepare("exact8-x100")
    commands: list[Command] = [[ours(), "solve", "--jobs=1"], ["node", ROOT / "web" / "tests" / "solve.js"]]
    turns = [[time_process(command, suite.file) for command in commands] for _ in range(MOST_TURNS)]
    if any(timing.answers != suite.answers for turn in turns for timing in turn):
        sys.exit(f"{BROWSER}: exactpath gave a wrong answer, or none")
    ratio = statistics.median(wasm.seconds_a_case / native.seconds_a_case for native, wasm in turns)
    megabytes = (ROOT / "web" / "dist" / "exactpath.html").stat().st_size / 1e6
    print("\n| Work | The page | Time of wasm over native |\n|---|---|---|")
    print(f"| exact8-x100 | {megabytes:.2f} MB | {ratio:.2f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*", help=f"the rows to run, from: {', '.join([*ROWS, *REACH, PACKAGE, BROWSER])} (default: all)")
    parser.add_argument("--limit", type=int, default=100, help="boards that CP-SAT gets from each suite")
    parser.add_argument("--against", metavar="COMMIT", help="take exactpath as of this commit for the only peer")
    args = parser.parse_args()
    names = args.work or [*ROWS, *REACH, PACKAGE, BROWSER]
    if unknown := set(names) - {*ROWS, *REACH, PACKAGE, BROWSER}:
        parser.error(f"no such row: {', '.join(unknown)}")
    WORK.mkdir(parents=True, exist_ok=True)
    ours()

    if timed := [name for name in names if name in ROWS]:
        print("| Work | exactpath, a case | Peer | Peer, a case | Ratio |\n|---|---|---|---|---|")
        for name in timed:
            print_ratios(name, ROWS[name], args.limit, args.against)
    if BROWSER in names:
        print_browser()
    if PACKAGE in names:
        print_package()
    if limited := [name for name in names if name in REACH]:
        binaries = {"exactpath": ours()} | ({args.against: earlier(args.against)} if args.against else {})
        print("\n| Suite | A case may take | Program | Settles |\n|---|---|---|---|")
        for name in limited:
            for label, binary in binaries.items():
                print(f"| {name} | {REACH[name][1]} | {label} | {reach(binary, name)} |", flush=True)


if __name__ == "__main__":
    main()
