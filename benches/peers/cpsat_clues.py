#!/usr/bin/env python3
"""The peer for puzzles: a path as a circuit for OR-Tools CP-SAT, with a step for each cell.

Needs `pip install ortools`. Reads JSON Lines cases with fences, `via` and `at`, and prints one
"YES|NO|UNKNOWN seconds" line for each. The seconds cover the solver alone, on one worker.
"""
import json
from itertools import pairwise
from pathlib import Path
from typing import Any

from cpsat import solve_suite
from ortools.sat.python import cp_model

WAYS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}
Cell = tuple[int, int]


def build_model(case: dict[str, Any]) -> cp_model.CpModel:
    symbols = {(i, j): symbol for i, row in enumerate(case["board"]) for j, symbol in enumerate(row) if symbol != "X"}
    number = {cell: k for k, cell in enumerate(symbols)}
    fences = [{(i, j), (i + WAYS[way][0], j + WAYS[way][1])} for i, j, way in case.get("fences", [])]
    via: list[Cell] = [(i, j) for i, j in case.get("via", [])]
    at: dict[int, Cell] = {step: (i, j) for step, i, j in case.get("at", [])}

    def end(key: str, mark: str) -> Cell:
        return (case[key][0], case[key][1]) if key in case else next(cell for cell, symbol in symbols.items() if symbol == mark)

    start, target, model = end("start", "S"), end("target", "D"), cp_model.CpModel()
    pairs = [((i, j), (i + down, j + right)) for i, j in symbols for down, right in WAYS.values()]
    taken = {(tail, head): model.new_bool_var("") for tail, head in pairs if head in symbols and {tail, head} not in fences}
    uses_all = case.get("length") == "all"
    needed = set(symbols) if uses_all else {*via, *at.values(), start, target}
    circuit = [(number[tail], number[head], arc) for (tail, head), arc in taken.items()]
    circuit += [(k, k, model.new_bool_var("")) for cell, k in number.items() if cell not in needed]
    circuit += [(len(number), number[start], model.new_bool_var("")), (number[target], len(number), model.new_bool_var(""))]
    model.add_circuit(circuit)
    if at or case.get("in_order"):
        steps = {cell: model.new_int_var(0, len(number) - 1, "") for cell in number}
        for (tail, head), arc in taken.items():
            model.add(steps[head] == steps[tail] + 1).only_enforce_if(arc)
        for step, cell in [(0, start), *at.items()]:
            model.add(steps[cell] == step)
        for earlier, later in pairwise(via if case.get("in_order") else []):
            model.add(steps[earlier] < steps[later])
        if uses_all:
            model.add_all_different(steps.values())
    if isinstance(case.get("length"), int):
        model.add(sum(taken.values()) == case["length"])
    return model


if __name__ == "__main__":
    solve_suite(__doc__, lambda suite: (build_model(json.loads(line)) for line in Path(suite).read_text().splitlines()))
