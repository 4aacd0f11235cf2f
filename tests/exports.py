"""pandas and DuckDB must read each export with the right types. Run: exports.py BINARY."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd

OPEN_12 = '", "'.join(["S" + "." * 11, *["." * 12] * 10, "." * 11 + "D"])
TAGS = {"walls": 20, "share": 0.5, "hard": True, "label": "=1,\"é\""}
SUITE = f"""{{"board": ["{OPEN_12}"], "length": 22, "name": "=SUM(A1)", "tags": {json.dumps(TAGS)}}}
{{"board": ["SXD"], "length": 2, "name": "two\\nlines, \\"quoted\\""}}
"""
PATHS = "182413291514248049241470885236"


def run(*args):
    subprocess.run([sys.argv[1], *args], input=SUITE, text=True, check=True)


def export(folder, command):
    files = {ending: str(Path(folder) / f"{command}.{ending}") for ending in ("jsonl", "csv", "parquet")}
    run(command, "--out", files["jsonl"], *(["--length", "any"] if command == "count" else []))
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
        assert list(frame["question"]) == ["solve"] * 2 and frame[["free", "loop"]].isna().all(axis=None)
        assert isinstance(frame["id"][0], str) and len(frame["moves"][0]) == 22
    assert pd.read_csv(solved["csv"])["name"][0] == "'=SUM(A1)"
    assert pd.read_parquet(solved["parquet"])["name"][0] == "=SUM(A1)"
    assert list(pd.read_json(solved["jsonl"], lines=True)["case"]) == [1, 2]

    expected = {"case": "BIGINT", "id": "VARCHAR", "verdict": "VARCHAR", "micros": "DOUBLE", "cached": "BOOLEAN"}
    for source in (f"'{solved['parquet']}'", f"read_csv('{solved['csv']}', types = {{'verdict': 'VARCHAR'}})"):
        assert expected.items() <= duck(source)[0].items(), duck(source)[0]
    assert duck(f"'{solved['jsonl']}'")[0]["verdict"] == "VARCHAR"

    for frame in (pd.read_csv(solved["csv"]), pd.read_parquet(solved["parquet"])):
        assert [(frame[column].dtype.kind, list(frame[column])) for column in ("open", "walls")] == [("i", [144, 2]), ("i", [0, 1])]
        tags = pd.json_normalize(frame["tags"].fillna("{}").map(json.loads))
        assert tags.iloc[0].to_dict() == TAGS and tags.iloc[1].isna().all()
    assert pd.read_json(solved["jsonl"], lines=True)["tags"][0] == TAGS
    for file in solved.values():
        query = f"select open, walls, (tags::JSON ->> 'walls')::INT, tags::JSON ->> 'label' from '{file}'"
        assert duckdb.sql(query).fetchall() == [(144, 0, 20, TAGS["label"]), (2, 1, None, None)]
    assert duck(f"'{solved['parquet']}'")[0]["tags"] == "JSON"

    groups = str(Path(folder) / "groups.csv")
    for command in (["stats", solved["jsonl"]], ["compare", "--config", "auto"]):
        run(*command, "--by", "open,tags.share", "--output", "csv", "--out", groups)
        frame = pd.read_csv(groups)
        assert list(frame["open"]) == [2, 144] and list(frame["tags.share"].fillna(0)) == [0, 0.5]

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
