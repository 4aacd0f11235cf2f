import collections
import csv
import io
import json
import math
import sys
from datetime import timedelta

import pandas as pd
import pytest

import exactpath as ep

ROWS = ["S.X.", "..X.", "...D"]


def open_board(rows, cols):
    return ep.Board(["." * cols] * rows, start=(0, 0), target=(-1, -1))


def as_csv(value):
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@pytest.mark.parametrize("question", ["solve", "longest", "lengths", "count"])
@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--length own", {"length": "own"}),
        ("--length 6 --strides 1,2 --revisit-start", {"length": 6, "strides": [1, 2], "revisit_start": True}),
        ("--length all --target any", {"length": "all", "target": "any"}),
        ("--length 5 --start any", {"length": 5, "start": "any"}),
        ("--length 6 --loop", {"length": 6, "loop": True}),
        ("--length 9 --config textbook --node-limit 20", {"length": 9, "config": "textbook", "node_limit": 20}),
    ],
)
def test_answers_are_those_of_the_command(command, question, flags, keywords):
    suite = command("generate --count 40 --size 3-4x4-5 --seed 2")
    cases = ep.read(suite)
    records = ep.solve_many(cases, question=question, jobs=2, **keywords)
    rows = csv.DictReader(io.StringIO(command(f"{question} --output csv {flags}", suite)))
    for case, record, row in zip(cases, records, rows, strict=True):
        inexact = {"micros": "", "memo_hit_rate": "", "tags": ""}
        assert {key: as_csv(value) for key, value in record.items()} | inexact == row | inexact
        answer = getattr(ep, question)(case, **keywords)
        assert (answer.verdict, answer.reason, answer.stats["nodes"]) == (record["verdict"], record["reason"], record["nodes"])
        assert getattr(answer, "moves", None) == record["moves"] and getattr(answer, "count", None) == record.get("count")


def test_the_cells_follow_the_moves():
    outcome = ep.solve(["X..D"], start="any", length=2)
    assert (outcome.moves, outcome.cells, outcome.length) == ("0,1:RR", [(0, 1), (0, 2), (0, 3)], 2)
    tour = ep.longest(["..", ".S"], loop=True)
    assert (tour.length, tour.bound, tour.cells[0], tour.cells[-1], len(set(tour.cells))) == (4, 4, (1, 1), (1, 1), 4)
    assert (ep.lengths("SXD").lengths, ep.longest("SXD").length, ep.solve("SXD").cells) == ([], None, None)


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"node_limit": "1k"}, "node-limit"),
        ({"node_limit": 1e3}, "node-limit"),
        ({"time_limit": 0.001}, "time-limit"),
        ({"time_limit": timedelta(milliseconds=1)}, "time-limit"),
        ({"memory_limit": "4KiB"}, "memory-limit"),
    ],
)
def test_a_limit_gives_unknown_for_one_call_only(limit, reason):
    counted = ep.count(open_board(16, 16), **limit)
    assert (counted.verdict, counted.count, counted.reason) == ("unknown", None, reason)
    with pytest.raises(ValueError, match="neither true nor false"):
        bool(counted)
    assert ep.count(open_board(7, 7)).count == 575780564
    assert ep.solve(ROWS, length=5) and not ep.solve(ROWS, length=6)


def test_a_count_heeds_the_length_of_a_case():
    case = ep.Case(ROWS, length=5)
    assert ep.count(case).count == ep.count(case, length=6, unit="cells").count == 3
    assert ep.count(case, length="any").count == 4
    assert ep.count(case, length="own").count == 3


def test_a_count_may_have_more_digits_than_int_reads():
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    try:
        assert ep.count(open_board(2, 3000)).count == 2**2999
    finally:
        sys.set_int_max_str_digits(before)


@pytest.mark.parametrize("cols", [3, 62, 64, 200])
def test_counts_are_exact_in_a_data_frame_beside_an_unknown(cols):
    boards = [open_board(2, cols), open_board(2, 2), open_board(15, 15)]
    counts = pd.DataFrame(ep.solve_many(boards, question="count", node_limit=100_000))["count"]
    assert pd.isna(counts[2]) and counts.tolist()[:2] == [2 ** (cols - 1), 2]
    assert cols == 3 or type(counts[0]) is int


def test_records_are_separate_and_have_only_their_own_tags():
    tags = [{"a": 1}, {"a": 1}, {}, {"b": "x", "a": None}, {"b": 0.5}] * 1000
    records = ep.solve_many((ep.Case(ROWS, tags=own) for own in tags), length=5)
    assert [{key[5:]: value for key, value in record.items() if key.startswith("tags")} for record in records] == tags
    assert [record["case"] for record in records] == list(range(1, 5001))
    assert ep.solve_many([]) == []


def test_the_cache_is_shared_with_the_command(command, tmp_path):
    board = open_board(9, 9)
    counted = ep.count(board, cache=tmp_path)
    assert not counted.stats["cached"] and ep.count(board, cache=str(tmp_path)).reason == "cache"
    assert [(record["count"], record["cached"]) for record in ep.solve_many([board], question="count", cache=tmp_path)] == [(counted.count, True)]
    assert json.loads(command(f"count --cache {tmp_path} --output jsonl", str(board)))["reason"] == "cache"
    (tmp_path / "file").touch()
    with pytest.warns(UserWarning, match="going on without it"):
        assert ep.count(board, cache=tmp_path / "file") == counted


def test_paths_are_those_of_the_command(command):
    board = open_board(3, 4)
    for flags, keywords in [("", {}), ("--start any --limit 50", {"start": "any", "limit": 50}), ("--sample 9 --seed 4", {"sample": 9, "seed": 4})]:
        assert [f"1 {path}" for path in ep.paths(board, **keywords)] == command(f"paths {flags}", str(board)).splitlines()
    assert len(collections.Counter(ep.paths(board, length=5))) == math.comb(5, 2)


def test_paths_are_lazy_and_never_end_quietly_at_a_limit():
    assert next(ep.paths(open_board(12, 12)))
    paths = ep.paths(open_board(6, 6), node_limit=5000)
    for _ in range(2):
        with pytest.raises(ep.LimitError, match="node-limit"):
            list(paths)


@pytest.mark.parametrize(("flags", "keywords"), [("--length 9", {"length": 9}), ("--longest", {"longest": True})])
def test_an_explanation_is_that_of_the_command(command, tmp_path, flags, keywords):
    why = ep.explain(ROWS, **keywords)
    assert str(why) == command(f"explain {flags}", "\n".join(ROWS))
    command(f"explain {flags} --svg {tmp_path}/why.svg", "\n".join(ROWS))
    assert why.svg() == (tmp_path / "why.svg").read_text()
    assert why.verdict == ("yes" if "longest" in keywords else "no") and why.sentences[0] in " ".join(str(why).split())
