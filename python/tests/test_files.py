"""`solve_many` with a file, which the command line shares, and with progress."""

import json
import subprocess
import sys

import pytest

import exactpath as ep

WIDE = ep.Case(ep.Board(["." * 18] * 18, start=(0, 0), target=(-1, -1)), length=301)


def timeless(records):
    return [{**record, "micros": None} for record in records]


@pytest.fixture
def suite(root):
    return root / "suites" / "stride8-edge.in"


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
@pytest.mark.parametrize("question", ["solve", "longest", "lengths", "count"])
def test_a_file_gives_back_the_same_records(tmp_path, ending, question):
    cases = [
        ep.Case(["S..", "..D"], length=3, name='=two\nlines, "quoted"', tags={"share": 1.0, "of": "a,b"}),
        ep.Case(["SXD"], strides=[1, 2]),
        ep.Case(["..", ".."], loop=True),
    ]
    out = tmp_path / f"r.{ending}"
    plain = ep.solve_many(cases, question=question)
    written = ep.solve_many(cases, question=question, out=out)
    assert timeless(written) == timeless(plain)
    assert ep.solve_many(cases, question=question, out=out, resume=True) == written


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
def test_python_and_the_command_line_retry_each_other(tmp_path, command, suite, ending):
    cases, out, totals = ep.read(suite), tmp_path / f"r.{ending}", []
    first = ep.solve_many(cases, config="full", node_limit=5, out=out)
    with pytest.raises(ValueError, match="retry=True"):
        ep.solve_many(cases, config="full", out=out, resume=True)
    command(f"solve {suite} --config full --node-limit 20 --out {out} --retry")
    with pytest.raises(ValueError, match="another suite"):
        ep.solve_many(cases[::-1], config="full", out=out, retry=True)
    left = out.read_text().count("unknown")
    last = ep.solve_many(cases, config="full", out=out, retry=True, progress=lambda *told: totals.append(told))
    assert 0 < left < sum(record["verdict"] == "unknown" for record in first) and totals[-1] == (left, left)
    assert timeless(last) == timeless(ep.solve_many(cases, config="full"))


def test_an_interrupted_call_keeps_its_results(tmp_path):
    cases, out = [ep.Case(["SD"]), WIDE], tmp_path / "r.jsonl"

    def interrupt(done, total):
        if (done, total) == (1, 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ep.solve_many(cases, config="none", out=out, progress=interrupt)
    kept = json.loads(out.read_text())
    with pytest.raises(ValueError, match=r"resume=True.*force=True"):
        ep.solve_many(cases, config="none", out=out)
    records = ep.solve_many(cases, config="none", node_limit=100, out=out, retry=True)
    assert [record["verdict"] for record in records] == ["yes", "unknown"]
    assert records[0]["micros"] == kept["stats"]["micros"]


def test_bad_files_are_refused(tmp_path):
    with pytest.raises(ValueError, match="out="):
        ep.solve_many([], resume=True)
    with pytest.raises(ValueError, match=r"\.jsonl or \.csv"):
        ep.solve_many([], out=tmp_path / "r.parquet")
    with pytest.raises(OSError, match="cannot write"):
        ep.solve_many([], out=tmp_path / "absent" / "r.csv")


def test_progress_goes_to_standard_error_only_when_it_is_wanted(capsys):
    ep.solve_many([WIDE], config="none", time_limit=0.7)
    assert capsys.readouterr().err == ""
    ep.solve_many([["SD"]] * 3, progress=True)
    assert "\r3/3 cases" in capsys.readouterr().err


@pytest.mark.parametrize("call", ["ep.solve(board, **endless)", "ep.solve_many([board], **endless)"])
def test_a_thread_that_is_solving_at_exit_does_not_panic(call):
    script = f"""
import threading, time, exactpath as ep
board, endless = ep.Board(["." * 18] * 18, start=(0, 0), target=(-1, -1)), dict(length=301, config="none")
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.5)
time.lingers = Slow()
threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.3)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")
