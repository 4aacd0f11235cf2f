"""pandas and DuckDB must read each export with the right types. Run: exports.py BINARY."""

import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd

OPEN_12 = '", "'.join(["S" + "." * 11, *["." * 12] * 10, "." * 11 + "D"])
SUITE = f"""{{"board": ["{OPEN_12}"], "length": 22, "name": "=SUM(A1)"}}
{{"board": ["SXD"], "length": 2, "name": "two\\nlines, \\"quoted\\""}}
"""
PATHS = "182413291514248049241470885236"


def export(folder, command):
    def run(*args):
        subprocess.run([sys.argv[1], *args], input=SUITE, text=True, check=True)

    files = {ending: str(Path(folder) / f"{command}.{ending}") for ending in ("jsonl", "csv", "parquet")}
    run(command, "--output", "jsonl", "--out", files["jsonl"])
    run("stats", files["jsonl"], "--out", files["csv"])
    run("stats", files["jsonl"], "--out", files["parquet"])
    return files


def duck(source):
    table = duckdb.sql(f"select * from {source}")
    return dict(zip(table.columns, map(str, table.types))), table.df()


with tempfile.TemporaryDirectory() as folder:
    solved, lengths, counts = (export(folder, command) for command in ("solve", "lengths", "count"))

    for frame in (pd.read_csv(solved["csv"]), pd.read_parquet(solved["parquet"])):
        kinds = [frame[column].dtype.kind for column in ("case", "length", "nodes", "micros", "memo_hit_rate", "cached")]
        assert kinds == list("iiiffb"), kinds
        assert list(frame["verdict"]) == ["yes", "no"] and frame["name"][1] == 'two\nlines, "quoted"'
        assert isinstance(frame["id"][0], str) and len(frame["moves"][0]) == 22
    assert pd.read_csv(solved["csv"])["name"][0] == "'=SUM(A1)"
    assert pd.read_parquet(solved["parquet"])["name"][0] == "=SUM(A1)"
    assert list(pd.read_json(solved["jsonl"], lines=True)["case"]) == [1, 2]

    expected = {"case": "BIGINT", "id": "VARCHAR", "verdict": "VARCHAR", "micros": "DOUBLE", "cached": "BOOLEAN"}
    for source in (f"'{solved['parquet']}'", f"read_csv('{solved['csv']}', types = {{'verdict': 'VARCHAR'}})"):
        assert expected.items() <= duck(source)[0].items(), duck(source)[0]
    assert duck(f"'{solved['jsonl']}'")[0]["verdict"] == "VARCHAR"

    types, frame = duck(f"'{lengths['parquet']}'")
    assert types["lengths"] == "BIGINT[]" and [list(row) for row in frame["lengths"]] == [list(range(22, 143, 2)), []]

    for frame in (
        pd.read_parquet(counts["parquet"]),
        pd.read_csv(counts["csv"], dtype={"count": str}),
        pd.read_json(counts["jsonl"], lines=True, dtype={"count": str}),
        duck(f"'{counts['parquet']}'")[1],
        duck(f"'{counts['jsonl']}'")[1],
        duck(f"read_csv('{counts['csv']}', types = {{'count': 'VARCHAR'}})")[1],
    ):
        assert list(frame["count"]) == [PATHS, "0"]
print("pandas and DuckDB read every export")
